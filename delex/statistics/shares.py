"""Shares of pairs, with Wilson's interval on the effective sample size."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, ndtri, stdtrit

from delex.statistics.estimates import FALSE_ALARMS, Estimate, Floats
from delex.statistics.jackknife import effective_size, group_variance, ratio, sums_and_sizes

_QUANTILE = 1 - FALSE_ALARMS / 2


def share(flags: ArrayLike, groups: ArrayLike) -> Estimate:
    """The share of pairs whose flag is set, with its interval. `groups` gives each pair's group.

    The effective sample size is measured from the variance between groups (Korn and Graubard 1998). It is never
    more than the pairs, nor less than if each group were all alike, which is assumed of too few groups.
    A sample may have missed a rare kind of group, so the interval also reaches the share that one or two
    more groups would give, with every flag set or with none.
    """
    counts = sums_and_sizes(np.asarray(flags, float), groups)
    value, sizes = float(ratio(counts.sum(0))), counts[:, 1]
    size = least = effective_size(sizes)
    if variance := group_variance(counts, ratio, sizes):
        widening = stdtrit(variance.freedom, _QUANTILE) / ndtri(_QUANTILE)
        size = np.clip(value * (1 - value) / variance.value / widening**2, least, sizes.sum())
    low, high = share_interval(value, size)
    added = 1 + 10 / least  # simulations need two more groups beside ten, and about one beside fifty
    unseen = added / (least + added)
    return Estimate(
        value, min(float(low), value * (1 - unseen)), max(float(high), value + (1 - value) * unseen)
    )


def share_interval(shares: ArrayLike, sizes: ArrayLike) -> tuple[Floats, Floats]:
    """The low and the high ends of the intervals of shares, each measured on so many independent pairs."""
    shares, sizes = np.asarray(shares, float), np.asarray(sizes, float)
    return _low_end(shares, sizes), 1 - _low_end(1 - shares, sizes)


def _low_end(shares: Floats, sizes: Floats) -> Floats:
    """The low end of the interval of a share.

    It is Wilson's, or the exact one-sided bound where that is lower, as it is for a few hits (Brown et al. 2001).

    SciPy has Wilson's interval for whole numbers of pairs only.
    """
    hits, z = shares * sizes, ndtri(_QUANTILE)
    wilson = (hits + z**2 / 2 - z * np.sqrt(hits * (1 - shares) + z**2 / 4)) / (sizes + z**2)
    return np.where(hits > 0, np.minimum(wilson, betaincinv(hits, sizes - hits + 1, FALSE_ALARMS)), 0)
