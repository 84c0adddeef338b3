"""The answer that the Errors page leads with: why pairs were broken or fixed, as a sentence and a chart."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from delex.display.text import counted, plain
from delex.studies.errors.casebook import Casebook
from delex.studies.errors.cause_finder import CauseFinder
from delex.studies.errors.causes import CAUSES
from delex.studies.errors.display import causes
from delex.studies.errors.paired_predictions import OUTCOME_TITLES, PairedOutcomes, RowIndices
from delex.ui import waiting
from delex.ui.state import controls
from delex.ui.state.open_corpus import OpenCorpus

OUTCOME, CAUSE = "outcome", "corpus.cause"  # the settings that say which cases are listed
OUTCOME_OF = {"broken": "broke", "fixed": "fixed"}  # as links spell them

# Masking is blamed for only some of these pairs, so their count must not read as that of the headline.
_WHO_IS_RIGHT = {"broke": "Only the first right", "fixed": "Only the second right"}
_ANY, _ALL = "any", "private.all causes"
_PASSES_A_CASE = 6
_SHOWN_MEANWHILE = 5


def work_out(opened: OpenCorpus, finder: CauseFinder, rows: Sequence[int], lead: DeltaGenerator) -> None:
    """Find the causes of these rows, or of a fair sample of many, and draw each as it is found.

    `lead` is an empty slot for the sentence. All else that this draws is gone afterwards.
    """
    sample = rows if controls.get(_ALL) == (opened.corpus.title,) else finder.first_sample(rows)
    meanwhile = st.empty()
    for done in finder.working_out(sample):
        lead.markdown(f"**{plain(causes.headline(finder, rows))}**")
        with meanwhile.container():
            st.progress(done / len(sample), f"Finding the causes: {done:,} of {len(sample):,} pairs")
            known = list(takewhile(finder.found.__contains__, sample))
            if known:
                st.altair_chart(causes.chart_of(finder, known), width="stretch")
            for row in [] if opened.warning else known[:_SHOWN_MEANWHILE]:
                st.container(border=True).html(causes.card(finder, row))
    meanwhile.empty()
    if left := len(rows) - len(finder.known_sample(rows)):
        unknown = sum(row not in finder.found for row in rows)
        seconds = opened.judging_time(
            finder.models, unknown * _PASSES_A_CASE / 2
        )  # each model has half of them
        st.button(
            waiting.with_time(f"Find the causes of the other {left:,} pairs", seconds),
            key=controls.key("all causes"),
            on_click=controls.put,
            args=(_ALL, opened.corpus.title),
        )


def draw_chart(finder: CauseFinder, rows: Sequence[int]) -> None:
    """Draw the causes of these rows. A click on a bar chooses its cases for the list."""
    if not (rows := finder.known_sample(rows)):
        return
    change = next((each for each, outcome in OUTCOME_OF.items() if outcome == controls.get_one(OUTCOME)), "")
    chosen = change, controls.get_one(CAUSE) or ""

    def pick(selection: Any) -> None:
        for bar in selection[causes.PICKED][:1]:
            controls.put(OUTCOME, OUTCOME_OF[bar["change"]])
            controls.put(CAUSE, bar["cause"])

    st.altair_chart(
        causes.chart_of(finder, rows, chosen), width="stretch", **controls.on_select(f"causes {chosen}", pick)
    )
    st.caption(
        "Click a bar to list its pairs. The pale ones have no deciding words, so masking is not blamed for them."
    )


def choose_cases(book: Casebook, outcomes: PairedOutcomes) -> tuple[RowIndices, str]:
    """Draw the choice of an outcome and a cause. Returns the rows that have them, and what to call those.

    It opens on the first outcome that has a pair with deciding words, or else any pair.
    """
    finder, sizes = book.causes, {outcome: len(rows) for outcome, rows in outcomes.rows.items()}
    sample = finder.known_sample(finder.among(np.concatenate(list(outcomes.rows.values()))))
    offered = [each for each in OUTCOME_TITLES if each in sizes]
    traced = {OUTCOME_OF[finder.changes[row]] for row in sample if finder.found[row].deciding}
    with st.container(horizontal=True, vertical_alignment="center"):
        outcome = controls.one_of(
            st.segmented_control,
            "Pairs to list",
            offered,
            OUTCOME,
            max(offered, key=lambda each: (each in traced, sizes[each] > 0)),
            lambda each: f"{_WHO_IS_RIGHT.get(each, OUTCOME_TITLES[each])}: {sizes[each]:,}",
            label_visibility="collapsed",
        )
        rows, called = book.shortcuts.followers_first(outcomes.rows[outcome]), OUTCOME_TITLES[outcome]
        known = {row: finder.found[row] for row in rows[np.isin(rows, sample)].tolist()}
        if not (counts := finder.counts(list(known))):
            return rows, f"{called}: {counted(len(rows), 'pair')}"
        titles = {_ANY: "Any cause"} | {
            str(each): f"{causes.TITLES[each]}: {n:,}" for each, n in counts.items()
        }
        cause = controls.one_of(
            st.selectbox,
            "Cause",
            titles,
            CAUSE,
            title=titles.__getitem__,
            width=260,
            label_visibility="collapsed",
        )
    order = {each: place for place, each in enumerate(CAUSES)}
    clearest = sorted(
        known, key=lambda row: (not known[row].deciding, known[row].is_near_tie, order[known[row].cause])
    )
    if cause == _ANY:
        return np.array(
            [*clearest, *(row for row in rows if row not in known)]
        ), f"{called}: {counted(len(rows), 'pair')}"
    rows = np.array([row for row in clearest if known[row].cause == cause])
    return rows, f"{called}: {counted(len(rows), 'pair')} with the cause “{titles[cause].rpartition(':')[0]}”"
