"""The charts of name swaps."""

from collections.abc import Mapping

import altair as alt
import pandas as pd

from delex.display import charts
from delex.display.charts import Chart
from delex.display.colours import FOR, NEUTRAL, label_colour
from delex.studies.swaps.swap_test import FlipRate


def swapped_names(table: pd.DataFrame, label: str | None = None) -> Chart:
    """A chart of one model's probability for each swapped name, after the harmless edits.

    The rule marks the pair as typed, and the names that change its verdict come first. `label` is the one that `swap_table` was given, if any.
    """
    typed = table.iloc[0]
    x = alt.X(
        "probability:Q",
        title=f"Probability of “{label or typed['verdict']}”",
        scale=alt.Scale(domain=[0, 1]),
        axis=alt.Axis(orient="top", format="%", tickCount=4),
    )
    names = table[~table["harmless"]].iloc[1:].sort_values("flipped", ascending=False, kind="stable")
    ordered = pd.concat([table.iloc[:1], table[table["harmless"]], names])
    axis = alt.Axis(labelOverlap=False, labelFontSize=13, labelBaseline="middle", grid=True)
    y = alt.Y("name:N", scale=alt.Scale(domain=list(ordered["name"])), title=None, axis=axis)
    # Colour and shape share one field, so that one key above the chart explains both.
    ordered["mark"] = ordered["verdict"].mask(ordered["flipped"], "changes to " + ordered["verdict"])
    key = ordered.drop_duplicates("mark")
    shapes = ["diamond" if flipped else "circle" for flipped in key["flipped"]]
    colours = dict(zip(key["mark"], map(label_colour, key["verdict"]), strict=True))
    points = (
        alt.Chart(ordered[["name", "verdict", "mark", "probability", "flipped"]])
        .mark_point(filled=True, opacity=1)
        .encode(
            x=x,
            y=y,
            color=charts.colours("mark", colours).legend(
                orient="top", title=None, columns=charts.TWO_COLUMNS, labelLimit=200
            ),
            shape=alt.Shape("mark:N", scale=alt.Scale(domain=list(colours), range=shapes)),
            size=alt.when(alt.datum.flipped).then(alt.value(220)).otherwise(alt.value(110)),
            tooltip=["name", "verdict", alt.Tooltip("probability", format=".1%")],
        )
    )
    rule = alt.Chart(table.iloc[:1][["probability"]]).mark_rule(strokeDash=[4, 4], color=NEUTRAL).encode(x=x)
    band = (
        alt.Chart(table.loc[table["harmless"], ["name"]]).mark_rect(color=NEUTRAL, opacity=0.15).encode(y=y)
    )
    return charts.titled(
        (band + rule + points).properties(height=alt.Step(19)), f"{typed['model']}: probability for each name"
    )


def flip_rates(rates: Mapping[str, FlipRate]) -> Chart:
    """A chart of flip rates with their intervals, each beside its control if it has one. The keys title the rows."""
    edits = {"Another name": FOR, "A harmless edit": NEUTRAL}
    frame = pd.DataFrame(
        {"row": row, "edit": edit, "swaps": rate.swaps, "written": f"{share.value:.1%}"}
        | {"rate": share.value, "low": share.low, "high": share.high}
        for row, rate in rates.items()
        for edit, share in zip(edits, (rate.share, rate.control), strict=True)
        if share
    )
    shown = {edit: colour for edit, colour in edits.items() if edit in set(frame["edit"])}
    base = alt.Chart(frame).encode(
        y=charts.rows("row"),
        yOffset=alt.YOffset("edit:N", sort=list(shown)),
        tooltip=["edit", "swaps", *(alt.Tooltip(name, format=".1%") for name in ("rate", "low", "high"))],
    )
    reach = frame["high"].max()
    x = alt.X(
        "rate:Q",
        title="Verdicts that change (line: 95% interval)",
        scale=alt.Scale(domain=[0, 1.15 * reach], nice=False),  # with room for a figure after the longest bar
        axis=alt.Axis(format=".0%", tickCount=4, tickMinStep=0.01),
    )
    layers = (
        base.mark_bar().encode(x=x, color=charts.colours("edit", shown))
        + charts.whiskers(base)
        + base.mark_text(align="left", dx=5, fontSize=13, color=charts.INK).encode(x="high:Q", text="written")
    )
    listed = "; ".join(frame["row"] + ", " + frame["edit"].str.lower() + ": " + frame["written"])
    return charts.titled(
        layers.properties(height=alt.Step(40 / len(shown))), f"Verdicts that change. {listed}"
    )
