"""Altair pieces that several charts share. Each chart carries its title as its description."""

from collections.abc import Mapping

import altair as alt

Chart = alt.Chart | alt.LayerChart | alt.FacetChart
INK = "currentColor"  # the page's text colour, which follows a change of theme at once
ON_A_PHONE = "(windowSize()[0] <= 640)"  # a Vega expression, which is false in an exported chart
TWO_COLUMNS = alt.ExprRef(f"{ON_A_PHONE} ? 1 : 2")  # of a legend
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
