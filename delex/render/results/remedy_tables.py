"""The figures named `remedies`, as a table and as sentences that claim no more than their intervals."""

from typing import Any

import pandas as pd

from delex.render.estimates import percent, points, signed
from delex.render.text import joined
from delex.results.recipes import BASELINE, BOTH_SIDES, CLAIM_ONLY
from delex.statistics import Estimate

_VERDICTS = {1: "clearly better on", -1: "clearly worse on", 0: "within noise on"}
_HEADINGS = {BOTH_SIDES: "two-sided flips ↓", CLAIM_ONLY: "claim-only flips ↑"}


def remedy_table(figures: dict[str, Any]) -> pd.DataFrame:
    """A row for each remedy. A cell has the mean over seeds, and then its change from no remedy."""
    return pd.DataFrame(
        {"remedy": arm}
        | {
            _HEADINGS.get(name, f"{name} ↑"): _cell(found, arm == BASELINE)
            for name, found in measures.items()
        }
        for arm, measures in figures["arms"].items()
    )


def remedy_caption(figures: dict[str, Any]) -> str:
    seeds = len(figures["arms"][BASELINE][BOTH_SIDES]["seeds"])
    *tests, swapped = (f"{count:,}" for count in figures["pairs"].values())
    return (
        f"DA on {figures['training_rows']:,} rows of FEVER train: accuracy on {' and '.join(tests)} pairs, and flips "
        f"on {swapped}. Mean of {seeds} seeds in percent, then its change from no remedy (95% interval). "
        "An arrow points the better way"
    )


def remedy_conclusions(figures: dict[str, Any]) -> list[str]:
    """A Markdown line for each remedy: where it is clearly better than none, clearly worse, and within noise."""
    lines = []
    for arm, measures in figures["arms"].items():
        found: dict[str, list[str]] = {verdict: [] for verdict in _VERDICTS.values()}
        for name, each in measures.items():
            change, what = Estimate(*each["change"]), "flips" if name in _HEADINGS else "accuracy"
            verdict = _VERDICTS[-change.sign if name == BOTH_SIDES else change.sign]
            found[verdict].append(f"{name} ({what} {signed(change.value)} points)" if change.sign else name)
        if arm != BASELINE:
            parts = (f"{verdict} {joined(names)}" for verdict, names in found.items() if names)
            lines.append(f"**{arm.capitalize()}:** {'; '.join(parts)}.")
    return lines


def _cell(found: dict[str, list[float]], is_baseline: bool) -> str:
    mean, low, high = (percent(min(max(share, 0), 1)) for share in found["mean"])
    return f"{mean} ({low} to {high})" if is_baseline else f"{mean}, {points(Estimate(*found['change']))}"
