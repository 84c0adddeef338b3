"""Tag nouns and verbs with WordNet's lexicographer classes, in context.

A token's score for a class is WordNet's prior for its lemma plus what a one-layer network makes
of its vector and its neighbours' vectors. A lemma that WordNet has can take only its own classes.
"""

import json
import lzma
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from delex import paths
from delex.language.tokens import Token
from delex.language.vectors import WordVectors, word_vectors

SENSES_FILE = paths.SHIPPED / "language" / "senses.json.xz"
WEIGHTS_FILE = paths.SHIPPED / "language" / "supersenses.safetensors"

TAGGED = {"NOUN": "noun", "VERB": "verb"}
SLOTS = 8  # the word, its neighbours, head, subject, object, preposition, and sentence
CLUES = 4096  # hashed facts that no vector carries: endings, dependency labels
PRIORS = 4  # per class: the first sense, and three measures of how usual the class is

_SUBJECTS = frozenset({"nsubj", "nsubjpass", "compound", "amod"})
_OBJECTS = frozenset({"dobj", "attr", "acomp", "ccomp", "xcomp"})
_PARTICLES = frozenset({"prep", "prt", "agent", "dative"})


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


@dataclass(frozen=True)
class Features:
    """The supersense network's input for n tokens."""

    vectors: NDArray[np.float32]  # (n, SLOTS, vector width)
    clues: NDArray[np.int64]  # (n, 6), each below CLUES
    priors: NDArray[np.float32]  # (n, classes, PRIORS)
    allowed: NDArray[np.bool_]  # (n, classes)


def features(
    tokens: Sequence[Token], targets: Sequence[int], senses: Senses, vectors: WordVectors
) -> Features:
    """Compute the supersense network's input for the tokens at `targets`, each a noun or a verb."""
    rows = np.append(vectors.rows([token.text.lower() for token in tokens]), 0)  # [-1]: no word
    subject, object_, particle = ([-1] * len(tokens) for _ in range(3))
    for index, token in enumerate(tokens):
        for found, labels in ((subject, _SUBJECTS), (object_, _OBJECTS), (particle, _PARTICLES)):
            if token.dep in labels:
                found[token.head] = index

    slots, clues = [], []
    priors = np.zeros((len(targets), len(senses.classes), PRIORS), np.float32)
    is_noun = np.array([name.startswith("noun") for name in senses.classes])
    allowed = np.zeros(priors.shape[:2], bool)
    for row, index in enumerate(targets):
        token = tokens[index]
        head = tokens[token.head].head if token.dep == "pobj" else token.head
        slots.append([index, index - 1, index + 1, head, subject[index], object_[index], particle[index]])
        lemma = token.lemma.lower()
        complement = tokens[object_[index]].dep if object_[index] >= 0 else ""
        facts = (lemma[-2:], lemma[-3:], lemma[-5:], token.dep, complement, token.text[-3:])
        clues.append([zlib.crc32(f"{n}{token.pos}{f}".encode()) % CLUES for n, f in enumerate(facts)])
        if known := senses.of(token):
            all_senses, all_counts = sum(k[1] for k in known), sum(k[2] for k in known)
            for rank, (sense_class, count_senses, count) in enumerate(known):
                smoothed = (count + count_senses / (rank + 1)) / (all_counts + all_senses)
                priors[row, sense_class] = rank == 0, np.log(smoothed), smoothed, count_senses / all_senses
                allowed[row, sense_class] = True
        else:
            allowed[row] = is_noun == (token.pos == "NOUN")

    # The mean vector of the nouns and verbs within reach stands for the topic.
    content = np.array([token.pos in TAGGED for token in tokens])
    near = np.asarray(targets)[:, None] + np.r_[-12:0, 1:13]
    near = np.where((near >= 0) & (near < len(tokens)), near, -1)
    near_rows = rows[near] * content[near]
    topic = vectors.table[near_rows].sum(1) / np.maximum((near_rows > 0).sum(1), 1)[:, None]
    stacked = np.concatenate([vectors.table[rows[np.array(slots)]], topic[:, None]], 1, dtype=np.float32)
    return Features(stacked, np.array(clues), priors, allowed)


class SupersenseTagger:
    """The trained network in NumPy. `delex.resources.supersense_tagger` has its twin for training."""

    def __init__(
        self, weights: dict[str, NDArray[np.floating]], senses: Senses, vectors: WordVectors
    ) -> None:
        self._weights = {name: array.astype(np.float32) for name, array in weights.items()}
        self._senses = senses
        self._vectors = vectors

    def classes(self, tokens: Sequence[Token], targets: Sequence[int]) -> list[str]:
        """The class of each token at `targets`, such as "noun.artifact"."""
        if not targets:
            return []
        given, w = features(tokens, targets, self._senses, self._vectors), self._weights
        hidden = given.vectors.reshape(len(targets), -1) @ w["hidden.weight"].T + w["hidden.bias"]
        hidden = np.maximum(hidden + w["clues.weight"][given.clues].sum(1), 0)
        scores = hidden @ w["output.weight"].T + w["output.bias"] + given.priors @ w["prior"]
        return [self._senses.classes[i] for i in np.where(given.allowed, scores, -np.inf).argmax(1)]

    def tag(self, tokens: list[Token]) -> list[Token]:
        """The tokens, with a supersense on each common noun and main verb."""
        targets = [index for index, token in enumerate(tokens) if token.pos in TAGGED]
        tagged = list(tokens)
        for index, name in zip(targets, self.classes(tokens, targets), strict=True):
            tagged[index] = tokens[index]._replace(supersense=name.partition(".")[2])
        return tagged


@cache
def senses() -> Senses:
    return Senses(**json.loads(lzma.decompress(SENSES_FILE.read_bytes())))


@cache
def supersense_tagger() -> SupersenseTagger:
    return SupersenseTagger(load_file(WEIGHTS_FILE), senses(), word_vectors())
