"""Read rows of cells, as records or as a list of two columns: CSV, TSV and Excel, as people save them."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, compress, islice, pairwise, zip_longest
from typing import Any, NamedTuple

from delex.corpora.io import workbooks
from delex.corpora.io.formulas import as_typed, unguarded
from delex.corpora.io.sources import FENCE, MAX_UNPACKED_BYTES, BadRow, IsHeader, Record, Source
from delex.corpora.labels import meaning_of
from delex.errors import ChoiceError, DelexError

SUFFIXES = (".csv", ".tsv", ".txt", ".tab", *workbooks.SUFFIXES)

_DELIMITERS = ",\t;|"
_HEAD = 50  # rows in which to look for the header
_SCITAIL = ["premise", "hypothesis", "label"]
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?")
MAX_LIST_ROWS = 500_000
_LIST_HEAD = 10  # rows in which to look for the header


class Cells(NamedTuple):
    """One row of a grid."""

    place: str
    tidy: list[Any]  # without spaces around them, and without the empty ones at the end
    verbatim: list[Any]
    gap: int  # the rows just above it that have cells, all empty


def _grid_rows(source: Source, is_header: IsHeader) -> Iterator[Cells | BadRow]:
    """Every row that is not empty, titles and header included."""
    return (_excel if source.suffix in workbooks.SUFFIXES else _delimited)(source, is_header)


def _delimited(source: Source, is_header: IsHeader) -> Iterator[Cells | BadRow]:
    csv.field_size_limit(MAX_UNPACKED_BYTES)
    with source.text() as text:
        head = list(islice(filter(str.strip, text), _HEAD))

    def fit(delimiter: str) -> tuple[bool, int, bool]:
        rows = [_trimmed(row) for row in csv.reader(head, delimiter=delimiter, skipinitialspace=True)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        ends_lines = all(line.rstrip("\r\n").endswith(delimiter) for line in head)
        return any(is_header(row) for row in rows), max(widths.values(), default=0), ends_lines

    delimiter = max(_DELIMITERS, key=lambda d: (*fit(d), d == "\t"))
    quoted = delimiter != "\t" or _uses_quotes(source)
    with source.text() as text:
        yield from _rows(text, delimiter, quoted)


def _excel(source: Source, is_header: IsHeader) -> Iterator[Cells]:
    sheets = workbooks.read_sheets(source)
    wanted = [n for n in sheets if any(is_header(map(str, row)) for _, row in sheets[n][:_HEAD])]
    tables = wanted or [name for name in sheets if sum(len(_trimmed(row)) > 1 for _, row in sheets[name]) > 1]
    if len(tables) > 1:
        raise ChoiceError(f"{source.name} has rows on several sheets: {', '.join(tables)}.", "sheet", tables)
    for name in (tables or list(sheets))[:1]:
        for (above, _), (number, row) in pairwise([(0, []), *sheets[name]]):
            yield Cells(f"row {number}", _trimmed(row), row, number - above - 1)


def _uses_quotes(source: Source) -> bool:
    """Whether the quotation marks in a TSV file delimit its cells.

    Spreadsheets quote a TSV's cells. GLUE and SciTail do not, and their quotes need not pair up.
    """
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
    taken: list[str] = []  # the lines of the row being read

    def lines() -> Iterator[str]:
        for line in text:
            taken.append(line)
            line = line.rstrip("\r\n")
            yield (line.rstrip(" ") if line.rstrip().endswith('"') else line) + "\n"

    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(lines(), delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True)
    gap = 0
    while True:
        first = reader.line_num + 1
        taken.clear()
        try:
            loose = next(reader)
        except StopIteration:
            return
        except csv.Error:
            place = f"line {first}" if reader.line_num == first else f"lines {first} to {reader.line_num}"
            yield BadRow(place, "a quotation mark is not closed, or text follows a closing one")
        else:
            if (cells := _trimmed(list(map(unguarded, loose)))) and not FENCE.fullmatch(taken[0]):
                exact = next(csv.reader(taken, delimiter=delimiter, quoting=quoting))
                yield Cells(f"line {first}", cells, list(map(as_typed, _with_spaces(loose, exact))), gap)
            gap = 0 if cells else gap + (len(loose) > 1)


def _with_spaces(loose: list[str], exact: list[str]) -> list[str]:
    """Restore the spaces of unquoted cells, which the reading strips in order to forgive spaces around quotes."""
    if len(loose) != len(exact):
        return loose
    return [b if a == b or a.split() == b.split() else a for a, b in zip(loose, exact, strict=True)]


def _trimmed(row: Sequence[Any]) -> list[Any]:
    cells = [cell.strip() if isinstance(cell, str) else cell for cell in row]
    while cells and cells[-1] == "":
        cells.pop()
    return cells


def grid_records(source: Source, is_header: IsHeader) -> Iterator[Record | BadRow]:
    """Read the rows below a file's header, each by its column names."""
    rows = _grid_rows(source, is_header)
    head = list(islice(rows, _HEAD))
    header, start = _header(head, is_header)
    names = _distinct(header)
    is_made_up = not any(isinstance(row, Cells) and row.tidy == header for row in head[:start])
    for row in chain(head[start:], rows):
        if isinstance(row, BadRow):
            yield row
            continue
        place, cells, verbatim, gap = row
        if not is_made_up and cells == header:  # files that were joined repeat it
            continue
        yield from [Record(place, dict.fromkeys(compress(names, header), ""))] * gap
        if len(cells) > len(names):
            yield BadRow(
                place,
                f"it has {len(cells)} cells and the header has {len(names)}; quote text that holds the separator",
            )
        else:
            padded = zip_longest(header, names, cells, verbatim[: len(names)], fillvalue="")
            kept = [(name, cell, exact) for title, name, cell, exact in padded if title or cell != ""]
            yield Record(
                place, {name: cell for name, cell, _ in kept}, {name: exact for name, _, exact in kept}
            )


def _header(head: list[Cells | BadRow], is_header: IsHeader) -> tuple[list[str], int]:
    """The column names, and where the data starts. Anything above the header is a title."""
    rows = {i: list(map(str, row.tidy)) for i, row in enumerate(head) if not isinstance(row, BadRow)}
    if not rows:
        return [], 0
    filled = {index: sum(map(bool, cells)) for index, cells in rows.items()}
    width, usual = _commonest(map(len, rows.values())), _commonest(filled.values())
    # A header may leave its first cell empty, above row numbers.
    full = [index for index, cells in rows.items() if filled[index] + (not cells[0]) >= usual]
    if named := [index for index, cells in rows.items() if is_header(cells)]:
        wider = (index for index in named if index <= full[0] and filled[index] > filled[named[0]])
        start = next(wider, named[0])
        return rows[start], start + 1
    start = full[0]
    below = [cells for index, cells in rows.items() if index > start]
    if not _is_data(rows[start], below):
        return rows[start], start + 1
    # The file has no header. SciTail is published so.
    lasts = {cells[-1].lower() for cells in (rows[start], *below)}
    if width == len(_SCITAIL) and lasts <= {"entails", "neutral"} and is_header(_SCITAIL):
        return _SCITAIL, start
    start = next(
        index for index, cells in rows.items() if index == start or _has_label(cells) or _is_prose(cells)
    )
    return [str(number) for number in range(1, max(map(len, rows.values())) + 1)], start


def _is_data(first: list[str], below: list[list[str]]) -> bool:
    """Whether a first row is data like the rows below it, and so is no header.

    Columns of labels or numbers tell best.
    """
    if _has_label(first):
        return True
    is_alike = []
    for cell, column in zip(first, zip_longest(*below, fillvalue=""), strict=False):
        values = [value for value in column if value]
        if cell in values and first not in below:
            return True
        if values and all(map(_NUMBER.fullmatch, values)):
            is_alike.append(bool(_NUMBER.fullmatch(cell)))
        elif values and (all(map(meaning_of, values)) or len(set(values)) <= min(len(values) / 4, 5)):
            is_alike.append(len(cell) <= 2 and max(map(len, values)) <= 2)
    if is_alike:
        return all(is_alike)
    return any(len(cell.split()) > 4 and not cell.endswith(("?", ":", ")")) for cell in first)


def _has_label(cells: list[str]) -> bool:
    return any(meaning_of(cell) not in (None, meaning_of("no")) for cell in cells)  # "No" heads row numbers


def _is_prose(cells: list[str]) -> bool:
    return sum(len(cell.split()) > 4 or cell.endswith(".") for cell in cells) >= 2


def _commonest(numbers: Iterable[int]) -> int:
    counts = Counter(numbers)
    return max(counts, key=lambda number: (counts[number], number))


def _distinct(header: list[str]) -> list[str]:
    """Make column names unique.

    A repeated one gets an underscore, so it is kept apart and still seen to be ambiguous.
    """
    names: list[str] = []
    for number, name in enumerate(header, 1):
        name = name or f"column {number}"
        while name in names:
            name += "_"
        names.append(name)
    return names


def two_columns(source: Source, *headings: Collection[str]) -> list[tuple[str, str, str]]:
    """Read a list of two columns, such as terms with their types, as each row's place and its two cells.

    A header is among the rows, and there is at least one row.
    `headings` are the usual names of each column. Where a row has both, titles and other columns are left out.
    """
    if source.suffix not in SUFFIXES:
        raise DelexError(f"{source.name} is not a table. Save the list as CSV, TSV or Excel.")
    rows: list[tuple[str, str, str]] = []
    grid = _grid_rows(source, lambda cells: sum(map(bool, cells)) == 2)
    head = list(islice(grid, _LIST_HEAD))
    start, places = _list_header(head, headings) if headings else (0, [])
    for row in chain(head[start:], grid):
        if isinstance(row, BadRow):
            raise DelexError(f"{source.name}, {row}. Mend it there.")
        cells = [
            str(cell) for place, cell in enumerate(row.tidy) if cell != "" and (not places or place in places)
        ]
        if len(cells) == 1 and not rows:
            continue  # a title
        if len(cells) != 2:
            count = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
            raise DelexError(f"{source.name}, {row.place}: it has {count}. Give two in each row.")
        if len(rows) == MAX_LIST_ROWS:
            raise DelexError(f"{source.name} has more than the limit of {MAX_LIST_ROWS:,} rows. Shorten it.")
        rows.append((row.place, cells[0], cells[1]))
    if not rows:
        raise DelexError(f"{source.name} has no row of two cells. Separate them with a comma or a tab.")
    return rows


def _list_header(head: list[Cells | BadRow], headings: Iterable[Collection[str]]) -> tuple[int, list[int]]:
    """The header's place among these rows, and the places of its two columns."""
    for index, row in enumerate(head):
        names = [] if isinstance(row, BadRow) else [str(cell).lower() for cell in row.tidy]
        places = [[place for place, name in enumerate(names) if name in usual] for usual in headings]
        if all(len(matches) == 1 for matches in places):
            return index, [matches[0] for matches in places]
    return 0, []
