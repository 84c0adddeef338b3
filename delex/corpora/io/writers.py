"""Write rows in the format that a file's name asks for."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath
from typing import IO, Any, TextIO

import pyarrow as pa
import xlsxwriter
from pyarrow import parquet

from delex.corpora.io.formulas import as_text
from delex.corpora.io.sources import COMPRESSIONS
from delex.errors import DelexError

Fields = dict[str, Any]

_BATCH = 2000
_EXCEL_CELL = 32_767  # characters
_EXCEL_EXACT = 10**15  # a longer integer loses digits


@dataclass(frozen=True)
class Layout:
    """What a table must know before its first row. A column of mixed types has the type None."""

    types: dict[str, pa.DataType | None]
    rows: int

    @classmethod
    def of(cls, rows: Iterable[Fields]) -> "Layout":
        types: dict[str, pa.DataType | None] = {}
        count = 0
        for batch in _batches(rows):
            count += len(batch)
            for name in {name: None for row in batch for name in row}:
                types[name] = _widened(types.get(name, pa.null()), [row.get(name) for row in batch])
        return cls(types, count)


Writer = Callable[[Iterable[Fields], Layout, IO[bytes]], None]


def writer_for(name: str) -> Writer:
    """Raises at once for a name that asks for no known format."""
    path = PurePath(name.lower())
    compress = COMPRESSIONS.get(path.suffix)
    suffix = PurePath(path.stem).suffix if compress else path.suffix
    if suffix not in _WRITERS or (compress and suffix in (".xlsx", ".parquet")):
        raise DelexError(
            f"Cannot tell which format to write {name} in. End its name in one of: {' '.join(_WRITERS)}. "
            f"A text format may be followed by one of: {' '.join(COMPRESSIONS)}."
        )

    def write(rows: Iterable[Fields], layout: Layout, stream: IO[bytes]) -> None:
        with ExitStack() as stack:
            _WRITERS[suffix](
                rows, layout, stack.enter_context(compress(stream, "wb")) if compress else stream
            )

    return write


def json_text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _json_lines(rows: Iterable[Fields], layout: Layout, stream: IO[bytes]) -> None:
    with _text(stream) as text:
        text.writelines(json_text(row) + "\n" for row in rows)


def _json(rows: Iterable[Fields], layout: Layout, stream: IO[bytes]) -> None:
    with _text(stream) as text:
        text.write("[")
        text.writelines((",\n" if index else "\n") + json_text(row) for index, row in enumerate(rows))
        text.write("\n]\n")


def _delimited(delimiter: str) -> Writer:
    def write(rows: Iterable[Fields], layout: Layout, stream: IO[bytes]) -> None:
        with _text(stream) as text:
            table = csv.writer(text, delimiter=delimiter)
            table.writerow(map(as_text, layout.types))
            table.writerows([as_text(_cell(row.get(name))) for name in layout.types] for row in rows)

    return write


def _excel(rows: Iterable[Fields], layout: Layout, stream: IO[bytes]) -> None:
    # Rows pass through a temporary file only when they are on their way to the disk anyway.
    options = {"in_memory" if isinstance(stream, io.BytesIO) else "constant_memory": True}
    with xlsxwriter.Workbook(stream, options | {"nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet()
        for column, name in enumerate(layout.types):
            sheet.write_string(0, column, name)
        for number, row in enumerate(rows, 1):
            for column, name in enumerate(layout.types):
                value = row.get(name)
                if isinstance(value, int | float) and abs(value) < _EXCEL_EXACT:
                    sheet.write(number, column, value)
                elif len(cell := _cell(value)) > _EXCEL_CELL:
                    raise DelexError(
                        f"Row {number}'s {name} is too long for an Excel cell. Choose another format."
                    )
                elif cell:
                    sheet.write_string(number, column, cell)


def _parquet(rows: Iterable[Fields], layout: Layout, stream: IO[bytes]) -> None:
    schema = pa.schema({name: type_ or pa.string() for name, type_ in layout.types.items()})
    mixed = [name for name, type_ in layout.types.items() if type_ is None]
    with parquet.ParquetWriter(stream, schema) as file:
        for batch in _batches(rows):
            plain = [
                row | {name: _cell(row[name]) for name in mixed if row.get(name) is not None} for row in batch
            ]
            file.write_table(pa.Table.from_pylist(plain, schema))


def _widened(known: pa.DataType | None, values: list[Any]) -> pa.DataType | None:
    if known is None:
        return None
    try:
        schemas = [pa.schema({"": type_}) for type_ in (known, pa.array(values).type)]
        type_ = pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except (pa.ArrowException, OverflowError, UnicodeError):
        return None
    return None if "struct<>" in str(type_) else type_  # Parquet cannot hold an empty object


def _cell(value: object) -> str:
    return "" if value is None else json_text(value) if isinstance(value, list | dict) else str(value)


def _batches(rows: Iterable[Fields]) -> Iterator[list[Fields]]:
    remaining = iter(rows)
    return iter(lambda: list(islice(remaining, _BATCH)), [])


@contextmanager
def _text(stream: IO[bytes]) -> Iterator[TextIO]:
    text = io.TextIOWrapper(stream, "utf-8", errors="backslashreplace", newline="")
    try:
        yield text
    finally:
        text.detach()


_WRITERS: dict[str, Writer] = {
    ".jsonl": _json_lines,
    ".json": _json,
    ".csv": _delimited(","),
    ".tsv": _delimited("\t"),
    ".xlsx": _excel,
    ".parquet": _parquet,
}
