"""The sweep over the masking dial: its models, their trade-offs, and how to train any other setting."""

import hashlib
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import pandas as pd

from delex.corpora.corpus import Corpus
from delex.errors import DelexError
from delex.masking.policy import ENTITY_TYPES, PSEUDONYMS, Policy, policy_json
from delex.nli.interface import NLIModel
from delex.nli.loading import load_model, with_pseudonyms
from delex.nli.persistence import model_folders, read_card
from delex.shipped.figures import read_figures
from delex.shipped.recipes import CORPORA, DIAL, DIAL_RECIPES, SWEEP_ROWS
from delex.shipped.scores import Cell, Results
from delex.training.configuration import Settings

_SCORES = {"fever:test": "FEVER accuracy", "fnc1:test": "FNC-1 score"}
FLIPS, CONTROL = "name-swap flips", "harmless-edit flips"

# Fitted to the time that `delex train` takes on one core, with nothing cached, for a small file and a part of FEVER.
_LEAST_SECONDS, _CHARACTERS_A_SECOND = 15, 12_000
_LONGEST = 1200  # characters of a pair that count, since DA reads only the start of a long text


def stop_of(policy: Policy) -> str | None:
    return next((stop for stop, each in DIAL.items() if each.is_like(policy)), None)


def named(policy: Policy) -> Policy:
    """The dial's own policy if this one equals a stop, or else this policy under a name that no other setting has."""
    if stop := stop_of(policy):
        return DIAL[stop]
    if PSEUDONYMS.is_like(policy):
        return PSEUDONYMS
    types = tuple(type_ for type_ in ENTITY_TYPES if type_ in policy.entity_types)
    policy = replace(policy, name="custom", entity_types=types)
    return replace(policy, name=f"custom-{hashlib.sha256(policy_json(policy).encode()).hexdigest()[:8]}")


def model_for(policy: Policy) -> NLIModel | None:
    """A model that was trained on this very policy: the sweep's, or else one of the user's.

    Failing that, pseudonyms go in front of the sweep's model for unmasked text.
    """
    if stop := stop_of(policy):
        return load_model(DIAL_RECIPES[stop].folder)
    for folder in model_folders().values():
        with suppress(DelexError):  # a damaged folder hides no other
            if read_card(folder).encoder.policy.is_like(policy):
                return load_model(folder)
    return None if policy.writes_tags else with_pseudonyms(load_model(DIAL_RECIPES["nothing"].folder), policy)


def training_of(policy: Policy, corpus: Corpus, arguments: Sequence[str]) -> tuple[str, float]:
    """The command that trains DA with this policy on this corpus, on no more rows than the sweep took.

    Args:
        policy: The setting. The command reads it from a file of its name.
        corpus: The whole corpus.
        arguments: The words with which a command names that corpus, and reads it alike.

    Returns:
        The command, and a rough estimate of its seconds on one core.
    """
    usual = next((each.settings for each in CORPORA.values() if each.train == corpus.name), Settings())
    settings = replace(usual, masking=policy, rows=SWEEP_ROWS if len(corpus) > SWEEP_ROWS else None)
    stem = re.sub(r"\W+", "-", Path(arguments[0]).name.split(".")[0]).strip("-")
    words = "delex", "train", *arguments, *settings.flags(), "--name", f"da-{stem}-{policy.name}"
    length = fmean(min(len(p.claim) + len(p.evidence), _LONGEST) for p in corpus.sample(1000).pairs)
    seconds = _LEAST_SECONDS + min(len(corpus), SWEEP_ROWS) * length / _CHARACTERS_A_SECOND
    return shlex.join(words), seconds


def trade_offs() -> pd.DataFrame:
    """The sweep's three figures for each setting.

    In percent. A setting is among the best if no other is as good in all three figures and better in one.
    """
    results = Results(read_figures("scores"))
    rates = read_figures("dial-swaps")["rates"]
    flips = {rate["model"]: rate for rate in rates if rate["sides"] == "both"}
    table = pd.DataFrame(
        {
            name: results[Cell("da", "fever", test, "dial"), recipe.masking]["score"]
            for test, name in _SCORES.items()
        }
        | {FLIPS: flips[recipe.name]["rate"], CONTROL: flips[recipe.name]["control"]["value"]}
        for recipe in DIAL_RECIPES.values()
    )
    table = (100 * table).round(1)
    merits = table.drop(columns=CONTROL).to_numpy() * [1, 1, -1]
    best = [not ((merits >= own).all(1) & (merits > own).any(1)).any() for own in merits]
    table.insert(0, "setting", list(DIAL_RECIPES))
    return table.assign(**{"best trade-off": best})
