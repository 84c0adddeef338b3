"""The chart of a probe: each term's lean in the data, against its effect on each model."""

import altair as alt
import pandas as pd

from delex.analysis.probing.effects import SMALL_EFFECT
from delex.analysis.probing.findings import Probe
from delex.render import charts, probe_text
from delex.render.charts import Chart
from delex.render.colours import SERIES
from delex.render.text import shortened

PICKED = "picked"  # the name of its selection, which holds a point's `term`

_SHAPES = {"used": "circle", "unclear": "diamond", "not used": "square"}
_APART = 7  # pixels between the models' points for one term


def probe_chart(probe: Probe) -> Chart:
    """For a probe in which some model answered edited pairs."""
    frame = _points(probe)
    models = list(dict.fromkeys(frame["model"]))
    frame["offset"] = _APART * (frame["model"].map(models.index) - (len(models) - 1) / 2)
    colour = alt.Color(
        "model:N",
        scale=alt.Scale(domain=models, range=SERIES),
        legend=alt.Legend(orient="top", title=None, labelLimit=320, symbolOpacity=1),
    )
    x = alt.X(
        "lean:Q",
        title="Lean in the data: its label's share, less that of all pairs (points)",
        scale=alt.Scale(zero=True, padding=40),
        axis=alt.Axis(tickCount=6),
    )
    y = alt.Y(
        "effect:Q",
        title="Effect on the model (points)",
        scale=alt.Scale(padding=14),
        axis=alt.Axis(tickCount=6),
    )
    beside = alt.expr("datum.offset")
    base, picked = alt.Chart(frame), alt.selection_point(name=PICKED, fields=["term"])
    band = pd.DataFrame({"effect": [-100 * SMALL_EFFECT], "high": [100 * SMALL_EFFECT]})
    numbers = [alt.Tooltip(name, format="+.1f") for name in ("lean", "effect", "low", "high")]
    layers = (
        alt.Chart(band).mark_rect(color=charts.INK, opacity=0.08).encode(y=y, y2="high:Q")
        + base.mark_rule(xOffset=beside, opacity=0.45).encode(x=x, y="low:Q", y2="high:Q", color=colour)
        + alt.Chart(_labelled(frame))
        .mark_text(align="left", dx=_APART * len(models) / 2 + 5, color=charts.INK, fontSize=12)
        .encode(x=x, y=y, text="short:N")
        + base.mark_point(filled=True, size=130, xOffset=beside, cursor="pointer")
        .encode(
            x=x,
            y=y,
            color=colour,
            shape=alt.Shape(
                "verdict:N",
                scale=alt.Scale(domain=list(_SHAPES), range=list(_SHAPES.values())),
                legend=alt.Legend(orient="top", title=None, symbolFillColor="gray"),
            ),
            opacity=alt.when(picked).then(alt.value(1)).otherwise(alt.value(0.4)),
            tooltip=["term", "label", "model", "verdict", "pairs", *numbers],
        )
        .add_params(picked)
    )
    return charts.titled(
        layers.properties(height=380), "Each term's lean in the data, against its effect on each model"
    )


def _points(probe: Probe) -> pd.DataFrame:
    rows = probe_text.frame(probe).dropna(subset="effect_value")
    points = 100 * rows[["effect_value", "effect_low", "effect_high"]].astype(float).clip(-1, 1)
    return rows[["term", "label", "model", "verdict", "pairs"]].assign(
        lean=100 * (rows["lean_share"] - rows["lean_prior"]),
        effect=points["effect_value"],
        low=points["effect_low"],
        high=points["effect_high"],
    )


def _labelled(frame: pd.DataFrame) -> pd.DataFrame:
    """Each term at its highest point, unless its name would cover that of a term with a larger effect."""
    highest = frame.sort_values("effect", ascending=False).drop_duplicates("term")
    highest = highest.assign(short=[shortened(term, 24) for term in highest["term"]])
    letter = max(frame["lean"].max(), 1) / 75
    line = max(frame[["effect", "high"]].max().max() - min(frame["low"].min(), 0), 200 * SMALL_EFFECT) / 24
    kept = highest.iloc[:0]
    for place, (lean, effect, text) in enumerate(highest[["lean", "effect", "short"]].to_numpy().tolist()):
        is_beside = (lean < kept["lean"] + letter * kept["short"].str.len()) & (
            kept["lean"] < lean + letter * len(text)
        )
        if not (is_beside & (kept["effect"] - effect < line)).any():
            kept = pd.concat([kept, highest.iloc[[place]]])
    return kept
