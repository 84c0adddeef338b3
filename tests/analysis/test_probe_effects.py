"""The probe's interval, on simulated data with a known answer."""

import numpy as np
import pytest

from delex.analysis.probing.effects import effect, verdict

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
    assert 0.92 <= covered <= (0.98 if groups == 50 else 1)
    if not truth:
        assert alarms <= 0.07
    elif groups > 5:
        assert np.mean([verdict(each) == "used" for each in found]) > 0.9


def test_more_terms_widen_the_interval_and_four_groups_give_none():
    one, ten = (simulated(np.random.default_rng(0), 10, 0.3, 0.02, terms) for terms in (1, 10))
    assert ten.low < one.low < one.value == ten.value < one.high < ten.high
    assert verdict(simulated(np.random.default_rng(0), 4, 0.3, 0)) == "unclear"


def test_a_model_that_no_word_moves_gets_an_interval_of_some_width():
    found = effect(np.zeros(30), np.zeros((30, 8)), np.arange(30), 12)
    assert (found.low < 0 < found.high, verdict(found)) == (True, "not used")
