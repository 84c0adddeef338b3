"""Where one model goes wrong on the current corpus, or where two differ, and why."""

import streamlit as st

from delex.display import scores
from delex.display.text import plain
from delex.studies.errors.tabs import (
    coding,
    compared_models,
    confusions,
    filters,
    overview,
    paper_analysis,
    pinboard,
    weak_slices,
)
from delex.ui.state import controls
from delex.ui.widgets import conditions, current_corpus, heading

heading.show(
    "What goes wrong, and why?",
    "This page analyses all the errors of one model, or compares two. Masking hides names from a model behind tags such "
    "as person-c1. It broke a pair if only the unmasked model gets it right and we can trace that to a few hidden words, "
    "and fixed a pair in the opposite case.",
    *("pair", "label", "masking", "tag", "pseudonym", "encoder", "DA", "FNC-1"),
    *("lean", "interval", "masking paper"),
)
paper_analysis.offer()
views = {"Cases": overview, "Coding": coding, "Where it fails": weak_slices, "Confusions": confusions}
view, tab = controls.tabs([*views, "Pinned"], "errors")

with tab:
    if view == "Pinned":
        pinboard.show()
        st.stop()
    both = compared_models.choose()
    with (toolbar := st.container(horizontal=True, vertical_alignment="center")):
        models = compared_models.both_or_one(both)
    opened = current_corpus.current(models)
    book = compared_models.casebook(opened, models)
    with toolbar:
        selected = filters.choose(book.paired)
    with st.container():
        conditions.warn(scores.cautions(book.paired.board))
    if not len(selected.rows):
        st.info(f"No pair matches the filter ({plain(str(selected.slice))}). Loosen it, or clear it.")
        st.stop()
    views[view].show(opened, book, selected)
