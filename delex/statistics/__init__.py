"""Intervals and tests for pairs that come in groups, and so are not independent.

`docs/statistics.md` says which method gives which figure. At 50 groups no interval covers the truth in more than 98% of
simulated runs, with these exceptions, which err on the wide side:

- events as rare as one pair in fifty, since a sample often has none;
- a term's share of one label among three, where a group's labels are partly alike;
- a share, where a few groups hold most of the pairs and those pairs are hardly alike;
- a probe's effect, where every pair moves by about as much, since that looks like a sample that missed a few flips.
"""

from delex.statistics.areas import CHANCE, area_above_chance, area_difference
from delex.statistics.contrasts import contrast
from delex.statistics.estimates import (
    ENDS,
    FALSE_ALARMS,
    FEWEST_GROUPS,
    Estimate,
    Variance,
    ends,
    from_variances,
)
from delex.statistics.jackknife import (
    balanced_accuracy,
    effective_size,
    estimate,
    group_variance,
    mean,
    mean_variance,
    paired_difference,
    ratio,
)
from delex.statistics.leans import (
    FALSE_DISCOVERIES,
    FollowRate,
    design_effects,
    following,
    lean_p_values,
    leaning_labels,
    membership,
    q_values,
    within_strata,
)
from delex.statistics.quarters import quarters
from delex.statistics.shares import share, share_interval
from delex.statistics.thresholds import best_weights, shifted_out_of_fold
