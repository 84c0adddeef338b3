"""The ranking of slices, on simulated errors whose cause is known."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from delex.corpora.corpus import Corpus, Row
from delex.corpora.pairs import Pair
from delex.statistics import contrast
from delex.studies.errors.display import slices
from delex.studies.errors.paired_predictions import PairedPredictions, Slice
from delex.studies.errors.slice_ranking import rank_slices
from delex.studies.errors.slices import NEGATIONS, SliceFeatures
from delex.terms.extraction import OVERLAPS


class Simulation:
    """Pairs in groups of unequal sizes. A topic belongs to a whole group, and all else to single pairs."""

    def __init__(self, groups, seed=0):
        self.random = random = np.random.default_rng(seed)
        self.groups = np.repeat(np.arange(groups), random.geometric(1 / 5, groups))
        size = len(self.groups)
        self.topics = random.integers(0, 6, groups)[self.groups]
        rows = [
            Row(Pair("claim", "evidence", label), {"topic": f"t{topic}", "copy": label, "row": str(n)})
            for n, (label, topic) in enumerate(
                zip(random.choice(list("abc"), size).tolist(), self.topics, strict=True)
            )
        ]
        self.corpus = Corpus("simulated", rows)
        self.table = pd.DataFrame(
            {
                "overlap": random.choice(OVERLAPS, size),
                "negation": random.choice(NEGATIONS, size, p=[0.8, 0.1, 0.07, 0.03]),
                "length": random.integers(10, 90, size),
            }
        )
        self.features = SliceFeatures(self.table, {("type", "date"): np.arange(0, size, 9)})

    def errors(self, rates, likeness):
        """`likeness` is the share of pairs that take their group's luck in place of their own."""
        own, shared = self.random.random((2, len(self.groups)))
        return np.where(self.random.random(len(own)) < likeness, shared[self.groups], own) < rates

    def paired(self, first, second, measure="gap"):
        """Both models, or for the measure "second" that one alone."""
        errors = (first, second) if measure == "gap" else (second,)
        scored = [SimpleNamespace(is_right=~wrong) for wrong in errors]
        evaluations = [SimpleNamespace(as_answered=each, groups=self.groups) for each in scored]
        board = SimpleNamespace(corpus=self.corpus, evaluations=evaluations)
        return PairedPredictions(board, self.features)


@pytest.mark.parametrize(
    ("groups", "rate", "likeness", "measure"),
    [(40, 0.3, 1, "second"), (150, 0.3, 0.7, "gap"), (150, 0.05, 0, "second")],
)
def test_where_no_slice_differs_one_is_rarely_named(groups, rate, likeness, measure):
    study, runs = Simulation(groups), 60
    rankings = (
        rank_slices(study.paired(study.errors(rate / 2, likeness), study.errors(rate, likeness), measure))
        for _ in range(runs)
    )
    assert sum(bool(ranked[0].sign) for ranked in rankings) <= 0.05 * runs


@pytest.mark.parametrize("measure", ["second", "gap"])
@pytest.mark.parametrize("planted", [Slice(column="topic", values=["t2"]), Slice(negations=[NEGATIONS[1]])])
def test_a_planted_slice_comes_first(planted, measure):
    study, found = Simulation(1000), 0
    is_weak = study.topics == 2 if planted.column else study.table["negation"] == NEGATIONS[1]
    for _ in range(10):
        ranked = rank_slices(
            study.paired(study.errors(0.15, 0.7), study.errors(0.15 + 0.3 * is_weak, 0.7), measure)
        )
        found += ranked[0].slice == planted and ranked[0].sign == 1
    assert found >= 9


def test_the_sentence_gives_the_slices_own_figures_and_no_slice_is_tested_twice():
    study = Simulation(200)
    paired = study.paired(np.zeros(len(study.groups), bool), is_weak := study.topics == 2)
    ranked = rank_slices(study.paired(None, is_weak, "second"))
    said = slices.headline(ranked, ["B"])
    assert f"B is wrong on 100.0% of the {is_weak.sum()} pairs whose topic is “t2”, against 0.0% of" in said
    assert "is 100.0 points higher there, and the same on" in slices.headline(rank_slices(paired), ["A", "B"])
    assert "and in none does the error rate of A" in slices.headline(
        rank_slices(study.paired(None, is_weak & False, "second")), ["A"]
    )
    assert {each.slice.column for each in ranked} == {None, "topic", "row"}
    assert sum(each.slice.column == "row" for each in ranked) == 4, (
        "a column of numbers is tested in quarters"
    )
    assert sum(each.pairs for each in ranked if each.slice.length) == len(study.groups)


def test_a_few_pairs_without_an_error_are_no_finding_and_a_few_groups_get_no_test():
    pairs = np.arange(1000)
    errors = (pairs % 5 == 0) * (pairs >= 8) * 1.0
    assert contrast(errors, pairs < 8, pairs).could_be_zero
    assert contrast(errors, pairs < 400, pairs // 100).p is None


@pytest.mark.parametrize("column", ["score", "note"])
def test_errors_at_high_numbers_or_empty_cells_are_found(column):
    simulation = Simulation(100)
    scores, notes = simulation.random.random((2, len(simulation.groups))).round(3)
    cells = [
        {"score": "" if n < 0.1 else str(s), "note": "" if n < 0.2 else "seen"}
        for s, n in zip(scores, notes, strict=True)
    ]
    simulation.corpus = Corpus("simulated", list(map(Row, simulation.corpus.pairs, cells)))
    wrong = scores > 0.7 if column == "score" else notes < 0.2
    paired = simulation.paired(None, wrong, "second")
    top = rank_slices(paired)[0]
    assert (top.slice.column, top.sign, top.inside) == (column, 1, 1)
    assert paired.rows(
        Slice(column="score", values=[cells[-1]["score"]])
    ).size  # one number can still be chosen
