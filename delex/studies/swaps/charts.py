"""The charts of name swaps."""

from collections.abc import Sequence
from itertools import cycle

import altair as alt
import pandas as pd

from delex.display import charts
from delex.display.charts import Chart
from delex.display.colours import FOR, NEUTRAL, SERIES


def swapped_names(table: pd.DataFrame, labels: Sequence[str], label: str | None = None) -> Chart:
    """A chart of one model's probability for each swapped name. The rule marks the pair as typed.

    `label` is the one that `swap_table` was given, if any.
    """
    typed = table.iloc[0]
    x = alt.X(
        "probability:Q",
        title=f"Probability of {label or typed['verdict']}",
        scale=alt.Scale(domain=[0, 1]),
        axis=alt.Axis(orient="top", format="%", tickCount=4),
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
    return charts.titled(
        (rule + points).properties(height=alt.Step(19)), f"{typed['model']}: probability for each name"
    )


def by_family(rates: pd.DataFrame) -> Chart:
    """A chart of one kind of swap's flip rates, for each family and masking. `rates` also has a FlipRate's fields."""
    title = "Verdicts that a swapped name changes, by family and masking"
    return charts.titled(flip_rates(rates, "masking", "family", [NEUTRAL, FOR]).properties(height=300), title)


def flip_rates(rates: pd.DataFrame, rows: str, colours: str, palette: Sequence[str] = SERIES) -> Chart:
    """A chart of flip rates with their intervals. `rates` has a FlipRate's fields, and the two columns that are named.

    Each value of `rows` has a row for each kind of swap, with a bar for each value of `colours`.
    """
    kinds = {"both": "Name swapped on both sides: should not flip", "claim": "In the claim only: should flip"}
    series = list(rates[colours].unique())
    frame = rates.assign(swap=rates["sides"].map(kinds), written=rates["rate"].map("{:.1%}".format))
    endings = frame["sides"].map({"both": ", both sides", "claim": ", claim only"})
    frame["row"] = frame[rows] + endings if endings.nunique() > 1 else frame[rows]
    base = alt.Chart(frame).encode(
        y=alt.Y(
            "row:N",
            sort=list(frame.sort_values("sides", kind="stable")["row"].unique()),
            title=None,
            axis=charts.LABEL_AXIS,
        ),
        yOffset=alt.YOffset(f"{colours}:N", sort=series),
        tooltip=[
            "model",
            "swap",
            "swaps",
            *(alt.Tooltip(name, format=".1%") for name in ("rate", "low", "high")),
        ],
    )
    x = alt.X(
        "rate:Q",
        title="Verdicts that change",
        scale=alt.Scale(domain=[0, 1.1], nice=False),
        axis=alt.Axis(format="%", values=[0, 0.25, 0.5, 0.75, 1]),
    )
    colour = charts.colours(colours, dict(zip(series, cycle(palette))))
    layers = (
        base.mark_bar().encode(x=x, color=colour)
        + charts.whiskers(base)
        + base.mark_text(align="left", dx=5, color=charts.INK).encode(x="high:Q", text="written")
    )
    return charts.titled(layers, "Verdicts that a swapped name changes")
