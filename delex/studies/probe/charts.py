"""The chart of a probe: a row for each term, with its effect on each model."""

import altair as alt
import pandas as pd

from delex.display import charts
from delex.display.charts import Chart
from delex.display.colours import SERIES
from delex.studies.probe import wording
from delex.studies.probe.effects import SMALL_EFFECT
from delex.studies.probe.findings import Probe

TITLE = "Each term's effect on each model, with its interval. Effects in the grey band are too small to count"
KEY = (
    "The further right a mark is, the more that term pushes that model toward the label that the term leans to. "
    "A line is an interval, and effects in the grey band are too small to count."
)
PICKED = "picked"  # the name of its selection, which holds a point's `term`

_SHAPES = {"used": "circle", "unclear": "diamond", "not used": "square"}
_ENDS = {"value": "effect in points", "low": "interval from", "high": "interval to"}
_ROW = 44  # pixels, which hold the two lines of a row's name


def probe_chart(probe: Probe) -> Chart:
    """A chart of each term's effect on each model, for a probe in which some model answered edited pairs.

    A row's name gives the term's lean.
    """
    rows = wording.frame(probe).dropna(subset="effect_value")
    frame = rows[["term", "model", "verdict"]].assign(
        row="“" + rows["term"] + "”\nleans to " + rows["label"] + rows["lean_share"].map(" ({:.0%})".format),
        **{end: 100 * rows[f"effect_{end}"].astype(float) for end in _ENDS},
    )
    models, picked = list(frame["model"].unique()), alt.selection_point(name=PICKED, fields=["term"])
    x = alt.X(
        "value:Q",
        title=["Rise in that label's probability,", "in percentage points"],
        scale=alt.Scale(padding=10),
        axis=alt.Axis(tickCount=6),
    )
    base = alt.Chart(frame).encode(
        y=charts.rows("row")
        .scale(paddingInner=0.3)
        .axis(labelExpr="split(datum.label, '\\n')", labelOffset=-7, labelLimit=210, labelOverlap=False),
        yOffset=alt.YOffset("model:N", sort=models),
        color=charts.colours("model", dict(zip(models, SERIES, strict=False)), charts.STACKED_LEGEND),
    )
    band = pd.DataFrame({"value": [-100 * SMALL_EFFECT], "high": [100 * SMALL_EFFECT]})
    layers = (
        alt.Chart(band).mark_rect(color=charts.INK, opacity=0.08).encode(x=x, x2="high:Q")
        + base.mark_rule(strokeWidth=1.5).encode(x="low:Q", x2="high:Q")
        + base.mark_point(filled=True, size=110, cursor="pointer")
        .encode(
            x=x,
            shape=alt.Shape(
                "verdict:N",
                scale=alt.Scale(domain=list(_SHAPES), range=list(_SHAPES.values())),
                legend=alt.Legend(orient="bottom", title=None, symbolFillColor="gray"),
            ),
            opacity=alt.when(picked).then(alt.value(1)).otherwise(alt.value(0.4)),
            tooltip=[
                "term",
                "model",
                alt.Tooltip("verdict", title="finding"),
                *(alt.Tooltip(end, title=title, format="+.1f") for end, title in _ENDS.items()),
            ],
        )
        .add_params(picked)
    )
    return charts.titled(layers.properties(height=alt.Step(_ROW, **{"for": "position"})), TITLE)
