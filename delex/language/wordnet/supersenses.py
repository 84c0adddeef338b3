"""WordNet's lexicographer classes, or supersenses, and how usual each is for a noun or a verb."""

import json
import lzma
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from delex import paths
from delex.language.tokens import Token

SENSES_FILE = paths.SHIPPED / "language" / "senses.json.xz"

TAGGED = {"NOUN": "noun", "VERB": "verb"}
_COMMONEST = {"noun": "noun.artifact", "verb": "verb.stative"}  # in SemCor


@dataclass(frozen=True)
class Senses:
    """WordNet's senses, reduced to their classes."""

    classes: list[str]  # "noun.artifact", "verb.motion"...
    # "noun bank" -> per class, in the order of first senses: [class, senses, corpus count]
    lemmas: dict[str, list[list[int]]]

    def of(self, token: Token) -> list[list[int]]:
        pos = TAGGED[token.pos]
        found = self.lemmas.get(f"{pos} {token.lemma.lower()}")
        return found or self.lemmas.get(f"{pos} {token.text.lower()}", [])

    def first_sense(self, token: Token) -> str:
        """The class of a noun's or verb's first sense, or the commonest class if WordNet lacks the word."""
        return self.classes[known[0][0]] if (known := self.of(token)) else _COMMONEST[TAGGED[token.pos]]

    def log_prior(self, token: Token) -> NDArray[np.float32]:
        """The log of each class's smoothed share of a word's uses, which is -inf for a class that the word lacks.

        A word that WordNet lacks can take any class of its part of speech.
        """
        if not (known := self.of(token)):
            is_possible = [name.startswith(TAGGED[token.pos]) for name in self.classes]
            return np.where(is_possible, 0, -np.inf).astype(np.float32)
        places, counts_of_senses, counts = np.array(known).T
        weights = counts + counts_of_senses / np.arange(1, len(known) + 1)
        prior = np.full(len(self.classes), -np.inf, np.float32)
        prior[places] = np.log(weights / weights.sum())
        return prior

    def in_context(self, token: Token, scores: NDArray[np.float32]) -> str:
        """The class of a noun or verb, given the tagger's logit for each class."""
        if len(known := self.of(token)) == 1:
            return self.classes[known[0][0]]
        return self.classes[(scores + self.log_prior(token)).argmax()]


@cache
def senses() -> Senses:
    return Senses(**json.loads(lzma.decompress(SENSES_FILE.read_bytes())))


def with_supersenses(tokens: Sequence[Token], scores: NDArray[np.float32] | None = None) -> list[Token]:
    """The tokens, with a supersense on each common noun and main verb.

    `scores` are the tagger's logits, of shape (tokens, classes). Without them, each word takes its first sense.
    """
    tagged, wordnet = list(tokens), senses()
    for index, token in enumerate(tokens):
        if token.pos in TAGGED:
            name = wordnet.first_sense(token) if scores is None else wordnet.in_context(token, scores[index])
            tagged[index] = token._replace(supersense=name.partition(".")[2])
    return tagged
