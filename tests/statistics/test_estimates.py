import numpy as np
import pytest
from scipy.stats import binomtest

from delex.corpora.metrics import score
from delex.display.estimates import interval_text, p_text, points, share_text
from delex.statistics import Estimate, Variance, estimate, from_variances, paired_difference, share
from rebuild.experiments.seeds import mean_over_seeds


def fixed_of_200(fixed):
    return paired_difference(np.arange(200) >= fixed, np.ones(200), np.arange(200))


@pytest.mark.parametrize("fixed", range(1, 10))
def test_a_few_fixed_pairs_get_the_verdict_of_the_exact_sign_test(fixed):
    assert fixed_of_200(fixed).could_be_zero == (binomtest(fixed, fixed).pvalue > 0.05)


def test_models_that_never_differ_still_get_an_interval():
    same = paired_difference(np.ones(10), np.ones(10), np.arange(10))
    assert (same.value, same.p) == (0, 1)
    assert same.high == -same.low == pytest.approx(1 - 0.025 ** (1 / 10), abs=0.02)


def test_many_pairs_in_few_groups_get_no_interval():
    found = paired_difference(np.zeros(400), np.ones(400), np.arange(400) // 100)
    assert found == (1, None, None, None)
    assert found.could_be_zero
    assert points(found) == "+100.0 (too few groups of pairs for an interval)"
    assert "too few" in p_text(found.p)


@pytest.mark.parametrize(
    ("ends", "text"),
    [
        ((-0.0004, 0.044), "+0.0 to +4.4"),
        ((-0.0001, 0.0001), "-0.01 to +0.01"),
        ((0.0003, 0.044), "+0.03 to +4.40"),
    ],
)
def test_rounding_hides_neither_an_intervals_width_nor_its_verdict(ends, text):
    assert interval_text(Estimate(np.mean(ends), *ends)) == text


def test_confusion_matrices_give_the_paired_difference():
    random = np.random.default_rng(0)
    groups, (gold, first, second) = 2 * random.integers(30, size=300), random.integers(2, size=(3, 300))
    counts = np.zeros((60, 2, 2, 2))
    for model, answers in enumerate((first, second)):
        np.add.at(counts, (groups, model, gold, answers), 1)
    found = estimate(counts, lambda totals: np.diff(score("accuracy", totals, "ab"))[..., 0])
    assert found == pytest.approx(paired_difference(first == gold, second == gold, groups))


def test_a_share_of_independent_pairs_has_nearly_wilsons_interval():
    found = share(np.arange(1000) < 700, np.arange(1000))
    assert found[1:3] == pytest.approx(binomtest(700, 1000).proportion_ci(method="wilson"), abs=2e-4)
    assert share_text(found) == "70.0% (67.1% to 72.8%)"


def test_repeating_each_pair_does_not_narrow_a_share():
    flags, groups = np.arange(6) == 0, np.arange(6)
    assert share(flags.repeat(5), groups.repeat(5)) == pytest.approx(share(flags, groups))


def over_seeds(gains):
    """`gains` is (groups, seeds), with one pair in each group."""
    counts = np.stack([gains, np.ones_like(gains)], -1)
    return mean_over_seeds(counts, lambda sums: sums[..., 0] / sums[..., 1], np.ones(len(gains)))


def test_where_only_the_seeds_vary_the_interval_has_their_degrees_of_freedom():
    found = over_seeds(np.tile([-0.01, 0.01, 0.03], (50_000, 1)))
    assert found.high - found.value == pytest.approx(4.3027 * 0.02 / np.sqrt(3), rel=0.001)


def test_where_only_the_groups_vary_the_interval_has_theirs():
    assert over_seeds(np.tile([[1.0], [-1.0]], (200, 3))).high == pytest.approx(1.966 / 20, rel=0.01)


def test_values_that_are_judged_together_get_wider_intervals():
    alone, among_ten = (from_variances(0.25, [Variance(0.01, 100)], tests=tests) for tests in (1, 10))
    assert among_ten.p == pytest.approx(10 * alone.p)
    assert (alone.could_be_zero, among_ten.could_be_zero) == (False, True)
