"""A value with its interval and its verdict, and how these follow from the value's variances."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

Floats = NDArray[np.float64]

ENDS = "value", "low", "high"
FALSE_ALARMS = 0.05  # the chance that an interval misses the truth
FEWEST_GROUPS = 5  # for an interval of a mean or a difference; four can all lean one way by chance


class Estimate(NamedTuple):
    """A value with its 95% interval, which is None where the groups of pairs are too few.

    `p` is the two-sided p-value of "the truth is zero". It is below 0.05 exactly when the interval leaves zero
    out. A share has none, and neither has an estimate without an interval.
    """

    value: float
    low: float | None
    high: float | None
    p: float | None = None

    @property
    def could_be_zero(self) -> bool:
        """Whether noise could explain the value: its interval includes zero, or it has none."""
        return self.low is None or self.high is None or self.low <= 0 <= self.high

    @property
    def sign(self) -> int:
        """1 if the value is clearly above zero, -1 if it is clearly below, and 0 if it could be zero."""
        return 0 if self.could_be_zero else int(np.sign(self.value))


def ends(estimate: Estimate | None) -> dict[str, float | None]:
    """A value and its interval as JSON holds them. All three are None where there is no estimate."""
    return {name: getattr(estimate, name, None) for name in ENDS}


class Variance(NamedTuple):
    """One source of a value's variance, with the degrees of freedom that it was measured on."""

    value: float
    freedom: float


def from_variances(
    value: float, variances: Sequence[Variance | None], limit: float = 1, tests: int = 1
) -> Estimate:
    """A value's interval and p-value from Student's t, with the degrees of freedom of Satterthwaite (1946).

    Args:
        value: The measured value.
        variances: Its independent sources of variance. If one is None, as `group_variance` is for too few
            groups, there is no interval.
        limit: The largest size that the value can take. The interval ends there.
        tests: How many such values are judged together. The interval and the p-value both grow, so that the
            chance of any false alarm among them stays at `FALSE_ALARMS` (Bonferroni).
    """
    if any(variance is None for variance in variances):
        return Estimate(value, None, None)
    parts, freedoms = np.array(variances, float).T
    error, freedom = np.sqrt(parts.sum()), parts.sum() ** 2 / (parts**2 / freedoms).sum()
    reach = float(stdtrit(freedom, 1 - FALSE_ALARMS / 2 / tests) * error)
    p = min(float(2 * tests * stdtr(freedom, -abs(value) / error)), 1)
    limit = max(limit, abs(value))
    return Estimate(value, max(value - reach, -limit), min(value + reach, limit), p)
