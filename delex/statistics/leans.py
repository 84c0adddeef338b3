"""Whether terms lean to a label beyond chance, and whether a model's answers follow them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.special import betainc, ndtr, rel_entr

from delex.statistics.estimates import Estimate, Floats
from delex.statistics.jackknife import estimate

FALSE_DISCOVERIES = 0.05  # the largest q-value that counts as beyond chance

_LEAST_APART = 0.1  # of a term's pairs; see `within_strata`

Places = NDArray[np.intp]


class FollowRate(NamedTuple):
    """How often a model gives the wrong answer that a pair's term points to."""

    pairs: int  # whose term points to a wrong answer
    followed: int  # those of them that got that answer
    by_chance: float  # how many would, if the term played no part
    excess: Estimate  # `followed` less `by_chance`, as a share of `pairs`


def leaning_labels(shares: Floats, prior: Floats) -> Places:
    """The label that each term leans to: the one with the highest local mutual information.

    Args:
        shares: (terms, labels), each label's share of each term's pairs.
        prior: Each label's share of all pairs.
    """
    return np.asarray(np.where(shares > 0, rel_entr(shares, prior), -np.inf).argmax(-1))


def lean_p_values(shares: Floats, sizes: Floats, priors: Floats, labels: int) -> Floats:
    """Each term's p-value: the chance of so large a share of some label if the term leaned to none.

    This is the binomial test, corrected for the choice among the labels.

    Args:
        shares: The share of each term's pairs that have the label which it leans to.
        sizes: Each term's effective sample size.
        priors: That label's share of all pairs.
        labels: The number of labels.
    """
    return np.asarray(labels * betainc(shares * sizes, (1 - shares) * sizes + 1, priors)).clip(0, 1)


def within_strata(
    present: csr_array, is_label: Floats, strata: Places, inflation: Floats
) -> tuple[Floats, Floats]:
    """Whether each term still leans to its label among pairs of the same stratum (Mantel and Haenszel 1959).

    A term that is in nine tenths of the pairs of its strata cannot be told apart from them, and gets NaN. Such is
    "not" where it alone makes some claims a word longer than the others.

    Args:
        present: (pairs, terms), 1 where a pair holds a term.
        is_label: (labels, pairs), 1 where a pair has a label.
        strata: Each pair's stratum, as a number from 0.
        inflation: Each term's design effect.

    Returns:
        The share of its label that each term would have from its strata alone, and the chance of so large a share as
        it has. That p-value is corrected for continuity, and for the choice among the labels.
    """
    member, sizes, hits = membership(strata), np.bincount(strata), (is_label @ present).T
    held, shares = member @ present, member @ is_label.T / sizes[:, None]  # (strata, terms), (strata, labels)
    pairs = held.sum(0)
    lean = np.arange(len(pairs)), leaning_labels(hits / pairs[:, None], is_label.mean(1))
    # A term's pairs in each stratum, times the share of others beside them.
    apart = held - held.power(2).multiply(1 / sizes[:, None])
    spread = shares * (1 - shares) * (sizes / (sizes - 1).clip(min=1))[:, None]
    expected, variance = (held.T @ shares)[lean], (apart.T @ spread)[lean] * inflation
    p = len(is_label) * ndtr((expected + 0.5 - hits[lean]) / np.sqrt(variance.clip(min=1e-9)))
    is_apart = apart.sum(0) >= _LEAST_APART * pairs
    return np.where(is_apart, expected / pairs, np.nan), np.where(is_apart, p.clip(0, 1), np.nan)


def q_values(p_values: ArrayLike) -> Floats:
    """The p-values of tests that are read together, corrected for false discoveries (Benjamini and Hochberg 1995)."""
    from scipy.stats import false_discovery_control  # slow to import

    return np.asarray(false_discovery_control(p_values))


def design_effects(present: csr_array, is_label: Floats, groups: Places) -> Floats:
    """Each term's design effect: how many times a label's count varies more than over independent pairs (Kish 1965).

    It is the larger of two estimates: from how alike a group's labels are across the corpus, and from the
    term's own groups. Neither may pass the worst case, in which every group repeats one label.

    Args:
        present: (pairs, terms), 1 where a pair holds a term.
        is_label: (labels, pairs), 1 where a pair has a label.
        groups: Each pair's group.
    """
    member = membership(groups)
    sizes = member @ present  # (groups, terms)
    pairs, group_sizes = sizes.sum(0), np.bincount(groups)
    worst, effect = sizes.power(2).sum(0) / pairs, np.ones(present.shape[1])
    for flags in is_label:
        if not (variance := flags.var()):
            continue
        residuals = flags - flags.mean()
        together = np.sum((member @ residuals) ** 2) - np.sum(residuals**2)
        likeness = together / (variance * max(group_sizes @ (group_sizes - 1), 1))
        own = (member.multiply(residuals).tocsr() @ present).power(2).sum(0) / (pairs * variance)
        effect = np.max([effect, 1 + likeness * (worst - 1), own], 0)
    return np.asarray(np.minimum(effect, worst))


def membership(groups: Places) -> csr_array:
    """A matrix of shape (groups, pairs), with 1 where a pair is in a group."""
    return csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))


def following(gold: ArrayLike, answers: ArrayLike, misleads: NDArray[np.bool_], groups: Places) -> FollowRate:
    """Test whether a model gives a wrong answer more often where a term points to it.

    By chance, a pair gets each answer as often as all the pairs with its gold label do.

    Args:
        gold: Each pair's gold label, as a place among the labels.
        answers: The model's answer to each, likewise.
        misleads: (pairs, labels), the wrong answers that each pair's term points to. Some pair must have one.
        groups: Each pair's group.
    """
    is_misled = np.asarray(misleads.any(1))
    is_answer = np.eye(misleads.shape[1], dtype=bool)[np.asarray(answers)]
    parts = np.stack([is_answer, misleads, is_answer & is_misled[:, None], is_answer & misleads], 1)
    counts = np.zeros((groups.max() + 1, misleads.shape[1], *parts.shape[1:]))  # group, gold, part, answer
    np.add.at(counts, (groups, np.asarray(gold)), parts)

    def tally(totals: Floats) -> tuple[Floats, Floats, Floats]:
        answered, pointed_to, misled, followed = np.moveaxis(totals, -2, 0)
        by_chance = pointed_to * answered / answered.sum(-1, keepdims=True).clip(min=1)
        return misled.sum((-2, -1)), followed.sum((-2, -1)), by_chance.sum((-2, -1))

    def excess(totals: Floats) -> Floats:
        pairs, followed, by_chance = tally(totals)
        return (followed - by_chance) / pairs

    pairs, followed, by_chance = tally(counts.sum(0))
    beyond_chance = estimate(counts, excess, np.bincount(groups, is_misled))
    return FollowRate(int(pairs), int(followed), float(by_chance), beyond_chance)
