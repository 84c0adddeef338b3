"""Read the rows of a workbook's sheets."""

import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from delex.corpora.io.sources import Source
from delex.errors import ChoiceError, DelexError

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")

Sheet = list[tuple[int, list[Any]]]  # each row that is not empty, with its number

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)(\d+)[^>]*(?<!/)>\s*<(?!/)""")
_LARGEST_AREA = 20_000_000  # cells, the empty ones included


def read_sheets(source: Source) -> dict[str, Sheet]:
    """The visible sheets that hold something, or only the one that the source names."""
    content = b"".join(source.chunks())
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:  # .xls is no archive
        source.check_size(sum(info.file_size for info in archive.infolist()))
        for name in filter(lambda name: "sheets/" in name, archive.namelist()):
            _check_extent(source, archive.read(name))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        names = visible if source.sheet is None else _chosen(source, source.sheet, book.sheet_names)
        sheets = {n: _filled(book.get_sheet_by_name(n).to_python(skip_empty_area=False)) for n in names}
    except (CalamineError, KeyError, ValueError, SyntaxError) as error:
        raise DelexError(
            f"{source.name} cannot be read as a workbook ({error}). Save it again, as .xlsx or CSV."
        ) from error
    return {name: rows for name, rows in sheets.items() if rows}


def _chosen(source: Source, wish: str, names: list[str]) -> list[str]:
    if chosen := [name for name in names if name.strip().casefold() == wish.strip().casefold()]:
        return chosen[:1]
    raise ChoiceError(
        f"{source.name} has no sheet {wish!r}. Its sheets are: {', '.join(names)}.", "sheet", names
    )


def _check_extent(source: Source, sheet_xml: bytes) -> None:
    """Refuse a sheet with values far outside its table.

    Calamine lays out the rectangle around a sheet's values in memory, and aborts the process if that fails.
    """
    cells = [(int(row), len(column), column.decode()) for column, row in _FILLED_CELL.findall(sheet_xml)]
    last_row, last_column = max(cells, default=(0,))[0], max((cell[1:] for cell in cells), default=(0, ""))[1]
    width = sum((ord(letter) - ord("@")) * 26**place for place, letter in enumerate(reversed(last_column)))
    if width * last_row > max(_LARGEST_AREA, 10 * len(cells)):
        raise DelexError(
            f"{source.name} has values as far out as column {last_column} and row {last_row}, far from the rest of "
            "its table. Delete those cells, or save the sheet as CSV."
        )


def _filled(rows: Iterable[Sequence[Any]]) -> Sheet:
    return [
        (number, list(map(_value, row)))
        for number, row in enumerate(rows, 1)
        if any(cell is not None and str(cell).strip() for cell in row)
    ]


def _value(cell: Any) -> Any:
    is_whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < 10**15
    return "" if cell is None else int(cell) if is_whole else cell
