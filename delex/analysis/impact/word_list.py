"""A user's own resource: a file of two columns, each row two words that align."""

import unicodedata
from collections import defaultdict
from typing import NamedTuple

from delex.analysis.impact.resources import WordList
from delex.corpora.io.lists import two_columns
from delex.corpora.io.sources import Source


class OwnList(NamedTuple):
    """A user's pairs of words that align."""

    words: WordList
    note: str  # what was read


def read_word_list(source: Source) -> OwnList:
    """A row aligns its words in either direction. A header is just one more row."""
    rows, words = two_columns(source), defaultdict(set)
    for _, *cells in rows:
        first, second = (unicodedata.normalize("NFC", cell.lower()) for cell in cells)
        words[first].add(second)
        words[second].add(first)
    note = " ".join([*source.notes, f"{source.name}: {len(rows):,} rows."])
    if phrases := [place for place, *cells in rows if any(len(cell.split()) > 1 for cell in cells)]:
        note += (
            f" Only single words align, and {len(phrases):,} rows hold a phrase (the first: {phrases[0]})."
        )
    return OwnList({word: frozenset(others) for word, others in words.items()}, note)
