"""The sentences and tables of name swaps."""

from collections.abc import Sequence

import pandas as pd

from delex.analysis.evaluation.swap_test import FlipRate
from delex.corpora.labels import Meaning, meaning_of
from delex.nli.interface import NLIModel
from delex.render.estimates import share_interval_text, share_text
from delex.render.text import counted

_KINDS = {"both": "both sides: should not flip", "claim": "claim only: should flip"}


def conclusions(type_: str, rates: Sequence[FlipRate], models: Sequence[NLIModel]) -> list[str]:
    """The flip rates of these models in a sentence for each kind of swap."""

    def listed(sides: str, thing: str, names: list[str]) -> str:
        return ", and ".join(
            f"of {rate.model} on {share_text(rate.share)} of {counted(rate.swaps, thing)}"
            for rate in rates
            if rate.share and rate.sides == sides and rate.model in names
        )

    lead, both = f"Another {type_}’s name", listed("both", "pair", [model.name for model in models])
    said = [f"{lead} on both sides should change nothing. It changes the verdict {both}."]
    with_support = [model.name for model in models if Meaning.SUPPORTS in map(meaning_of, model.labels)]
    if claim := listed("claim", "such pair", with_support):
        said.append(f"{lead} in the claim alone should end a verdict of support. It ends that {claim}.")
    return said


def rates_table(rates: Sequence[FlipRate]) -> pd.DataFrame:
    """Flip rates as people read them."""
    rows = [
        {
            "model": rate.model,
            "swap": _KINDS[rate.sides],
            "swaps": rate.swaps,
            "flipped": f"{rate.share.value:.1%}" if rate.share else "",
            "95% interval": share_interval_text(rate.share) if rate.share else "",
        }
        for rate in rates
    ]
    return pd.DataFrame(rows)


def flips_table(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of a swap table that flipped, each verdict with its own probability."""
    said = table["verdict"] + table["verdict probability"].map(" ({:.0%})".format)
    verdicts = {"as typed": said.groupby(table["model"]).transform("first"), "with this name": said}
    flips = table.assign(**verdicts)[table["flipped"]]
    return flips[["model", "name", *verdicts, "claim", "under OA-NER"]]


def flips_sentence(rows: pd.DataFrame) -> str:
    """How many names change one model's verdict, in words, from its rows of a swap table."""
    flips, names = int(rows["flipped"].sum()), len(rows) - 1
    return (
        f"{flips} of {names} {'name' if names == 1 else 'names'} {'changes' if 1 in (flips, names) else 'change'} "
        f"its verdict, “{rows['verdict'].iloc[0]}”."
    )


def masking_sentence(rows: pd.DataFrame) -> str:
    """For an OA-NER model's rows of a swap on both sides: whether masking hid every name from it."""
    unlike = rows[~rows["masked alike"]]
    if unlike.empty:
        return "Every name here becomes the same tag, so the masked model reads one text and cannot follow the name."
    flipped = unlike.loc[unlike["flipped"], "name"]
    effect = (
        f"its verdict changes with {', '.join(flipped)}" if len(flipped) else "its verdict holds all the same"
    )
    return (
        f"Masking hides a name only if the recognizer reads it as it did the old one. It does not with "
        f"{', '.join(unlike['name'])}, so the masked model gets another text, and {effect}."
    )
