"""A user's own resource: a file of two columns, each row two words that align."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from delex.analysis.impact.resources import WordList
from delex.corpora import grids
from delex.corpora.records import BadRow
from delex.corpora.sources import Source
from delex.errors import DelexError

MAX_WORD_PAIRS = 500_000


class OwnList(NamedTuple):
    words: WordList
    note: str  # what was read


class _TwoCells:
    def is_header(self, cells: Iterable[str]) -> bool:
        return sum(map(bool, cells)) == 2


def read_word_list(source: Source) -> OwnList:
    """A row aligns its words in either direction. A header is just one more row."""
    if source.suffix not in grids.SUFFIXES:
        raise DelexError(f"{source.name} is not a table. Save the word list as CSV, TSV or Excel.")
    words, rows, phrases = defaultdict(set), 0, []
    for row in grids.grid_rows(source, _TwoCells()):
        if isinstance(row, BadRow):
            raise DelexError(f"{source.name}, {row}. Mend it there.")
        cells = [str(cell).lower() for cell in row[1] if cell != ""]
        if len(cells) == 1 and not rows:
            continue  # a title
        if len(cells) != 2:
            raise DelexError(
                f"{source.name}, {row[0]}: it has {len(cells)} cells. Give two words in each row."
            )
        if (rows := rows + 1) > MAX_WORD_PAIRS:
            raise DelexError(f"{source.name} has more than the limit of {MAX_WORD_PAIRS:,} rows. Shorten it.")
        words[cells[0]].add(cells[1])
        words[cells[1]].add(cells[0])
        if any(len(cell.split()) > 1 for cell in cells):
            phrases.append(row[0])
    if not rows:
        raise DelexError(f"{source.name} has no row of two words. Separate them with a comma or a tab.")
    note = f"{source.name}: {rows:,} rows."
    if phrases:
        note += (
            f" Only single words align, and {len(phrases):,} rows hold a phrase (the first: {phrases[0]})."
        )
    return OwnList({word: frozenset(others) for word, others in words.items()}, note)
