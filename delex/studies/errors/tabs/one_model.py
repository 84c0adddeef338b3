"""What the Errors page shows beside the cases of one model: its labels, and what other thresholds would mend."""

import streamlit as st

from delex.display.text import plain
from delex.studies.errors.display import model_errors
from delex.studies.errors.model_errors import ModelErrors
from delex.ui.widgets import tables


def show(found: ModelErrors) -> None:
    """Draw how often the model gives each label, its precision and recall, and the sentences that follow its headline."""
    st.altair_chart(model_errors.chart(found), width="stretch")
    title = f"Precision and recall of {found.model.name}, on all of {found.paired.corpus.title}"
    tables.show(model_errors.labels_table(found), title, found.paired.board.conditions)
    for sentence in model_errors.details(found):
        st.markdown(plain(sentence))
