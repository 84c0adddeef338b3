"""Intervals for pairs that come in groups, and so are not independent."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
_AT_ONCE = 100


class Estimate(NamedTuple):
    """A value with its 95% interval. A single group gives none."""

    value: float
    low: float | None
    high: float | None

    @property
    def could_be_zero(self) -> bool:
        return self.low is None or self.high is None or self.low <= 0 <= self.high


def bootstrap(
    counts: NDArray[np.float64], statistic: Callable[[NDArray[np.float64]], NDArray[np.float64]]
) -> Estimate:
    """A percentile interval from drawing whole groups with replacement.

    `counts` is (groups, ...). `statistic` takes their sum over groups, with any leading dimensions.
    """
    value, groups = float(statistic(counts.sum(0))), len(counts)
    if groups < 2:
        return Estimate(value, None, None)
    random, values = np.random.default_rng(0), []
    for _ in range(RESAMPLES // _AT_ONCE):
        drawn = [
            np.bincount(row, minlength=groups) for row in random.integers(groups, size=(_AT_ONCE, groups))
        ]
        with np.errstate(invalid="ignore", divide="ignore"):  # a draw may lack a label
            values.append(statistic(np.tensordot(np.array(drawn, float), counts, 1)))
    low, high = np.nanpercentile(np.concatenate(values), [2.5, 97.5])
    return Estimate(value, float(low), float(high))
