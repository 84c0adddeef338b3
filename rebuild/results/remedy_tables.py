"""The figures named `remedies`, as a table and as sentences that claim no more than their intervals."""

from typing import Any

import pandas as pd

from delex.display.estimates import percent, points
from delex.display.text import joined
from delex.statistics import Estimate
from rebuild.experiments.remedy_runs import BASELINE, BOTH_SIDES, CLAIM_ONLY, HARMLESS

_HEADINGS = {
    BOTH_SIDES: "changed by another name (lower is better)",
    HARMLESS: "changed by a harmless edit (lower is better)",
    CLAIM_ONLY: "notices a wrong name (higher is better)",
}
_ACTS = {
    BOTH_SIDES: "changes its verdict for another name",
    HARMLESS: "changes its verdict for a harmless edit",
    CLAIM_ONLY: "notices a wrong name in the claim",
}
_TITLES = {
    "masking": "Masking names",
    "swaps": "Training on swapped names",
    "reweight": "Weighting the pairs",
    "all together": "All three together",
}


def remedy_table(figures: dict[str, Any]) -> pd.DataFrame:
    """A row for each remedy. A cell has the mean over seeds, and then its change from no remedy."""
    return pd.DataFrame(
        {"remedy": _TITLES.get(arm, arm.capitalize())}
        | {
            _HEADINGS.get(name, f"accuracy on {name}"): _cell(found, arm == BASELINE)
            for name, found in measures.items()
        }
        for arm, measures in figures["arms"].items()
    )


def remedy_caption(figures: dict[str, Any]) -> str:
    """What the table of remedies was computed from, and how to read a cell."""
    seeds = len(figures["arms"][BASELINE][BOTH_SIDES]["seeds"])
    *tests, swapped = (f"{count:,}" for count in figures["pairs"].values())
    return (
        f"DA was trained on only {figures['training_rows']:,} pairs of FEVER for this table, so its figures differ from "
        f"those on other pages. The accuracies are on {' and '.join(tests)} pairs, and names were swapped in {swapped}. A "
        f"cell has the mean of {seeds} runs in percent, and then its change from no remedy, with a 95% interval"
    )


def remedy_conclusions(figures: dict[str, Any]) -> list[str]:
    """A line of Markdown for each remedy, on the changes whose intervals exclude zero."""
    lines = []
    for arm, measures in figures["arms"].items():
        changes = {name: Estimate(*each["change"]) for name, each in measures.items()}
        clear = {name: change for name, change in changes.items() if change.sign}
        said = [
            f"The {side} is that the model {joined(effects)}."
            for side, is_good in (("benefit", True), ("cost", False))
            if (
                effects := [
                    _effect(n, change) for n, change in clear.items() if _is_good(n, change) == is_good
                ]
            )
        ] or ["Every change could be chance."]
        if arm != BASELINE:
            rest = " Its other changes could be chance." * (0 < len(clear) < len(changes))
            lines.append(f"**{_TITLES[arm]}.** {' '.join(said)}{rest}")
    return lines


def _is_good(measure: str, change: Estimate) -> bool:
    return (change.value > 0) != (measure in (BOTH_SIDES, HARMLESS))


def _effect(measure: str, change: Estimate) -> str:
    """What a clear change in one measure means, as in "loses 1.5 points of accuracy on FEVER test"."""
    size, rises = f"{percent(abs(change.value))} points", change.value > 0
    if measure in _ACTS:
        return f"{_ACTS[measure]} {'more' if rises else 'less'} often (by {size})"
    return f"{'gains' if rises else 'loses'} {size} of accuracy on {measure}"


def _cell(found: dict[str, list[float]], is_baseline: bool) -> str:
    mean, low, high = (percent(min(max(share, 0), 1)) for share in found["mean"])
    return f"{mean} ({low} to {high})" if is_baseline else f"{mean}, {points(Estimate(*found['change']))}"
