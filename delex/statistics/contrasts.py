"""Whether the pairs of a slice differ from the other pairs."""

import numpy as np
from numpy.typing import NDArray

from delex.statistics.estimates import Estimate, Floats, Variance, from_variances
from delex.statistics.jackknife import effective_size, group_variance, ratio


def contrast(values: Floats, is_inside: NDArray[np.bool_], groups: NDArray[np.intp]) -> Estimate:
    """The mean of the values inside a slice minus their mean outside it.

    The variance is the jackknife's or, if that is larger, the one that a slice of this size would have if it were
    like all the pairs. So ten pairs that happen to hold no error are not taken for a certainty.

    Args:
        values: One for each pair, from -1 to 1.
        is_inside: Whether each pair is in the slice. Some must be, and some not.
        groups: Each pair's group, as a number from 0. A group may have pairs on both sides.

    Returns:
        The difference, which has no interval if either side has fewer than `FEWEST_GROUPS`.
    """
    cells, shape = 2 * groups + is_inside, (groups.max() + 1, 2)
    sums, sizes = (np.bincount(cells, weights, 2 * shape[0]).reshape(shape) for weights in (values, None))
    counts = np.stack([sums, sizes], -1, dtype=float)  # (groups, outside and inside, sum and size)

    def difference(totals: Floats) -> Floats:
        return ratio(totals[..., 1, :]) - ratio(totals[..., 0, :])

    value, smaller = float(difference(counts.sum(0))), min(sizes.T, key=np.count_nonzero)
    measured = group_variance(counts, difference, smaller)
    if measured is None:
        return Estimate(value, None, None)
    whole, spread = sizes.sum(1), values.var()
    together = np.sum((sums.sum(1) - whole * values.mean()) ** 2) - spread * len(values)
    shared = np.clip(together / max(whole @ (whole - 1), 1), 0, spread)  # the covariance within a group
    if_alike = sum((spread - shared) / side.sum() + shared / effective_size(side) for side in sizes.T)
    variance = Variance(max(measured.value, float(if_alike)), measured.freedom)
    return from_variances(value, [variance], limit=2 if values.min() < 0 else 1)
