"""The chart of the plant-a-bias experiment."""

import altair as alt
import pandas as pd

from delex.lesson.planting import SCHEDULE
from delex.lesson.planting_queue import Run
from delex.render import charts
from delex.render.charts import Chart
from delex.render.colours import MASKINGS

MODEL_TITLES = {"lex": "Reads the names", "oaner": "Masked"}


def loss_curves(run: Run) -> Chart:
    losses = pd.DataFrame(list(run.losses), columns=["masking", "loss"])
    losses = losses.assign(
        model=losses["masking"].map(MODEL_TITLES), epoch=losses.groupby("masking").cumcount() + 1
    )
    chart = (
        alt.Chart(losses)
        .mark_line(point=True)
        .encode(
            x=alt.X("epoch:Q", title="Epoch", scale=alt.Scale(domain=[1, SCHEDULE.epochs])),
            y=alt.Y("loss:Q", title="Training loss", scale=alt.Scale(zero=False)),
            color=charts.colours("model", {title: MASKINGS[name] for name, title in MODEL_TITLES.items()}),
        )
    )
    return charts.titled(chart.properties(height=260), "Training loss of both models, by epoch")
