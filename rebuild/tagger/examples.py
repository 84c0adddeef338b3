"""A sentence with what is known of its names and supersenses, as every source of training text gives it."""

from collections.abc import Iterable
from typing import NamedTuple

from delex.language.tagger.network import LABELS
from rebuild.language.sense_corpora import SenseLabel

ANY_LABEL = frozenset(LABELS)
OTHER_LABELS = ANY_LABEL - {"PERSON", "LOC", "ORG"}  # what a corpus with only those three passes over


class NameSpan(NamedTuple):
    """A name at characters `start` to `end`. Corpora label in different ways, so it allows a set of our labels."""

    start: int
    end: int
    labels: frozenset[str]
    is_exact: bool = True  # otherwise its words may be in any number of names, or in none


class Example(NamedTuple):
    """One text to learn from."""

    text: str
    names: tuple[NameSpan, ...]
    senses: tuple[SenseLabel, ...] = ()
    # What a capitalised word outside the names may be. With no labels, it is surely no name.
    unmarked: frozenset[str] = ANY_LABEL
    typed: str = ""  # the text in its own letter case, where `text` has another
    joint: int = 0  # where the second sentence starts, if two were joined

    def replacing(self, name: NameSpan, words: str) -> "Example":
        """This example, which has no supersenses, with other words in place of one name."""
        growth = len(words) - (name.end - name.start)
        names = (
            each._replace(
                start=each.start + (growth if each.start > name.start else 0),
                end=each.end + (growth if each.start >= name.start else 0),
            )
            for each in self.names
        )
        return self._replace(text=self.text[: name.start] + words + self.text[name.end :], names=tuple(names))

    def followed_by(self, gap: str, other: "Example") -> "Example":
        """This example and another as one text."""
        shift = len(self.text) + len(gap)
        return Example(
            self.text + gap + other.text,
            (*self.names, *(n._replace(start=n.start + shift, end=n.end + shift) for n in other.names)),
            (*self.senses, *(s._replace(start=s.start + shift, end=s.end + shift) for s in other.senses)),
            self.unmarked | other.unmarked,
            joint=shift,
        )


def names_in(text: str, spans: Iterable[NameSpan]) -> tuple[NameSpan, ...]:
    """A corpus's names with our edges: no article before them, and no possessive after."""
    names = []
    for name in spans:
        words = text[name.start : name.end]
        start = name.start + (4 if words.lower().startswith("the ") else 0)
        end = name.start + len(words.removesuffix("'s").removesuffix("'").rstrip())
        if start < end:
            names.append(name._replace(start=start, end=end))
    return tuple(names)
