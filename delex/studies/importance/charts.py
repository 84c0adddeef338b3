"""The charts of token importance."""

from collections.abc import Mapping, Sequence

import altair as alt
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from delex.display import charts
from delex.display.charts import Chart
from delex.display.colours import FOR, NEUTRAL
from delex.display.text import shortened
from delex.masking.words import Word
from delex.nli.attribution.importance import METHOD_TITLES
from delex.nli.attribution.integrated_gradients import TokenScores
from delex.nli.inputs import ModelInput
from delex.studies.importance.faithfulness import DELETED, RANDOM

HEATMAP_ROWS = 30
_PLACE = "substring(datum.label, indexof(datum.label, ' ') + 1)"  # a label without its leading position


def heatmap(read: ModelInput, attention: TokenScores) -> Chart:
    """A heatmap of the attention from each token of the claim to the evidence.

    Evidence runs down the page. Of a long text, the most attended tokens are shown, in order.
    """
    rows = np.sort(np.argsort(-attention.max(0), kind="stable")[:HEATMAP_ROWS])
    claim, evidence = read.words
    cells = [
        {
            "claim": f"{column + 1} {shortened(word.text, 24)}",
            "evidence": f"{row + 1} {shortened(evidence[row].text, 24)}",
            "context": _context(read.masked.evidence.original, evidence, row),
            "attention": float(attention[column, row]),
        }
        for row in rows
        for column, word in enumerate(claim)
    ]
    axis = {"labelExpr": _PLACE, "labelOverlap": False}
    chart = (
        alt.Chart(pd.DataFrame(cells))
        .mark_rect(color=FOR)
        .encode(
            x=alt.X("claim:N", sort=None, title="Claim", axis=alt.Axis(orient="top", labelAngle=-60, **axis)),  # type: ignore[arg-type]
            y=alt.Y("evidence:N", sort=None, title="Evidence", axis=alt.Axis(**axis)),  # type: ignore[arg-type]
            opacity=alt.Opacity(
                "attention:Q",
                scale=alt.Scale(type="sqrt", domain=[0, 1], range=[0.03, 1]),
                legend=alt.Legend(
                    values=[0.05, 0.25, 0.5, 1], symbolType="square", format=".0%", orient="bottom"
                ),
            ),
            tooltip=["claim", "evidence", "context", alt.Tooltip("attention", format=".2f")],
        )
        .properties(height=alt.Step(18))
    )
    return charts.titled(chart, "Attention from each token of the claim to the evidence")


def deletion(curves: Mapping[str, NDArray[np.float64]], target: str) -> Chart:
    """A line for each of `deletion_curves`, which follows the probability of the label `target`."""
    titles = {str(method): title for method, title in METHOD_TITLES.items()} | {RANDOM: "Random"}
    rows = [
        (titles[method], *point)
        for method, curve in curves.items()
        for point in zip(DELETED, curve, strict=True)
    ]
    colours = dict(zip(titles.values(), ["#e69f00", FOR, "#cc79a7", NEUTRAL], strict=True))
    chart = (
        alt.Chart(pd.DataFrame(rows, columns=["method", "deleted", "probability"]))
        .mark_line(point=True)
        .encode(
            x=alt.X(
                "deleted:Q",
                title="Share of tokens deleted, the most important first",
                axis=alt.Axis(format="%", values=DELETED),
            ),
            y=alt.Y("probability:Q", title=f"Probability of {target}", scale=alt.Scale(domain=[0, 1])),
            color=charts.colours("method", colours),
            strokeDash=alt.when(alt.datum.method == "Random")
            .then(alt.value([4, 4]))
            .otherwise(alt.value([1, 0])),
            tooltip=["method", alt.Tooltip("deleted", format="%"), alt.Tooltip("probability", format=".2f")],
        )
    )
    return charts.titled(chart.properties(height=300), f"Probability of {target} as top tokens are deleted")


def kinds(shares: pd.DataFrame) -> Chart:
    """Two bars for each kind of token: its share of the importance, and of the tokens."""
    chart = (
        alt.Chart(shares.melt("kind", var_name="share of", value_name="share"))
        .mark_bar()
        .encode(
            x=alt.X("share:Q", axis=alt.Axis(format="%"), scale=alt.Scale(domain=[0, 1]), title=None),
            y=charts.rows("kind"),
            yOffset="share of:N",
            color=charts.colours("share of", {"importance": FOR, "tokens": NEUTRAL}).legend(orient="top"),
            tooltip=["kind", "share of", alt.Tooltip("share", format=".1%")],
        )
    )
    return charts.titled(chart.properties(height=240), "Share of importance and of tokens, by kind of token")


def _context(text: str, words: Sequence[Word], index: int) -> str:
    return text[words[max(index - 4, 0)].start : words[min(index + 4, len(words) - 1)].end]
