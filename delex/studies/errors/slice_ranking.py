"""The slices of a corpus on which a model errs more than elsewhere, or falls further behind another model."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from delex.masking.policy import ENTITY_TYPES
from delex.statistics import FALSE_DISCOVERIES, FEWEST_GROUPS, Estimate, contrast, q_values, quarters
from delex.studies.errors.paired_predictions import PairedPredictions, Slice

MOST_VALUES = 30  # of one column; the commonest are tested


class RankedSlice(NamedTuple):
    """A slice, with the measure on its pairs and on all the others."""

    slice: Slice
    pairs: int
    inside: float
    outside: float
    difference: Estimate  # inside minus outside
    q: float

    @property
    def sign(self) -> int:
        """1 if the measure is higher here beyond chance, -1 if it is lower, and 0 if chance could explain it."""
        return self.difference.sign if self.q <= FALSE_DISCOVERIES else 0


def rank_slices(paired: PairedPredictions) -> list[RankedSlice]:
    """Test every slice that one filter can select against the other pairs. No model is run.

    The measure is one model's error rate or, of two, the second's minus the first's.

    Returns:
        The slices that are clearly worse, then those that are clearly better, then the rest. Within each, they rank
        by the end of their interval that is nearest to zero, so a small slice needs a larger difference. A slice
        is left out if it, or the rest of the corpus, has too few groups for a test.
    """
    first, *second = ((~each.is_right).astype(np.float64) for each in paired.evaluations)
    values = second[0] - first if second else first
    tested, seen = [], set[bytes]()
    for candidate in _candidates(paired):
        is_inside = np.zeros(len(values), bool)
        is_inside[paired.rows(candidate)] = True
        pairs, members = int(is_inside.sum()), np.packbits(is_inside).tobytes()
        if not 0 < pairs < len(values) or members in seen:  # as when a column repeats the label
            continue
        seen.add(members)
        if (difference := contrast(values, is_inside, paired.groups)).p is not None:
            means = float(values[is_inside].mean()), float(values[~is_inside].mean())
            tested.append(RankedSlice(candidate, pairs, *means, difference, 1))
    if not tested:
        return []
    corrected = q_values([each.difference.p or 0 for each in tested]).tolist()
    return sorted((each._replace(q=q) for each, q in zip(tested, corrected, strict=True)), key=_rank)


def _rank(ranked: RankedSlice) -> tuple[int, float, float]:
    _, low, high, p = ranked.difference
    least = min(abs(low or 0), abs(high or 0)) if ranked.sign else 0
    return (1, -1, 0).index(ranked.sign), -least, p or 0


def _candidates(paired: PairedPredictions) -> Iterator[Slice]:
    table = paired.table
    yield from (Slice(labels=[each]) for each in table["label"].unique())
    yield from (Slice(overlaps=[each]) for each in table["overlap"].unique())
    yield from (Slice(negations=[each]) for each in table["negation"].unique())
    yield from (Slice(length=span) for span in quarters(table["length"]))
    yield from (Slice(types=[each]) for each in ENTITY_TYPES)
    for name in (each for each in paired.corpus.other_columns if each != paired.corpus.columns.id):
        sizes = paired.column_groups(name).value_counts().nlargest(MOST_VALUES)
        common = sizes.index[sizes >= FEWEST_GROUPS]
        yield from (Slice(column=name, values=[each]) for each in common)
