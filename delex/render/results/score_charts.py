"""Charts of trained models' scores: the train-by-test grid, and the trade-offs of the masking dial."""

import altair as alt
import pandas as pd

from delex.render import charts
from delex.render.charts import Chart
from delex.render.colours import AGAINST, FOR, NEUTRAL
from delex.render.estimates import interval_text
from delex.statistics import Estimate

_FULL_COLOUR = 8  # points


def gain_grid(grid: pd.DataFrame, title: str) -> Chart:
    """A cell for each model and test set of a `score_tables.grid`, coloured where its gain or loss is clear."""
    frame = grid.assign(
        value=[
            f"{gain:+.1f} ≈" if noise else f"{gain:+.1f}"
            for gain, noise in zip(grid["gain"], grid["could be noise"], strict=True)
        ],
        interval=[
            interval_text(Estimate(gain / 100, low / 100, high / 100)) + " †" * (seeds > 1)
            for gain, low, high, seeds in grid[["gain", "low", "high", "seeds"]].itertuples(index=False)
        ],
        strength=(0.12 + 0.5 * (grid["gain"].abs() / _FULL_COLOUR).clip(upper=1)) * ~grid["could be noise"],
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


def trade_off(table: pd.DataFrame, against: str, current: str | None) -> Chart:
    """In-domain accuracy against another column of the dial's sweep."""
    frame = table.assign(
        mark=table["best trade-off"].map({True: "a best trade-off", False: "beaten"}),
        current=table["setting"] == current,
        # Neighbours' names go above and below in turn, so that they do not overlap.
        shift=table["FEVER accuracy"].rank(method="first").mod(2).map({1: -15, 0: 17}),
    )
    base = alt.Chart(frame).encode(
        x=alt.X(
            "FEVER accuracy:Q",
            title="FEVER accuracy, %",
            axis=alt.Axis(tickCount=6),
            scale=alt.Scale(zero=False, nice=False, padding=35),
        ),
        y=alt.Y(f"{against}:Q", title=f"{against}, %", scale=alt.Scale(zero=False, nice=False, padding=28)),
        tooltip=list(table.columns[:-1]),
    )
    marks = {"a best trade-off": FOR, "beaten": NEUTRAL}
    shapes = alt.Scale(domain=list(marks), range=["diamond", "circle"])
    points = base.mark_point(filled=True, opacity=1).encode(
        color=charts.colours("mark", marks),
        shape=alt.Shape("mark:N", scale=shapes, legend=charts.LEGEND),
        size=alt.when(alt.datum.current).then(alt.value(320)).otherwise(alt.value(110)),
    )
    names = base.mark_text(dy=alt.expr("datum.shift"), color=charts.INK).encode(text="setting")
    return charts.titled((points + names).properties(height=400), f"FEVER accuracy against {against}")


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
