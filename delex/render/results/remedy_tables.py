"""The figures named `remedies`, as a table and as sentences that claim no more than their intervals."""

from typing import Any

import pandas as pd

from delex.render.estimates import percent, points
from delex.render.text import joined
from delex.results.recipes import BASELINE, BOTH_SIDES, CLAIM_ONLY
from delex.statistics import Estimate

_HEADINGS = {BOTH_SIDES: "flips, name on both sides ↓", CLAIM_ONLY: "flips, name in the claim ↑"}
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
            _HEADINGS.get(name, f"{name} ↑"): _cell(found, arm == BASELINE)
            for name, found in measures.items()
        }
        for arm, measures in figures["arms"].items()
    )


def remedy_caption(figures: dict[str, Any]) -> str:
    """What the table of remedies was computed from, and how to read a cell."""
    seeds = len(figures["arms"][BASELINE][BOTH_SIDES]["seeds"])
    *tests, swapped = (f"{count:,}" for count in figures["pairs"].values())
    return (
        f"DA was trained on {figures['training_rows']:,} pairs of FEVER. Accuracy is on {' and '.join(tests)} pairs, "
        f"and changed verdicts (flips) are on {swapped}. A cell has the mean of {seeds} runs in percent, and then its "
        "change from no remedy, with a 95% interval. An arrow points the better way"
    )


def remedy_conclusions(figures: dict[str, Any]) -> list[str]:
    """A line of Markdown for each remedy, on the changes whose intervals exclude zero."""
    lines = []
    for arm, measures in figures["arms"].items():
        changes = {name: Estimate(*each["change"]) for name, each in measures.items()}
        clear = [_effect(name, change) for name, change in changes.items() if change.sign]
        said = f"the model {joined(clear)}." if clear else "every change could be chance."
        if arm != BASELINE:
            rest = " Its other changes could be chance." * (0 < len(clear) < len(changes))
            lines.append(f"**{_TITLES[arm]}:** {said}{rest}")
    return lines


def _effect(measure: str, change: Estimate) -> str:
    """What a clear change in one measure means, as in "loses 1.5 points of accuracy on FEVER test"."""
    size, rises = f"{percent(abs(change.value))} points", change.value > 0
    if measure in _HEADINGS:
        act = "is swayed by a name" if measure == BOTH_SIDES else "notices a wrong name in the claim"
        return f"{act} {'more' if rises else 'less'} often (by {size})"
    return f"{'gains' if rises else 'loses'} {size} of accuracy on {measure}"


def _cell(found: dict[str, list[float]], is_baseline: bool) -> str:
    mean, low, high = (percent(min(max(share, 0), 1)) for share in found["mean"])
    return f"{mean} ({low} to {high})" if is_baseline else f"{mean}, {points(Estimate(*found['change']))}"
