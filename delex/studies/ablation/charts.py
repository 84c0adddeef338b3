"""The chart of how well models tell true claims from false ones, with the evidence and without it."""

import altair as alt
import pandas as pd

from delex.display import charts
from delex.display.charts import Chart
from delex.display.colours import SERIES
from delex.statistics import CHANCE
from delex.studies.ablation.reliance import Ablation
from delex.studies.ablation.wording import area

TITLE = "How well each model tells true claims from false ones, with 95% intervals. The dashed line is chance"


def areas(ablation: Ablation) -> pd.DataFrame:
    """A row for each model and each of the three inputs, with the area under the ROC curve and its interval."""
    rows = [
        (each.model, given, *area(estimate)[:3])
        for each in ablation.models
        for given, estimate in (
            ("Its own evidence", each.own),
            ("Unrelated evidence", each.real),
            ("Unrelated, with pseudonyms", each.wording),
        )
    ]
    frame = pd.DataFrame(rows, columns=["model", "given", "area", "low", "high"])
    return frame.astype(dict.fromkeys(("area", "low", "high"), float)).round(3)


def areas_chart(ablation: Ablation) -> Chart:
    """A point with its interval for each row of `areas`."""
    frame = areas(ablation)
    models, least = list(frame["model"].unique()), min(frame[["area", "low"]].min().min(), 0.4)
    x = alt.X(
        "area:Q",
        title=[
            "How well it sorts true claims from false ones",
            "(area under the ROC curve; line: 95% interval; dashed: guessing)",
        ],
        scale=alt.Scale(domain=[least, 1]),
        axis=alt.Axis(tickCount=6),
    )
    base = alt.Chart(frame).encode(
        y=charts.rows("given"),
        yOffset=alt.YOffset("model:N", sort=models),
        color=charts.colours("model", dict(zip(models, SERIES, strict=False))),
        tooltip=["model", "given", *(alt.Tooltip(end, format=".2f") for end in ("area", "low", "high"))],
    )
    chance = alt.Chart(pd.DataFrame({"area": [CHANCE]})).mark_rule(strokeDash=[4, 4], color=charts.INK)
    layers = (
        chance.encode(x=x)
        + base.mark_rule(strokeWidth=1.5).encode(x="low:Q", x2="high:Q")
        + base.mark_point(filled=True, size=110, opacity=1).encode(x=x)
    )
    return charts.titled(layers.properties(height=alt.Step(18)), TITLE)
