"""The idea in ten minutes: five steps on the paper's models, an experiment, and a pretrained encoder."""

import streamlit as st

from delex.ui.views.lesson import encoder_step, plant_a_bias, steps

_STEPS = {
    "1 A name leans": steps.a_name_leans,
    "2 A model follows it": steps.a_model_follows,
    "3 Masking": steps.masking,
    "4 What it fixes": steps.what_it_fixes,
    "5 What it breaks": steps.what_it_breaks,
    "6 Plant a bias": plant_a_bias.experiment,
    "7 A pretrained encoder": encoder_step.does_an_encoder_follow,
}

st.title("How a model learns to judge by names", anchor=False)
names = list(_STEPS)
tabs = st.tabs(names, key="step", on_change="rerun", bind="query-params")
place = next(place for place, tab in enumerate(tabs) if tab.open)
with tabs[place]:
    _STEPS[names[place]]()
    if place + 1 < len(names):
        st.button(
            "Next",
            icon=":material/arrow_forward:",
            on_click=lambda: st.session_state.update(step=names[place + 1]),
        )
