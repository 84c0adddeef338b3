"""The models and figures in models/: what they score, and that they still fit the code."""

import copy

import numpy as np
import pytest

from benchmarks import results_doc
from delex.guides.dial import masking_sweep
from delex.guides.results.wording import reading
from delex.language.bulk import Work
from delex.masking.policy import Policy
from delex.nli.loading import load_model
from delex.nli.persistence import read_card
from delex.scoring.evaluation import evaluate
from delex.shipped.figures import is_current, read_figures
from delex.shipped.recipes import DIAL, RECIPES, TAUGHT, TUNINGS
from delex.shipped.scores import Results
from delex.statistics import Estimate
from rebuild import reproduction
from rebuild.experiments import runs
from rebuild.experiments.settings import BEST_TUNING, budget_of, command_of, scored_on, settings_of
from rebuild.results import conclusions, open_questions, score_tables
from rebuild.results.cells import dev_accuracy

PAPERS = [
    recipe for recipe in RECIPES.values() if recipe.is_listed and not recipe.variant and not budget_of(recipe)
]
WORK = Work()


def test_the_paper_s_models_take_under_25_mb():
    assert 0 < sum(file.stat().st_size for recipe in PAPERS for file in recipe.folder.iterdir()) < 25e6


@pytest.mark.parametrize("name", RECIPES)
def test_a_card_records_its_recipe(name):
    card = read_card(RECIPES[name].folder)
    assert card.command == command_of(RECIPES[name])
    assert card.encoder == settings_of(RECIPES[name]).encoder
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
    split = next(
        name for name in ("fever:dev", "mnli:dev_matched", "fever:test") if name in scored_on(recipe)
    )
    sample = public(split).labelled().sample(800)
    then = runs.stored_evaluations(recipe)[split]
    rows = np.isin(then.corpus.ids, sample.ids)
    now = evaluate(load_model(recipe.folder), sample, WORK)
    assert rows.sum() == len(sample)
    assert now.scores["accuracy"] >= (then.predicted == then.gold)[rows].mean() - 0.01


@pytest.mark.parametrize("name", reproduction._FIGURES)
def test_figures_come_from_the_shipped_models(name):
    assert is_current(name, reproduction._FIGURES[name][1].digest())


def test_reproduce_skips_what_is_up_to_date(delex, no_corpora):
    ran = delex("reproduce", "language", "scores", "--processes", 1)
    assert (ran.code, ran.err.count("up to date")) == (0, 2)
    assert "No step is named" in delex("reproduce", "scroes").err


@pytest.mark.parametrize("file", results_doc.FILES, ids=lambda file: file.name)
def test_the_manual_shows_the_shipped_figures(file):
    text = file.read_text("utf-8")
    assert "<!-- gain -->" in text
    assert text == results_doc.filled(text), "Run: python -m benchmarks.results_doc"


@pytest.mark.parametrize(
    ("gain", "seeds", "words"),
    [
        ((0.04, 0.01, 0.07), 3, "a clear gain"),
        ((0.04, 0.01, 0.07), 1, "a gain in this one run"),
        ((-0.04, -0.07, -0.01), 1, "a loss in this one run"),
        ((0.04, -0.01, 0.09), 1, "could be chance"),
    ],
)
def test_a_table_calls_no_result_of_one_training_run_clear(gain, seeds, words):
    assert reading(Estimate(*gain), seeds) == words


@pytest.mark.parametrize(("low", "tests"), [(0.01, "both of its tests"), (-0.01, "neither of its two tests")])
def test_the_finding_on_the_published_gain_follows_the_figures(low, tests):
    records = copy.deepcopy(read_figures("scores"))
    for record in records:
        record.update(over_seeds=[0.02, low, 0.03])
    assert f"a clear gain in {tests}" in conclusions.whether_the_gain_appears(Results(records))


@pytest.mark.parametrize(
    ("excesses", "falls", "lead", "change"),
    [
        ((0.05, 0.05), (0.05, 0.05), "**Masking makes verdicts", "is clear for both."),
        ((0.05, 0.01), (0.05, 0.05), "**Masking makes a small model", "is clear for both."),
        ((0.05, 0.05), (0.01, 0.05), "**Masking makes the encoder", "could be chance for DA."),
        ((0.01, -0.05), (0.05, 0.05), "**We cannot", "is clear for both."),
    ],
)
def test_the_finding_on_names_claims_no_more_than_its_intervals(excesses, falls, lead, change):
    def around(value):
        return {"value": value, "low": value - 0.02, "high": value + 0.02}

    swaps = copy.deepcopy(read_figures("family-swaps"))
    for network, excess, fall in zip(("da", "deberta"), excesses, falls, strict=True):
        unmasked, masked = f"{network}-fever-lex", f"{network}-fever-oaner"
        next(rate for rate in swaps["rates"] if rate["model"] == unmasked)["excess"] = around(excess)
        swaps["differences"].insert(0, {"first": unmasked, "second": masked, "difference": around(-fall)})
    said = conclusions.what_it_buys(swaps)
    assert said.startswith(lead) and change in said
    assert said.count("a clear excess") == excesses.count(0.05)


def test_the_findings_on_costs_claim_no_more_than_their_intervals():
    loss, unclear = Estimate(-0.05, -0.07, -0.03), Estimate(-0.01, -0.02, 0.01)
    causes, swaps = {"counts": {"broken": {"name": 5, "value": 2, "model": 3}}}, read_figures("family-swaps")
    said = conclusions.what_it_costs(loss, causes)
    assert all(
        words in said
        for words in ("costs the encoder accuracy", "loses 5.0 points", "10 pairs", "traced 7 to")
    )
    assert "no clear cost" in conclusions.what_it_costs(unclear, causes)
    for pseudonyms, is_cheaper in ((unclear, True), (Estimate(-0.02, -0.04, -0.01), False)):
        said = conclusions.what_pseudonyms_cost({"oaner": loss, "pseudonyms": pseudonyms}, swaps)
        assert ("cost less than tags" in said) == is_cheaper


def test_a_gain_is_the_mean_over_seeds_wherever_there_are_seeds():
    records = copy.deepcopy(read_figures("scores"))
    for record in records:
        record.update(gain=-0.02, low=-0.03, high=-0.01)
        if "over_seeds" in record:
            record.update(over_seeds=[0.01, -0.04, 0.06])
    results = Results(records)
    grid = score_tables.grid(results, "oaner").set_index(["model", "test"])
    columns = ["seeds", "gain", "could be chance"]
    assert list(grid.loc[("DA on FEVER", "FNC-1"), columns]) == [3, 1.0, True]
    assert list(grid.loc[("ESIM on FEVER", "FNC-1"), columns]) == [1, -2.0, False]
    said = conclusions.small_networks_conclusion(results, "oaner")
    assert "clearly hurts in 29 and clearly helps in none" in said
    assert "In 34 of the 40 tests, each model was trained only once" in said
    first, *_ = next(iter(score_tables.paper_tables(results).values())).to_dict("records")
    assert [first[f"ours: {name}"] for name in ("gain", "result", "runs")] == [
        "+1.0 (-4.0 to +6.0)",
        "could be chance",
        str(len(RECIPES["da-plain-fever-lex"].seeds)),
    ]


def test_in_the_paper_s_tables_our_gain_is_the_difference_between_our_scores():
    for table in score_tables.paper_tables(Results(read_figures("scores"))).values():
        for row in table.dropna(subset="ours: runs").to_dict("records"):
            unmasked, masked = map(float, row["ours: scores"].split(" → "))
            assert float(row["ours: gain"].split()[0]) == pytest.approx(masked - unmasked, abs=0.11)


def test_the_dial_offers_a_model_only_for_its_own_policy():
    for policy in DIAL.values():
        assert masking_sweep.model_for(policy).policy == policy
    assert masking_sweep.model_for(Policy("dates", ("date",))) is None


@pytest.mark.parametrize("masking", BEST_TUNING)
def test_a_student_keeps_the_teaching_that_is_best_on_dev(masking):
    results = Results(read_figures("scores"))
    best = max(TUNINGS, key=lambda name: dev_accuracy(results, masking, name))
    assert BEST_TUNING[masking] == best
    assert {cell.test for cell, _ in results if cell.variant in TUNINGS} == {"fever:dev", "symmetric:dev"}


def test_the_reading_of_distillation_follows_the_figures():
    records = copy.deepcopy(read_figures("scores"))
    for record in records:
        record["score"] = (
            0.7 + 0.02 * (record["masking"] == "oaner") if record["variant"].startswith(TAUGHT) else 0.6
        )
    said = open_questions.distillation(Results(records)).reading
    assert "masking changes the score by +2.0 on FEVER," in said
    assert "the masked model's score by +12.0 on FEVER," in said
