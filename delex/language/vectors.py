"""The word vectors of spaCy's pipeline, as a table that networks can index."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from spacy.strings import hash_string  # type: ignore[attr-defined]
from spacy.vocab import Vocab

from delex.language.pipeline import loaded_pipeline


class WordVectors:
    """A frozen table of vectors. Row 0 is all zeros and stands for "no vector"."""

    def __init__(self, vocab: Vocab) -> None:
        self.table: NDArray[np.float32] = np.pad(vocab.vectors.data, ((1, 0), (0, 0)))
        self._row_of_hash: dict[int, int] = vocab.vectors.key2row

    def rows(self, words: Sequence[str]) -> NDArray[np.int64]:
        """Each word's row in the table, looked up as written and then in lower case. It is 0 for an unknown word."""
        return np.array([self._row(word) or self._row(word.lower()) for word in words], np.int64)

    def _row(self, word: str) -> int:
        return self._row_of_hash.get(hash_string(word), -1) + 1


@cache
def word_vectors() -> WordVectors:
    return WordVectors(loaded_pipeline().vocab)
