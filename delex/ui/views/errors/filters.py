"""The Errors page's filters."""

import streamlit as st

from delex.analysis.errors.paired_predictions import PairedPredictions, Slice
from delex.analysis.errors.slices import NEGATIONS, NO_TAG
from delex.masking.policy import ENTITY_TYPES
from delex.terms.extraction import OVERLAPS

_MOST_VALUES = 200  # of a column, to choose among; past that they are typed


def choose(paired: PairedPredictions) -> Slice:
    with st.popover("Filter", icon=":material/filter_list:"):
        left, right = st.container(width=620).columns(2)
        with left:
            labels = st.multiselect("Gold label", paired.corpus.labels)
            text = st.text_input("Holding the text")
            entity = st.text_input("Naming the entity")
            types = st.multiselect("With an entity of type", ENTITY_TYPES)
            column, values = _column(paired)
        with right:
            overlaps = st.multiselect("Overlap", [*OVERLAPS, NO_TAG])
            negations = st.multiselect("Negation", NEGATIONS)
            lengths = 0, int(paired.table["length"].max())
            length = st.slider("Tokens in the pair", *lengths, lengths)
            which, confidence = _confidence(paired)
    return Slice(
        labels,
        confidence,
        which,
        entity.strip(),
        types,
        overlaps,
        negations,
        None if length == lengths else length,
        text.strip(),
        column,
        values,
    )


def _column(paired: PairedPredictions) -> tuple[str | None, list[str]]:
    column = st.selectbox("By a column of the file", paired.corpus.other_columns, None)
    if column is None:
        return None, []
    values = paired.column(column).categories
    is_long = len(values) > _MOST_VALUES
    return column, st.multiselect(
        "Its value",
        values[:_MOST_VALUES],
        accept_new_options=is_long,
        placeholder="Type one" if is_long else None,
    )


def _confidence(paired: PairedPredictions) -> tuple[int, tuple[float, float] | None]:
    known = [which for which in (1, 0) if paired.evaluations[which].has_confidence]
    if not known:
        return 0, None
    which = st.selectbox(
        "Confidence of", known, format_func=lambda each: ("the first model", "the second model")[each]
    )
    bounds = st.slider("Confidence", 0.0, 1.0, (0.0, 1.0), 0.05, label_visibility="collapsed")
    return which, None if bounds == (0, 1) else bounds
