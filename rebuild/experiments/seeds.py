"""Means over several seeds of training, with intervals for both the seeds and the test set."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from delex.corpora.metrics import Measure
from delex.scoring.evaluation import Evaluation, counts_by_group, score_difference
from delex.statistics import Estimate, Variance, from_variances, group_variance
from delex.statistics.estimates import Floats
from delex.statistics.jackknife import Statistic


def mean_over_seeds(counts: Floats, statistic: Statistic, sizes: ArrayLike | None = None) -> Estimate:
    """The mean of a statistic over seeds of training, with an interval for both the seeds and the test set.

    The arguments are those of `statistics.estimate`, but the last dimension of what `statistic` gives is the seed.
    """
    by_seed = statistic(counts.sum(0))
    seeds = len(by_seed)
    between_seeds = Variance(by_seed.var(ddof=1) / seeds, seeds - 1) if seeds > 1 else None
    between_groups = group_variance(counts, lambda totals: statistic(totals).mean(-1), sizes)
    return from_variances(float(by_seed.mean()), [between_seeds, between_groups])


def difference_over_seeds(
    first: Floats, second: Floats, statistic: Statistic, sizes: ArrayLike | None = None, tests: int = 1
) -> Estimate:
    """The `mean_over_seeds` of the second way to train, less that of the first.

    Both are (groups, seeds, ...), over the same groups. Each has two seeds or more, and their seeds are unrelated.
    `tests` is as in `from_variances`.
    """
    counts, split = np.concatenate([first, second], 1), [first.shape[1]]

    def difference(totals: Floats) -> Floats:
        before, after = np.split(statistic(totals), split, -1)
        return np.asarray(after.mean(-1) - before.mean(-1))

    between_seeds = [
        Variance(each.var(ddof=1) / len(each), len(each) - 1)
        for each in np.split(statistic(counts.sum(0)), split)
    ]
    variances = [*between_seeds, group_variance(counts, difference, sizes)]
    return from_variances(float(difference(counts.sum(0))), variances, tests=tests)


def gain_over_seeds(runs: Sequence[tuple[Evaluation, Evaluation]], measure: Measure) -> Estimate:
    """The mean `gain` of several seeds' pairs of models, all scored on the same rows."""
    counts = np.stack(list(map(counts_by_group, runs)), 1)
    return mean_over_seeds(counts, score_difference(*runs[0], measure))
