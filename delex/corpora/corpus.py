"""A corpus in memory."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from delex.corpora.io.columns import ID_KEYS, Columns, column_key
from delex.corpora.io.records import BadRow
from delex.corpora.labels import clean_label, in_order, plain_cell
from delex.corpora.pairs import Pair
from delex.errors import DelexError

# Pages open on a sample of a large corpus, and on a smaller one for a slow model.
SAMPLE_ROWS, SLOW_SAMPLE_ROWS = 1000, 200


class Row(NamedTuple):
    pair: Pair
    fields: dict[str, Any]  # every column, as the file has it

    def relabelled(self, mapping: Mapping[str, str], columns: Columns) -> "Row":
        if self.pair.label is None or self.pair.label not in mapping:
            return self
        label = clean_label(mapping[self.pair.label])
        return Row(replace(self.pair, label=label), self.fields | {str(columns.label): label})


@dataclass(frozen=True, eq=False)
class Corpus:
    name: str
    rows: Sequence[Row] = field(repr=False)
    columns: Columns = field(default_factory=lambda: Columns("claim", "evidence", "label"))
    skipped: tuple[BadRow, ...] = ()
    whole: "Corpus | None" = field(default=None, repr=False)  # what this is a part of

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def pairs(self) -> list[Pair]:
        return [row.pair for row in self.rows]

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The whole corpus's labels: a sample that happens to lack one is still scored alike."""
        return self.whole.labels if self.whole else in_order(p.label for p in self.pairs if p.label)

    @property
    def label_counts(self) -> dict[str | None, int]:
        """Rows by label, with the unlabelled ones under None."""
        counts = Counter(pair.label for pair in self.pairs)
        return {label: counts[label] for label in (*self.labels, None) if counts[label]}

    @property
    def title(self) -> str:
        """What a table or an export says of its rows."""
        return f"{self.name}, {len(self):,} {'row' if len(self) == 1 else 'rows'}"

    @cached_property
    def checksum(self) -> str:
        """Of the texts and labels, in order."""
        digest = hashlib.sha256()
        for pair in self.pairs:
            digest.update(f"{pair.claim}\0{pair.evidence}\0{pair.label}\0".encode())
        return digest.hexdigest()

    @cached_property
    def other_columns(self) -> list[str]:
        texts = self.columns.claim, self.columns.evidence
        return [
            name for name in {name: None for row in self.rows for name in row.fields} if name not in texts
        ]

    @property
    def column_names(self) -> list[str]:
        return [str(self.columns.claim), str(self.columns.evidence), *self.other_columns]

    @cached_property
    def ids(self) -> list[str]:
        """From the file's id column, or else the rows' numbers from 1. A part keeps those of the whole."""
        if self.whole:
            by_row = dict(zip(map(id, self.whole.rows), self.whole.ids, strict=True))
            return [by_row[id(row)] for row in self.rows]
        keys = {column_key(name): name for name in self.other_columns}
        for column in (self.column(keys[key]) for key in ID_KEYS if key in keys):
            ids = list(map(plain_cell, column))
            if all(ids) and len(set(ids)) == len(ids):
                return ids
        return [str(number) for number in range(1, len(self) + 1)]

    @cached_property
    def _folded(self) -> list[tuple[list[str], NDArray[np.intp]]]:
        """For each side, its distinct texts without letter case, and each pair's place among them."""
        sides = []
        for texts in ([p.claim for p in self.pairs], [p.evidence for p in self.pairs]):
            places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
            sides.append(([text.casefold() for text in places], np.array([places[text] for text in texts])))
        return sides

    def containing(self, text: str) -> NDArray[np.intp]:
        """The places of the pairs that hold this text, in any letter case."""
        text = text.strip().casefold()
        claim, evidence = (
            np.array([text in each for each in texts])[places] for texts, places in self._folded
        )
        return np.flatnonzero(claim | evidence)

    def relabelled(self, mapping: Mapping[str, str]) -> "Corpus":
        return replace(self, rows=[row.relabelled(mapping, self.columns) for row in self.rows], whole=None)

    def column(self, name: str) -> list[str]:
        return ["" if (value := row.fields.get(name)) is None else str(value) for row in self.rows]

    def part(self, indices: Iterable[int], name: str | None = None) -> "Corpus":
        rows = [self.rows[index] for index in indices]
        return replace(self, name=name or self.name, rows=rows, whole=self.whole or self)

    def sample(self, size: int, seed: int = 0) -> "Corpus":
        """Seeded, and in the file's order."""
        if size >= len(self):
            return self
        chosen = np.sort(np.random.default_rng(seed).choice(len(self), size, replace=False))
        return self.part(chosen, f"{self.name}, sample of {len(self):,} with seed {seed}")

    def balanced(self, per_label: int) -> "Corpus":
        """A seeded sample with so many rows of each label. A larger one holds a smaller one."""
        order = np.random.default_rng(0).permutation(len(self))
        labels = np.array([str(pair.label) for pair in self.pairs])[order]
        chosen = np.concatenate([order[labels == label][:per_label] for label in self.labels])
        return self.part(np.sort(chosen), f"{self.name}, {per_label:,} rows of each label")

    def labelled(self) -> "Corpus":
        kept = [index for index, pair in enumerate(self.pairs) if pair.label]
        if not kept:
            raise DelexError(
                f"{self.name} has no labelled rows. Choose a corpus with labels, or name its label column."
            )
        return self if len(kept) == len(self) else self.part(kept)
