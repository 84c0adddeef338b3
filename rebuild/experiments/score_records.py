"""Score the recipes' stored predictions."""

from dataclasses import replace

import pandas as pd

from delex.corpora.loading import find_split
from delex.errors import DelexError
from delex.scoring.evaluation import Evaluation
from delex.shipped.figures import read_figures
from delex.shipped.recipes import RECIPES, Recipe
from delex.shipped.scores import ScoreRecord, score_record
from rebuild.experiments.runs import stored_evaluations
from rebuild.experiments.seeds import gain_over_seeds
from rebuild.experiments.settings import OPTIONAL_TESTS, PLAIN_PAIRS, scored_on


def score_records() -> list[ScoreRecord]:
    """The scores of all stored predictions. It refuses if a shipped score would be lost."""
    tests = {test for recipe in RECIPES.values() for test in scored_on(recipe)} - {
        PLAIN_PAIRS,
        *OPTIONAL_TESTS,
    }
    if missing := sorted(test for test in tests if not find_split(test)):
        raise DelexError(
            f"The scores need the test sets, so nothing was changed. Run: delex data get {' '.join(missing)}"
        )
    evaluations = {recipe: stored_evaluations(recipe) for recipe in RECIPES.values()}
    if lost := [(recipe, test) for recipe, test in _shipped() if test not in evaluations[recipe]]:
        recipe, test = lost[0]
        raise DelexError(
            f"{len(lost)} of the shipped scores have no predictions for this machine's rows, such as "
            f"{recipe.name} on {test}, so nothing was changed. To make them, run: delex reproduce"
        )
    return [_record(recipe, test, evaluations) for recipe in evaluations for test in evaluations[recipe]]


def _record(recipe: Recipe, test: str, evaluations: dict[Recipe, dict[str, Evaluation]]) -> ScoreRecord:
    """A recipe's `score_record` on a test set, with the details that only some tables need."""
    own = evaluations[recipe][test]
    twins = replace(recipe, masking="lex"), replace(recipe, masking="lex", variant="")
    unmasked = next((evaluations[twin].get(test) for twin in twins if twin in evaluations), None)
    record = score_record(recipe, test, own, None if unmasked is own else unmasked)
    if test == PLAIN_PAIRS:
        right = pd.Series(own.is_right).groupby(own.corpus.column("kind"), sort=False)
        record["kinds"] = right.mean().round(4).to_dict()
    if runs := _seed_runs(recipe, test, evaluations):
        record["over_seeds"] = [round(x or 0, 4) for x in gain_over_seeds(runs, own.measure)[:3]]
    return record


def _seed_runs(
    recipe: Recipe, test: str, evaluations: dict[Recipe, dict[str, Evaluation]]
) -> list[tuple[Evaluation, Evaluation]]:
    """Each seed's unmasked and masked evaluations, given a masked model's first seed.

    Empty unless all have been run.
    """
    seeds = [] if recipe.seed else recipe.seeds
    lex, masked = (
        [evaluations.get(replace(each, masking=masking), {}).get(test) for each in seeds]
        for masking in ("lex", recipe.masking)
    )
    whole = [(first, second) for first, second in zip(lex, masked, strict=True) if first and second]
    return whole if recipe.masking != "lex" and len(whole) == len(seeds) > 1 else []


def _shipped() -> list[tuple[Recipe, str]]:
    """The recipes and tests that have a score now, and are still to be scored."""
    try:
        records = read_figures("scores")
    except DelexError:
        return []
    scored = ((Recipe(r["network"], r["corpus"], r["masking"], r["variant"]), r["test"]) for r in records)
    return [(recipe, test) for recipe, test in scored if recipe.name in RECIPES and test in scored_on(recipe)]
