"""Each interval and test, on seeded data whose truth is known."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import ndtr
from sklearn.metrics import roc_auc_score

from delex.corpora.metrics import score
from delex.statistics import (
    area_above_chance,
    area_difference,
    design_effects,
    estimate,
    following,
    lean_p_values,
    leaning_labels,
    mean,
    paired_difference,
    q_values,
    ratio,
    share,
    share_interval,
)
from delex.studies.impact.differential import differential
from rebuild.experiments.seeds import difference_over_seeds, mean_over_seeds

RUNS = 600
TERMS = 5000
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
@pytest.mark.parametrize(
    ("chance", "correlation"), [(0.7, 0), (0.7, 0.3), (0.85, 0.3), (0.5, 1), (0.02, 0), (0.02, 0.5)]
)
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


@pytest.mark.parametrize(("count", "between_seeds"), [(10, 0.02), (50, 0), (50, 0.1)])
def test_a_difference_between_five_seeds_and_three(count, between_seeds):
    def measure(random, groups):
        sizes, shared = np.bincount(groups)[:, None], random.normal(0, 0.1, (count, 1))

        def counts(truth, seeds):
            gains = (
                truth + shared + random.normal(0, between_seeds, seeds) + random.normal(0, 0.05, (count, 1))
            )
            gains += random.normal(0, 0.2, (count, seeds)) / np.sqrt(sizes)
            return np.stack(np.broadcast_arrays(gains * sizes, sizes), -1)

        return difference_over_seeds(counts(0.4, 5), counts(0.1, 3), ratio, sizes[:, 0])

    found = simulate(measure, count)
    # Noise of one seed on one group counts in both variances, so the interval errs wide where seeds hardly differ.
    assert 0.92 <= np.mean([each.low <= -0.3 <= each.high for each in found]) <= 0.99
    assert np.mean([each.sign < 0 for each in found]) > 0.8


@pytest.mark.parametrize(("count", "fixed"), [(5, 0.8), (10, 0.45), (50, 0.2)])
def test_a_planted_difference_is_found(count, fixed):
    def measure(random, groups):
        return paired_difference(*draw_answers(random, groups, fixed, 0.03, 0.1), groups)

    assert np.mean([each.low > 0 for each in simulate(measure, count)]) >= 0.8


def draw_scores(random, groups, is_positive, gap, correlation):
    """Scores whose area under the ROC curve is `ndtr(gap / sqrt(2))`. Cases of one group and class are alike."""
    shared = random.normal(size=(groups.max() + 1, 2))[groups, is_positive.astype(int)]
    return (
        gap * is_positive
        + np.sqrt(correlation) * shared
        + np.sqrt(1 - correlation) * random.normal(size=len(groups))
    )


def draw_classes(random, groups, chance):
    """Classes that are each in five groups at least, as an interval needs."""
    while True:
        is_positive = draw_flags(random, groups, chance, 0.2)
        if min(len(set(groups[is_positive])), len(set(groups[~is_positive]))) >= 5:
            return is_positive


@pytest.mark.parametrize("count", [10, 50])
@pytest.mark.parametrize(
    ("gap", "correlation", "chance"), [(0, 0, 0.5), (0, 0.6, 0.85), (0.7, 0.3, 0.5), (2, 0.3, 0.5)]
)
def test_an_area_under_the_roc_curve(count, gap, correlation, chance):
    def measure(random, groups):
        is_positive = draw_classes(random, groups, chance)
        return area_above_chance(
            draw_scores(random, groups, is_positive, gap, correlation), is_positive, groups
        )

    check(simulate(measure, count), ndtr(gap / np.sqrt(2)) - 0.5, count)


@pytest.mark.parametrize("count", [10, 50])
@pytest.mark.parametrize("gain", [0, 1.2])
def test_a_difference_between_areas(count, gain):
    def measure(random, groups):
        is_positive = draw_classes(random, groups, 0.6)
        shared, first, second = (draw_scores(random, groups, is_positive, gap, 0.3) for gap in (1, 0, gain))
        return area_difference(shared + first, shared + second, is_positive, groups)

    found = simulate(measure, count)
    check(found, ndtr((1 + gain) / 2) - ndtr(1 / 2), count)
    assert not gain or count < 50 or np.mean([each.sign > 0 for each in found]) > 0.8


def test_an_area_with_ties_is_scikit_learns_and_so_is_its_jackknife():
    random = np.random.default_rng(0)
    groups = draw_groups(random, 200)
    is_positive = draw_classes(random, groups, 0.4)
    scores = draw_scores(random, groups, is_positive, 0.5, 0.3).round()
    found = area_above_chance(scores, is_positive, groups)
    assert found.value + 0.5 == pytest.approx(roc_auc_score(is_positive, scores))
    without = [roc_auc_score(is_positive[groups != each], scores[groups != each]) for each in range(200)]
    assert 1 < (found.high - found.value) / (1.97 * np.sqrt(199 * np.var(without))) < 1.1
    assert area_above_chance([1, 0] * 4, [True, False] * 4, range(8))[:3] == (0.5, None, None)


def draw_impact(random, groups, gain):
    """The RID of a resource that aligns `gain` more of the possible alignments in positive pairs."""
    is_positive, sizes = draw_flags(random, groups, 0.5, 0.3), random.integers(10, 100, len(groups))
    rates = random.uniform(0.01, 0.05, groups.max() + 1)[groups] + gain * is_positive
    return differential(random.poisson(rates * sizes).astype(float), sizes, is_positive, groups)


@each_number_of_groups
@pytest.mark.parametrize("gain", [0, 0.05])
def test_a_resource_impact_differential(count, gain):
    found = simulate(lambda random, groups: draw_impact(random, groups, gain), count)
    check(found, 10_000 * gain, count)
    assert not gain or count < 10 or np.mean([each.low > 0 for each in found]) >= 0.8


def draw_following(random, groups, labels, pull):
    """A third of the pairs have a name that leans to the first label. It sways the model on `pull` of them."""
    gold = random.integers(labels, size=len(groups))
    has_name = draw_flags(random, groups, 1 / 3, 0.3)
    answers = np.where(draw_flags(random, groups, 0.6, 0.3), gold, random.integers(labels, size=len(groups)))
    answers[has_name & draw_flags(random, groups, pull, 0.1)] = 0
    misleads = np.outer(has_name & (gold != 0), np.arange(labels) == 0)
    return following(gold, answers, misleads, groups).excess if misleads.any() else None


@each_number_of_groups
@pytest.mark.parametrize("labels", [2, 3])
def test_answers_that_ignore_a_name_are_not_said_to_follow_it(count, labels):
    found = simulate(lambda random, groups: draw_following(random, groups, labels, 0), count)
    check([each for each in found if each and each.p is not None], 0, count)


@pytest.mark.parametrize("labels", [2, 3])
def test_answers_that_follow_a_name_are_found(labels):
    found = simulate(lambda random, groups: draw_following(random, groups, labels, 0.6), 50)
    assert np.mean([each.low > 0 for each in found]) >= 0.8


def draw_leans(count, labels, correlation, pull):
    """A corpus with TERMS terms, each in `count` groups of its own. One term in 20 gives `pull` of its groups label 0."""
    random, prior = np.random.default_rng(count), np.arange(1, labels + 1) / sum(range(labels + 1))
    groups = draw_groups(random, count * TERMS)
    is_like_its_group = random.random(len(groups)) < np.sqrt(correlation)
    own, of_group = (random.choice(labels, len(groups), p=prior) for _ in range(2))
    gold = np.where(is_like_its_group, of_group[groups], own)
    gold[(groups < count * TERMS / 20) & draw_flags(random, groups, pull, 1)] = 0
    present = csr_array((np.ones(len(groups)), (np.arange(len(groups)), groups // count)))
    is_label = (gold == np.arange(labels)[:, None]).astype(float)
    by_label = (is_label @ present).T
    sizes = by_label.sum(1) / design_effects(present, is_label, groups)
    shares, prior = by_label / by_label.sum(1, keepdims=True), is_label.mean(1)
    lean = leaning_labels(shares, prior)
    return shares, sizes, lean_p_values(shares[np.arange(TERMS), lean], sizes, prior[lean], labels), prior


@each_number_of_groups
@pytest.mark.parametrize("labels", [2, 3])
@pytest.mark.parametrize("correlation", [0, 0.3, 1])
def test_terms_that_do_not_lean(count, labels, correlation):
    shares, sizes, p, prior = draw_leans(count, labels, correlation, pull=0)
    low, high = share_interval(shares[:, 0], sizes)
    coverage = np.mean((low <= prior[0]) & (prior[0] <= high))
    # The design effect is the largest of the labels', which is too large where they are many and partly alike.
    most = 0.99 if (labels, correlation) == (3, 0.3) else 0.98
    assert 0.92 <= coverage <= (most if count == 50 else 1)
    assert np.mean(p < 0.05) <= 0.07
    assert not (q_values(p) <= 0.05).any()


@pytest.mark.parametrize(("count", "pull"), [(10, 1), (50, 0.5)])
def test_planted_leans_are_found_among_many_terms(count, pull):
    is_found = q_values(draw_leans(count, 3, 0.3, pull)[2]) <= 0.05
    assert is_found[: TERMS // 20].mean() >= 0.8
    assert is_found[TERMS // 20 :].sum() <= 0.07 * is_found.sum()


def test_a_share_allows_for_a_rare_kind_of_group_that_the_sample_missed():
    random, groups = np.random.default_rng(0), np.repeat(np.arange(10), 20)
    check([share(draw_flags(random, groups, 0.9, 0.3), groups) for _ in range(RUNS)], 0.9, 10)
