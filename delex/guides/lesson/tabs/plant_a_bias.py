"""The plant-a-bias experiment: its form, its loss curves as they grow, and its result."""

import streamlit as st

from delex.display.text import plain
from delex.guides.lesson import charts, wording
from delex.guides.lesson.planting import LABELS, Planting, Queue, Run
from delex.ui.state import controls, visit
from delex.ui.widgets import conditions, heading
from delex.ui.widgets.drawing import draw
from delex.workspace import StudyWork

_QUEUE = Queue()  # one for all visitors
_STRENGTHS = {step / 4: f"{0.5 + step / 8:.0%}" for step in range(5)}
_LOOK_EVERY = 1  # seconds


class KeptPlanting(StudyWork):
    """A visitor's last run of the experiment, which outlasts a reload."""

    planted: Run | None = None


def experiment() -> None:
    """Step 6: train two models on a corpus with a planted bias."""
    st.write(
        "Now make a name lean yourself. We train two new, tiny models on made-up pairs in which the name below mostly "
        "has one label. One model reads the names, and the other reads tags. Then we test both on pairs in which "
        "that name has the other label."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = controls.text("Name", "name", "Morgan", width=200)
        label = controls.one_of(st.segmented_control, "Leans to", LABELS, "leans")
        strength = controls.one_of(
            st.select_slider,
            "Its pairs with that label (50% is no lean)",
            _STRENGTHS,
            "strength",
            1.0,
            _STRENGTHS.__getitem__,
            width=300,
        )
        is_pressed = st.button("Train both models", type="primary")
    kept = visit.workspace().kept.of(KeptPlanting)
    if is_pressed:
        kept.planted = _QUEUE.submit(Planting(" ".join(name.split()), label, strength))
    run = kept.planted
    is_done = bool(run and run.outcomes.done())
    with heading.result():
        if run:
            (_result if is_done else _while_training)(run)
        else:
            heading.answer("Choose a name, and train both models to see whether it misleads them.")
    with conditions.explain_method(*wording.PLANTING_METHOD):
        if run and is_done:
            draw(charts.loss_curves(run))


@st.fragment(run_every=_LOOK_EVERY)
def _while_training(run: Run) -> None:
    if run.outcomes.done():
        st.rerun()
    if ahead := _QUEUE.ahead_of(run):
        st.info(f"Waiting for a turn. Runs ahead of yours: {ahead}.", icon=":material/hourglass_top:")
        return
    with st.columns(2, border=True)[0]:
        st.write("The models are learning, one after the other.")
        draw(charts.loss_curves(run))


def _result(run: Run) -> None:
    planting, outcomes = run.planting, run.outcomes.result()
    answer, *details = wording.planted_reading(planting, outcomes)
    heading.answer(answer)
    for (masking, outcome), column in zip(outcomes.items(), st.columns(2, border=True), strict=True):
        with column:
            st.markdown(f"###### {charts.MODEL_TITLES[masking]}", anchors=False)
            with st.container(horizontal=True):
                st.metric(f"Right about {plain(planting.name)}", f"{outcome.planted.accuracy:.0%}")
                st.metric("Right with other names", f"{outcome.others.accuracy:.0%}")
            st.caption("Probability given to the right label")
            st.html(wording.sureness_bars(planting, outcome))
    st.markdown(plain(" ".join([wording.planted_setting(planting), *details])))
