"""The one interface of all edits to pairs."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, Protocol

from delex.corpora.pairs import Pair
from delex.language.bulk import Work

Expected = Literal["same", "not supported", "opposite", "unknown"]  # what an edit should do to the label
Replacement = tuple[int, int, str]  # from, to, and what goes there


class Edit(NamedTuple):
    """A pair that was made from another. It has a label only if it was made for training."""

    source: int  # the other's place among the pairs that were edited
    expected: Expected
    pair: Pair


class Perturbation(Protocol):
    """One way to edit pairs. Its settings are its fields."""

    def edits(self, pairs: Sequence[Pair], work: Work) -> list[Edit]:
        """Make the edits of these pairs, of which each may get any number.

        The same pairs get the same edits in any order, so draw with `corpora.draws`.
        """


def replaced(text: str, replacements: Iterable[Replacement]) -> str:
    """The text with these replacements made. They must not overlap."""
    for start, end, new in sorted(replacements, reverse=True):
        text = text[:start] + new + text[end:]
    return text
