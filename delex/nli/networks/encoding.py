"""Turn a pair into the integers that a network embeds."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from delex.language.tokens import AnnotatedPair
from delex.language.vectors import word_vectors
from delex.masking.masked import NO_SIDE, MaskedPair
from delex.masking.masker import mask_pair
from delex.masking.policy import Policy
from delex.masking.words import Word
from delex.nli.inputs import ModelInput, model_input

SPELLINGS = 4096
CHECKS = 32_750  # one more than a prime, so that a check says nothing about the spelling
TAG_NUMBERS = 12  # numbers share embeddings modulo this, so that person-e37 is never unknown

EncodedText = NDArray[np.int16]  # (length, len(Column)); row 0 is the null token
Encoded = tuple[EncodedText, EncodedText]  # claim and evidence


class Column(IntEnum):
    """The features of one encoded token."""

    VECTOR = 0  # row in the word vectors; 0 for a tag or an unknown word
    SPELLING = 1  # a hash of the word in lower case; 0 for a tag
    LOWER_VECTOR = 2  # row of the word in lower case, as the paper's network reads it
    CHECK = 3  # more of that hash, or a tag's own. With SPELLING it tells every word and tag from the others
    SHAPE = 4
    OVERLAP = 5  # 0, 1 if the other side has its lemma, 2 if it has this very word or tag
    TAG_TYPE = 6  # 0 for a word, 1 for a type that the model never saw, then the card's types
    TAG_SIDE = 7
    TAG_NUMBER = 8


class Shape(IntEnum):
    """The kinds of token, by their first character."""

    PADDING = 0
    NULL = 1
    TAG = 2
    LOWER = 3
    CAPITAL = 4
    DIGITS = 5
    OTHER = 6


@dataclass(frozen=True)
class InputFormat:
    """Everything that decides a model's input. Its card holds this whole."""

    policy: Policy
    tag_types: tuple[str, ...]
    claim_tokens: int = 80
    evidence_tokens: int = 200

    def tokenize(self, pair: AnnotatedPair, masked: MaskedPair | None = None) -> ModelInput:
        """Return the words of a pair that the model reads.

        `masked` is the pair under this encoder's policy, if the caller has it or has corrected it.
        """
        return model_input(
            pair, masked or mask_pair(pair, self.policy), self.claim_tokens, self.evidence_tokens
        )

    def encode(self, pair: AnnotatedPair) -> Encoded:
        return self.encode_words(*self.tokenize(pair).words)

    def encode_words(self, claim: Sequence[Word], evidence: Sequence[Word]) -> Encoded:
        return self._rows(claim, evidence), self._rows(evidence, claim)

    def _rows(self, words: Sequence[Word], others: Sequence[Word]) -> EncodedText:
        forms, lemmas = {word.form.lower() for word in others}, {word.lemma for word in others}
        features = [Shape.NULL.value, 0, 0, 0, 0]
        for word in words:
            if word.span is None or word.span.tag.pseudonym:
                overlap = 2 if word.form.lower() in forms else int(word.lemma in lemmas)
                features += _shape(word.form[0]), overlap, 0, 0, 0
            else:
                type_, side, number, _ = word.span.tag
                type_id = self.tag_types.index(type_) + 2 if type_ in self.tag_types else 1
                place = f"{NO_SIDE}ce".index(side), number and 1 + (number - 1) % TAG_NUMBERS
                features += Shape.TAG, 2 * (word.lemma in lemmas), type_id, *place
        encoded, spelt = np.zeros((1 + len(words), len(Column)), np.int16), list(map(self._looked_up, words))
        encoded[:, Column.SHAPE :] = np.fromiter(features, np.int16).reshape(len(encoded), -1)
        lower = list(map(str.lower, spelt))
        texts = (each or word.text for each, word in zip(lower, words, strict=True))  # a tag has no spelling
        hashes = np.array([zlib.crc32(text.encode(errors="replace")) for text in texts], np.int64)
        encoded[1:, Column.VECTOR] = word_vectors().rows(spelt)
        encoded[1:, Column.SPELLING] = np.where(list(map(bool, lower)), 1 + hashes % (SPELLINGS - 1), 0)
        encoded[1:, Column.LOWER_VECTOR] = word_vectors().rows(lower)
        encoded[1:, Column.CHECK] = 1 + hashes % (CHECKS - 1)
        return encoded

    def _looked_up(self, word: Word) -> str:
        """The word whose vector a token gets.

        Hypernyms are too many to learn as types, so such a tag has the vector of its hypernym.
        """
        if word.span and self.policy.lift == "hypernym" and not word.span.entity_type:
            return word.span.tag.type.rpartition("_")[2]
        return word.form


def _shape(first: str) -> int:
    if first.isalpha():
        return Shape.CAPITAL if first.isupper() else Shape.LOWER
    return Shape.DIGITS if first.isdigit() else Shape.OTHER


class Batch(NamedTuple):
    """Encoded pairs, padded to one length."""

    claim: Tensor  # (batch, claim length, len(Column)), padded with zeros
    evidence: Tensor  # (batch, evidence length, len(Column))

    @classmethod
    def of(cls, pairs: Sequence[Encoded], device: str = "cpu") -> "Batch":
        sides = []
        for rows in zip(*pairs, strict=True):
            padded = np.zeros((len(rows), max(map(len, rows)), len(Column)), np.int64)
            for place, row in zip(padded, rows, strict=True):
                place[: len(row)] = row
            sides.append(torch.from_numpy(padded).to(device))
        return cls(*sides)


def mask_of(tokens: Tensor) -> Tensor:
    """The padding mask, (batch, length): true where a token is not padding."""
    return tokens[..., Column.SHAPE] != Shape.PADDING


def word_ids(tokens: Tensor) -> Tensor:
    """One number for each word in lower case, and for each tag. The null token and padding have 0."""
    return tokens[..., Column.SPELLING].long() * CHECKS + tokens[..., Column.CHECK]


def vocabulary_of(pairs: Sequence[Encoded]) -> Tensor:
    """The sorted `word_ids` of all that these pairs hold."""
    tokens = torch.from_numpy(np.concatenate([side for pair in pairs for side in pair]))
    return torch.from_numpy(np.unique(word_ids(tokens))).int()


def batches_by_length(pairs: Sequence[Encoded], order: NDArray[np.intp], size: int) -> list[NDArray[np.intp]]:
    """The indices in `order`, in batches of like length, so that little of a batch is padding."""
    claim, evidence = (np.array([len(pairs[index][side]) for index in order]) for side in (0, 1))
    ranked = order[np.lexsort((claim, evidence // 4))]
    return [ranked[start : start + size] for start in range(0, len(ranked), size)]
