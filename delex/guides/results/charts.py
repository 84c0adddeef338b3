"""The charts of the Results page, each drawn from a table that was composed beforehand."""

import altair as alt
import pandas as pd

from delex.display import charts
from delex.display.charts import Chart
from delex.display.colours import AGAINST, FOR, MASKINGS
from delex.display.estimates import interval_text
from delex.statistics import Estimate
from delex.vocabulary import MASKING_TITLES

_FULL_COLOUR = 8  # points


def gain_grid(grid: pd.DataFrame, title: str) -> Chart:
    """A cell for each model and test set of a table of gains, coloured where its gain or loss is clear."""
    frame = grid.assign(
        value=[
            f"{gain:+.1f} ≈" if noise else f"{gain:+.1f}"
            for gain, noise in zip(grid["gain"], grid["could be chance"], strict=True)
        ],
        interval=[
            interval_text(Estimate(gain / 100, low / 100, high / 100)) + " †" * (seeds > 1)
            for gain, low, high, seeds in grid[["gain", "low", "high", "seeds"]].itertuples(index=False)
        ],
        strength=(0.12 + 0.5 * (grid["gain"].abs() / _FULL_COLOUR).clip(upper=1)) * ~grid["could be chance"],
    )
    base = alt.Chart(frame).encode(
        x=alt.X(
            "test:N",
            sort=None,
            title="Tested on",
            axis=alt.Axis(orient="top", labelAngle=0, labelOverlap=False),
        ),
        y=alt.Y("model:N", sort=None, title=None),
        tooltip=["model", "test", "rows", "measure", "seeds", "gain", "interval"],
    )
    cells = base.mark_rect().encode(
        color=alt.when(alt.datum.gain > 0).then(alt.value(FOR)).otherwise(alt.value(AGAINST)),
        fillOpacity=alt.FillOpacity("strength:Q", scale=None),
    )
    values = base.mark_text(dy=-8, fontSize=15, fontWeight="bold", color=charts.INK).encode(text="value")
    intervals = base.mark_text(dy=10, fontSize=12, color=charts.INK).encode(text="interval")
    chart = (cells + values + intervals).properties(height=alt.Step(52))
    return charts.titled(chart, title)


def accuracy_grid(table: pd.DataFrame, title: str) -> Chart:
    """A grid of accuracies, coloured more strongly where they are lower.

    `table` has a model, a kind of pair and an accuracy in percent in each row.
    """
    base = alt.Chart(table).encode(
        x=alt.X(
            "kind:N",
            sort=None,
            title=None,
            axis=alt.Axis(
                orient="top",
                labelAngle=0,
                labelOverlap=False,
                labelExpr="split(replace(datum.label, ' ', '|'), '|')",
            ),
        ),
        y=charts.rows("model").axis(labelLimit=320, labelFontSize=13, labelOverlap=False),
        tooltip=["model:N", "kind:N", "accuracy:Q"],
    )
    cells = base.mark_rect(color=AGAINST).encode(
        fillOpacity=alt.FillOpacity(
            "accuracy:Q", scale=alt.Scale(domain=[0, 100], range=[0.6, 0]), legend=None
        )
    )
    values = base.mark_text(fontSize=13, color=charts.INK).encode(text=alt.Text("accuracy:Q", format=".0f"))
    return charts.titled((cells + values).properties(height=alt.Step(26)), title)


def losses_against_flips(table: pd.DataFrame, title: str) -> Chart:
    """A point for each masking, with both intervals, and a ring for its control. The best place is the lower left."""
    by_title = {MASKING_TITLES[masking]: colour for masking, colour in MASKINGS.items()}
    x = alt.X(
        "flips:Q",
        title="Verdicts that another name (●) or a harmless edit (○) changes",
        axis=alt.Axis(format="%", tickCount=6),
        scale=alt.Scale(domainMin=0),
    )
    y = alt.Y(
        "lost:Q", title="Accuracy lost, in points", axis=alt.Axis(tickCount=6), scale=alt.Scale(padding=20)
    )
    base = alt.Chart(table).encode(tooltip=["masking", "verdicts that change", "change in accuracy"])
    coloured = base.encode(color=charts.colours("masking", by_title, None))
    layers = (
        coloured.mark_point(filled=True, opacity=1, size=170).encode(x=x, y=y)
        + coloured.mark_point(filled=False, opacity=1, size=120).encode(x="control:Q", y=y)
        + coloured.mark_rule(strokeWidth=1.5).encode(x="low:Q", x2="high:Q", y=y)
        + coloured.mark_rule(strokeWidth=1.5).encode(x=x, y="least lost:Q", y2="most lost:Q")
        + base.mark_text(align="left", dx=10, dy=-12, fontSize=13, color=charts.INK).encode(
            x=x, y=y, text="masking"
        )
    )
    return charts.titled(layers.properties(height=400), title)


def scores_by_step(table: pd.DataFrame, title: str) -> Chart:
    """A row for each step from the paper's network to ours, with its unmasked and masked scores.

    The gain stands beside them, except on a phone, which has no room for its interval.
    """
    by_title = {MASKING_TITLES[masking]: MASKINGS[masking] for masking in ("lex", "oaner")}
    x = alt.X(
        "score:Q",
        title=["Score on FNC-1, trained on FEVER", "(dashed: a fixed answer)"],
        axis=alt.Axis(tickCount=8),
        scale=alt.Scale(zero=False, nice=False, padding=12),
    )
    y = charts.rows("step").sort(list(table["step"].unique()))
    base = alt.Chart(table).encode(y=y, tooltip=["step", "masking", "score", "gain"])
    coloured = base.encode(
        color=charts.colours("masking", by_title).legend(
            orient="top", title=None, columns=charts.TWO_COLUMNS
        ),
        yOffset=alt.YOffset("masking:N", sort=list(by_title), scale=alt.Scale(paddingOuter=0.6)),
    )
    gains = base.transform_filter(alt.datum.masking == MASKING_TITLES["oaner"]).mark_text(
        align="left", x=alt.expr("width + 12"), fontSize=13, color=charts.INK
    )
    heading = alt.Chart(table[:1]).mark_text(
        align="left",
        x=alt.expr("width + 12"),
        y=-10,
        fontSize=13,
        color=charts.INK,
        text=alt.expr(f"{charts.ON_A_PHONE} ? '' : 'Gain from masking'"),
    )
    layers = (
        alt.Chart(table[:1])
        .mark_rule(color=charts.INK, strokeDash=[4, 4], opacity=0.6)
        .encode(x="constant:Q")
        + coloured.mark_rule(strokeWidth=2).encode(x="low:Q", x2="high:Q")
        + coloured.mark_point(filled=True, opacity=1, size=110).encode(x=x)
        + gains.encode(text=alt.value(alt.expr(f"{charts.ON_A_PHONE} ? '' : datum.gain")))
        + heading
    )
    return charts.titled(layers.properties(height=400), title)
