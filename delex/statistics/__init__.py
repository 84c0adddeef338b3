"""Intervals and tests for pairs that come in groups, and so are not independent. `docs/statistics.md` has the methods."""

from delex.statistics.estimates import FALSE_ALARMS, FEWEST_GROUPS, Estimate, Variance, from_variances
from delex.statistics.jackknife import estimate, group_variance, mean, mean_over_seeds, paired_difference
from delex.statistics.shares import share, share_interval
from delex.statistics.significance import FALSE_DISCOVERIES, lean_p_values, q_values

__all__ = [
    "FALSE_ALARMS",
    "FALSE_DISCOVERIES",
    "FEWEST_GROUPS",
    "Estimate",
    "Variance",
    "estimate",
    "from_variances",
    "group_variance",
    "lean_p_values",
    "mean",
    "mean_over_seeds",
    "paired_difference",
    "q_values",
    "share",
    "share_interval",
]
