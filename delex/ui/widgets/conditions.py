"""Show what a result was computed from."""

from collections.abc import Sequence

import streamlit as st

from delex.analysis.conditions import Conditions
from delex.render.conditions import cautions, description
from delex.render.text import plain


def warn(notes: Sequence[str]) -> None:
    """Draw what a reader must know before trusting a result."""
    for note in notes:
        st.caption(f":material/info: {plain(note)}")


def show(conditions: Conditions, method: Sequence[str] = ()) -> None:
    """Draw a result's cautions, and then `explain` it."""
    warn(cautions(conditions))
    explain(conditions, method)


def explain(conditions: Conditions, method: Sequence[str] = ()) -> None:
    """Draw the paragraphs of a result's method and its conditions, folded away."""
    with st.expander("How this is measured"):
        for paragraph in (*method, " ".join(description(conditions))):
            st.markdown(plain(paragraph))
