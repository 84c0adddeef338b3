"""The Errors page's filters."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import streamlit as st

from delex.display.text import counted, plain, shortened
from delex.masking.policy import ENTITY_TYPES
from delex.studies.errors.paired_predictions import PairedPredictions, RowIndices, Slice
from delex.studies.errors.slices import NEGATIONS, NO_TAG
from delex.terms.extraction import OVERLAPS
from delex.ui.state import controls

_NO_COLUMN = "(none)"
_MOST_VALUES = 200  # of a column, to choose among; past that they are typed


class Selected(NamedTuple):
    """The pairs that the filters select."""

    slice: Slice
    rows: RowIndices
    title: str  # what to call them, after "in"


def choose(paired: PairedPredictions) -> Selected:
    """Draw the filters and, while any is set, a button that names and clears them."""
    wanted, title = _draw_menu(paired), paired.corpus.title
    rows = paired.rows(wanted)
    if str(wanted):
        title = f"the {len(rows):,} pairs that match the filter ({wanted}), out of {title}"
        label = plain(f"{shortened(str(wanted))} ({counted(len(rows), 'pair')})")
        key, clear = controls.key("clear"), partial(set_to, Slice())
        st.button(label, key, "Clear the filter", clear, icon=":material/close:", type="primary")
    return Selected(wanted, rows, title)


def _draw_menu(paired: PairedPredictions) -> Slice:
    several, longest = partial(controls.some_of, st.multiselect), int(paired.table["length"].max())
    with st.popover("Filter", icon=":material/filter_list:"):
        left, right = st.container(width=620).columns(2)
        with left:
            labels = several("Right answer", paired.corpus.labels, "corpus.gold")
            text = controls.text("Contains the text", "corpus.text").strip()
            entity = controls.text("Mentions the name", "corpus.entity").strip()
            types = several("Mentions a thing of the kind", ENTITY_TYPES, "corpus.type")
            column, values = _column(paired)
        with right:
            shared = "Names that the claim shares with the evidence"
            overlaps = several(shared, [*OVERLAPS, NO_TAG], "corpus.overlap")
            negations = several("A word such as “not” is", NEGATIONS, "corpus.negation")
            length = controls.between("Tokens in the pair", "corpus.tokens", 0, longest)
            which, confidence = _confidence(paired)
    return Slice(labels, confidence, which, entity, types, overlaps, negations, length, text, column, values)


def set_to(wanted: Slice) -> None:
    """Make the filters select this slice, in place of whatever they select now."""
    settings: dict[str, Sequence[object]] = {
        "gold": wanted.labels,
        "text": [wanted.text] if wanted.text else [],
        "entity": [wanted.entity] if wanted.entity else [],
        "type": wanted.types,
        "overlap": wanted.overlaps,
        "negation": wanted.negations,
        "tokens": wanted.length or (),
        "confidence": wanted.confidence or (),
        "column": [wanted.column] if wanted.column else [],
        f"value of {wanted.column}": wanted.values,
    }
    for name, values in settings.items():
        controls.put(f"corpus.{name}", *values)


def _column(paired: PairedPredictions) -> tuple[str | None, list[str]]:
    columns = [_NO_COLUMN, *paired.corpus.other_columns]
    column = controls.one_of(st.selectbox, "By a column of the file", columns, "corpus.column")
    if column == _NO_COLUMN:
        return None, []
    groups, cells = paired.column_groups(column).categories, paired.column(column).categories
    values = list(dict.fromkeys([*groups, *filter(str.strip, cells)]))
    is_long = len(values) > _MOST_VALUES
    return column, controls.some_of(
        st.multiselect,
        "Its value",
        values[:_MOST_VALUES],
        f"corpus.value of {column}",
        accept_new_options=is_long,
        placeholder="Type one" if is_long else None,
    )


def _confidence(paired: PairedPredictions) -> tuple[int, tuple[float, float] | None]:
    known = [
        which
        for which, each in enumerate(paired.evaluations)
        if not np.isnan(each.decisions.confidence).all()
    ]
    if not known:
        return 0, None
    which = known[-1]
    if len(paired.names) > 1:
        which = controls.one_of(
            st.selectbox, "Confidence of", known, "confidence of", which, paired.names.__getitem__
        )
    return which, controls.between("Confidence", "corpus.confidence", 0.0, 1.0, step=0.05)
