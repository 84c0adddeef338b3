"""Read a file's records as pairs."""

import heapq
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from delex.corpora.corpus import TREATMENT_COLUMNS, Corpus, Row, usual_id_column
from delex.corpora.io.columns import (
    BODY_ID,
    Columns,
    ColumnsError,
    column_key,
    find_columns,
    listed,
    paths_in,
    rivals,
    steps_of,
)
from delex.corpora.io.formats import check_limits, declared_types, records
from delex.corpora.io.nested import passed_over, text_of, text_paths, value_at
from delex.corpora.io.sources import BadRow, Record, Source
from delex.corpora.io.treebank import detokenize, is_tokenized
from delex.corpora.labels import check_label_map, clean_label, mapped_label, meaning_of, plain_cell
from delex.corpora.pairs import Pair
from delex.errors import DelexError, setting

_SYMMETRIC_FIELDS = frozenset({"evidence_sentence", "evid"})  # FEVER Symmetric, which is tokenized
# Our copy of FEVER. Its lists are cut from running text, now and then in the middle of a sentence.
_FEVER_FIELDS = frozenset({"id", "claim", "label", "stance", "evidence"})
_BODY, _BODY_KEYS = "articleBody", ("articlebody", "body", "evidence")
_SEVERAL_LABELS = "the label is a list or an object, and not one value"
_SHIFTED = "a cell is missing, and the label has taken its place"


@dataclass(frozen=True)
class ReadOptions:
    """A user's choices on how a file of pairs is read."""

    columns: Columns = field(default_factory=Columns)
    label_map: Mapping[str, str] = field(default_factory=dict)
    bodies: Source | None = None  # FNC-1's second file, where it does not lie beside the first
    skip_bad_rows: bool = False  # otherwise the first one is an error
    encoding: str | None = None  # of a text file; otherwise it is detected
    sheet: str | None = None  # of a workbook; otherwise the one that holds pairs
    rows: int | None = None  # the size of a seeded sample to take
    keep_empty: bool | None = None  # whether a row may have an empty text; None where that is not on offer
    keep_swaps: bool = False  # whether the swaps of a treated file count as rows. A sample never has them


class PairReader:
    """Reads the pairs of a file one row at a time, and starts again each time that it is iterated.

    Of the last pass, `skipped` holds the bad rows, and `incomplete` every row that lacks a pair: those with an empty
    text, bad or not, and the other bad ones with both their texts made empty.
    """

    def __init__(self, source: Source, options: ReadOptions, in_memory: bool = False) -> None:
        source = replace(
            source, encoding=options.encoding or source.encoding, sheet=options.sheet or source.sheet
        )
        check_limits(source, options.columns.is_header)
        self.source, self._options = source, options
        self.skipped: list[BadRow] = []
        self.incomplete: list[Row] = []
        self._kept = list(_sharing_text(records(source, options.columns.is_header))) if in_memory else None
        self._joined: dict[str, str] = {}  # so that rows in memory share equal evidence
        names, paths = self._survey()

        keys = {column_key(name): name for name in names}
        lacks_bodies = options.columns.evidence is None and keys.keys().isdisjoint(_BODY_KEYS)
        self._body_id = keys.get(BODY_ID) if lacks_bodies and "headline" in keys else None
        self.files, self._bodies = [source], {}
        if self._body_id:
            self.files.append(replace(options.bodies or _bodies_beside(source), encoding=options.encoding))
            self._bodies, names = _read_bodies(self.files[1]), [*names, _BODY]
        self._is_symmetric = not _SYMMETRIC_FIELDS.isdisjoint(names)
        self._is_fever = _FEVER_FIELDS.issubset(names)
        self.columns = find_columns(names, options.columns, source.name, paths)
        chosen_paths = (path for role in vars(self.columns).values() for path in paths_in(role, names))
        used = (path if path in names else steps_of(path)[0] for path in chosen_paths)
        self._keys = {column_key(name): name for name in used}
        self._found_paths = [  # those that the user did not ask for
            steps_of(path)
            for path in (self.columns.claim, self.columns.evidence)
            if path in paths and path not in (options.columns.claim, options.columns.evidence)
        ]
        self._choices = [*names, *paths]
        self.notes = [note for file in self.files for note in file.notes]  # the choices that were made
        for role in ("claim", "evidence"):
            chosen, others = getattr(self.columns, role), rivals(names, role, options.columns, self.columns)
            if others or (chosen not in names and chosen != getattr(options.columns, role)):
                passed = f", not from {listed(others)}" if others else ""
                self.notes.append(f"{source.name}: the {role} is read from {chosen}{passed}.")

    def __iter__(self) -> Iterator[Row]:
        self.skipped, self.incomplete, number, has_pair = [], [], 0, False
        for record in self._records():
            is_blank = isinstance(record, Record) and record.is_empty
            number += not is_blank
            row = record if isinstance(record, BadRow) else self._row(record, number)
            if isinstance(row, Row) and not row.pair.empty_side:
                has_pair = True
            else:
                if isinstance(row, BadRow):
                    self.skipped += [] if is_blank else [row]
                    row = Row(Pair("", ""), self._other_cells(record, row), number)
                elif not (is_blank or self._options.keep_empty):
                    self.skipped.append(BadRow(record.place, f"the {row.pair.empty_side} is empty"))
                self.incomplete.append(row)
            # Leaving rows out is offered only once it is known that some row would remain.
            if self.skipped and has_pair and not self._options.skip_bad_rows:
                raise self._refusal(self.skipped[0])
            if self._options.keep_empty or not row.pair.empty_side:
                yield row
        if not has_pair:
            raise self._nothing_read()

    def _other_cells(self, record: Record | BadRow, bad: BadRow) -> dict[str, Any]:
        """The fields of a bad row. It has none if its texts could lie in any column."""
        if isinstance(record, BadRow) or bad.cause == _SHIFTED:
            return {}
        return self._respelt(record.verbatim or record.fields)

    def _respelt(self, fields: dict[str, Any]) -> dict[str, Any]:
        """A row's fields with each chosen column under its usual name, since JSON may spell it otherwise in each row."""
        if all(name in fields for name in self._keys.values()):
            return fields
        return {self._keys.get(column_key(name), name): value for name, value in fields.items()}

    def _nothing_read(self) -> DelexError:
        if any(row.cause == _SEVERAL_LABELS for row in self.skipped):
            cause = (
                f"In {self.source.name}, {self.columns.label} holds lists or objects where one label is needed. If they "
                'are votes, put each row\'s majority in a column. Pairs can also be read with no label column ("").'
            )
            return ColumnsError(cause, "label", self._choices)
        cause = f" The first bad one is {self.skipped[0]}." if self.skipped else ""
        return DelexError(
            f"{self.source.name} has no row with both a claim and evidence.{cause} "
            "Mend the file, or choose other columns."
        )

    def _refusal(self, row: BadRow) -> DelexError:
        remedy = f"Mend it, or leave such rows out with {setting('skip_bad_rows')}."
        if self._options.keep_empty is False and row.cause.endswith("is empty"):
            remedy += f" To keep them unmasked, so that the output lines up, use {setting('keep_empty')}."
        return DelexError(f"{self.source.name}, {row}. {remedy}")

    def _records(self) -> Iterator[Record | BadRow]:
        return (
            records(self.source, self._options.columns.is_header) if self._kept is None else iter(self._kept)
        )

    def _survey(self) -> tuple[list[str], dict[str, str]]:
        """The columns' names, and their nested fields. In JSON, any row may bring a new one."""
        names: list[str] = []
        spellings: set[str] = set()
        bad: list[BadRow] = []

        def rows() -> Iterator[dict[str, Any]]:
            for record in self._records():
                if isinstance(record, BadRow):
                    bad[:] = bad or [record]
                    continue
                if not record.fields.keys() <= spellings:
                    known = set(map(column_key, names))
                    names.extend([name for name in record.fields if column_key(name) not in known])
                    spellings.update(record.fields)
                yield record.fields

        paths = text_paths(rows())
        if not names:
            cause = f", {bad[0]}" if bad else " has no rows"
            raise DelexError(f"{self.source.name}{cause}. Give a file with a header and at least one pair.")
        return names, paths

    def _row(self, record: Record, number: int) -> Row | BadRow:
        fields, verbatim, columns = record.fields, record.verbatim or record.fields, self.columns
        try:
            if self._body_id:
                body = {_BODY: self._body(fields.get(self._body_id))}
                fields, verbatim = fields | body, verbatim | body
            fields, verbatim = self._respelt(fields), self._respelt(verbatim)
            for column, *steps in self._found_paths:
                if other := passed_over(fields.get(column), steps):
                    raise DelexError(
                        f"a part of {column} has its text under {other}, and not under {steps[-1]}"
                    )
            claim = self._text("claim", value_at(fields, columns.claim))
            evidence = self._text("evidence", value_at(fields, columns.evidence))
            given = value_at(fields, columns.label)
            if isinstance(given, dict | list):
                raise DelexError(_SEVERAL_LABELS)
            label = mapped_label(given, self._options.label_map)
            if columns.label and label is None and (meaning_of(claim) or meaning_of(evidence)):
                raise DelexError(_SHIFTED)
            group = plain_cell(value_at(fields, columns.group)) if columns.group else ""
            return Row(Pair(claim, evidence, label, group or None), verbatim, number)
        except DelexError as error:
            return BadRow(record.place, str(error).removesuffix("."))

    def _text(self, side: str, value: Any) -> str:
        text = text_of(value, side, self._is_fever)
        if self._kept is not None and text is not value:
            text = self._joined.setdefault(text, text)
        return detokenize(text) if self._is_symmetric and is_tokenized(text) else text

    def _body(self, body_id: Any) -> str:
        if (body := self._bodies.get(clean_label(body_id))) is None:
            raise DelexError(f"no body has the Body ID {body_id}")
        return body


def read_file(source: Source, options: ReadOptions, name: str | None = None, index: Any = None) -> Corpus:
    """Read a file's pairs into a corpus, which takes the file's name unless another is given.

    `index` is that of the DataFrame which the source stands for, if any.
    """
    reader = PairReader(source, options, in_memory=True)
    rows, asked = [row for row in reader if not row.pair.empty_side], options.columns.id
    ids = usual_id_column(rows) if asked is None else reader.columns.id or ""
    corpus = Corpus(
        name or source.name,
        rows,
        replace(reader.columns, id=ids),
        tuple(reader.skipped),
        label_map=options.label_map,
        types=declared_types(source),
        reading_notes=tuple(reader.notes),
        frame_index=index,
        incomplete=reader.incomplete,
    )
    if options.label_map:
        unused = check_label_map(corpus.name, options.label_map, corpus.own_labels)
        corpus = replace(corpus, reading_notes=(*corpus.reading_notes, *unused))
    if options.rows:
        return real_rows(corpus).sample(options.rows)
    return corpus if options.keep_swaps else real_rows(corpus)


def lined_up(corpus: Corpus) -> list[Row]:
    """A row for each row of the corpus's file, in order: its own, and those that have no pair."""
    if corpus.whole:
        raise DelexError(
            f"{corpus.name} is only a part of its file, and cannot line up with it. Mask all the rows."
        )
    return list(heapq.merge(corpus.rows, corpus.incomplete, key=lambda row: row.number))


def real_rows(corpus: Corpus) -> Corpus:
    """A corpus without the swaps that `delex debias` added to it. They stay in its `whole`, where training finds them."""
    if not corpus.is_treated:
        return corpus
    _, _, swap, _ = TREATMENT_COLUMNS
    return corpus.keeping([place for place, sides in enumerate(corpus.column(swap)) if not sides])


def stances_and_bodies(sources: Sequence[Source]) -> tuple[Source, Source | None]:
    """Sort out files that were given together: one file of pairs, or FNC-1's two in either order."""
    if len(sources) == 1:
        return sources[0], None
    bodies = [source for source in sources if _holds_bodies(source)]
    if len(sources) != 2 or len(bodies) != 1:
        raise DelexError(
            "Give one file of pairs, or FNC-1's stances together with its bodies. Remove the others."
        )
    return next(source for source in sources if source is not bodies[0]), bodies[0]


def _sharing_text(read: Iterator[Record | BadRow]) -> Iterator[Record | BadRow]:
    """Yield the records with equal strings shared as one object, since a corpus repeats them many times."""
    known: dict[str, str] = {}

    def one(value: Any) -> Any:
        return known.setdefault(value, value) if type(value) is str else value

    def shared(fields: dict[str, Any]) -> dict[str, Any]:
        return {one(name): list(map(one, v)) if type(v) is list else one(v) for name, v in fields.items()}

    for record in read:
        if isinstance(record, Record):
            record = Record(record.place, shared(record.fields), record.verbatim and shared(record.verbatim))
        yield record


def _holds_bodies(source: Source) -> bool:
    first = next(
        (record for record in records(source, Columns().is_header) if isinstance(record, Record)), None
    )
    keys = set(map(column_key, first.fields)) if first else set()
    return BODY_ID in keys and "headline" not in keys


def _bodies_beside(stances: Source) -> Source:
    stem = re.sub(r"(?i)stances.*", "bodies", stances.name).lower()
    beside = sorted(stances.path.parent.iterdir()) if stances.content is None else []
    for file in beside:
        if file.name.lower().startswith(f"{stem}.") and file != stances.path:
            return Source(file)
    raise DelexError(
        f"{stances.name} points to article bodies in a second file. Give that file with {setting('bodies')}."
    )


def _read_bodies(source: Source) -> dict[str | None, str]:
    asked = Columns(claim="Body ID", label="", split="")
    check_limits(source, asked.is_header)
    bodies: dict[str | None, str] = {}
    columns = None
    for record in records(source, asked.is_header):
        if isinstance(record, BadRow):
            raise DelexError(f"{source.name}, {record}. Mend it there.")
        columns = columns or find_columns(list(record.fields), asked, source.name)
        body_id, body = (record.fields.get(str(name)) for name in (columns.claim, columns.evidence))
        if bodies.setdefault(clean_label(body_id), str(body or "")) != str(body or ""):
            raise DelexError(
                f"{source.name}, {record.place}: a second body has the Body ID {body_id}. Remove one."
            )
    return bodies
