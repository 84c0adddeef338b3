"""The idea in ten minutes: five steps on the shipped models, then an experiment."""

import streamlit as st

from delex.ui import lesson, planting_view

_STEPS = {
    "1 A name leans": lesson.a_name_leans,
    "2 A model follows it": lesson.a_model_follows,
    "3 Masking": lesson.masking,
    "4 What it fixes": lesson.what_it_fixes,
    "5 What it breaks": lesson.what_it_breaks,
    "6 Plant a bias": planting_view.experiment,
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
