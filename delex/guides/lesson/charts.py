"""The charts of the plant-a-bias experiment."""

import altair as alt
import pandas as pd

from delex.display import charts
from delex.display.charts import Chart
from delex.display.colours import AGAINST, MASKINGS, NEUTRAL
from delex.guides.lesson.planting import SCHEDULE, Outcome, Planting
from delex.guides.lesson.planting_queue import Run
from delex.masking.policy import LEX, OANER

MODEL_TITLES = {LEX.name: "Unmasked model", OANER.name: "Masked model"}

_SHARES = alt.Scale(domain=[0, 1.15], nice=False)  # with room for a figure after the longest bar
_PERCENT = alt.Axis(format="%", values=[0, 0.25, 0.5, 0.75, 1])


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


def sureness(planting: Planting, outcome: Outcome) -> Chart:
    """A chart of the probability that one model gives the right label, with the planted name and with other names."""
    tests = {f"About {planting.name}": outcome.planted, "With other names": outcome.others}
    frame = pd.DataFrame(
        {"pairs": pairs, "probability": score.probability, "written": f"{score.probability:.0%}"}
        for pairs, score in tests.items()
    )
    title = "Probability given to the right label"
    base = alt.Chart(frame).encode(
        x=alt.X("probability:Q", title=title, scale=_SHARES, axis=_PERCENT), y=charts.rows("pairs")
    )
    bars = base.mark_bar(cornerRadiusEnd=3).encode(
        color=charts.colours("pairs", dict(zip(tests, (AGAINST, NEUTRAL), strict=True)), None)
    )
    figures = base.mark_text(align="left", dx=6, fontSize=13, color=charts.INK).encode(text="written")
    listed = ", ".join(frame["pairs"] + ": " + frame["written"])
    return charts.titled((bars + figures).properties(height=alt.Step(32)), f"{title}. {listed}")
