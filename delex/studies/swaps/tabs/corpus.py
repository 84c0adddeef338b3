"""Flip rates across a corpus, and the swaps behind them. A reader may reject a swap, and the rates follow."""

from functools import partial

import streamlit as st

from delex.display.text import counted, plain
from delex.edits.replacement_names import REPLACEMENT_NAMES
from delex.studies.swaps import charts, markup, wording
from delex.studies.swaps.swap_test import SwapTest, swapped_corpus
from delex.studies.swaps.tabs import own_names
from delex.ui.state import controls
from delex.ui.widgets import conditions, current_corpus, heading, long_job, model_choice, tables
from delex.ui.widgets.drawing import draw
from delex.ui.widgets.pair_input import open_link

_REJECTED = "corpus.rejected"  # the ids of edited pairs


def show() -> None:
    """Draw the test for one type of name, with the choice of names beside it."""
    models = model_choice.choose_two()
    opened = current_corpus.current(models)
    result, settings = st.columns([4, 1], gap="medium")
    with settings:
        top, typed = st.container(), own_names.ask()
        default = typed.type if typed.type in REPLACEMENT_NAMES else None
        type_ = controls.one_of(
            top.selectbox, "Kind of name to replace", REPLACEMENT_NAMES, "replace", default
        )
        own = typed.of_type(type_)
    with result, heading.result():
        swapping = partial(swapped_corpus, opened.corpus, type_, own)
        swapped, key = (
            opened.result(("swapped", type_, *own), swapping, shared=not own),
            ("flips", *models, type_, *own),
        )
        label = f"Swap the name in {counted(len(swapped.swaps) // 2, 'pair')}"
        if not long_job.may_start(opened, key, label, len(swapped.edited.pairs), models):
            st.markdown(wording.INTRODUCTION)
            return
        found = opened.result(key, partial(swapped.run, models), shared=not own)
        found = found.without(controls.get(_REJECTED) or ())
        heading.answer(wording.answer(found.rates))
        if measured := {rate.model: rate for rate in found.rates if rate.sides == "both" and rate.swaps}:
            draw(charts.flip_rates(measured))
        st.markdown(
            plain(
                " ".join(
                    [
                        wording.INTRODUCTION,
                        "The lines are 95% intervals.",
                        *map(wording.difference_sentence, found.differences),
                    ]
                )
            )
        )
    names, rejected = wording.names_sentence(swapped), wording.rejection_note(found)
    title = f"Swaps of the name of {wording.a_kind(type_)} in {opened.corpus.title}"
    tables.show(wording.rates_table(found.rates), f"{title}. {names} {rejected}".strip(), found.conditions)
    conditions.warn([wording.coverage_sentence(swapped)])
    conditions.show(
        found.conditions, [*wording.conclusions(found), wording.METHOD.format(kind=wording.a_kind(type_))]
    )
    if current_corpus.may_show_text(opened):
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
            swap = fault.swap
            open_link(swap.edit.pair, swap.entity.corrections_with(swap.name, swap.sides, is_typed=True))
    tables.footer(partial(wording.faults_table, found, sides), title, found.conditions)
