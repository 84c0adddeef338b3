"""Lists of two columns, such as words that align, or terms with their types."""

from collections.abc import Iterable

from delex.corpora.io import grids
from delex.corpora.io.records import BadRow
from delex.corpora.io.sources import Source
from delex.errors import DelexError

MAX_LIST_ROWS = 500_000


class _TwoCells:
    def is_header(self, cells: Iterable[str]) -> bool:
        return sum(map(bool, cells)) == 2


def two_columns(source: Source) -> list[tuple[str, str, str]]:
    """Each row's place and cells, a header included. There is at least one."""
    if source.suffix not in grids.SUFFIXES:
        raise DelexError(f"{source.name} is not a table. Save the list as CSV, TSV or Excel.")
    rows: list[tuple[str, str, str]] = []
    for row in grids.grid_rows(source, _TwoCells()):
        if isinstance(row, BadRow):
            raise DelexError(f"{source.name}, {row}. Mend it there.")
        cells = [str(cell) for cell in row.tidy if cell != ""]
        if len(cells) == 1 and not rows:
            continue  # a title
        if len(cells) != 2:
            raise DelexError(f"{source.name}, {row.place}: it has {len(cells)} cells. Give two in each row.")
        if len(rows) == MAX_LIST_ROWS:
            raise DelexError(f"{source.name} has more than the limit of {MAX_LIST_ROWS:,} rows. Shorten it.")
        rows.append((row.place, cells[0], cells[1]))
    if not rows:
        raise DelexError(f"{source.name} has no row of two cells. Separate them with a comma or a tab.")
    return rows
