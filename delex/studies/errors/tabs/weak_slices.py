"""Draw the slices on which a model fails most. Choosing one sets the page's filter."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from delex.display.text import counted
from delex.studies.errors.casebook import Casebook
from delex.studies.errors.display import slices
from delex.studies.errors.paired_predictions import Slice, by_outcome
from delex.studies.errors.slice_ranking import RankedSlice, rank_slices
from delex.studies.errors.tabs import cases, filters
from delex.studies.errors.tabs.filters import Selected
from delex.ui.state import controls
from delex.ui.state.open_corpus import OpenCorpus
from delex.ui.widgets import conditions, heading, tables

_NONE = -1


def show(opened: OpenCorpus, book: Casebook, selected: Selected) -> None:
    """Draw the ranking of slices, beside the errors of the one that the filter selects, or else of the first."""
    paired, names = book.paired, book.paired.names
    ranked = opened.result(("slice ranking", paired), lambda _: rank_slices(paired))
    heading.answer(slices.headline(ranked, names))
    if ranked:
        title = f"Slices of {paired.corpus.title}, by {slices.measure_title(names)}"
        chosen = next(
            (place for place, each in enumerate(ranked) if str(each.slice) == str(selected.slice)), _NONE
        )
        listed = ranked[max(chosen, 0)].slice
        rows, which = paired.rows(listed), slices.title(listed)
        if chosen == _NONE and str(selected.slice):
            listed, rows, which = selected.slice, selected.rows, "in the filter"
        outcome, what = ("broke", f"only {names[-1]}") if len(names) > 1 else ("wrong", names[0])
        wrong = by_outcome(paired.board, rows)[outcome]
        lead = f"{counted(len(wrong), 'pair')} {which} that {what} gets wrong"
        chart = partial(_choose, ranked, listed, chosen, title)
        cases.browse(opened, book, wrong, f"{lead}, in {selected.title}", chart, lead)
        with st.expander(f"All {counted(len(ranked), 'slice')}"):
            tables.show(slices.table(ranked, names), title, paired.board.conditions)
    conditions.explain(paired.board.conditions, slices.METHOD)


def _choose(ranked: Sequence[RankedSlice], listed: Slice, chosen: int, title: str) -> None:
    """Draw the chart and a list, either of which sets the filter. `chosen` is the place of the slice that it selects now."""

    def choose(place: int) -> None:
        filters.set_to(Slice() if place == _NONE else ranked[place].slice)

    def pick(selection: Any) -> None:
        for bar in selection[slices.PICKED][:1]:
            choose(int(bar["place"]))

    st.altair_chart(
        slices.chart(ranked, listed), width="stretch", **controls.on_select(f"{title} {chosen}", pick)
    )
    st.caption(slices.KEY)
    st.selectbox(
        "Click a bar, or choose a slice here. It becomes the filter of every tab.",
        range(_NONE, len(ranked)),
        format_func=lambda place: (
            "(none)" if place == _NONE else f"Pairs {slices.title(ranked[place].slice)}"
        ),
        **controls.bound(f"slice of {title}", chosen, choose),
    )
