"""Write rows in the format that a file's name asks for."""

import codecs
import csv
import datetime as dt
import io
import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import islice
from pathlib import PurePath
from typing import IO, Any

import numpy as np
import pyarrow as pa
import xlsxwriter
from pyarrow import parquet
from xlsxwriter.exceptions import FileCreateError

from delex.corpora.io.formulas import as_text
from delex.corpora.io.nested import levels
from delex.corpora.io.sources import COMPRESSIONS
from delex.errors import DelexError

Fields = dict[str, Any]

_BATCH = 2000
_PARQUET_DEPTH, _PARQUET_FIELDS = 20, 1000  # of a nested column. Arrow's memory grows with their square
_EXCEL_CELL = 32_767  # characters
_EXCEL_ROWS, _EXCEL_COLUMNS = 1_048_575, 16_384  # below the header
_EXCEL_EXACT = 10**15  # a longer integer loses digits
_EXCEL_FIRST_YEAR = 1900
_EXCEL_TIMES = {
    dt.datetime: "yyyy-mm-dd hh:mm:ss",
    dt.date: "yyyy-mm-dd",
    dt.time: "hh:mm:ss",
    dt.timedelta: "[h]:mm:ss",
}


@dataclass(frozen=True)
class Layout:
    """The column types and row count that a writer needs before it writes the first row.

    A column of mixed types, or one that is nested too deeply or widely for Parquet, has the type None.
    """

    types: dict[str, pa.DataType | None]
    rows: int
    is_ascii: bool

    @classmethod
    def of(cls, rows: Iterable[Fields], declared: Mapping[str, pa.DataType]) -> "Layout":
        """Work out the layout of some rows.

        A column keeps its `declared` type. The others' types come from their values.
        """
        types: dict[str, pa.DataType | None] = {}
        count, is_ascii = 0, True
        for batch in _batches(rows):
            count += len(batch)
            for name in {name: None for row in batch for name in row}:
                values = [row.get(name) for row in batch]
                types[name] = declared.get(name) or _widened(types.get(name, pa.null()), values)
                is_ascii = is_ascii and all(_cell(value).isascii() for value in (name, *values))
        return cls(types, count, is_ascii)


Writer = Callable[[Iterable[Fields], Layout, IO[bytes]], None]


def writer_for(name: str) -> Writer:
    """Return the function that writes the format which a file's name asks for. Raises at once if that is unknown."""
    path = PurePath(name.lower())
    compress = COMPRESSIONS.get(path.suffix)
    suffix = PurePath(path.stem).suffix if compress else path.suffix
    if suffix not in _WRITERS or (compress and suffix in (".xlsx", ".parquet")):
        raise DelexError(
            f"Cannot tell which format to write {name} in. End its name in one of: {' '.join(_WRITERS)}. "
            f"A text format may be followed by one of: {' '.join(COMPRESSIONS)}."
        )

    def write(rows: Iterable[Fields], layout: Layout, stream: IO[bytes]) -> None:
        if path.suffix == ".csv" and not layout.is_ascii:
            stream.write(codecs.BOM_UTF8)  # without it, Excel takes the system's code page
        with compress(stream, "wb") if compress else nullcontext(stream) as unpacked:
            _WRITERS[suffix](rows, layout, unpacked)

    return write


def json_text(value: object) -> str:
    """Serialize a value as JSON. JSON has no NaN, so one in a row is written as null."""
    if isinstance(value, dict):
        value = {name: None if _is_nan(cell) else cell for name, cell in value.items()}
    return json.dumps(
        value,
        ensure_ascii=False,
        default=lambda odd: odd.tolist() if isinstance(odd, np.ndarray) else str(odd),
    )


def _utf8(stream: IO[bytes]) -> codecs.StreamWriter:
    return codecs.getwriter("utf-8")(stream, "backslashreplace")


def _json_lines(rows: Iterable[Fields], layout: Layout, stream: IO[bytes]) -> None:
    text = _utf8(stream)
    for row in rows:
        text.write(json_text(row) + "\n")


def _json(rows: Iterable[Fields], layout: Layout, stream: IO[bytes]) -> None:
    text = _utf8(stream)
    text.write("[")
    for index, row in enumerate(rows):
        text.write((",\n" if index else "\n") + json_text(row))
    text.write("\n]\n")


def _delimited(delimiter: str, rows: Iterable[Fields], layout: Layout, stream: IO[bytes]) -> None:
    table = csv.writer(_utf8(stream), delimiter=delimiter)
    table.writerow(map(as_text, layout.types))
    table.writerows([as_text(_cell(row.get(name))) for name in layout.types] for row in rows)


def _excel(rows: Iterable[Fields], layout: Layout, stream: IO[bytes]) -> None:
    sizes = {"columns": (len(layout.types), _EXCEL_COLUMNS), "rows": (layout.rows, _EXCEL_ROWS)}
    for what, (count, most) in sizes.items():
        if count > most:
            raise DelexError(
                f"The table has {count:,} {what}, and an Excel sheet holds {most:,}. Choose another format, such as CSV."
            )
    # Rows pass through a temporary file only when they are on their way to the disk anyway.
    options = {"in_memory" if isinstance(stream, io.BytesIO) else "constant_memory": True}
    packed = io.BytesIO()
    try:
        with xlsxwriter.Workbook(packed, options) as book:
            _fill_sheet(book, rows, list(layout.types))
    except FileCreateError as error:
        raise error.args[0] from None  # the OSError
    stream.write(packed.getbuffer())


def _fill_sheet(book: xlsxwriter.Workbook, rows: Iterable[Fields], names: list[str]) -> None:
    sheet = book.add_worksheet()
    styles = {kind: book.add_format({"num_format": style}) for kind, style in _EXCEL_TIMES.items()}
    for column, name in enumerate(names):
        sheet.write_string(0, column, name)
    for number, row in enumerate(rows, 1):
        for column, name in enumerate(names):
            value = row.get(name)
            if _is_excel_number(value):
                sheet.write(number, column, value)
            elif _is_excel_time(value):
                style = next(styles[kind] for kind in styles if isinstance(value, kind))
                sheet.write_datetime(number, column, value, style)
            elif len(cell := _cell(value)) > _EXCEL_CELL:
                raise DelexError(
                    f"Row {number}'s {name} is too long for an Excel cell. Choose another format."
                )
            elif cell:
                sheet.write_string(number, column, cell)


def _is_excel_number(value: object) -> bool:
    if isinstance(value, Decimal):
        return Decimal(f"{value:.15g}") == value
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int) and abs(value) < _EXCEL_EXACT


def _is_excel_time(value: object) -> bool:
    """Whether Excel can hold this date or time.

    It has no time zones and no early dates, so those are written as text.
    """
    is_held = getattr(value, "tzinfo", None) is None and getattr(value, "year", math.inf) > _EXCEL_FIRST_YEAR
    return isinstance(value, tuple(_EXCEL_TIMES)) and is_held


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
    """The type that holds both a column's `known` type and these further values, or None if Parquet has none."""
    mixes_times = {dt.date, dt.datetime} <= set(map(type, values))  # Arrow would drop the times
    if known is None or mixes_times or not _fits_parquet(values):
        return None
    try:
        schemas = [pa.schema({"": type_}) for type_ in (known, pa.array(values).type)]
        type_ = pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except (pa.ArrowException, OverflowError, UnicodeError):
        return None
    spelt = str(type_)  # Parquet cannot hold an empty object
    return None if "struct<>" in spelt or spelt.count(":") > _PARQUET_FIELDS else type_


def _fits_parquet(values: list[Any]) -> bool:
    for depth, level in enumerate(levels(values)):
        keys = {key for item in level if isinstance(item, dict) for key in item}
        if depth > _PARQUET_DEPTH or len(keys) > _PARQUET_FIELDS:
            return False
    return True


def _cell(value: object) -> str:
    if value is None or _is_nan(value):
        return ""
    return json_text(value) if isinstance(value, list | tuple | dict | np.ndarray) else str(value)


def _is_nan(value: object) -> bool:
    return isinstance(value, float) and math.isnan(value)


def _batches(rows: Iterable[Fields]) -> Iterator[list[Fields]]:
    remaining = iter(rows)
    return iter(lambda: list(islice(remaining, _BATCH)), [])


_WRITERS: dict[str, Writer] = {
    ".jsonl": _json_lines,
    ".json": _json,
    ".csv": partial(_delimited, ","),
    ".tsv": partial(_delimited, "\t"),
    ".xlsx": _excel,
    ".parquet": _parquet,
}
