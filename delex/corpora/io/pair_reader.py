"""Read a file's records as pairs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from delex.corpora.corpus import Corpus, Row
from delex.corpora.io.columns import BODY_ID, Columns, column_key, find_columns
from delex.corpora.io.formats import check_limits, records
from delex.corpora.io.records import BadRow, Record
from delex.corpora.io.sources import Source
from delex.corpora.io.treebank import detokenize, is_tokenized
from delex.corpora.labels import clean_label, meaning_of
from delex.corpora.pairs import Pair
from delex.errors import DelexError

_HEAD = 100  # JSON rows need not all have the same fields, so this many are asked for theirs
_SYMMETRIC_FIELDS = frozenset({"evidence_sentence", "evid"})  # FEVER Symmetric, which is tokenized
_BODY = "articleBody"


@dataclass(frozen=True)
class ReadOptions:
    columns: Columns = field(default_factory=Columns)
    label_map: Mapping[str, str] = field(default_factory=dict)
    bodies: Source | None = None  # FNC-1's second file, where it does not lie beside the first
    skip_bad_rows: bool = False  # otherwise the first one is an error


class PairReader:
    """Reads a row at a time. `columns` is known at once, and `skipped` fills as rows are read."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        check_limits(source, options.columns)
        self.source, self._options = source, options
        self.skipped: list[BadRow] = []
        found = records(source, options.columns)
        head = list(islice(found, _HEAD))
        self._records = chain(head, found)
        names: list[str] = []
        for record in head:
            if isinstance(record, Record):
                known = set(map(column_key, names))
                names += [name for name in record.fields if column_key(name) not in known]
        if not names:
            cause = f", {head[0]}" if head else " has no rows"
            raise DelexError(f"{source.name}{cause}. Give a file with a header and at least one pair.")

        keys = {column_key(name): name for name in names}
        points = BODY_ID in keys and options.columns.evidence is None and "headline" in keys
        self._body_id = (
            keys[BODY_ID] if points and keys.keys().isdisjoint(("articlebody", "body", "evidence")) else None
        )
        self.files = [source, options.bodies or _bodies_beside(source)] if self._body_id else [source]
        self._bodies = _read_bodies(self.files[1]) if self._body_id else {}
        self._is_symmetric = not _SYMMETRIC_FIELDS.isdisjoint(names)
        self.columns = find_columns([*names, _BODY] if self._body_id else names, options.columns, source.name)
        self._keys = {column_key(name): name for name in vars(self.columns).values() if name}

    def __iter__(self) -> Iterator[Row]:
        is_empty = True
        for record in self._records:
            row = record if isinstance(record, BadRow) else self._row(record)
            if isinstance(row, Row):
                is_empty = False
                yield row
            elif row is not None:
                if not self._options.skip_bad_rows:
                    raise DelexError(
                        f"{self.source.name}, {row}. Mend it, or leave such rows out with --skip-bad-rows."
                    )
                self.skipped.append(row)
        if is_empty:
            cause = f" The first bad one is {self.skipped[0]}." if self.skipped else ""
            raise DelexError(f"{self.source.name} has no row with both a claim and evidence.{cause}")

    def _row(self, record: Record) -> Row | BadRow | None:
        fields, columns = record.fields, self.columns
        if all(value in (None, "") for value in fields.values()):
            return None
        if not all(name in fields for name in self._keys.values()):  # spelt otherwise in this row
            fields = {self._keys.get(column_key(name), name): value for name, value in fields.items()}
        try:
            if self._body_id:
                fields = fields | {_BODY: self._body(fields.get(self._body_id))}
            claim = self._text("claim", fields.get(str(columns.claim)))
            evidence = self._text("evidence", fields.get(str(columns.evidence)))
            label = clean_label(fields.get(columns.label)) if columns.label else None
            if columns.label and label is None and (meaning_of(claim) or meaning_of(evidence)):
                raise DelexError("a cell is missing, and the label has taken its place")
            return Row(Pair(claim, evidence, label), fields).relabelled(self._options.label_map, columns)
        except DelexError as error:
            return BadRow(record.place, str(error).removesuffix("."))

    def _text(self, side: str, value: Any) -> str:
        if isinstance(value, list):
            if not all(isinstance(sentence, str) for sentence in value):
                raise DelexError(
                    f"the {side} is a list of something other than sentences (FEVER's own files hold pointers: use `delex data get fever`)"
                )
            value = " ".join(detokenize(s) if is_tokenized(s) else s for s in value)
        elif isinstance(value, dict | bytes):
            raise DelexError(f"the {side} is not text")
        text = "" if value is None else str(value)
        if not text.strip():
            raise DelexError(f"the {side} is empty")
        return detokenize(text) if self._is_symmetric and is_tokenized(text) else text

    def _body(self, body_id: Any) -> str:
        if (body := self._bodies.get(clean_label(body_id))) is None:
            raise DelexError(f"no body has the Body ID {body_id}")
        return body


def read_file(source: Source, options: ReadOptions) -> Corpus:
    reader = PairReader(source, options)
    rows = list(reader)
    return Corpus(source.name, rows, reader.columns, tuple(reader.skipped))


def stances_and_bodies(sources: Sequence[Source]) -> tuple[Source, Source | None]:
    """Of files given together: one file of pairs, or FNC-1's two in either order."""
    if len(sources) == 1:
        return sources[0], None
    bodies = [source for source in sources if _holds_bodies(source)]
    if len(sources) != 2 or len(bodies) != 1:
        raise DelexError(
            "Give one file of pairs, or FNC-1's stances together with its bodies. Remove the others."
        )
    return next(source for source in sources if source is not bodies[0]), bodies[0]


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
        f"{stances.name} points to article bodies in a second file. Upload both files, "
        "or give the second with --bodies."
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
