"""Resource Impact (RI), and its differential (RID) between positive and negative pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from delex.analysis.impact.content import Content
from delex.analysis.impact.resources import Link
from delex.statistics import Estimate, estimate

SCALE = 10_000
RESAMPLES = 2000

Normalization = Literal["product", "sum", "max"]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Contribution(NamedTuple):
    """One pair of lemmas, and its part of a resource's RID."""

    evidence: str
    claim: str
    rid: float  # these sum to the resource's RID
    positive: int  # pairs
    negative: int
    rows: list[int]


def sizes_of(pairs: Sequence[Content], normalization: Normalization) -> Floats:
    lengths = np.array([(len(pair.claim), len(pair.evidence)) for pair in pairs], float)
    combine = {"product": np.multiply, "sum": np.add}.get(normalization, np.maximum)
    return np.asarray(combine(lengths[:, 0], lengths[:, 1]))


def impact(alignments: Floats, sizes: Floats) -> Floats:
    """RI times SCALE, from totals over pairs. Pairs with no content word have none."""
    return SCALE * alignments / np.maximum(sizes, 1)


def differential(alignments: Floats, sizes: Floats, is_positive: Flags, groups: NDArray[np.intp]) -> Estimate:
    counts = np.zeros((groups.max() + 1, 2, 2))
    np.add.at(counts, (groups, is_positive.astype(int)), np.stack([alignments, sizes], 1))
    return estimate(
        counts,
        lambda totals: np.diff(impact(totals[..., 0], totals[..., 1]))[..., 0],
        np.bincount(groups),
        SCALE,
    )


def permutation_test(
    alignments: Floats, sizes: Floats, is_positive: Flags, groups: NDArray[np.intp]
) -> Floats:
    """Two-sided p for each row of `alignments`, which is (resources, pairs)."""
    values = np.vstack([alignments, sizes])
    totals = values.sum(1)

    def size_of_rid(flags: Flags) -> Floats:
        positive = values @ flags
        negative = totals - positive
        return np.abs(impact(positive[:-1], positive[-1]) - impact(negative[:-1], negative[-1]))

    observed = size_of_rid(is_positive) - 1e-9
    as_large = np.sum([size_of_rid(flags) >= observed for flags in _shuffles(is_positive, groups)], 0)
    return np.asarray((as_large + 1) / (RESAMPLES + 1))


def _shuffles(flags: Flags, groups: NDArray[np.intp]) -> Iterator[Flags]:
    """Groups of one size exchange their labels whole, and each then deals them out at random."""
    random, count = np.random.default_rng(0), groups.max() + 1
    by_size = np.bincount(groups)[groups] * count
    dealt = flags[np.argsort(by_size + groups)]
    for _ in range(RESAMPLES):
        shuffled = np.empty_like(flags)
        shuffled[np.argsort(by_size + random.permutation(count)[groups] + random.random(len(flags)))] = dealt
        yield shuffled


def contributions(
    pairs: Sequence[Content], links: Sequence[Sequence[Link]], sizes: Floats, is_positive: Flags
) -> list[Contribution]:
    """Each pair of lemmas with its part of the RID, the largest first."""
    weights = {
        side: sign * SCALE / max(sizes[is_positive == side].sum(), 1)
        for side, sign in ((True, 1), (False, -1))
    }
    parts, rows = defaultdict[tuple[str, str], float](float), defaultdict(list)
    for row, (pair, found) in enumerate(zip(pairs, links, strict=True)):
        signs = Counter[tuple[str, str]]()
        for i, j, sign in found:
            signs[pair.evidence[j].lemma, pair.claim[i].lemma] += sign
        for lemmas, count in signs.items():
            parts[lemmas] += count * weights[bool(is_positive[row])]
            rows[lemmas].append(row)
    ranked = sorted(parts, key=lambda lemmas: (-abs(parts[lemmas]), lemmas))
    return [
        Contribution(*key, parts[key], positive, len(rows[key]) - positive, rows[key])
        for key in ranked
        for positive in [int(is_positive[rows[key]].sum())]
    ]
