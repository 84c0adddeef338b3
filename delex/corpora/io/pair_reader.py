"""Read a file's records as pairs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from delex.corpora.corpus import Corpus, Row, usual_id_column
from delex.corpora.io.columns import BODY_ID, Columns, column_key, find_columns, listed, rivals, steps_of
from delex.corpora.io.formats import check_limits, declared_types, records
from delex.corpora.io.nested import text_of, text_paths, value_at
from delex.corpora.io.records import BadRow, Record
from delex.corpora.io.sources import Source
from delex.corpora.io.treebank import detokenize, is_tokenized
from delex.corpora.labels import clean_label, mapped_label, meaning_of, plain_cell
from delex.corpora.pairs import Pair
from delex.errors import DelexError, setting

_EXAMPLES = 100  # for each column, the values in which to look for nested fields
_SYMMETRIC_FIELDS = frozenset({"evidence_sentence", "evid"})  # FEVER Symmetric, which is tokenized
# Our copy of FEVER. Its lists are cut from running text, now and then in the middle of a sentence.
_FEVER_FIELDS = frozenset({"id", "claim", "label", "stance", "evidence"})
_BODY = "articleBody"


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


class PairReader:
    """Reads the pairs of a file one row at a time, and starts again each time that it is iterated.

    Of the last pass, `skipped` holds the bad rows, and `incomplete` the rows with an empty text, bad or not.
    """

    def __init__(self, source: Source, options: ReadOptions, in_memory: bool = False) -> None:
        source = replace(
            source, encoding=options.encoding or source.encoding, sheet=options.sheet or source.sheet
        )
        check_limits(source, options.columns)
        self.source, self._options = source, options
        self.skipped: list[BadRow] = []
        self.incomplete: list[Row] = []
        self._kept = list(_sharing_text(records(source, options.columns))) if in_memory else None
        self._joined: dict[str, str] = {}  # so that rows in memory share equal evidence
        names, paths = self._survey()

        keys = {column_key(name): name for name in names}
        points = BODY_ID in keys and options.columns.evidence is None and "headline" in keys
        self._body_id = (
            keys[BODY_ID] if points and keys.keys().isdisjoint(("articlebody", "body", "evidence")) else None
        )
        self.files, self._bodies = [source], {}
        if self._body_id:
            self.files.append(replace(options.bodies or _bodies_beside(source), encoding=options.encoding))
            self._bodies, names = _read_bodies(self.files[1]), [*names, _BODY]
        self._is_symmetric = not _SYMMETRIC_FIELDS.isdisjoint(names)
        self._is_fever = _FEVER_FIELDS.issubset(names)
        self.columns = find_columns(names, options.columns, source.name, paths)
        used = (name if name in names else steps_of(name)[0] for name in vars(self.columns).values() if name)
        self._keys = {column_key(name): name for name in used}
        self.notes = [note for file in self.files for note in file.notes]  # the choices that were made
        for role in ("claim", "evidence"):
            chosen, others = getattr(self.columns, role), rivals(names, role, options.columns, self.columns)
            if others or (chosen in paths and chosen != getattr(options.columns, role)):
                passed = f", not from {listed(others)}" if others else ""
                self.notes.append(f"{source.name}: the {role} is read from {chosen}{passed}.")

    def __iter__(self) -> Iterator[Row]:
        self.skipped, self.incomplete, number, has_pair = [], [], 0, False
        for record in self._records():
            is_blank = isinstance(record, Record) and record.is_empty
            number += not is_blank
            row = record if isinstance(record, BadRow) else self._row(record, number)
            if isinstance(row, Row) and (side := row.pair.empty_side):
                self.incomplete.append(row)
                row = row if self._options.keep_empty else BadRow(record.place, f"the {side} is empty")
            elif isinstance(row, Row):
                has_pair = True
            if isinstance(row, BadRow) and not is_blank:
                self.skipped.append(row)
            # Leaving rows out is offered only once it is known that some row would remain.
            if self.skipped and has_pair and not self._options.skip_bad_rows:
                raise self._refusal(self.skipped[0])
            if isinstance(row, Row):
                yield row
        if not has_pair:
            cause = f" The first bad one is {self.skipped[0]}." if self.skipped else ""
            raise DelexError(
                f"{self.source.name} has no row with both a claim and evidence.{cause} "
                "Mend the file, or choose other columns."
            )

    def _refusal(self, row: BadRow) -> DelexError:
        remedy = f"Mend it, or leave such rows out with {setting('skip_bad_rows')}."
        if self._options.keep_empty is False and row.cause.endswith("is empty"):
            remedy += f" To keep them unmasked, so that the output lines up, use {setting('keep_empty')}."
        return DelexError(f"{self.source.name}, {row}. {remedy}")

    def _records(self) -> Iterator[Record | BadRow]:
        return records(self.source, self._options.columns) if self._kept is None else iter(self._kept)

    def _survey(self) -> tuple[list[str], dict[str, list[str]]]:
        """The columns' names, and their nested fields. In JSON, any row may bring a new one."""
        names: list[str] = []
        examples: dict[str, list[Any]] = {}
        bad = None
        for record in self._records():
            if isinstance(record, BadRow):
                bad = bad or record
                continue
            if not record.fields.keys() <= examples.keys():
                known = set(map(column_key, names))
                names += [name for name in record.fields if column_key(name) not in known]
                examples = {name: [] for name in record.fields} | examples
            for name, value in record.fields.items():
                if len(examples[name]) < _EXAMPLES and value:
                    examples[name].append(value)
        if not names:
            cause = f", {bad}" if bad else " has no rows"
            raise DelexError(f"{self.source.name}{cause}. Give a file with a header and at least one pair.")
        return names, text_paths({name: value} for name in names for value in examples[name])

    def _row(self, record: Record, number: int) -> Row | BadRow:
        fields, verbatim, columns = record.fields, record.verbatim or record.fields, self.columns
        try:
            if self._body_id:
                body = {_BODY: self._body(fields.get(self._body_id))}
                fields, verbatim = fields | body, verbatim | body
            if not all(name in fields for name in self._keys.values()):  # spelt otherwise in this row
                fields, verbatim = (
                    {self._keys.get(column_key(name), name): value for name, value in each.items()}
                    for each in (fields, verbatim)
                )
            claim = self._text("claim", value_at(fields, columns.claim))
            evidence = self._text("evidence", value_at(fields, columns.evidence))
            given = value_at(fields, columns.label)
            if isinstance(given, dict | list):
                raise DelexError("the label is a list or an object, and not one value")
            label = mapped_label(given, self._options.label_map)
            if columns.label and label is None and (meaning_of(claim) or meaning_of(evidence)):
                raise DelexError("a cell is missing, and the label has taken its place")
            group = plain_cell(value_at(fields, columns.group)) if columns.group else ""
            pair = Pair(claim, evidence, label, group or None)
            return Row(pair, verbatim, number)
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


def read_file(source: Source, options: ReadOptions, name: str | None = None) -> Corpus:
    """Read a file's pairs into a corpus, which takes the file's name unless another is given."""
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
        incomplete=reader.incomplete,
    )
    return corpus.sample(options.rows or len(corpus))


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


def _sharing_text(found: Iterator[Record | BadRow]) -> Iterator[Record | BadRow]:
    """Yield the records with equal strings shared as one object, since a corpus repeats them many times."""
    known: dict[str, str] = {}

    def one(value: Any) -> Any:
        return known.setdefault(value, value) if type(value) is str else value

    def shared(fields: dict[str, Any]) -> dict[str, Any]:
        return {one(name): list(map(one, v)) if type(v) is list else one(v) for name, v in fields.items()}

    for record in found:
        if isinstance(record, Record):
            record = Record(record.place, shared(record.fields), record.verbatim and shared(record.verbatim))
        yield record


def _holds_bodies(source: Source) -> bool:
    first = next((record for record in records(source, Columns()) if isinstance(record, Record)), None)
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
    check_limits(source, asked)
    bodies: dict[str | None, str] = {}
    columns = None
    for record in records(source, asked):
        if isinstance(record, BadRow):
            raise DelexError(f"{source.name}, {record}. Mend it there.")
        columns = columns or find_columns(list(record.fields), asked, source.name)
        body_id, body = (record.fields.get(str(name)) for name in (columns.claim, columns.evidence))
        if bodies.setdefault(clean_label(body_id), str(body or "")) != str(body or ""):
            raise DelexError(
                f"{source.name}, {record.place}: a second body has the Body ID {body_id}. Remove one."
            )
    return bodies
