"""Intervals for pairs that come in groups, and so are not independent."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

RESAMPLES = 2000
_AT_ONCE = 100
_FEWEST_GROUPS = 10  # with a flag and without one, for a bootstrap of their share

Statistic = Callable[[NDArray[np.float64]], NDArray[np.float64]]


class Estimate(NamedTuple):
    """A value with its 95% interval. A single group gives none."""

    value: float
    low: float | None
    high: float | None

    @property
    def could_be_zero(self) -> bool:
        return self.low is None or self.high is None or round(self.low, 9) <= 0 <= round(self.high, 9)


def bootstrap(counts: NDArray[np.float64], statistic: Statistic) -> Estimate:
    """A percentile interval from drawing whole groups with replacement.

    `counts` is (groups, ...). `statistic` takes their sum over groups, with any leading dimensions.
    """
    value, groups = float(statistic(counts.sum(0))), len(counts)
    if groups < 2:
        return Estimate(value, None, None)
    low, high = np.nanpercentile(_resampled(counts, statistic), [2.5, 97.5])
    return Estimate(value, float(low), float(high))


def mean_over_seeds(counts: NDArray[np.float64], statistic: Statistic) -> Estimate:
    """The mean of a statistic over seeds of training, with its interval.

    As `bootstrap`, for a statistic whose last dimension is the seed of training.

    The variance of the mean is that between seeds plus that over groups. The interval takes Student's t
    with one degree of freedom fewer than there are seeds.
    """
    by_seed = statistic(counts.sum(0))
    variance = by_seed.var(ddof=1) / len(by_seed) + np.nanvar(_resampled(counts, statistic).mean(-1))
    value, reach = float(by_seed.mean()), float(stdtrit(len(by_seed) - 1, 0.975) * np.sqrt(variance))
    return Estimate(value, value - reach, value + reach)


def _resampled(counts: NDArray[np.float64], statistic: Statistic) -> NDArray[np.float64]:
    random, groups, values = np.random.default_rng(0), len(counts), []
    for _ in range(RESAMPLES // _AT_ONCE):
        drawn = [
            np.bincount(row, minlength=groups) for row in random.integers(groups, size=(_AT_ONCE, groups))
        ]
        with np.errstate(invalid="ignore", divide="ignore"):  # a draw may lack a label
            values.append(statistic(np.tensordot(np.array(drawn, float), counts, 1)))
    return np.concatenate(values)


def mean_by_group(values: ArrayLike, groups: NDArray[np.intp]) -> Estimate:
    """The mean over pairs."""
    groups = np.unique(groups, return_inverse=True)[1]
    counts = np.stack([np.bincount(groups, np.asarray(values, float)), np.bincount(groups)], 1, dtype=float)
    return bootstrap(counts, lambda totals: totals[..., 0] / totals[..., 1])


def share_by_group(flags: NDArray[np.bool_], groups: NDArray[np.intp]) -> Estimate:
    """The share of flags that are set. Few are set, or few unset: then a bootstrap's interval is too narrow.

    Wilson's stands in, on the number of pairs that the groups are worth if each is all alike (Kish 1965).
    """
    if min(len(set(groups[flags])), len(set(groups[~flags]))) >= _FEWEST_GROUPS:
        return mean_by_group(flags, groups)
    sizes, share = np.bincount(groups), float(flags.mean())
    low, high = wilson(np.array(share), np.array(sizes.sum() ** 2 / (sizes**2).sum()))
    return Estimate(share, float(low), float(high))


def sign_flip_test(differences: NDArray[np.float64], groups: NDArray[np.intp]) -> float:
    """Two-sided p for "the differences sum to zero", from flipping the signs of whole groups."""
    sums = np.bincount(groups, differences).astype(np.float32)
    sums = sums[sums != 0]
    draws = np.random.default_rng(0).integers(256, size=(RESAMPLES, len(sums) // 8 + 1), dtype=np.uint8)
    flipped = np.unpackbits(draws, axis=1, count=len(sums))
    totals = sums.sum() - 2 * np.concatenate([part @ sums for part in np.array_split(flipped, 20)])
    return float((np.sum(np.abs(totals) >= abs(sums.sum()) - 1e-3) + 1) / (RESAMPLES + 1))


def signed(difference: float) -> str:
    """A difference between shares, in points."""
    return f"{100 * difference:+z.1f}"


def interval_text(difference: Estimate) -> str:
    _, low, high = difference
    return "one group of pairs" if low is None or high is None else f"{signed(low)} to {signed(high)}"


def points(difference: Estimate) -> str:
    return f"{signed(difference.value)} ({interval_text(difference)})"


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"


def wilson(
    shares: NDArray[np.float64], sizes: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    from statsmodels.stats.proportion import proportion_confint  # slow to import

    low, high = proportion_confint(shares * sizes, sizes, method="wilson")
    return np.asarray(low), np.asarray(high)
