"""Resource Impact (RI), and its differential (RID) between positive and negative pairs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from delex.statistics import Estimate, estimate
from delex.statistics.estimates import Floats
from delex.studies.impact.content import Content
from delex.studies.impact.resources import WordLink

SCALE = 10_000

Normalization = Literal["product", "sum", "max"]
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
    """Resource Impact times SCALE, computed from totals over pairs. Pairs with no content word have none."""
    return SCALE * alignments / np.maximum(sizes, 1)


def differential(alignments: Floats, sizes: Floats, is_positive: Flags, groups: NDArray[np.intp]) -> Estimate:
    """Estimate the RID times SCALE, from each pair's count of alignments, its size, its class and its group."""
    counts = np.zeros((groups.max() + 1, 2, 2))
    np.add.at(counts, (groups, is_positive.astype(int)), np.stack([alignments, sizes], 1))
    # No RID is larger than the range of single pairs' impacts, which spans one alignment at least.
    limit = np.ptp([0, impact(np.ones(()), sizes.mean()), *impact(alignments, sizes)])
    return estimate(
        counts,
        lambda totals: np.diff(impact(totals[..., 0], totals[..., 1]))[..., 0],
        np.bincount(groups),
        limit,
    )


def contributions(
    pairs: Sequence[Content], links: Sequence[Sequence[WordLink]], sizes: Floats, is_positive: Flags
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
