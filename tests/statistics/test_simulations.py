"""Each interval and test, on seeded data whose truth is known."""

import numpy as np
import pytest

from delex.corpora.metrics import score
from delex.statistics import estimate, mean, mean_over_seeds, paired_difference, share

RUNS = 600
LABELS = ("supports", "refutes", "not enough info")

each_number_of_groups = pytest.mark.parametrize("count", [5, 10, 50])


def draw_groups(random, count):
    """Each pair's group. Groups have about 8 pairs, and the largest several times that."""
    return np.repeat(np.arange(count), 1 + random.geometric(1 / 7, count))


def draw_flags(random, groups, chance, correlation):
    """Flags that are each set with this chance, and correlated within a group."""
    is_like_its_group = random.random(len(groups)) < np.sqrt(correlation)
    own, of_group = random.random(len(groups)), random.random(groups.max() + 1)[groups]
    return np.where(is_like_its_group, of_group, own) < chance


def draw_answers(random, groups, fixed, broken, correlation):
    """Whether each of two models is right, where the second fixes and breaks these shares of the pairs."""
    differs = draw_flags(random, groups, fixed + broken, correlation)
    is_fix = draw_flags(random, groups, fixed / (fixed + broken), correlation)
    both = draw_flags(random, groups, 0.8, correlation)
    return np.where(differs, ~is_fix, both), np.where(differs, is_fix, both)


def simulate(measure, count):
    random = np.random.default_rng(count)
    return [measure(random, draw_groups(random, count)) for _ in range(RUNS)]


def check(found, truth, count, is_rare=False):
    """Rare events cannot be covered 95% of the time exactly, so their intervals have no upper limit."""
    coverage = np.mean([each.low <= truth <= each.high for each in found])
    assert coverage >= 0.92
    assert coverage <= 0.98 or count < 50 or is_rare
    assert all(each.low < each.high for each in found)
    assert all(each.p is None or (each.p >= 0.05) == each.could_be_zero for each in found)
    if truth == 0:
        assert np.mean([not each.could_be_zero for each in found]) <= 0.07


@each_number_of_groups
@pytest.mark.parametrize(("chance", "correlation"), [(0.7, 0), (0.7, 0.3), (0.5, 1), (0.02, 0), (0.02, 0.5)])
def test_a_share(count, chance, correlation):
    found = simulate(
        lambda random, groups: share(draw_flags(random, groups, chance, correlation), groups), count
    )
    check(found, chance, count, is_rare=chance < 0.05)


@each_number_of_groups
@pytest.mark.parametrize("correlation", [0, 0.3, 1])
@pytest.mark.parametrize(("fixed", "broken"), [(0.15, 0.15), (0.2, 0.1), (0.02, 0), (0.01, 0.01)])
def test_a_paired_difference(count, fixed, broken, correlation):
    def measure(random, groups):
        return paired_difference(*draw_answers(random, groups, fixed, broken, correlation), groups)

    check(simulate(measure, count), fixed - broken, count, is_rare=fixed < 0.05)


@each_number_of_groups
@pytest.mark.parametrize("skew", [1, 10])
def test_a_mean(count, skew):
    def measure(random, groups):
        return mean((random.beta(1, skew, count)[groups] + random.beta(1, skew, len(groups))) / 2, groups)

    check(simulate(measure, count), 1 / (1 + skew), count)


@each_number_of_groups
@pytest.mark.parametrize(
    ("measure", "labels"), [("macro_f1", LABELS), ("fnc_score", ("agree", "disagree", "unrelated"))]
)
def test_a_difference_between_models_that_are_equally_good(count, measure, labels):
    def difference(random, groups):
        gold, counts = random.choice(3, len(groups), p=[0.3, 0.2, 0.5]), np.zeros((count, 2, 3, 3))
        for model in range(2):
            is_right = draw_flags(random, groups, 0.7, 0.3)
            answers = np.where(is_right, gold, (gold + random.integers(1, 3, len(gold))) % 3)
            np.add.at(counts, (groups, model, gold, answers), 1)
        return estimate(counts, lambda totals: np.diff(score(measure, totals, labels))[..., 0])

    check(simulate(difference, count), 0, count)


@each_number_of_groups
@pytest.mark.parametrize("between_seeds", [0, 0.02, 0.05, 0.1, 0.2])
def test_a_mean_over_three_seeds(count, between_seeds):
    def measure(random, groups):
        sizes = np.bincount(groups)[:, None]
        gains = random.normal(0, between_seeds, 3) + random.normal(0, 0.1, (count, 1))
        gains += random.normal(0, 0.2, (count, 3)) / np.sqrt(sizes)
        counts = np.stack(np.broadcast_arrays(gains * sizes, sizes), -1)
        return mean_over_seeds(counts, lambda totals: totals[..., 0] / totals[..., 1], sizes[:, 0])

    check(simulate(measure, count), 0, count)


@pytest.mark.parametrize(("count", "fixed"), [(5, 0.8), (10, 0.45), (50, 0.2)])
def test_a_planted_difference_is_found(count, fixed):
    def measure(random, groups):
        return paired_difference(*draw_answers(random, groups, fixed, 0.03, 0.1), groups)

    assert np.mean([each.low > 0 for each in simulate(measure, count)]) >= 0.8
