"""Means and differences, with intervals from leaving out one group of pairs at a time."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from delex.statistics.estimates import FEWEST_GROUPS, Estimate, Floats, Variance, from_variances

Statistic = Callable[[Floats], Floats]


def estimate(
    counts: Floats, statistic: Statistic, sizes: ArrayLike | None = None, limit: float = 1
) -> Estimate:
    """Estimate any statistic of sums over groups, such as a difference in macro-F1, with its interval and verdict.

    For a difference in accuracy, this is the same as `paired_difference`.

    Args:
        counts: (groups, ...), such as each group's confusion matrices.
        statistic: Takes a sum of `counts` over groups, with any leading dimensions, and gives a value for each.
        sizes: How many of each group's pairs the statistic is about. By default they are in proportion to
            the sum of its counts, as they are for confusion matrices.
        limit: The largest size that the statistic can take.
    """
    variance = group_variance(counts, statistic, sizes, limit)
    return from_variances(float(statistic(counts.sum(0))), [variance], limit)


def mean(values: ArrayLike, groups: ArrayLike) -> Estimate:
    """The mean of one value for each pair, on the scale of a probability. `groups` gives each pair's group."""
    values = np.asarray(values, float)
    counts = sums_and_sizes(values, groups)
    return estimate(counts, ratio, counts[:, 1], limit=float(np.abs(values).max(initial=1)))


def mean_variance(values: ArrayLike, groups: ArrayLike, limit: float = 1) -> Variance | None:
    """The variance behind `mean`, for a caller that adds another. `limit` is the largest size that a value can take."""
    counts = sums_and_sizes(np.asarray(values, float), groups)
    return group_variance(counts, ratio, counts[:, 1], limit)


def paired_difference(first_right: ArrayLike, second_right: ArrayLike, groups: ArrayLike) -> Estimate:
    """The second model's accuracy minus the first's, from whether each is right on each pair."""
    return mean(np.asarray(second_right, float) - np.asarray(first_right, float), groups)


def balanced_accuracy(is_right: ArrayLike, gold: ArrayLike, groups: ArrayLike, tests: int = 1) -> Estimate:
    """The recall of a cross-validated classifier, averaged over the gold labels. `tests` is as in `from_variances`.

    Any two folds each help to predict the other, so luck counts twice, and the variance is doubled for it.
    """
    labels, places = (np.unique(np.asarray(names), return_inverse=True)[1] for names in (gold, groups))
    counts = np.zeros((places.max() + 1, labels.max() + 1, 2))
    np.add.at(counts, (places, labels), np.stack([np.asarray(is_right, float), np.ones(len(labels))], 1))
    value, weights = float(ratio(counts.sum(0)).mean()), counts[..., 1] @ (1 / counts[..., 1].sum(0))
    if not (variance := group_variance(counts, lambda totals: ratio(totals).mean(-1), weights)):
        return Estimate(value, None, None)
    _, low, high, _ = from_variances(value, [variance._replace(value=2 * variance.value)], tests=tests)
    return Estimate(value, max(low or 0, 0), high)


def group_variance(
    counts: Floats, statistic: Statistic, sizes: ArrayLike | None = None, limit: float = 1
) -> Variance | None:
    """How much a statistic would vary with another sample of groups. The arguments are those of `estimate`.

    This is the jackknife's variance, with two imagined groups added that pull opposite ways, as Bonett and Price
    (2012) add two pairs. They matter where the statistic rests on a few groups: four pairs fixed and none broken
    could be chance, and no pair changed does not prove that none would.

    Returns:
        None for fewer than `FEWEST_GROUPS`, or where the statistic has no value without one of the groups.
    """
    flat = counts.reshape(len(counts), -1)
    sizes = flat.sum(1) if sizes is None else np.asarray(sizes, float)
    if np.count_nonzero(sizes) < FEWEST_GROUPS:
        return None
    with np.errstate(invalid="ignore", divide="ignore"):
        without_each = statistic(counts.sum(0) - counts[flat.any(1) | (sizes > 0)])
    if not np.isfinite(without_each).all():
        return None
    return jackknife_variance(without_each, sizes, limit)


def jackknife_variance(without_each: Floats, sizes: Floats, limit: float) -> Variance:
    """The jackknife variance behind `group_variance`, from a statistic's value without each group in turn."""
    groups = int(np.count_nonzero(sizes))
    # Rounding keeps the error of floating point from counting as a pull.
    squared_pulls = (without_each - without_each.mean()).round(12) ** 2 * (groups - 1) / groups
    variance = squared_pulls.sum()
    typical_square = (squared_pulls**2).sum() / variance if variance else 0
    pulling_groups = variance / typical_square if variance else 0
    # An imagined group pulls as the real ones do or, where hardly any does, as one that changed whole would.
    least_pull = limit / effective_size(sizes) / (1 + pulling_groups**2)
    return Variance(float(variance + 2 * max(typical_square, least_pull**2)), groups - 1)


def effective_size(sizes: Floats) -> float:
    """The number of independent pairs that groups of these sizes equal, if each group is all alike (Kish 1965)."""
    return float(sizes.sum() ** 2 / (sizes**2).sum())


def sums_and_sizes(values: Floats, groups: ArrayLike) -> Floats:
    """The sum and the number of each group's values, of shape (groups, 2)."""
    places = np.unique(np.asarray(groups), return_inverse=True)[1]
    return np.stack([np.bincount(places, values), np.bincount(places)], 1, dtype=float)


def ratio(totals: Floats) -> Floats:
    """The statistic that gives a mean, from (..., 2) sums and sizes."""
    return totals[..., 0] / totals[..., 1]
