"""The chart of a probe: a row for each term, with its effect on each model."""

import altair as alt
import pandas as pd

from delex.analysis.probing.effects import SMALL_EFFECT
from delex.analysis.probing.findings import Probe
from delex.render import charts, probe_text
from delex.render.charts import Chart
from delex.render.colours import SERIES

TITLE = "Each term's effect on each model, with its interval. The band holds effects too small to count"
PICKED = "picked"  # the name of its selection, which holds a point's `term`

_SHAPES = {"used": "circle", "unclear": "diamond", "not used": "square"}


def probe_chart(probe: Probe) -> Chart:
    """A chart of each term's effect on each model, for a probe in which some model answered edited pairs.

    A row's name gives the term's lean.
    """
    rows = probe_text.frame(probe).dropna(subset="effect_value")
    frame = rows[["term", "model", "verdict"]].assign(
        row="“" + rows["term"] + "”: " + rows["lean_share"].map("{:.0%} ".format) + rows["label"],
        **{end: 100 * rows[f"effect_{end}"].astype(float) for end in ("value", "low", "high")},
    )
    models, picked = list(frame["model"].unique()), alt.selection_point(name=PICKED, fields=["term"])
    x = alt.X("value:Q", title="Rise in the probability of the term's label, beyond its controls (points)")
    base = alt.Chart(frame).encode(
        y=charts.rows("row").axis(labelLimit=320, labelFontSize=13, labelOverlap=False),
        yOffset=alt.YOffset("model:N", sort=models),
        color=charts.colours("model", dict(zip(models, SERIES, strict=False))),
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
                legend=alt.Legend(orient="top", title=None, symbolFillColor="gray"),
            ),
            opacity=alt.when(picked).then(alt.value(1)).otherwise(alt.value(0.4)),
            tooltip=[
                "term",
                "model",
                "verdict",
                *(alt.Tooltip(end, format="+.1f") for end in ("value", "low", "high")),
            ],
        )
        .add_params(picked)
    )
    return charts.titled(layers.properties(height=alt.Step(14)), TITLE)
