"""Show what a result was computed from."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from delex.display.conditions import cautions, description
from delex.display.text import plain
from delex.scoring.conditions import Conditions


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
    explain_method(*method, " ".join(description(conditions)))


def explain_method(*paragraphs: str) -> DeltaGenerator:
    """Draw the paragraphs of a method, folded away, and return the fold. They are all there is where no model ran."""
    fold = st.expander("How this is measured")
    for paragraph in filter(None, paragraphs):
        fold.markdown(plain(paragraph))
    return fold
