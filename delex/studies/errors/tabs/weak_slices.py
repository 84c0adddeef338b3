"""Draw the slices on which a model fails most. Choosing one sets the page's filter."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from delex.display.text import counted, plain
from delex.studies.errors.casebook import Casebook
from delex.studies.errors.display import slices
from delex.studies.errors.paired_predictions import RowIndices, Slice
from delex.studies.errors.slice_ranking import RankedSlice, SliceOrder, rank_slices
from delex.studies.errors.tabs import cases, filters
from delex.ui.state import controls
from delex.ui.state.open_corpus import OpenCorpus
from delex.ui.widgets import tables

TAB = "Where it fails"

_NONE = -1


def show(opened: OpenCorpus, book: Casebook, wanted: Slice, rows: RowIndices) -> None:
    """Draw the ranking of slices. If the filter selects one of them, its `rows` that went wrong are listed."""
    paired, names = book.paired, book.paired.names
    titles: dict[SliceOrder, str] = {
        "first": plain(f"Errors of {names[0]}"),
        "second": plain(f"Errors of {names[1]}"),
        "gap": "The gap between them",
    }
    measure = controls.one_of(
        st.segmented_control, "Rank slices by", titles, "measure", "second", titles.__getitem__
    )
    ranked = opened.result(("slice ranking", paired, measure), lambda _: rank_slices(paired, measure))
    st.markdown(f"**{plain(slices.headline(ranked, measure, names))}**")
    if not ranked:
        return
    title = f"Slices of {paired.corpus.title}, by {slices.measure_title(measure, names)}"
    is_chosen = _choose(ranked, wanted, title)
    with st.expander(f"All {counted(len(ranked), 'slice')}"):
        tables.show(slices.table(ranked, measure), title, paired.board.conditions)
    if not is_chosen:
        return
    if measure == "gap":
        wrong, what = paired.outcomes(rows).rows["broke"], f"only {names[1]}"
    else:
        which = int(measure == "second")
        wrong, what = rows[~paired.evaluations[which].is_right[rows]], names[which]
    heading = f"{counted(len(wrong), 'pair')} {slices.title(wanted)} that {what} gets wrong"
    st.subheader(plain(heading), anchor=False)
    cases.browse(opened, book, wrong, f"{heading}, in {paired.corpus.title}")


def _choose(ranked: Sequence[RankedSlice], wanted: Slice, title: str) -> bool:
    """Draw the chart and a list, either of which sets the filter. Returns whether the filter is one of the slices."""
    chosen = next((place for place, each in enumerate(ranked) if str(each.slice) == str(wanted)), _NONE)

    def choose(place: int) -> None:
        filters.set_to(Slice() if place == _NONE else ranked[place].slice)

    def pick(selection: Any) -> None:
        for bar in selection[slices.PICKED][:1]:
            choose(int(bar["place"]))

    st.altair_chart(
        slices.chart(ranked, wanted), width="stretch", **controls.on_select(f"{title} {chosen}", pick)
    )
    st.caption(slices.KEY)
    st.selectbox(
        "Click a bar, or choose a slice here. It becomes the filter of every tab.",
        range(_NONE, len(ranked)),
        format_func=lambda place: (
            "(none)" if place == _NONE else f"Pairs {slices.title(ranked[place].slice)}"
        ),
        width=480,
        **controls.bound(f"slice of {title}", chosen, choose),
    )
    return chosen != _NONE
