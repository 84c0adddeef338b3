"""The rows of a workbook's sheets."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from delex.corpora.io.sources import Source
from delex.errors import ChoiceError, DelexError

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")

Sheet = list[tuple[int, list[Any]]]  # each row that is not empty, with its number

_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)(\d+)""")
_LARGEST_AREA = 5_000_000  # cells, the empty ones included


def read_sheets(source: Source) -> dict[str, Sheet]:
    """The sheets that hold something, or only the one that the source names."""
    content, is_sparse = b"".join(source.chunks()), False
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:  # .xls is no archive
        source.check_size(sum(info.file_size for info in archive.infolist()))
        is_sparse = any(_is_sparse(archive.read(name)) for name in archive.namelist() if "sheets/" in name)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = _chosen(source, book.sheet_names)
        if is_sparse:
            sheets = dict(_streamed(content, names))
        else:
            sheets = {n: _filled(book.get_sheet_by_name(n).to_python(skip_empty_area=False)) for n in names}
    except (CalamineError, KeyError, ValueError, SyntaxError) as error:
        raise DelexError(
            f"{source.name} cannot be read as a workbook ({error}). Save it again, as .xlsx or CSV."
        ) from error
    return {name: rows for name, rows in sheets.items() if rows}


def _chosen(source: Source, names: list[str]) -> list[str]:
    if source.sheet is None:
        return names
    if chosen := [name for name in names if name.strip().casefold() == source.sheet.strip().casefold()]:
        return chosen[:1]
    raise ChoiceError(
        f"{source.name} has no sheet {source.sheet!r}. Its sheets are: {', '.join(names)}.", "sheet", names
    )


def _is_sparse(sheet_xml: bytes) -> bool:
    """Calamine lays out a sheet's whole rectangle in memory, and aborts the process if that fails."""
    columns, last_row, cells = {b"A"}, 0, 0
    for cell in _CELL.finditer(sheet_xml):
        columns.add(cell[1])
        last_row, cells = max(last_row, int(cell[2])), cells + 1
    last_column = max(columns, key=lambda letters: (len(letters), letters))
    width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(last_column)))
    return width * last_row > max(_LARGEST_AREA, 10 * cells)


def _streamed(content: bytes, names: list[str]) -> Iterator[tuple[str, Sheet]]:
    """Slower than Calamine, and a row at a time."""
    import openpyxl

    with closing(openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as book:
        for sheet in book.worksheets:
            if sheet.title in names:
                sheet.reset_dimensions()
                yield sheet.title, _filled(sheet.iter_rows(values_only=True))


def _filled(rows: Iterable[Sequence[Any]]) -> Sheet:
    return [
        (number, list(map(_value, row)))
        for number, row in enumerate(rows, 1)
        if any(cell is not None and str(cell).strip() for cell in row)
    ]


def _value(cell: Any) -> Any:
    is_whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < 10**15
    return "" if cell is None else int(cell) if is_whole else cell
