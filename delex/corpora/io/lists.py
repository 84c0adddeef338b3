"""Read lists of two columns, such as words that align, or terms with their types."""

from collections.abc import Collection, Iterable
from itertools import chain, islice

from delex.corpora.io import grids
from delex.corpora.io.records import BadRow
from delex.corpora.io.sources import Source
from delex.errors import DelexError

MAX_LIST_ROWS = 500_000
_HEAD = 10  # rows in which to look for the header


class _TwoCells:
    def is_header(self, cells: Iterable[str]) -> bool:
        return sum(map(bool, cells)) == 2


def two_columns(source: Source, *headings: Collection[str]) -> list[tuple[str, str, str]]:
    """Read a list of two columns.

    Each row's place and cells, a header included. There is at least one.

    `headings` are the usual names of each column. Where a row has both, titles and other columns are left out.
    """
    if source.suffix not in grids.SUFFIXES:
        raise DelexError(f"{source.name} is not a table. Save the list as CSV, TSV or Excel.")
    rows: list[tuple[str, str, str]] = []
    found = grids.grid_rows(source, _TwoCells())
    head = list(islice(found, _HEAD))
    start, places = _header(head, headings) if headings else (0, [])
    for row in chain(head[start:], found):
        if isinstance(row, BadRow):
            raise DelexError(f"{source.name}, {row}. Mend it there.")
        cells = [
            str(cell) for place, cell in enumerate(row.tidy) if cell != "" and (not places or place in places)
        ]
        if len(cells) == 1 and not rows:
            continue  # a title
        if len(cells) != 2:
            raise DelexError(
                f"{source.name}, {row.place}: it has {len(cells)} cell{'s' * (len(cells) != 1)}. Give two in each row."
            )
        if len(rows) == MAX_LIST_ROWS:
            raise DelexError(f"{source.name} has more than the limit of {MAX_LIST_ROWS:,} rows. Shorten it.")
        rows.append((row.place, cells[0], cells[1]))
    if not rows:
        raise DelexError(f"{source.name} has no row of two cells. Separate them with a comma or a tab.")
    return rows


def _header(head: list[grids.Cells | BadRow], headings: Iterable[Collection[str]]) -> tuple[int, list[int]]:
    """The header's place among these rows, and the places of its two columns."""
    for index, row in enumerate(head):
        names = [] if isinstance(row, BadRow) else [str(cell).lower() for cell in row.tidy]
        places = [[place for place, name in enumerate(names) if name in usual] for usual in headings]
        if all(len(each) == 1 for each in places):
            return index, [each[0] for each in places]
    return 0, []
