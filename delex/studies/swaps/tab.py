"""Flip rates across a corpus, and the swaps behind them. A reader may reject a swap, and the rates follow."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from delex.display.text import plain
from delex.nli.interface import NLIModel
from delex.studies.swaps import markup, wording
from delex.studies.swaps.swap_test import SwapTest, flip_rates
from delex.ui.state import controls
from delex.ui.state.open_corpus import OpenCorpus
from delex.ui.widgets import conditions, tables
from delex.ui.widgets.current_corpus import may_show_text
from delex.ui.widgets.pair_input import open_link

_REJECTED = "corpus.rejected"  # the ids of edited pairs


def show(opened: OpenCorpus, models: Sequence[NLIModel], type_: str, own: Sequence[str]) -> None:
    """Draw the test for one type of name, with the user's `own` names if they gave any."""
    found = opened.result(
        ("flips", *models, type_, *own),
        partial(flip_rates, opened.corpus, models, type_, own),
        shared=not own,
    ).without(controls.get(_REJECTED) or ())
    for finding in wording.conclusions(found):
        st.markdown(plain(finding))
    title = f"Swaps of the name of {wording.a_kind(type_)} in {opened.corpus.title}"
    rejected = wording.rejection_note(found)
    tables.show(
        wording.rates_table(found.rates), f"{title}. {rejected}" if rejected else title, found.conditions
    )
    conditions.warn([wording.coverage_sentence(found.swapped)])
    conditions.show(found.conditions, [wording.METHOD.format(kind=wording.a_kind(type_))])
    if may_show_text(opened):
        _faults(found, title)


def _faults(found: SwapTest, title: str) -> None:
    faults = {sides: found.faults(sides) for sides in wording.FAULT_TITLES}
    st.subheader("Read the swaps that either model failed", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        sides = controls.one_of(
            st.segmented_control,
            "List",
            faults,
            "listed",
            title=lambda sides: f"{wording.FAULT_TITLES[sides]} ({len(faults[sides]):,})",
            label_visibility="collapsed",
        )
        if found.rejected:
            st.button("Restore all", icon=":material/undo:", on_click=controls.put, args=(_REJECTED,))
    if not faults[sides]:
        st.info("No model failed a swap of this kind.")
        return
    st.caption("If a swap changed more than a name, reject it. The rates above will then leave it out.")
    title, rejected = f"{wording.FAULT_TITLES[sides]}. {title}", set(controls.get(_REJECTED) or ())
    for place in tables.page_of(len(faults[sides]), title):
        fault = faults[sides][place]
        text, actions = st.container(border=True).columns([6, 1], vertical_alignment="center")
        text.html(markup.fault(fault, fault.id in rejected))
        with actions:
            st.button(
                "Restore" if fault.id in rejected else "Reject",
                key=controls.key(f"reject {place}"),
                on_click=controls.put,
                args=(_REJECTED, *sorted(rejected ^ {fault.id})),
            )
            open_link(fault.swap.edit.pair)
    tables.footer(partial(wording.faults_table, found, sides), title, found.conditions)
