"""What masking gains on another corpus, at each step from the paper's network to our DA and the encoder."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from delex.corpora.metrics import score
from delex.errors import DelexError
from delex.nli.card import PLAIN_DA
from delex.scoring.evaluation import Evaluation, counts_by_group
from delex.shipped.recipes import ENCODER, SMALL, STEPS, Recipe
from delex.statistics import Estimate
from rebuild.experiments.runs import stored_evaluations
from rebuild.experiments.seeds import difference_over_seeds, gain_over_seeds, mean_over_seeds

ACROSS, WITHIN = "fnc1:test", "fever:test"
OUR_DA = "da"
# Each step's first unmasked run.
WALK = {
    PLAIN_DA: Recipe(PLAIN_DA, "fever", "lex"),
    **{step: Recipe(PLAIN_DA, "fever", "lex", step) for step in STEPS},
    OUR_DA: Recipe("da", "fever", "lex"),
    ENCODER: Recipe(ENCODER, "fever", "lex", SMALL),
}

Runs = Sequence[tuple[Evaluation, Evaluation]]  # each seed's unmasked and masked model, on the same rows


def masking_gain() -> dict[str, Any]:
    """Each step's scores and gains, and how the gain changes from the step before and over the whole walk.

    The encoder is scored on a sample of the rows, so its gain is compared with no other.
    """
    runs = {step: _runs(recipe, ACROSS) for step, recipe in WALK.items()}
    compared = [step for step in WALK if step != ENCODER]
    changes = {
        after: _change(runs[before], runs[after], tests=len(compared) - 1)
        for before, after in pairwise(compared)
    }
    steps = {
        step: _summary(runs[step]) | {"change": changes.get(step), "within": _summary(_runs(recipe, WITHIN))}
        for step, recipe in WALK.items()
    }
    return {"steps": steps, "change": _change(runs[PLAIN_DA], runs[OUR_DA])}


def _runs(first: Recipe, test: str) -> Runs:
    def evaluation(recipe: Recipe) -> Evaluation:
        if found := stored_evaluations(recipe).get(test):
            return found
        raise DelexError(f"{recipe.name} has not been tested on {test}. Run: delex reproduce {recipe.name}")

    return [(evaluation(each), evaluation(replace(each, masking="oaner"))) for each in first.seeds]


def _summary(runs: Runs) -> dict[str, Any]:
    first = runs[0][0]
    unmasked, masked = (
        mean_over_seeds(counts_by_group(models), lambda totals: score(first.measure, totals, first.labels))
        for models in zip(*runs, strict=True)
    )
    return {
        "rows": len(first.corpus),
        "constant": max(each[first.measure] for each in first.baselines.values()),
        "lex": _rounded(unmasked),
        "oaner": _rounded(masked),
        "gain": _rounded(gain_over_seeds(runs, first.measure)),
        "by_seed": [[each.scores[first.measure] for each in both] for both in runs],
    }


def _change(before: Runs, after: Runs, tests: int = 1) -> list[float | None]:
    first = before[0][0]
    earlier, later = (np.stack(list(map(counts_by_group, runs)), 1) for runs in (before, after))
    change = difference_over_seeds(
        earlier,
        later,
        statistic=lambda totals: np.diff(score(first.measure, totals, first.labels))[..., 0],
        tests=tests,
    )
    return _rounded(change)


def _rounded(estimate: Estimate) -> list[float | None]:
    return [each and round(each, 4) for each in estimate[:3]]
