"""Altair pieces that several charts share. Each chart carries its title as its description."""

from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd

from delex.display.colours import label_colour

Chart = alt.Chart | alt.LayerChart | alt.FacetChart
INK = "currentColor"  # the page's text colour, which follows a change of theme at once
LABEL_AXIS = alt.Axis(labelLimit=240, labelFontSize=13, labelOverlap=False)
LEGEND = alt.Legend(orient="top", title=None, labelLimit=320)
STACKED_LEGEND = alt.Legend(orient="top", title=None, labelLimit=320, direction="vertical")  # for long names


def titled(chart: Chart, title: str) -> Chart:
    """The chart with its title, which is what a screen reader says."""
    return chart.properties(description=title)


def rows(field: str) -> alt.Y:
    """A y axis with a row for each value of a field, in the table's order."""
    return alt.Y(f"{field}:N", sort=None, title=None, axis=LABEL_AXIS)


def colours(field: str, by_value: Mapping[str, str], legend: alt.Legend | None = LEGEND) -> alt.Color:
    """A colour encoding that gives a field's values these colours."""
    scale = alt.Scale(domain=list(by_value), range=list(by_value.values()))
    return alt.Color(f"{field}:N", scale=scale, legend=legend)


def whiskers(base: alt.Chart) -> alt.Chart:
    """A line across each row's interval, from its `low` to its `high`."""
    lines: alt.Chart = base.mark_rule(color=INK, strokeWidth=1.5).encode(x="low:Q", x2="high:Q")
    return lines


def label_colours(labels: Sequence[str], field: str = "label", legend: bool = True) -> alt.Color:
    by_label = {label: label_colour(label) for label in labels}
    return colours(field, by_label, alt.Legend(orient="top", title=None, columns=2) if legend else None)


def label_bars(values: Mapping[str, int], what: str) -> Chart:
    """A bar for each label, with its count written in the axis label, where it is legible in any theme."""
    written = [f"{label}  {value:,}" for label, value in values.items()]
    frame = pd.DataFrame({"label": list(values), "value": list(values.values()), "written": written})
    chart = (
        alt.Chart(frame)
        .mark_bar(cornerRadiusEnd=3)
        .encode(
            x=alt.X("value:Q", axis=None, scale=alt.Scale(domain=[0, max(values.values())])),
            y=rows("written"),
            color=label_colours(list(values), legend=False),
            tooltip=["label", alt.Tooltip("value", title=what, format=",")],
        )
        .properties(height=alt.Step(22))
    )
    return titled(chart, f"{what}: {', '.join(written)}")
