"""The models and figures in models/: what they score, and that they still fit the code."""

import copy

import numpy as np
import pytest

from benchmarks import results_doc
from delex.analysis.evaluation.scoring import evaluate
from delex.experiments import reproduction, runs
from delex.language.bulk import Work
from delex.masking.policy import Policy
from delex.nli.loading import load_model
from delex.nli.persistence import read_card
from delex.render.results import open_questions, score_tables
from delex.render.results.conclusions import conclusions
from delex.results import masking_sweep
from delex.results.figures import digest, is_current, read_figures
from delex.results.recipes import BEST_TUNING, DIAL, DISTILLED, RECIPES, TUNINGS
from delex.results.scores import Results

PAPERS = [recipe for recipe in RECIPES.values() if not recipe.variant and not recipe.budget]
WORK = Work()


def test_fifteen_models_take_under_25_mb():
    assert len(PAPERS) == 15
    assert sum(file.stat().st_size for recipe in PAPERS for file in recipe.folder.iterdir()) < 25e6


@pytest.mark.parametrize("name", RECIPES)
def test_a_card_records_its_recipe(name):
    card = read_card(RECIPES[name].folder)
    assert card.command == RECIPES[name].command
    assert card.encoder == RECIPES[name].settings.encoder
    assert card.scores.keys() == ({"dev"} if RECIPES[name].variant in TUNINGS else {"dev", "test"})


@pytest.mark.parametrize(
    ("family", "maskings", "split", "measure", "least"),
    [
        ("da-fever", ["lex", "oaner"], "fever:dev", "accuracy", 0.68),
        ("esim-fever", ["lex", "oaner"], "fever:dev", "accuracy", 0.71),
        ("da-mnli", ["lex", "oaner"], "mnli:dev_matched", "accuracy", 0.62),
        ("esim-mnli", ["lex", "oaner"], "mnli:dev_matched", "accuracy", 0.67),
        ("da-fnc", ["oaner"], "fnc1:test", "fnc_score", 0.752),  # lex misses it: see docs/results.md
    ],
)
def test_a_model_s_predictions_reach_its_target_and_give_its_card_s_score(
    public, family, maskings, split, measure, least
):
    public(split)
    for recipe in (RECIPES[f"{family}-{masking}"] for masking in maskings):
        score = runs.stored_evaluations(recipe)[split].scores[measure]
        assert score >= least
        assert score == pytest.approx(
            read_card(recipe.folder).scores["dev" if split == "fever:dev" else "test"][measure], abs=1e-3
        )


@pytest.mark.parametrize("recipe", PAPERS, ids=lambda recipe: recipe.name)
def test_the_masker_costs_no_model_a_point(public, recipe):
    """Against the answers that it gave under the masker that it was trained with."""
    split = "fever:dev" if recipe.corpus == "fever" else "mnli:dev_matched"
    sample = public(split).labelled().sample(800)
    then = runs.stored_evaluations(recipe)[split]
    rows = np.isin(then.corpus.ids, sample.ids)
    now = evaluate(load_model(recipe.folder), sample, WORK)
    assert rows.sum() == len(sample)
    assert now.scores["accuracy"] >= (then.predicted == then.gold)[rows].mean() - 0.01


@pytest.mark.parametrize("name", reproduction._FIGURES)
def test_figures_come_from_the_shipped_models(name):
    assert is_current(name, digest(reproduction._FIGURES[name][1]))


def test_reproduce_skips_what_is_up_to_date(delex, no_corpora):
    ran = delex("reproduce", "language", "scores", "--processes", 1)
    assert (ran.code, ran.err.count("up to date")) == (0, 2)
    assert "No step is named" in delex("reproduce", "scroes").err


@pytest.mark.parametrize("file", results_doc.FILES, ids=lambda file: file.name)
def test_the_manual_shows_the_shipped_figures(file):
    text = file.read_text("utf-8")
    assert "<!-- reading -->" in text
    assert text == results_doc.filled(text), "Run: python -m benchmarks.results_doc"


def test_the_reading_follows_the_figures():
    records = copy.deepcopy(read_figures("scores"))
    for low, high, said in ((0.01, 0.03, "a clear gain"), (-0.01, 0.03, "could be noise")):
        for record in records:
            record.update(over_seeds=[0.02, low, high])
        assert said in conclusions(Results(records))[-1]


def test_a_gain_is_the_mean_over_seeds_wherever_there_are_seeds():
    records = copy.deepcopy(read_figures("scores"))
    for record in records:
        record.update(gain=-0.02, low=-0.03, high=-0.01)
        if "over_seeds" in record:
            record.update(over_seeds=[0.01, -0.04, 0.06])
    results = Results(records)
    grid = score_tables.grid(results, "oaner").set_index(["model", "test"])
    columns = ["seeds", "gain", "could be noise"]
    assert list(grid.loc[("DA on FEVER", "FNC-1"), columns]) == [3, 1.0, True]
    assert list(grid.loc[("ESIM on FEVER", "FNC-1"), columns]) == [1, -2.0, False]
    (across,) = (line for line in conclusions(results) if "other corpora" in line)
    assert "within noise in 4. There is only one seed for 29 of the 33." in across
    table = score_tables.paper_tables(results)["Table 3: out of domain"]
    assert table["mean gain of 3 seeds"][0] == "+1.0 (-4.0 to +6.0)"


def test_the_dial_offers_a_model_only_for_its_own_policy():
    for policy in DIAL.values():
        assert masking_sweep.model_for(policy).policy == policy
    assert masking_sweep.model_for(Policy("dates", ("date",))) is None


@pytest.mark.parametrize("masking", BEST_TUNING)
def test_a_student_keeps_the_teaching_that_is_best_on_dev(masking):
    results = Results(read_figures("scores"))
    best = max(TUNINGS, key=lambda name: results.dev_accuracy(masking, name))
    assert BEST_TUNING[masking] == best
    assert {cell.test for cell, _ in results if cell.variant in TUNINGS} == {"fever:dev", "symmetric:dev"}


def test_the_reading_of_distillation_follows_the_figures():
    records = copy.deepcopy(read_figures("scores"))
    for record in records:
        record["score"] = (
            0.7 + 0.02 * (record["masking"] == "oaner") if record["variant"] in DISTILLED else 0.6
        )
    said = open_questions.distillation(Results(records)).reading
    assert "minus distilled lex:** +2.0 on FEVER," in said
    assert "adds to OA-NER:** +12.0 on FEVER," in said
