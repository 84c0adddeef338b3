"""The pipeline's word vectors, loaded apart from its recognizer."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import srsly
from numpy.typing import NDArray
from spacy.strings import hash_string  # type: ignore[attr-defined]

from delex.language.pipeline import load_from_pipeline


class WordVectors:
    """A frozen table of vectors. Row 0 is all zeros and stands for "no vector"."""

    def __init__(self, vocab: Path) -> None:
        vectors = np.load(vocab / "vectors")
        self.table: NDArray[np.float32] = np.pad(vectors, ((1, 0), (0, 0)))
        # Sorted arrays take a tenth of the memory of spaCy's own dictionary.
        key_to_row = srsly.read_msgpack(vocab / "key2row")
        keys = np.fromiter(key_to_row, np.uint64)
        order = keys.argsort()
        self._keys = keys[order]
        self._rows = np.fromiter(key_to_row.values(), np.int64)[order] + 1

    def rows(self, words: Sequence[str]) -> NDArray[np.int64]:
        """Each word's row in the table, looked up as written and then in lower case. It is 0 for an unknown word."""
        rows = self._exact(words)
        if missing := [index for index, row in enumerate(rows.tolist()) if not row and words[index]]:
            rows[missing] = self._exact([words[index].lower() for index in missing])
        return rows

    def _exact(self, words: Sequence[str]) -> NDArray[np.int64]:
        keys = np.fromiter(map(hash_string, words), np.uint64, len(words))
        places = self._keys[:-1].searchsorted(keys)  # never past the last
        return np.where(self._keys[places] == keys, self._rows[places], 0)


@cache
def word_vectors() -> WordVectors:
    return load_from_pipeline(lambda folder: WordVectors(folder / "vocab"))
