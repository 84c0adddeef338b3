"""Areas under the ROC curve, with intervals from leaving out one group of pairs at a time."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from delex.statistics.estimates import FEWEST_GROUPS, Estimate, Floats, from_variances
from delex.statistics.jackknife import jackknife_variance

CHANCE = 0.5  # the area of scores that say nothing


def area_above_chance(scores: ArrayLike, is_positive: ArrayLike, groups: ArrayLike) -> Estimate:
    """The area under the ROC curve, less `CHANCE`, with its interval and verdict.

    The area is how often a positive case scores above a negative one, where a tie counts half.

    Args:
        scores: One for each case.
        is_positive: Whether each case is of the class that should score higher. Both classes must occur.
        groups: Each case's group. There is no interval unless each class is in `FEWEST_GROUPS`.
    """
    return _difference(scores, np.zeros(np.shape(scores)), is_positive, groups, CHANCE)


def area_difference(
    first: ArrayLike, second: ArrayLike, is_positive: ArrayLike, groups: ArrayLike
) -> Estimate:
    """The area of the second scores minus that of the first, on the same cases. The rest is as in `area_above_chance`."""
    return _difference(second, first, is_positive, groups, 1)


def _difference(
    scores: ArrayLike, baseline: ArrayLike, is_positive: ArrayLike, groups: ArrayLike, limit: float
) -> Estimate:
    positive, places = np.asarray(is_positive, bool), np.unique(np.asarray(groups), return_inverse=True)[1]
    (wins, lost), (base_wins, base_lost) = (
        _wins(np.asarray(s, float), positive, places) for s in (scores, baseline)
    )
    sizes = np.stack([np.bincount(places, positive), np.bincount(places, ~positive)])  # (2, groups)
    value = float((wins - base_wins) / sizes.sum(1).prod())
    if (fewer := int(np.count_nonzero(sizes, 1).min())) < FEWEST_GROUPS:
        return Estimate(value, None, None)
    without_each = (wins - lost - base_wins + base_lost) / (sizes.sum(1, keepdims=True) - sizes).prod(0)
    # Each class is half of the area, however few its cases, so the rarer one sets the degrees of freedom.
    variance = jackknife_variance(without_each, (sizes / sizes.sum(1, keepdims=True)).sum(0), 2 * limit)
    return from_variances(value, [variance._replace(freedom=fewer - 1)], limit)


def _wins(scores: Floats, positive: NDArray[np.bool_], places: NDArray[np.intp]) -> tuple[float, Floats]:
    """The comparisons that positive cases win against negative ones, and how many of those each group takes part in."""
    below = _others_below(scores, positive)
    within = _others_below(_ranks(scores) + places * (len(scores) + 1), positive)
    # Ranked by group first, a case is also above all those of earlier groups.
    within -= np.cumsum([0, *np.bincount(places, ~positive)])[places]
    taking_part = np.where(positive, below - within, positive.sum() - below)
    return float(below[positive].sum()), np.asarray(np.bincount(places, taking_part), float)


def _others_below(scores: Floats, positive: NDArray[np.bool_]) -> Floats:
    """Count, for each case, how many of the other class score lower. A tie counts half."""
    below = _ranks(scores)
    for members in (positive, ~positive):
        below[members] -= _ranks(scores[members])
    return below


def _ranks(scores: ArrayLike) -> Floats:
    from scipy.stats import rankdata  # takes half a second to import, and the home page never needs it

    return np.asarray(rankdata(scores), float)
