"""A corpus in memory."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from delex.corpora.catalogue import NAMES, entry_of
from delex.corpora.draws import random_order
from delex.corpora.io.columns import ID_KEYS, Columns, column_key, listed
from delex.corpora.io.nested import text_paths, value_at
from delex.corpora.io.sources import BadRow
from delex.corpora.labels import MINUS_ONE, in_order, mapped_label, own_label, plain_cell, require_few_labels
from delex.corpora.pairs import Pair
from delex.errors import DelexError

# Pages open on a sample of a large corpus, and on a smaller one for a slow model.
SAMPLE_ROWS, SLOW_SAMPLE_ROWS = 1000, 200
TREATMENT_COLUMNS = "weight", "not_label", "swap", "source_id"  # which `delex debias` adds


class Row(NamedTuple):
    """A pair, with the other cells of its row."""

    pair: Pair
    fields: dict[str, Any]  # every column, as the file has it
    number: int = 0  # its place among the file's rows, from 1; bad rows count, and empty ones do not


class Sample(NamedTuple):
    """A record of how a random sample was drawn: from which corpus, how many rows, and with which seed."""

    corpus: str  # the name of what they were drawn from
    rows: int
    of: int
    seed: int


@dataclass(frozen=True, eq=False)
class Corpus:
    """Pairs in order, with what is known of the file that held them."""

    name: str
    rows: Sequence[Row] = field(repr=False)
    columns: Columns = field(default_factory=lambda: Columns("claim", "evidence", "label"))
    skipped: tuple[BadRow, ...] = ()
    whole: "Corpus | None" = field(default=None, repr=False)  # what this is a part of
    label_map: Mapping[str, str] = field(default_factory=dict)  # from the file's own labels to the pairs'
    types: Mapping[str, pa.DataType] = field(default_factory=dict, repr=False)  # that the file declares
    reading_notes: tuple[str, ...] = ()
    drawn: Sample | None = None  # if its rows are a random sample, or some rows of one
    frame_index: Any = field(default=None, repr=False)  # the pandas index of the DataFrame that held it
    incomplete: Sequence[Row] = field(default=(), repr=False)  # the file's rows that have no pair

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def pairs(self) -> list[Pair]:
        """Each row's claim, evidence and label, in order."""
        return [row.pair for row in self.rows]

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The whole corpus's labels: a sample that happens to lack one is still scored alike."""
        return self.whole.labels if self.whole else in_order(p.label for p in self.pairs if p.label)

    @cached_property
    def own_labels(self) -> tuple[str, ...]:
        """The labels as the file has them, before any mapping, and with -1: those that can be mapped."""
        if self.whole:
            return self.whole.own_labels
        cells = set(self.column(self.columns.label)) if self.columns.label else ()
        return in_order(filter(None, map(own_label, cells)))

    @cached_property
    def notes(self) -> list[str]:
        """What the user should know of how the file was read."""
        if self.whole:
            return self.whole.notes
        notes = list(self.reading_notes)
        if MINUS_ONE in self.own_labels and MINUS_ONE not in self.label_map:
            notes.append(f"{self.name}: rows labelled -1 count as unlabelled. If -1 is a real label, map it.")
        counts = Counter(map(plain_cell, self.column(self.columns.id)) if self.columns.id else ())
        if repeated := [id_ for id_, count in counts.items() if id_ and count > 1]:
            notes.append(
                f"{self.name}: the column {self.columns.id} repeats these ids: {listed(repeated)}. "
                f"Each such row's id has its row number added, as in “{repeated[0]} (row N)”."
            )
        if counts[""]:
            notes.append(f"{self.name}: rows with no {self.columns.id} have the id “row N”: {counts['']:,}.")
        if self.is_treated:
            notes.append(
                f"{self.name} was written by `delex debias`. Its swaps and weights are used in training, and left out "
                "of scores and counts."
            )
        return notes

    @cached_property
    def is_treated(self) -> bool:
        """Whether this corpus was written by `delex debias`, as its columns show."""
        return set(TREATMENT_COLUMNS) <= set(self.other_columns)

    @property
    def label_counts(self) -> dict[str | None, int]:
        """The number of rows with each label. Unlabelled rows are counted under None."""
        counts = Counter(pair.label for pair in self.pairs)
        return {label: counts[label] for label in (*self.labels, None) if counts[label]}

    @property
    def title(self) -> str:
        """Which pairs these are, in words, such as "a random 200 of the 9,999 pairs in FEVER dev"."""
        pairs = f"{len(self):,} {'pair' if len(self) == 1 else 'pairs'}"
        if not (drawn := self.drawn):
            return f"{pairs} in {corpus_title(self.name)}"
        return f"a random {len(self):,} of the {drawn.of:,} pairs in {corpus_title(drawn.corpus)}"

    @cached_property
    def checksum(self) -> str:
        """A SHA-256 digest of the texts and labels, in order."""
        digest = hashlib.sha256()
        for pair in self.pairs:
            digest.update(f"{pair.claim}\0{pair.evidence}\0{pair.label}\0".encode())
        return digest.hexdigest()

    @cached_property
    def other_columns(self) -> list[str]:
        """The names of the file's columns, without those of the claim and the evidence."""
        names = {name: None for row in self.rows for name in row.fields}
        texts = self.columns.text_paths(names)
        return [name for name in names if name not in texts]

    @property
    def column_names(self) -> list[str]:
        """The columns that can be chosen as the claim, label and so on, including the paths of nested fields."""
        texts = self.columns.text_paths(self.rows[0].fields if self.rows else ())
        paths = text_paths(row.fields for row in self.rows[:100])
        return list(dict.fromkeys([*texts, *self.other_columns, *paths]))

    @cached_property
    def ids(self) -> list[str]:
        """Each row's id: its cell in the id column, or else its place in the file. A part keeps those of the whole."""
        if self.whole:
            by_row = dict(zip(map(id, self.whole.rows), self.whole.ids, strict=True))
            return [by_row[id(row)] for row in self.rows]
        numbers = [row.number or place for place, row in enumerate(self.rows, 1)]
        if not self.columns.id:
            return list(map(str, numbers))
        given = list(map(plain_cell, self.column(self.columns.id)))
        counts = Counter(given)
        return [
            f"row {number}" if not id_ else id_ if counts[id_] == 1 else f"{id_} (row {number})"
            for id_, number in zip(given, numbers, strict=True)
        ]

    @cached_property
    def _folded(self) -> list[tuple[list[str], NDArray[np.intp]]]:
        """Each side's distinct texts without letter case, and each pair's index among them."""
        sides = []
        for texts in ([p.claim for p in self.pairs], [p.evidence for p in self.pairs]):
            places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
            sides.append(([text.casefold() for text in places], np.array([places[text] for text in texts])))
        return sides

    def containing(self, text: str) -> NDArray[np.intp]:
        """Return the indices of the pairs that hold `text`, in any letter case."""
        text = text.strip().casefold()
        claim, evidence = (
            np.array([text in folded for folded in texts])[places] for texts, places in self._folded
        )
        return np.flatnonzero(claim | evidence)

    def relabelled(self, mapping: Mapping[str, str]) -> "Corpus":
        """Return this corpus with the file's own labels renamed by `mapping`, in place of any earlier mapping.

        The rows' fields stay as they are.
        """
        if self.whole:
            places = {id(row): place for place, row in enumerate(self.whole.rows)}
            part = self.whole.relabelled(mapping).part((places[id(row)] for row in self.rows), self.name)
            return replace(part, drawn=self.drawn)
        rows = []
        for pair, fields, number in self.rows:
            label = mapped_label(value_at(fields, self.columns.label), mapping)
            rows.append(Row(replace(pair, label=label), fields, number))
        return replace(self, rows=rows, label_map=mapping)

    def column(self, name: str) -> list[str]:
        """Return each row's value in the column `name`, as text without spaces around it."""
        values = (value_at(row.fields, name) for row in self.rows)
        return ["" if value is None or value != value else str(value).strip() for value in values]

    def part(self, indices: Iterable[int], name: str | None = None) -> "Corpus":
        """Return a corpus of the rows at `indices`, under a new `name` if one is given."""
        rows = [self.rows[index] for index in indices]
        return replace(self, name=name or self.name, rows=rows, whole=self.whole or self)

    def sample(self, size: int, seed: int = 0) -> "Corpus":
        """Return `size` rows drawn at random with `seed`, in the file's order. A smaller corpus is returned whole.

        The same pairs are drawn in whatever order the file has them.
        """
        if size >= len(self):
            return self
        return self.as_sample(np.sort(random_order(self.pairs, seed)[:size]), seed)

    def as_sample(self, places: NDArray[np.intp], seed: int = 0) -> "Corpus":
        """Return a corpus of the rows at `places`, which records that they were drawn at random with `seed`."""
        part = self.part(places, f"{self.name}, sample of {len(self):,} with seed {seed}")
        return replace(part, drawn=Sample(self.name, len(places), len(self), seed))

    def labelled(self) -> "Corpus":
        """Return a corpus of the rows that have a label. Raises if none has, or if there are too many labels."""
        kept = [index for index, pair in enumerate(self.pairs) if pair.label]
        if not kept:
            raise DelexError(
                f"There are no labelled rows in {corpus_title(self.name)}. Choose a corpus with labels, or name its "
                "label column."
            )
        require_few_labels(self.name, self.labels, "Choose another label column.")
        return self.keeping(kept)

    def keeping(self, places: Sequence[int]) -> "Corpus":
        """Return a corpus of the rows at `places`, which are in order. If that is all of them, it is this very one."""
        return self if len(places) == len(self) else self.part(places)


def corpus_title(name: str) -> str:
    """A corpus's name in words: "FEVER dev" for "fever:dev". A file keeps its name."""
    if sample := re.fullmatch(r"(.+), sample of [\d,]+ with seed \d+", name):
        return f"a random sample of {corpus_title(sample[1])}"
    if (whole := whole_name(name)) not in NAMES:
        return name
    return f"{entry_of(whole).title} {whole.partition(':')[2].replace('_', ' ')}{name.removeprefix(whole)}"


def whole_name(name: str) -> str:
    """The name of the corpus that a split or a sample was taken from, given its stored name."""
    return name.partition(", ")[0]


def usual_id_column(rows: Sequence[Row]) -> str | None:
    """Choose the id column: among those with a usual name, the first that tells all rows apart, or else the first."""
    keys = {column_key(name): name for name in {name: None for row in rows for name in row.fields}}
    ids = {
        keys[k]: {plain_cell(row.fields.get(keys[k])) for row in rows} - {""} for k in ID_KEYS if k in keys
    }
    filled = [name for name in ids if ids[name]]
    return next((name for name in filled if len(ids[name]) == len(rows)), next(iter(filled), None))
