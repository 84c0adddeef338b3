"""Count the length of claims as a term, since it can be a shortcut too.

If the longer claims lean to a label, so does every word that long claims tend to hold, though it says nothing itself.
So length is counted like a term, and each term is also compared with other claims of the same length.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from delex.corpora.pairs import Pair
from delex.statistics import leaning_labels, membership, quarters

_LEAST_STRATUM = 10  # pairs
_STRONG_LEAN = 0.25  # a share of pairs; see `makes_the_length`


def claim_lengths(pairs: Sequence[Pair]) -> NDArray[np.intp]:
    """The number of words in each claim, as spaces part them."""
    return np.array([len(pair.claim.split()) for pair in pairs], np.intp)


def length_terms(lengths: NDArray[np.intp]) -> tuple[pd.DataFrame, csr_array]:
    """Each quarter of the claims by length as a term, such as "3 to 6 words", and which pairs are in which."""
    spans = quarters(lengths)
    texts = [
        f"{low} to {high} words" if low < high else f"{high} word{'s' * (high != 1)}" for low, high in spans
    ]
    terms = pd.DataFrame({"kind": "length", "term": texts, "type": ""})
    return terms, csr_array(np.eye(len(spans))[np.searchsorted([high for _, high in spans], lengths)])


def length_strata(lengths: NDArray[np.intp]) -> NDArray[np.intp]:
    """Number the strata of claims by length, from 0.

    A length that few claims have shares its number with the next longer.
    """
    _, places, sizes = np.unique(lengths, return_inverse=True, return_counts=True)
    strata, stratum, filled = [], 0, 0
    for size in sizes:
        if filled >= _LEAST_STRATUM:
            stratum, filled = stratum + 1, 0
        strata.append(stratum)
        filled += size
    return np.array(strata)[places]


def makes_the_length(
    terms: pd.DataFrame, present: csr_array, is_label: NDArray[np.float64], lengths: NDArray[np.intp]
) -> NDArray[np.bool_]:
    """Whether each term is itself why its claims have a telling length, so that length must not explain it away.

    That is so if claims as long as its own would be without it do not lean to its label at all, and have that label
    far less often than its own do. Such are "not" and "never" where each adds a word to claims that are otherwise alike.

    Args:
        terms: The terms, with their text in `term`.
        present: (pairs, terms), 1 where a pair holds a term.
        is_label: (labels, pairs), 1 where a pair has a label.
        lengths: The words in each pair's claim.
    """
    known, places, sizes = np.unique(lengths, return_inverse=True, return_counts=True)
    member, prior, pairs = membership(places), is_label.mean(1), present.sum(0)[:, None]
    held, by_length = (member @ present).T.tocsr(), (member @ is_label.T).T / sizes
    shares, words = (is_label @ present).T / pairs, terms["term"].str.count(" ").to_numpy() + 1
    without = np.zeros_like(shares)
    for count in np.unique(words):
        shorter = np.stack([np.interp(known - count, known, each) for each in by_length], 1)
        without[words == count] = held[np.flatnonzero(words == count)] @ shorter
    lean = np.arange(len(shares)), leaning_labels(shares, prior)
    return np.asarray((without / pairs)[lean] <= np.minimum(prior[lean[1]], shares[lean] - _STRONG_LEAN))
