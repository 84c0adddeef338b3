"""The test for a term's lean, and the correction for testing many things at once."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc

from delex.statistics.estimates import Floats

FALSE_DISCOVERIES = 0.05  # the largest q-value that counts as beyond chance


def lean_p_values(shares: Floats, sizes: Floats, priors: Floats, labels: int) -> Floats:
    """For each term, the chance of so large a share of some label if the term leaned to none.

    This is the binomial test, corrected for the choice among the labels.

    Args:
        shares: The share of each term's pairs that have the label which it leans to.
        sizes: Each term's effective sample size.
        priors: That label's share of all pairs.
        labels: The number of labels.
    """
    return np.asarray(labels * betainc(shares * sizes, (1 - shares) * sizes + 1, priors)).clip(0, 1)


def q_values(p_values: ArrayLike) -> Floats:
    """The p-values of tests that are read together, corrected for false discoveries (Benjamini and Hochberg 1995)."""
    from scipy.stats import false_discovery_control  # slow to import

    return np.asarray(false_discovery_control(p_values))
