"""The shipped figures of the pretrained encoder, beside those of the paper's networks."""

import pandas as pd

from delex.masking.policy import PRESETS, TITLES
from delex.render.estimates import points
from delex.results.recipes import ENCODER, ENCODER_TESTS, PLAIN_PAIRS, RECIPES, SMALL, TESTS
from delex.results.scores import Cell, Results, gain_of, percent
from delex.statistics import Estimate

FAMILY_TITLES = {ENCODER: "Pretrained encoder", "da": "DA", "esim": "ESIM"}
_DEV_SETS = {PLAIN_PAIRS: "Plain pairs", "fever:dev": "FEVER dev", "symmetric:dev": "FEVER Symmetric dev"}


def plain_pairs(results: Results) -> pd.DataFrame:
    """Accuracy in percent, for each shipped model and kind of pair."""
    return pd.DataFrame(
        {"model": recipe.name, "kind": kind, "accuracy": round(100 * share, 1)}
        for recipe in RECIPES.values()
        if not recipe.variant
        and (record := results.get((Cell(recipe.network, recipe.corpus, PLAIN_PAIRS), recipe.masking)))
        for kind, share in {"all": record["accuracy"], **record["kinds"]}.items()
    )


def shipped_scores(results: Results) -> pd.DataFrame:
    return pd.DataFrame(
        {"scored on": title, "pairs": lex["rows"], "best constant": percent(lex["constant"])}
        | {TITLES[masking]: percent(results[cell, masking]["score"]) for masking in PRESETS}
        | {"OA-NER minus lex (95% interval)": points(gain_of(results[cell, "oaner"]))}
        for test, title in (_DEV_SETS | {test: TESTS[test] for test in ENCODER_TESTS}).items()
        if all((cell := Cell(ENCODER, "fever", test), masking) in results for masking in PRESETS)
        for lex in [results[cell, "lex"]]
    )


def seed_gains(results: Results) -> dict[Cell, Estimate]:
    """OA-NER's mean gains over lex at the small budget."""
    cells = (Cell(ENCODER, "fever", test, SMALL[0]) for test in ENCODER_TESTS)
    return {cell: gain for cell in cells if (gain := results.gain_over_seeds(cell))}


def seed_scores(results: Results) -> pd.DataFrame:
    return pd.DataFrame(
        {"scored on": TESTS[cell.test], "pairs": results[cell, "lex"]["rows"]}
        | {
            name: ", ".join(map(percent, results.by_seed(cell, m, "score", SMALL)))
            for m, name in (("lex", "lex"), ("oaner", "OA-NER"))
        }
        | {"mean gain (95% interval)": points(gain)}
        for cell, gain in seed_gains(results).items()
    )


def flip_rates(figures: dict[str, list[dict[str, object]]]) -> pd.DataFrame:
    """The figures named `family-swaps`, with a row for each family, masking and kind of swap."""
    recipes = ((RECIPES[str(rate["model"])], rate) for rate in figures["rates"])
    return pd.DataFrame(
        {"family": FAMILY_TITLES[recipe.network], "masking": TITLES[recipe.masking], **rate}
        for recipe, rate in recipes
    )
