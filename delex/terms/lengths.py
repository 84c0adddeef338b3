"""The length of claims as a shortcut.

If the longer claims lean to a label, so does every word that long claims tend to hold, though it says nothing itself.
So length is counted like a term, and each term is also compared with other claims of the same length.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from delex.corpora.pairs import Pair

_QUARTILES = (0.25, 0.5, 0.75, 1)
_LEAST_STRATUM = 10  # pairs


def claim_lengths(pairs: Sequence[Pair]) -> NDArray[np.intp]:
    """The number of words in each claim, as spaces part them."""
    return np.array([len(pair.claim.split()) for pair in pairs], np.intp)


def length_terms(lengths: NDArray[np.intp]) -> tuple[pd.DataFrame, csr_array]:
    """Each quarter of the claims by length as a term, such as "3 to 6 words", and which pairs are in which."""
    ends = np.unique(np.quantile(lengths, _QUARTILES, method="lower"))
    quarters = ends.searchsorted(lengths)
    spans = ((lengths[lengths > low].min(), high) for low, high in pairwise([-1, *ends.tolist()]))
    texts = [
        f"{low} to {high} words" if low < high else f"{high} word{'s' * (high != 1)}" for low, high in spans
    ]
    terms = pd.DataFrame({"kind": "length", "term": texts, "type": ""})
    return terms, csr_array(np.eye(len(ends))[quarters])


def length_strata(lengths: NDArray[np.intp]) -> NDArray[np.intp]:
    """A number from 0 for each length. A length that few claims have shares its number with the next longer."""
    _, places, sizes = np.unique(lengths, return_inverse=True, return_counts=True)
    strata, stratum, filled = [], 0, 0
    for size in sizes:
        if filled >= _LEAST_STRATUM:
            stratum, filled = stratum + 1, 0
        strata.append(stratum)
        filled += size
    return np.array(strata)[places]
