"""The chart of the plant-a-bias experiment's training."""

import altair as alt
import pandas as pd

from delex.display import charts
from delex.display.charts import Chart
from delex.display.colours import MASKINGS
from delex.guides.lesson.planting import SCHEDULE, Run
from delex.masking.policy import LEX, OANER

MODEL_TITLES = {LEX.name: "Unmasked model", OANER.name: "Masked model"}


def loss_curves(run: Run) -> Chart:
    """Each model's training loss after each pass over the planted corpus, as far as the run has come."""
    losses = pd.DataFrame(list(run.losses), columns=["masking", "loss"])
    losses = losses.assign(
        model=losses["masking"].map(MODEL_TITLES), epoch=losses.groupby("masking").cumcount() + 1
    )
    chart = (
        alt.Chart(losses)
        .mark_line()
        .encode(
            x=alt.X(
                "epoch:Q",
                title="Passes over the training pairs",
                scale=alt.Scale(domain=[1, SCHEDULE.epochs]),
            ),
            y=alt.Y("loss:Q", title="Loss (lower is less wrong)", scale=alt.Scale(zero=False)),
            color=charts.colours("model", {title: MASKINGS[name] for name, title in MODEL_TITLES.items()}),
        )
    )
    return charts.titled(chart.properties(height=260), "Training loss of both models, after each pass")
