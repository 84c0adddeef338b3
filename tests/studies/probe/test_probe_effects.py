"""The probe's interval, on simulated data with a known answer."""

import numpy as np
import pytest

from delex.studies.probe.effects import LARGE_EFFECT, effect, verdict

RUNS = 1000


def simulated(random, groups, truth, between_words, terms=1):
    """Groups of one to three pairs. Each pair is moved by any edit, and each word moves each group in its own way."""
    ids = np.repeat(np.arange(groups), random.integers(1, 4, groups))
    rises = (
        random.normal(0, 0.1, (len(ids), 1))
        + random.normal(0, between_words, 9)
        + random.normal(0, 0.05, (groups, 9))[ids]
        + random.normal(0, 0.03, (len(ids), 9))
    )
    own = rises[:, 0] + truth * random.uniform(0, 2, groups)[ids]
    controls = np.where(random.random((len(ids), 8)) < 0.05, np.nan, rises[:, 1:])
    return effect(own, controls, ids, terms)


@pytest.mark.parametrize("groups", [5, 10, 50])
@pytest.mark.parametrize(("truth", "between_words"), [(0, 0), (0, 0.05), (0.3, 0.02)])
def test_the_interval_covers_the_truth_and_raises_few_false_alarms(groups, truth, between_words):
    random = np.random.default_rng(groups)
    found = [simulated(random, groups, truth, between_words) for _ in range(RUNS)]
    covered = np.mean([each.low <= truth <= each.high for each in found])
    alarms = np.mean([not each.could_be_zero for each in found])
    assert covered >= 0.92
    if not truth:
        assert alarms <= 0.07
    elif groups > 5:
        assert np.mean([verdict(each) == "used" for each in found]) > 0.9


def flipping(random, pairs, share, jitter, terms=1):
    """The term flips a share of the pairs wholly, against its label if the share is negative."""
    rises = random.normal(0, jitter, (pairs, 2))
    own = rises[:, 0] + np.sign(share) * (random.random(pairs) < abs(share))
    return effect(own, rises[:, 1:], np.arange(pairs), terms)


@pytest.mark.parametrize("jitter", [0, 0.005])
@pytest.mark.parametrize(
    ("pairs", "share"), [(5, 0.25), (10, 0.15), (10, -0.15), (10, 0.85), (30, 0.06), (30, 0.21), (50, 0.5)]
)
def test_the_interval_covers_a_term_that_flips_only_some_pairs(pairs, share, jitter):
    random = np.random.default_rng(pairs)
    found = [flipping(random, pairs, share, jitter) for _ in range(RUNS)]
    assert 0.92 <= np.mean([each.low <= share <= each.high for each in found]) <= (0.98 if pairs == 50 else 1)
    if share > LARGE_EFFECT or pairs <= 10:
        assert np.mean([verdict(each) == "not used" for each in found]) <= 0.01


def test_a_small_steady_effect_is_used_and_a_tiny_one_is_not():
    found = [effect(np.full(30, rise), np.zeros((30, 8)), np.arange(30), 12) for rise in (0.05, 0.01)]
    assert list(map(verdict, found)) == ["used", "not used"]


def test_more_terms_widen_the_interval_and_four_groups_give_none():
    one, ten = (simulated(np.random.default_rng(0), 10, 0.3, 0.02, terms) for terms in (1, 10))
    assert ten.low < one.low < one.value == ten.value < one.high < ten.high
    assert verdict(simulated(np.random.default_rng(0), 4, 0.3, 0)) == "unclear"


@pytest.mark.parametrize(
    ("pairs", "terms", "reach", "expected"),
    [(30, 1, 0.095, "not used"), (30, 12, 0.167, "not used"), (10, 1, 0.259, "unclear")],
)
def test_where_no_pair_moves_the_interval_holds_the_share_that_could_be_missed(pairs, terms, reach, expected):
    found = effect(np.zeros(pairs), np.zeros((pairs, 8)), np.arange(pairs), terms)
    assert (-found.low, found.high) == pytest.approx((reach, reach), abs=1e-3)
    assert verdict(found) == expected
