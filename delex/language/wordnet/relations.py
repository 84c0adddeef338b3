"""WordNet's relations between single words, from a compiled table, so that the app needs no NLTK data."""

import json
import lzma
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from delex import paths

Language = Literal["en", "it"]
LANGUAGES: dict[Language, str] = {"en": "English", "it": "Italian"}


@dataclass(frozen=True)
class Relations:
    """One language's table of WordNet relations.

    A synset is named by its part of speech (n, v, a or r) and a number. Lists are joined by spaces.
    """

    senses: dict[str, str]  # a lemma's synsets
    hypernyms: dict[str, str]  # a synset's direct ones
    antonyms: dict[str, str]  # lemmas, by lemma
    derivations: dict[str, str]  # lemmas, by lemma; the Italian WordNet has none

    def synsets(self, lemma: str, pos: str = "") -> frozenset[str]:
        """A lemma's synsets for one part of speech, or for all if `pos` is ""."""
        return frozenset(name for name in self.senses.get(lemma, "").split() if name.startswith(pos))

    def above(self, synsets: frozenset[str], steps: int) -> frozenset[str]:
        found: set[str] = set()
        for _ in range(steps):
            synsets = frozenset(up for name in synsets for up in self.hypernyms.get(name, "").split())
            found |= synsets
        return frozenset(found)


def relations_file(language: Language) -> Path:
    return paths.SHIPPED / "language" / f"relations-{language}.json.xz"


@cache
def relations(language: Language) -> Relations:
    return Relations(**json.loads(lzma.decompress(relations_file(language).read_bytes())))
