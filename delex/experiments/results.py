"""Turn the recipes' predictions into scores, with an interval for each gain from masking."""

from dataclasses import asdict, replace

from delex.analysis.evaluation import Evaluation, evaluate, gain
from delex.corpora.scores import measures_for
from delex.experiments.recipes import CORPORA, RECIPES, Recipe
from delex.experiments.records import Record
from delex.experiments.runs import corpus_named, stored_evaluations
from delex.language.bulk import Work
from delex.nli.folders import load_folder


def score_records() -> list[Record]:
    return _records({recipe: stored_evaluations(recipe) for recipe in RECIPES.values()})


def mednli_records(work: Work) -> list[Record]:
    """For a user who has supplied MedNLI. It needs the shipped models, and no other corpus."""
    corpus = corpus_named("mednli:test")
    recipes = [RECIPES[f"da-mnli-{masking}"] for masking in ("lex", "oaner")]
    return _records(
        {recipe: {corpus.name: evaluate(load_folder(recipe.name), corpus, work)} for recipe in recipes}
    )


def _records(evaluations: dict[Recipe, dict[str, Evaluation]]) -> list[Record]:
    records = []
    for recipe, by_test in evaluations.items():
        for test, each in by_test.items():
            measure = measures_for(each.labels)[0]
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
                record |= {"labels": each.labels, "confusion": each.confusion.astype(int).tolist()}
            twins = replace(recipe, masking="lex"), replace(recipe, masking="lex", variant="")
            lex = next((evaluations[twin].get(test) for twin in twins if twin in evaluations), None)
            if lex and lex is not each:
                value, low, high = (None if x is None else round(x, 4) for x in gain(lex, each, measure))
                record |= {"gain": value, "low": low, "high": high}
            records.append(record)
    return records
