"""Random draws that are seeded by the pairs themselves, so that the order of a corpus's rows changes none of them.

Each pair has a lot: a number that looks random, and comes from its two texts and a seed alone. A sample takes the
lowest lots, so adding, removing or relabelling one row leaves the others' chances as they were.
"""

import hashlib
from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from delex.corpora.pairs import Pair


def lot(*parts: str | int) -> int:
    """A 64-bit number that looks random, and is the same for the same texts and numbers. It can seed a generator."""
    return int.from_bytes(hashlib.blake2b("\0".join(map(str, parts)).encode(), digest_size=8).digest())


def random_order(pairs: Iterable[Pair], seed: int = 0) -> NDArray[np.intp]:
    """The places of these pairs in a random order, in which the first few are always a fair sample."""
    return _lots(pairs, seed).argsort()


def group_ranks(pairs: Sequence[Pair], groups: NDArray[np.intp], seed: int = 0) -> NDArray[np.intp]:
    """Number the pairs' `groups` anew from 0, in a random order, and return each pair's new number."""
    lowest = np.full(groups.max() + 1, np.iinfo(np.uint64).max, np.uint64)
    np.minimum.at(lowest, groups, _lots(pairs, seed))
    # The lowest of many lots is small, so each group draws again, or the large ones would come first.
    return np.array(list(map(lot, lowest.tolist())), np.uint64).argsort().argsort()[groups]


def _lots(pairs: Iterable[Pair], seed: int) -> NDArray[np.uint64]:
    """Each pair's lot. Every copy of a repeated pair gets one of its own, so that copies are not drawn together."""
    rows = sorted(
        (lot(seed, pair.claim, pair.evidence), pair.label or "", pair.group or "", place)
        for place, pair in enumerate(pairs)
    )
    lots = np.empty(len(rows), np.uint64)
    for first, copies in groupby(rows, lambda row: row[0]):
        for copy, row in enumerate(copies):
            lots[row[-1]] = lot(first, copy) if copy else first
    return lots
