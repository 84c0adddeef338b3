"""Score the recipes' stored predictions."""

from delex.corpora.loading import find_split
from delex.errors import DelexError
from delex.shipped.figures import read_figures
from delex.shipped.recipes import OPTIONAL_TESTS, PLAIN_PAIRS, RECIPES, Recipe
from delex.shipped.score_records import records_of
from delex.shipped.scores import ScoreRecord
from rebuild.experiments.runs import stored_evaluations


def score_records() -> list[ScoreRecord]:
    """The scores of all stored predictions. It refuses if a shipped score would be lost."""
    tests = {test for recipe in RECIPES.values() for test in recipe.tests} - {PLAIN_PAIRS, *OPTIONAL_TESTS}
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
    return records_of(evaluations)


def _shipped() -> list[tuple[Recipe, str]]:
    """The recipes and tests that have a score now, and are still to be scored."""
    try:
        records = read_figures("scores")
    except DelexError:
        return []
    scored = ((Recipe(r["network"], r["corpus"], r["masking"], r["variant"]), r["test"]) for r in records)
    return [(recipe, test) for recipe, test in scored if recipe.name in RECIPES and test in recipe.tests]
