"""The charts of the Importance and Name swaps pages."""

from collections.abc import Mapping, Sequence

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import NDArray

from delex.analysis.faithfulness import DELETED, RANDOM
from delex.analysis.importance import METHOD_TITLES, Scores
from delex.analysis.reliance import TOKEN_KINDS
from delex.nli.words import ReadPair, Word
from delex.ui import charts
from delex.ui.colours import FOR, NEUTRAL
from delex.ui.text import shortened

HEATMAP_ROWS = 30
_PLACE = "substring(datum.label, indexof(datum.label, ' ') + 1)"  # a label without its leading position


def heatmap(read: ReadPair, attention: Scores) -> None:
    """Evidence runs down the page. Of a long text, the most attended tokens are shown, in order."""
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
            x=alt.X("claim:N", sort=None, title="Claim", axis=alt.Axis(orient="top", labelAngle=-45, **axis)),  # type: ignore[arg-type]
            y=alt.Y("evidence:N", sort=None, title="Evidence", axis=alt.Axis(**axis)),  # type: ignore[arg-type]
            opacity=alt.Opacity(
                "attention:Q",
                scale=alt.Scale(type="sqrt", domain=[0, 1], range=[0.03, 1]),
                legend=alt.Legend(values=[0.05, 0.25, 0.5, 1], symbolType="square"),
            ),
            tooltip=["claim", "evidence", "context", alt.Tooltip("attention", format=".2f")],
        )
        .properties(height=alt.Step(18))
    )
    charts.show(chart, "Attention from each token of the claim to the evidence")
    if len(rows) < len(evidence):
        st.caption(
            f"The {len(rows)} most attended of {len(evidence)} evidence tokens. Point at a cell for its context."
        )


def deletion(curves: Mapping[str, NDArray[np.float64]], target: str) -> None:
    titles = {str(method): title for method, title in METHOD_TITLES.items()} | {RANDOM: "Random"}
    rows = [
        (titles[method], *point)
        for method, curve in curves.items()
        for point in zip(DELETED, curve, strict=True)
    ]
    scale = alt.Scale(domain=list(titles.values()), range=["#e69f00", FOR, "#cc79a7", NEUTRAL])
    chart = (
        alt.Chart(pd.DataFrame(rows, columns=["method", "deleted", "probability"]))
        .mark_line(point=True)
        .encode(
            x=alt.X(
                "deleted:Q",
                title="Share of tokens deleted, top ones first",
                axis=alt.Axis(format="%", values=DELETED),
            ),
            y=alt.Y("probability:Q", title=f"Probability of {target}", scale=alt.Scale(domain=[0, 1])),
            color=alt.Color("method:N", scale=scale, legend=alt.Legend(orient="top", title=None)),
            strokeDash=alt.when(alt.datum.method == "Random")
            .then(alt.value([4, 4]))
            .otherwise(alt.value([1, 0])),
            tooltip=["method", alt.Tooltip("deleted", format="%"), alt.Tooltip("probability", format=".2f")],
        )
    )
    charts.show(chart.properties(height=300), f"Probability of {target} as top tokens are deleted")


def kinds(shares: pd.DataFrame) -> None:
    chart = (
        alt.Chart(shares.melt("kind", var_name="share of", value_name="share"))
        .mark_bar()
        .encode(
            x=alt.X("share:Q", axis=alt.Axis(format="%"), scale=alt.Scale(domain=[0, 1]), title=None),
            y=alt.Y("kind:N", sort=TOKEN_KINDS, title=None),
            yOffset="share of:N",
            color=alt.Color(
                "share of:N", scale=alt.Scale(range=[FOR, NEUTRAL]), legend=alt.Legend(orient="top")
            ),
            tooltip=["kind", "share of", alt.Tooltip("share", format=".1%")],
        )
    )
    charts.show(chart.properties(height=240), "Share of importance and of tokens, by kind of token")


def swapped_names(table: pd.DataFrame, labels: Sequence[str]) -> None:
    """One model's rows of a swap table. The rule marks the pair as typed."""
    typed = table.iloc[0]
    x = alt.X(
        "probability:Q",
        title=f"Probability of {typed['verdict']}",
        scale=alt.Scale(domain=[0, 1]),
        axis=alt.Axis(orient="top", format="%"),
    )
    points = (
        alt.Chart(table[["name", "verdict", "probability", "flipped"]])
        .mark_point(filled=True, size=110, opacity=1)
        .encode(
            x=x,
            y=alt.Y("name:N", sort=None, title=None, axis=alt.Axis(labelOverlap=False, grid=True)),
            color=charts.label_colours(labels, "verdict"),
            shape=alt.when(alt.datum.flipped).then(alt.value("diamond")).otherwise(alt.value("circle")),
            tooltip=["name", "verdict", alt.Tooltip("probability", format=".1%")],
        )
    )
    rule = alt.Chart(table.iloc[:1][["probability"]]).mark_rule(strokeDash=[4, 4], color=NEUTRAL).encode(x=x)
    charts.show(
        (rule + points).properties(height=alt.Step(19)), f"{typed['model']}: probability for each name"
    )


def _context(text: str, words: Sequence[Word], index: int) -> str:
    return text[words[max(index - 4, 0)].start : words[min(index + 4, len(words) - 1)].end]
