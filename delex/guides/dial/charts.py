"""The chart of what each trained setting of the masking dial costs and gains."""

import altair as alt
import pandas as pd

from delex.display import charts
from delex.display.charts import Chart
from delex.display.colours import FOR, NEUTRAL
from delex.guides.dial.wording import AXES, STOP_LABELS


def trade_off(table: pd.DataFrame, against: str, current: str | None) -> Chart:
    """Each setting's accuracy on FEVER against another of its measures.

    Args:
        table: What `trade_offs` returns.
        against: The other measure, which is one of AXES.
        current: The setting to draw large, if any.
    """
    marks = {"not beaten": FOR, "beaten by another setting": NEUTRAL}
    frame = table.assign(
        mark=table["best trade-off"].map(dict(zip((True, False), marks, strict=True))),
        current=table["setting"] == current,
        setting=table["setting"].map(STOP_LABELS),
        # Neighbours' names go above and below in turn, so that they do not overlap.
        shift=table["FEVER accuracy"].rank(method="first").mod(2).map({1: -15, 0: 17}),
    )
    base = alt.Chart(frame).encode(
        x=alt.X(
            "FEVER accuracy:Q",
            title="Accuracy on FEVER, % (higher is better)",
            axis=alt.Axis(tickCount=6),
            scale=alt.Scale(zero=False, nice=False, padding=55),
        ),
        y=alt.Y(f"{against}:Q", title=AXES[against], scale=alt.Scale(zero=False, nice=False, padding=28)),
        tooltip=list(table.columns[:-1]),
    )
    shapes = alt.Scale(domain=list(marks), range=["diamond", "circle"])
    points = base.mark_point(filled=True, opacity=1).encode(
        color=charts.colours("mark", marks),
        shape=alt.Shape("mark:N", scale=shapes, legend=charts.LEGEND),
        size=alt.when(alt.datum.current).then(alt.value(320)).otherwise(alt.value(110)),
    )
    names = base.mark_text(dy=alt.expr("datum.shift"), color=charts.INK).encode(text="setting")
    return charts.titled((points + names).properties(height=440), f"Accuracy on FEVER against {against}")
