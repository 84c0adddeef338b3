"""The idea in ten minutes: five steps on a tiny model, an experiment, a pretrained encoder, and when masking helps."""

from itertools import pairwise

import streamlit as st

from delex.display.text import plain
from delex.errors import DelexError
from delex.guides.lesson.tabs import closing_steps, plant_a_bias, steps
from delex.ui.state import controls
from delex.ui.widgets import heading

_TO_TOP = '<script data-step="{}">document.querySelector("[data-testid=stMain]").scrollTo(0, 0)</script>'
_STEPS = {
    "1 A name leans": steps.a_name_leans,
    "2 A model follows it": steps.a_model_follows,
    "3 Masking": steps.masking,
    "4 What it fixes": steps.what_it_fixes,
    "5 What it breaks": steps.what_it_breaks,
    "6 Plant a bias": plant_a_bias.experiment,
    "7 A pretrained encoder": closing_steps.does_an_encoder_follow,
    "8 When masking helps": closing_steps.when_masking_helps,
}

heading.show(
    "How a model learns to judge by names",
    "A model that checks claims can learn to go by the names in them, and not by the evidence. These eight steps "
    "show how that happens and what hiding the names does. They take about ten minutes.",
    *("pair", "label", "verdict", "corpus", "FEVER", "FNC-1", "lean", "DA", "masking", "tag", "recognizer"),
    *("OA-NER", "OA-NER+SS", "harmless edit", "encoder", "interval"),
)
step, tab = controls.tabs(_STEPS, "step")
with st.container(key="to-top"):  # the browser runs this script when its text changes, so once for each step
    st.html(_TO_TOP.format(list(_STEPS).index(step)), unsafe_allow_javascript=True)
with tab:
    with st.container(key="lesson"):
        try:
            _STEPS[step]()
        except DelexError as error:
            st.error(plain(str(error)), icon=":material/error:")
    if following := dict(pairwise(_STEPS)).get(step):
        st.button(
            "Next",
            icon=":material/arrow_forward:",
            type="primary",
            on_click=controls.put,
            args=("step", following),
        )
