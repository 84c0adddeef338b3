"""A term's effect on a model beyond that of its controls, with an interval and a verdict."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from delex.statistics import FALSE_ALARMS, Estimate, Variance, from_variances, mean_variance
from delex.statistics.estimates import Floats
from delex.statistics.jackknife import effective_size

ProbeVerdict = Literal["used", "not used", "unclear"]

# Both are in probability.
SMALL_EFFECT = 0.03  # a measured effect of this size or less is too small to count
LARGE_EFFECT = 0.2  # the interval of a term that is "not used" must rule out more than this


def effect(own: Floats, controls: Floats, groups: NDArray[np.intp], terms: int) -> Estimate:
    """How much more a term raises its label's probability than its controls do in the same pairs.

    Any word moves a model a little, so the interval allows for how much the controls differ, beside how much the
    groups of pairs do: the question is whether this term is unlike one more control. It also allows for a
    kind of pair that the sample missed, so it is never narrow where the pairs are few.

    Args:
        own: (pairs,), the rise in that probability in each pair that the term was put into.
        controls: (pairs, controls), the same for each control. It is NaN where a pair could not take one.
        groups: (pairs,), each pair's group.
        terms: How many terms are judged together.
    """
    is_tried, count = ~np.isnan(controls), controls.shape[1]
    usual = np.nansum(controls, 1) / is_tried.sum(1).clip(1)
    # The variances are on the scale of the moves that were seen. `_with_missed_pairs` allows for larger ones.
    limit = np.abs([*own, *controls[is_tried], SMALL_EFFECT]).max()
    variances = [mean_variance(own - usual, groups, limit)]
    if count > 1:
        deviations = controls - usual[:, None]
        spread = np.nanmean(deviations, 0).var(ddof=1)
        own_variances = (
            mean_variance(values[tried], groups[tried], limit)
            for values, tried in zip(deviations.T, is_tried.T, strict=True)
        )
        # What the sample of pairs does not explain. Being a difference, it is measured less surely than the spread.
        if (between := spread - sum(each.value for each in own_variances if each) / (count - 1)) > 0:
            variances.append(Variance(between * (1 + 1 / count), (count - 1) * (between / spread) ** 2))
    return _with_missed_pairs(
        from_variances(float((own - usual).mean()), variances, tests=terms), groups, terms
    )


def _with_missed_pairs(measured: Estimate, groups: NDArray[np.intp], terms: int) -> Estimate:
    """Widen an interval to allow for the largest share of pairs that a sample of this size could have missed.

    The term may flip those pairs wholly, either way. If it is clearly used in the sample, they are taken at
    worst not to move. That share is 0.26 of 10 independent pairs, 0.10 of 30 and 0.03 of 100, and more for several
    terms. So "not used" takes at least 14 such pairs for one term, and 25 for twelve.
    """
    if measured.low is None or measured.high is None:
        return measured
    missed = 1 - (FALSE_ALARMS / terms) ** (1 / effective_size(np.bincount(groups).astype(float)))
    seen, fall = (1 - missed) * measured.value, 0 if verdict(measured) == "used" else missed
    return Estimate(measured.value, min(measured.low, seen - fall), max(measured.high, seen + missed))


def verdict(measured: Estimate) -> ProbeVerdict:
    if measured.low is None or measured.high is None:
        return "unclear"
    if abs(measured.value) <= SMALL_EFFECT and max(-measured.low, measured.high) <= LARGE_EFFECT:
        return "not used"
    return "used" if measured.low > 0 and measured.value > SMALL_EFFECT else "unclear"
