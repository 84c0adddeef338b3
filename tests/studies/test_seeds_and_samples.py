from collections import Counter

import pytest

from delex import mask
from delex.corpora.corpus import Corpus, Row
from delex.corpora.pairs import Pair
from delex.guides.compare.comparison import compares_numbers
from rebuild.experiments.plain_pairs import plain_pairs
from rebuild.experiments.runs import sample_by_group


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
