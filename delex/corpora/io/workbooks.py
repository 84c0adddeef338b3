"""Read the rows of a workbook's sheets."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import IO, Any, NamedTuple

from defusedxml import ElementTree
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum
from xlsxwriter.utility import xl_col_to_name

from delex.corpora.io.sources import Source
from delex.errors import ChoiceError, DelexError

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")

Sheet = list[tuple[int, list[Any]]]  # each row that is not empty, with its number

# In .xlsx: a row's or a cell's tag, its attributes, and the start of what it holds.
_ROW_OR_CELL = re.compile(rb"<(?:\w+:)?(row|c)(?=[\s/>])([^<>]*)>(?=(\s*<[^/])?)")
_PLACE = re.compile(rb"""\sr=["']([A-Za-z]*)(\d+)""")
_LARGEST_AREA = 5_000_000  # cells, the empty ones included
_XLS_CELL = 6  # the fewest bytes that one takes


class _Extent(NamedTuple):
    """How far a sheet's values reach, and how many of them the file spells out."""

    rows: int
    columns: int
    values: int


def read_sheets(source: Source) -> dict[str, Sheet]:
    """The visible sheets that hold something, or only the one that the source names."""
    content = source.read()
    try:
        if is_zipped := zipfile.is_zipfile(io.BytesIO(content)):
            _check_extents(source, list(_extents(source, content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = {}
        for name in visible if source.sheet is None else _chosen(source, source.sheet, book.sheet_names):
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.end and not is_zipped:  # .xls, which has at most 17 million cells
                extent = _Extent(sheet.end[0] + 1, sheet.end[1] + 1, len(content) // _XLS_CELL)
                _check_extents(source, [extent])
            sheets[name] = _filled(sheet.to_python(skip_empty_area=False))
    except (CalamineError, KeyError, ValueError, SyntaxError, zipfile.BadZipFile, zlib.error) as error:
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


def _check_extents(source: Source, sheets: Sequence[_Extent]) -> None:
    """Refuse a workbook with values far outside its tables.

    Calamine lays out the rectangle around a sheet's values in memory, and aborts the process if that fails.
    """
    area, values = sum(sheet.rows * sheet.columns for sheet in sheets), sum(sheet.values for sheet in sheets)
    if area > max(_LARGEST_AREA, 10 * values):
        rows, columns, _ = max(sheets, key=lambda sheet: sheet.rows * sheet.columns)
        raise DelexError(
            f"{source.name} has values as far out as column {xl_col_to_name(columns - 1)} and row {rows}, far from "
            "the rest of its table. Delete those cells, or save the sheet as CSV."
        )


def _extents(source: Source, content: bytes) -> Iterator[_Extent]:
    """Measure the sheets of a zipped workbook. Like Calamine, this goes by what the file holds, and not by its name."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        source.check_size(sum(info.file_size for info in archive.infolist()))
        for name in archive.namelist():
            if name == "content.xml":
                with archive.open(name) as xml:
                    yield from _ods_extents(xml)
            elif name.endswith("workbook.bin"):
                raise ValueError("it is a binary workbook, .xlsb")
            elif "sheets/" in name:
                yield _xlsx_extent(archive.read(name))


def _xlsx_extent(xml: bytes) -> _Extent:
    """Measure a sheet of an .xlsx file, where a row or a cell that gives no place follows the one before it."""
    row = column = rows = columns = values = 0
    for tag, attributes, inside in map(re.Match.groups, _ROW_OR_CELL.finditer(xml)):
        place = _PLACE.search(attributes)
        if tag == b"row":
            row, column = int(place[2]) if place else row + 1, 0
            continue
        row, column = (int(place[2]), _column_number(place[1])) if place else (row, column + 1)
        if inside and not attributes.endswith(b"/"):
            rows, columns, values = max(rows, row), max(columns, column), values + 1
    return _Extent(rows, columns, values)


@lru_cache(maxsize=1024)
def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters.upper()[-7:])))


def _ods_extents(xml: IO[bytes]) -> Iterator[_Extent]:
    """Measure each sheet of an .ods file, where one element may stand for any number of equal rows or cells."""
    row = column = rows = columns = values = 0
    is_filled = False
    for _, element in ElementTree.iterparse(xml):
        tag = element.tag.rpartition("}")[2]
        given = {name.rpartition("}")[2]: value for name, value in element.items()}
        if tag in ("table-cell", "covered-table-cell"):
            column += int(given.get("number-columns-repeated", 1))
            if "formula" in given or any("value" in name for name in given):
                columns, values, is_filled = max(columns, column), values + 1, True
        elif tag == "table-row":
            row += int(given.get("number-rows-repeated", 1))
            rows, column, is_filled = row if is_filled else rows, 0, False
        elif tag == "table":
            yield _Extent(rows, columns, values)
            row = rows = columns = values = 0
        element.clear()


def _filled(rows: Iterable[Sequence[Any]]) -> Sheet:
    return [
        (number, list(map(_value, row)))
        for number, row in enumerate(rows, 1)
        if any(cell is not None and str(cell).strip() for cell in row)
    ]


def _value(cell: Any) -> Any:
    is_whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < 10**15
    return "" if cell is None else int(cell) if is_whole else cell
