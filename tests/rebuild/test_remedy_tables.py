"""The table of remedies: its arithmetic, its wording, and a whole run in small."""

from dataclasses import replace

import numpy as np
import pytest

from delex.corpora.loading import load_corpus
from delex.language.bulk import Work
from delex.nli.loading import load_model
from delex.nli.persistence import read_card
from delex.scoring.evaluation import evaluate
from delex.shipped.recipes import CORPORA
from delex.studies.swaps.swap_test import flip_rates
from delex.training.configuration import Settings
from rebuild.experiments import remedy_runs
from rebuild.experiments.remedy_runs import ARMS, BOTH_SIDES, CLAIM_ONLY, HARMLESS
from rebuild.results.remedy_tables import remedy_conclusions, remedy_table


def runs(*hits):
    """For each seed, so many hits in every group of a hundred. The groups are so many that only seeds vary."""
    return [dict.fromkeys(["FEVER test", BOTH_SIDES], np.tile([float(n), 100], (20_000, 1))) for n in hits]


@pytest.mark.parametrize(
    ("hits", "cell", "said"),
    [
        (
            (54, 65, 76),
            "65.0, +5.0 (+2.5 to +7.5)",
            "The benefit is that the model gains 5.0 points of accuracy on FEVER test. The cost is that the model changes its verdict for another name more often (by 5.0 points)",
        ),
        (
            (46, 55, 64),
            "55.0, -5.0 (-7.5 to -2.5)",
            "The benefit is that the model changes its verdict for another name less often (by 5.0 points). The cost is that the model loses 5.0 points of accuracy on FEVER test",
        ),
        ((50, 65, 80), "65.0, +5.0 (-7.4 to +17.4)", "Every change could be chance"),
    ],
)
def test_a_change_is_paired_by_seed_and_read_the_right_way_up(hits, cell, said):
    arms = {"no remedy": runs(50, 60, 70), "swaps": runs(*hits)}
    figures = {"arms": {arm: remedy_runs.summary(each, arms["no remedy"]) for arm, each in arms.items()}}
    assert remedy_table(figures).iloc[:, 1].tolist() == ["60.0 (35.2 to 84.8)", cell]
    assert remedy_conclusions(figures) == [f"**Training on swapped names.** {said}."]


def test_the_figures_are_those_of_evaluate_and_swap_and_a_second_run_trains_nothing(monkeypatch, home):
    corpus, work = load_corpus("teaching").sample(60), Work()
    monkeypatch.setattr(remedy_runs, "corpus_named", lambda name: corpus)
    monkeypatch.setattr(remedy_runs, "ARMS", {arm: ARMS[arm] for arm in ("no remedy", "swaps")})
    monkeypatch.setattr(remedy_runs, "SEEDS", 2)
    monkeypatch.setitem(CORPORA, "fever", replace(CORPORA["fever"], settings=Settings(width=8, epochs=1)))
    model = load_model("da-fever-lex")  # is measured in their place: models this small give one answer to all
    monkeypatch.setattr(remedy_runs, "load_model", lambda folder: model)
    figures = remedy_runs.remedies(work)
    found, card = figures["arms"]["swaps"], read_card(home / "runs" / "remedies-lex-swaps-seed1")
    assert (card.remedies, card.schedule.seed) == (("swaps",), 1)
    assert found["FEVER test"]["seeds"][1] == evaluate(model, corpus, work).scores["accuracy"]
    rates = flip_rates(corpus, [model], "person", (), work).rates
    assert [found[kind]["seeds"][1] for kind in (BOTH_SIDES, CLAIM_ONLY)] == [round(r.rate, 4) for r in rates]
    assert found[HARMLESS]["seeds"][1] == round(rates[0].control.value, 4)
    monkeypatch.delattr(remedy_runs, "train")
    assert remedy_runs.remedies(work) == figures
