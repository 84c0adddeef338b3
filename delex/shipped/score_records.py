"""Turn the recipes' predictions into scores, with an interval for each gain from masking."""

from dataclasses import asdict, replace

import pandas as pd

from delex.corpora.loading import load_corpus
from delex.language.bulk import Work
from delex.nli.loading import load_model
from delex.scoring.evaluation import Evaluation, evaluate, gain, gain_over_seeds
from delex.shipped.recipes import CORPORA, PLAIN_PAIRS, RECIPES, Recipe
from delex.shipped.scores import ScoreRecord


def mednli_records(work: Work) -> list[ScoreRecord]:
    """The scores on MedNLI, for a user who has supplied it. They need no other corpus."""
    corpus = load_corpus("mednli:test").labelled()
    recipes = [RECIPES[f"da-mnli-{masking}"] for masking in ("lex", "oaner")]
    return records_of(
        {recipe: {corpus.name: evaluate(load_model(recipe.name), corpus, work)} for recipe in recipes}
    )


def records_of(evaluations: dict[Recipe, dict[str, Evaluation]]) -> list[ScoreRecord]:
    """A record for each recipe and test set."""
    records = []
    for recipe, by_test in evaluations.items():
        for test, each in by_test.items():
            measure = each.measure
            record = asdict(recipe) | {
                "test": test,
                "rows": len(each.corpus),
                "measure": measure,
                **each.scores,
            }
            record |= {
                "score": each.scores[measure],
                "constant": max(b[measure] for b in each.baselines.values()),
            }
            if not recipe.variant and test in (corpus.test for corpus in CORPORA.values()):
                record |= {"labels": each.labels, "confusion": each.confusion().tolist()}
            twins = replace(recipe, masking="lex"), replace(recipe, masking="lex", variant="")
            lex = next((evaluations[twin].get(test) for twin in twins if twin in evaluations), None)
            if lex and lex is not each:
                value, low, high = (None if x is None else round(x, 4) for x in gain(lex, each, measure)[:3])
                record |= {"gain": value, "low": low, "high": high}
            if test == PLAIN_PAIRS:
                right = pd.Series(each.is_right).groupby(each.corpus.column("kind"), sort=False)
                record["kinds"] = right.mean().round(4).to_dict()
            if runs := _seed_runs(recipe, test, evaluations):
                record["over_seeds"] = [round(x or 0, 4) for x in gain_over_seeds(runs, measure)[:3]]
            records.append(record)
    return records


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
