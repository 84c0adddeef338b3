from collections import Counter

import numpy as np
import pytest

from delex import mask
from delex.analysis.evaluation.comparison import compares_numbers
from delex.analysis.evaluation.plain_pairs import plain_pairs
from delex.corpora.corpus import Corpus, Row
from delex.corpora.pairs import Pair
from delex.corpora.splits import sample_by_group
from delex.intervals import mean_over_seeds


def over_seeds(gains):
    """`gains` is (groups, seeds), with one pair in each group."""
    return mean_over_seeds(
        np.stack([gains, np.ones_like(gains)], -1), lambda sums: sums[..., 0] / sums[..., 1]
    )


def test_with_no_variance_over_groups_the_interval_is_student_s_over_seeds():
    reach = 4.3027 * 0.02 / np.sqrt(3)
    assert over_seeds(np.tile([-0.01, 0.01, 0.03], (50, 1))) == pytest.approx(
        (0.01, 0.01 - reach, 0.01 + reach), abs=1e-5
    )


def test_seeds_that_agree_still_leave_the_variance_over_groups():
    assert over_seeds(np.tile([[1.0], [-1.0]], (200, 3))).high == pytest.approx(4.3027 / 20, rel=0.05)


@pytest.mark.parametrize(("groups", "size", "drawn"), [(1000, 4, {4}), (110, 200, None)])
def test_a_sample_by_group_keeps_small_groups_whole_and_thins_large_ones(groups, size, drawn):
    rows = [Row(Pair(f"{g} {n}", str(g), "a"), {}) for g in range(groups) for n in range(size)]
    sizes = Counter(pair.evidence for pair in sample_by_group(Corpus("made", rows), 1000).pairs)
    assert 980 <= sizes.total() <= 1000
    assert len(sizes) >= 90
    assert drawn in (None, set(sizes.values()))


def test_plain_pairs_have_each_label_equally_often():
    assert set(plain_pairs().label_counts.values()) == {120}


@pytest.mark.parametrize(
    ("claim", "expected"),
    [("It has over 100 rooms.", True), ("It has at least 120 rooms.", False), ("It has 100 rooms.", False)],
)
def test_a_comparison_of_masked_numbers_is_noticed(claim, expected):
    assert compares_numbers(mask(claim, "It has 120 rooms.")) == expected
    assert not compares_numbers(mask(claim, "It has 120 rooms.", "lex"))
