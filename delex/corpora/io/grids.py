"""Records from rows of cells: CSV, TSV and Excel, as people save them."""

import csv
import io
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from delex.corpora.io.formulas import as_typed
from delex.corpora.io.records import BadRow, Record, Wanted
from delex.corpora.io.sources import MAX_UNPACKED_BYTES, Source
from delex.corpora.labels import meaning_of
from delex.errors import DelexError

Cells = tuple[str, list[Any]]  # a row's place, and its cells without the empty ones at the end

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".txt", ".tab", *_WORKBOOKS)

_DELIMITERS = ",\t;|"
_HEAD = 50  # rows in which to look for the header
_SCITAIL = ["premise", "hypothesis", "label"]


def grid_records(source: Source, asked: Wanted) -> Iterator[Record | BadRow]:
    return _records(grid_rows(source, asked), asked)


def grid_rows(source: Source, asked: Wanted) -> Iterator[Cells | BadRow]:
    """Every row that is not empty, titles and header included."""
    return (_excel if source.suffix in _WORKBOOKS else _delimited)(source, asked)


def _delimited(source: Source, asked: Wanted) -> Iterator[Cells | BadRow]:
    csv.field_size_limit(MAX_UNPACKED_BYTES)
    with source.text() as text:
        head = list(islice(filter(str.strip, text), _HEAD))

    def fit(delimiter: str) -> tuple[bool, int]:
        rows = [_trimmed(row) for row in csv.reader(head, delimiter=delimiter, skipinitialspace=True)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return any(asked.is_header(row) for row in rows), max(widths.values(), default=0)

    delimiter = max(_DELIMITERS, key=lambda d: (*fit(d), d == "\t"))
    quoted = delimiter != "\t" or _uses_quotes(source)
    with source.text() as text:
        yield from _rows(text, delimiter, quoted)


def _excel(source: Source, asked: Wanted) -> Iterator[Cells]:
    content = io.BytesIO(b"".join(source.chunks()))
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(content) as archive:  # .xls is no archive
        source.check_size(sum(info.file_size for info in archive.infolist()))
    content.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(content)
        sheets = {name: _sheet_rows(book, name) for name in book.sheet_names}
    except CalamineError as error:
        raise DelexError(
            f"{source.name} cannot be read as a workbook ({error}). Save it again, as .xlsx or CSV."
        ) from error
    filled = [name for name in sheets if sheets[name]]
    of_pairs = [n for n in filled if any(asked.is_header(map(str, row)) for _, row in sheets[n][:_HEAD])]
    if len(of_pairs) > 1:
        raise DelexError(
            f"{source.name} has pairs on several sheets: {', '.join(of_pairs)}. Save the one you want as a file of its own."
        )
    if filled:
        yield from sheets[(of_pairs or filled)[0]]


def _sheet_rows(book: CalamineWorkbook, sheet: str) -> list[Cells]:
    rows = book.get_sheet_by_name(sheet).to_python(skip_empty_area=False)
    whole = ([int(c) if isinstance(c, float) and c.is_integer() else c for c in row] for row in rows)
    return [(f"row {number}", cells) for number, row in enumerate(whole, 1) if (cells := _trimmed(row))]


def _uses_quotes(source: Source) -> bool:
    """Spreadsheets quote a TSV's cells. GLUE and SciTail do not, and their quotes need not pair up."""
    with source.text() as text:
        widths = Counter(line.count("\t") for line in text if line.strip())
    with source.text() as text:
        try:
            rows = sum(any(map(str.strip, row)) for row in csv.reader(text, delimiter="\t", strict=True))
        except csv.Error:
            return False
    # Where every line is a whole row, quotes that join two lines are only text.
    return len(widths.keys() - {0}) > 1 or rows >= widths.total() - widths[0]


def _rows(text: Iterable[str], delimiter: str, quoted: bool) -> Iterator[Cells | BadRow]:
    lines = (line.rstrip(" \n") + "\n" if line.rstrip().endswith('"') else line for line in text)
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    while True:
        first = reader.line_num + 1
        try:
            cells = _trimmed([as_typed(cell) for cell in next(reader)])
        except StopIteration:
            return
        except csv.Error:
            place = f"line {first}" if reader.line_num == first else f"lines {first} to {reader.line_num}"
            yield BadRow(place, "a quotation mark is not closed, or text follows a closing one")
        else:
            if cells:
                yield f"line {first}", cells


def _trimmed(row: Sequence[Any]) -> list[Any]:
    cells = [cell.strip() if isinstance(cell, str) else cell for cell in row]
    while cells and cells[-1] == "":
        cells.pop()
    return cells


def _records(rows: Iterator[Cells | BadRow], asked: Wanted) -> Iterator[Record | BadRow]:
    head = list(islice(rows, _HEAD))
    header, start = _header(head, asked)
    names = _distinct(header)
    for row in chain(head[start:], rows):
        if isinstance(row, BadRow):
            yield row
            continue
        place, cells = row
        if len(cells) > len(names):
            yield BadRow(
                place,
                f"it has {len(cells)} cells and the header has {len(names)}; quote text that holds the separator",
            )
        elif cells != header:  # files that were joined repeat it
            named = zip(names, chain(cells, [""] * len(names)), strict=False)
            yield Record(place, {n: cell for i, (n, cell) in enumerate(named) if header[i] or cell != ""})


def _header(head: list[Cells | BadRow], asked: Wanted) -> tuple[list[str], int]:
    """The column names, and where the data starts. Anything above the header is a title."""
    rows = {i: list(map(str, row[1])) for i, row in enumerate(head) if not isinstance(row, BadRow)}
    if not rows:
        return [], 0
    start = next((index for index, cells in rows.items() if asked.is_header(cells)), None)
    if start is not None:
        return rows[start], start + 1
    widths = Counter(map(len, rows.values()))
    width = max(widths, key=lambda width: (widths[width], width))
    start = next(index for index, cells in rows.items() if len(cells) >= min(width, 2))
    if not any(
        len(cell.split()) > 4 or meaning_of(cell) not in (None, meaning_of("no")) for cell in rows[start]
    ):
        return rows[start], start + 1
    # It reads like data, so the file has no header. SciTail is published so.
    lasts = {cells[-1].lower() for index, cells in rows.items() if index >= start}
    if width == len(_SCITAIL) and lasts <= {"entails", "neutral"} and asked.is_header(_SCITAIL):
        return _SCITAIL, start
    return [str(number) for number in range(1, max(widths) + 1)], start


def _distinct(header: list[str]) -> list[str]:
    """A repeated name gets an underscore, so it is kept apart and still seen to be ambiguous."""
    names: list[str] = []
    for number, name in enumerate(header, 1):
        name = name or f"column {number}"
        while name in names:
            name += "_"
        names.append(name)
    return names
