"""A term's effect on a model beyond that of its controls, with an interval and a verdict."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from delex.statistics import FALSE_ALARMS, FEWEST_GROUPS, Estimate

Verdict = Literal["used", "not used", "unclear"]

SMALL_EFFECT = 0.03  # in probability
RESAMPLES = 2000


class Falls(NamedTuple):
    """For each edited pair of one term, how far the label's probability fell."""

    values: NDArray[np.float64]
    groups: NDArray[np.intp]
    weights: NDArray[np.float64]

    @property
    def mean(self) -> float:
        return float(np.average(self.values, weights=self.weights))


def effect(own: Falls, controls: Sequence[Falls], terms: int) -> Estimate:
    """The term's mean fall, less the mean of its controls'. Too few groups of pairs give no interval.

    Groups and control terms are resampled. Any word moves a model a little, so the variance between controls
    is added: the question is whether this term is unlike one of them. The interval takes Student's t
    (Satterthwaite 1946), and is widened for the number of `terms` (Bonferroni).
    """
    means = np.array([each.mean for each in controls])
    value, groups = own.mean - (float(means.mean()) if controls else 0), len(set(own.groups))
    if groups < FEWEST_GROUPS:
        return Estimate(value, None, None)
    random = np.random.default_rng(0)
    mine, *theirs = _resampled_means([own, *controls], random)
    variances, freedoms = [float(np.nanvar(mine)) * groups / (groups - 1)], [groups - 1]
    if len(controls) > 1:
        drawn = np.take_along_axis(np.array(theirs), random.integers(len(theirs), size=np.shape(theirs)), 0)
        drawn = np.where(np.isnan(drawn), means.mean(), drawn)
        between = max(means.var(ddof=1) - np.nanvar(theirs, axis=1).mean(), 0)
        variances.append(drawn.mean(0).var() + between)
        freedoms.append(len(controls) - 1)
    elif controls:
        variances[0] += float(np.nanvar(theirs[0]))
    parts = np.array(variances).clip(1e-18)
    freedom = parts.sum() ** 2 / (parts**2 / freedoms).sum()
    reach = float(stdtrit(freedom, 1 - FALSE_ALARMS / 2 / terms) * np.sqrt(sum(variances)))
    return Estimate(value, max(value - reach, min(value, -1)), min(value + reach, max(value, 1)))


def verdict(found: Estimate) -> Verdict:
    if found.low is None or found.high is None:
        return "unclear"
    if max(-found.low, found.high) <= SMALL_EFFECT:
        return "not used"
    return "used" if found.low > 0 else "unclear"


def _resampled_means(terms: Sequence[Falls], random: np.random.Generator) -> list[NDArray[np.float64]]:
    """Each term's mean in each resample of the groups; NaN where it has none of them."""
    groups = np.unique(np.concatenate([each.groups for each in terms]))
    times = random.multinomial(len(groups), np.full(len(groups), 1 / len(groups)), RESAMPLES)
    weights = [times[:, np.searchsorted(groups, each.groups)] * each.weights for each in terms]
    with np.errstate(invalid="ignore"):
        return [drawn @ each.values / drawn.sum(1) for drawn, each in zip(weights, terms, strict=True)]
