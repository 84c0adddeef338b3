"""The sweep over the masking dial: its models, their trade-offs, and how to train any other setting."""

from dataclasses import replace
from typing import Any

import pandas as pd

from delex.analysis.stand_ins import STAND_INS
from delex.analysis.swaps import flip_rates
from delex.experiments.figures import read_figures
from delex.experiments.recipes import DIAL_RECIPES, training_command
from delex.experiments.records import Cell, Results
from delex.experiments.runs import corpus_named
from delex.language.bulk import Work
from delex.masking.policy import Policy
from delex.nli.folders import load_folder, read_card
from delex.nli.model import Model

_SWAPPED_ROWS = 4000
_SCORES = {"fever:test": "FEVER accuracy", "fnc1:test": "FNC-1 score"}
FLIPS = "name-swap flips"


def dial_swaps(work: Work) -> dict[str, Any]:
    corpus = corpus_named("fever:dev").sample(_SWAPPED_ROWS)
    models = [load_folder(recipe.folder) for recipe in DIAL_RECIPES.values()]
    rates = flip_rates(corpus.pairs, models, "person", STAND_INS["person"], work)
    return {"corpus": corpus.title, "rates": [rate._asdict() for rate in rates if rate.sides == "both"]}


def model_for(policy: Policy) -> Model | None:
    """Only one whose own card has this very policy."""
    folders = (recipe.folder for recipe in DIAL_RECIPES.values())
    return next(
        (load_folder(each) for each in folders if read_card(each).encoder.policy.is_like(policy)), None
    )


def command_for(policy: Policy) -> str:
    settings = replace(next(iter(DIAL_RECIPES.values())).settings, masking=policy)
    return training_command("fever", settings, f"da-fever-{policy.name}")


def trade_offs() -> pd.DataFrame:
    """In percent. A setting is among the best if no other is as good in all three figures and better in one."""
    results = Results(read_figures("scores"))
    flips = {rate["model"]: rate["rate"] for rate in read_figures("dial-swaps")["rates"]}
    table = pd.DataFrame(
        {
            name: results[Cell("da", "fever", test, "dial"), recipe.masking]["score"]
            for test, name in _SCORES.items()
        }
        | {FLIPS: flips[recipe.name]}
        for recipe in DIAL_RECIPES.values()
    )
    table = (100 * table).round(1)
    merits = table.to_numpy() * [1, 1, -1]
    best = [not ((merits >= own).all(1) & (merits > own).any(1)).any() for own in merits]
    table.insert(0, "setting", list(DIAL_RECIPES))
    return table.assign(**{"best trade-off": best})
