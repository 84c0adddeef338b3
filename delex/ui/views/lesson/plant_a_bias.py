"""The plant-a-bias experiment: its form, its loss curves as they grow, and its result."""

from collections.abc import Mapping

import streamlit as st

from delex.lesson.planting import LABELS, MISLEADING, PAIRS, Outcome, Planting
from delex.lesson.planting_queue import Queue, Run
from delex.render.lesson_charts import MODEL_TITLES, loss_curves
from delex.render.text import plain
from delex.ui.state import controls, visit
from delex.ui.widgets.drawing import draw

_QUEUE = Queue()  # one for all visitors
_STRENGTHS = {step / 4: f"{0.5 + step / 8:.0%}" for step in range(5)}
_LOOK_EVERY = 1  # seconds


def experiment() -> None:
    """Step 6: train two models on a corpus with a planted bias."""
    st.write("Make a name lean to a label, train two small models, and test them where the name misleads.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = controls.text("Name", "name", "Morgan", width=200)
        label = controls.one_of(st.segmented_control, "Leans to", LABELS, "leans")
        strength = controls.one_of(
            st.select_slider,
            "Strength: its pairs with that label",
            _STRENGTHS,
            "strength",
            1.0,
            _STRENGTHS.__getitem__,
            width=280,
        )
        is_pressed = st.button("Train both models", type="primary")
    kept = visit.workspace().kept
    if is_pressed:
        kept.planted = _QUEUE.submit(Planting(" ".join(name.split()), label, strength))
    run = kept.planted
    if run and run.outcomes.done():
        curves, result = st.columns(2, border=True)
        with curves:
            draw(loss_curves(run))
        with result:
            _result(run.planting, run.outcomes.result())
    elif run:
        _while_training(run)
    st.caption(
        f"The corpus is synthetic: {PAIRS} pairs from templates, a quarter of them with your name. "
        f"In {MISLEADING:.0%} of them the evidence points the wrong way, as noisy evidence does. "
        "A strength of 50% is no bias."
    )


@st.fragment(run_every=_LOOK_EVERY)
def _while_training(run: Run) -> None:
    if run.outcomes.done():
        st.rerun()
    if ahead := _QUEUE.ahead_of(run):
        st.info(f"Waiting for a turn. Runs ahead of yours: {ahead}.", icon=":material/hourglass_top:")
        return
    with st.columns(2, border=True)[0]:
        draw(loss_curves(run))


def _result(planting: Planting, outcomes: Mapping[str, Outcome]) -> None:
    name = plain(planting.name)
    st.markdown(
        f"In training, {_STRENGTHS[planting.strength]} of the pairs about **{name}** were *{planting.label}*. "
        "In the test, none is."
    )
    for (masking, outcome), column in zip(outcomes.items(), st.columns(len(outcomes)), strict=True):
        column.markdown(f"**{MODEL_TITLES[masking]}**")
        column.metric(f"Right about {name}", f"{outcome.reversed:.0%}")
        column.metric("Right about other names", f"{outcome.others:.0%}")
