"""The terms that lean to a label, what masking does to them, and whether a model uses them."""

import streamlit as st

from delex.studies.bias.tabs import ledger, source, term_list
from delex.studies.probe import tab as probe
from delex.ui.state import controls
from delex.ui.widgets import heading, model_choice

_TITLES = {term_list.NAMES: "Names and numbers", ledger.TAB: "What masking changes"}

heading.show(
    "Which terms give the label away?",
    "If the pairs with some name or word have a label more often than other pairs do, we say that it leans to that "
    "label. A model can then guess from it, without reading the evidence.",
    "pair",
    "label",
    "term",
    "lean",
    "masking",
    "tag",
    "probe",
    "FEVER",
    "FNC-1",
    "MNLI",
    "encoder",
    "DA",
    "interval",
)
choices = st.container(horizontal=True, vertical_alignment="bottom")
view, tab = controls.tabs([*term_list.LISTS, ledger.TAB, probe.TAB], "terms", _TITLES)

if view == probe.TAB:
    models = model_choice.choose_two()
    with tab:
        probe.show(models)
    st.stop()

with choices:
    counts_source = source.choose()
with tab:
    if view == ledger.TAB:
        ledger.show(counts_source)
    else:
        term_list.show(counts_source, view)
