"""The sweep over the masking dial: its models, their trade-offs, and how to train any other setting."""

from dataclasses import replace

import pandas as pd

from delex.masking.policy import Policy
from delex.nli.interface import NLIModel
from delex.nli.loading import load_model
from delex.nli.persistence import read_card
from delex.results.figures import read_figures
from delex.results.recipes import DIAL_RECIPES, training_command
from delex.results.scores import Cell, Results

_SCORES = {"fever:test": "FEVER accuracy", "fnc1:test": "FNC-1 score"}
FLIPS = "name-swap flips"


def model_for(policy: Policy) -> NLIModel | None:
    """Only one whose own card has this very policy."""
    folders = (recipe.folder for recipe in DIAL_RECIPES.values())
    return next(
        (load_model(each) for each in folders if read_card(each).encoder.policy.is_like(policy)), None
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
