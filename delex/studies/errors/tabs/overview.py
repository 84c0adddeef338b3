"""The tab that the Errors page opens on: the largest finding, its chart, and the cases beside that."""

from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from delex.corpora.catalogue import TEACHING
from delex.display.text import counted, joined, plain, shortened
from delex.studies.errors.casebook import Casebook
from delex.studies.errors.cause_finder import CauseFinder
from delex.studies.errors.causes import CAUSES, Diagnosis
from delex.studies.errors.display import case_markup, causes, model_errors
from delex.studies.errors.display.sentences import outcomes_sentence, shortcut_sentences
from delex.studies.errors.model_errors import ModelErrors
from delex.studies.errors.paired_predictions import OUTCOME_TITLES, RowIndices, by_outcome
from delex.studies.errors.tabs import cases
from delex.studies.errors.tabs.filters import Selected
from delex.ui import waiting
from delex.ui.state import controls
from delex.ui.state.open_corpus import OpenCorpus
from delex.ui.widgets import conditions, heading, tables
from delex.ui.widgets.drawing import draw

_OUTCOME, _CAUSE = "outcome", "corpus.cause"  # the settings that say which cases are listed
_OUTCOME_OF = {"broken": "broke", "fixed": "fixed"}  # as links spell them
_ANY, _ALL = "any", "private.all causes"
_PASSES_A_CASE = 3  # of each model
_SHOWN_MEANWHILE = 5
_MADE_UP = (
    "These pairs are for practice. Eight were chosen because only the masked encoder gets them right, so the counts "
    "say nothing on whether masking helps. For real pairs, press “The paper's analysis”."
)


def show(opened: OpenCorpus, book: Casebook, selected: Selected) -> None:
    """Draw one model's errors, or the pairs that only one of two gets right."""
    is_alone = len(book.models) == 1
    (_one_model if is_alone else _two_models)(opened, book, selected)
    with st.expander("Do wrong answers follow the name?"):
        st.markdown("\n".join(f"- {plain(line)}" for line in shortcut_sentences(book)))
        st.caption(
            "A name leans to a label if training pairs that mention it have that label unusually often. In a case, "
            "⚑ marks a wrong answer that follows such a lean. These figures ignore the filter."
        )
    conditions.explain(book.paired.board.conditions, model_errors.METHOD if is_alone else causes.METHOD)


def _one_model(opened: OpenCorpus, book: Casebook, selected: Selected) -> None:
    paired, (model,) = book.paired, book.models
    errors = opened.result(("errors", paired), lambda _: ModelErrors(paired, model))
    wrong = errors.rows[np.isin(errors.rows, selected.rows)]
    heading.answer(model_errors.headline(errors))
    listed = f"The list has its {counted(len(wrong), 'error')} among the {len(selected.rows):,} pairs that match the filter."
    st.caption(plain(f"{model_errors.rate_sentence(errors)} {listed if str(selected.slice) else ''}"))

    def beside() -> None:
        draw(model_errors.chart(errors))
        title = f"Precision and recall of {model.name}, in {paired.corpus.title}"
        tables.show(model_errors.labels_table(errors), title, paired.board.conditions)
        for sentence in model_errors.details(errors):
            st.markdown(plain(sentence))

    title = f"{counted(len(wrong), 'error')} of {model.name} in {selected.title}, in a random order"
    cases.browse(opened, book, wrong, title, beside)


def _two_models(opened: OpenCorpus, book: Casebook, selected: Selected) -> None:
    paired, finder, lead = book.paired, book.causes, st.empty()
    changed = finder.among(selected.rows)
    _answer(opened, finder, changed, lead)
    if opened.origin == TEACHING:
        st.caption(f":material/info: {_MADE_UP}")
    else:
        st.caption(plain(f"In {selected.title}: {outcomes_sentence(paired.board, selected.rows)}"))
    if finder.obstacle:
        st.caption(plain(finder.obstacle))
    else:
        _work_out(opened, finder, changed)
        _answer(opened, finder, changed, lead)
    sample = finder.known_sample(changed)
    rows, group = _choose_cases(book, by_outcome(paired.board, selected.rows), sample)
    title = f"{group}. They are from {selected.title}, as judged by {joined(paired.names)}"
    cases.browse(opened, book, rows, title, partial(_draw_causes, finder, sample) if sample else None)


def _answer(opened: OpenCorpus, finder: CauseFinder, rows: Sequence[int], slot: DeltaGenerator) -> None:
    said = causes.headline(finder, rows)
    with slot:
        heading.answer(f"On made-up pairs: {said}" if opened.origin == TEACHING else said)


def _work_out(opened: OpenCorpus, finder: CauseFinder, rows: Sequence[int]) -> None:
    """Find the causes of these rows, or of a fair sample of many. Meanwhile, draw those that are found."""
    sample = rows if controls.get(_ALL) == (opened.corpus.title,) else finder.first_sample(rows)
    meanwhile = st.empty()
    for done in finder.working_out(sample):
        with meanwhile.container():
            st.progress(done / len(sample), f"Finding the causes: {done:,} of {len(sample):,} pairs")
            if known := list(takewhile(finder.diagnoses.__contains__, sample)):
                draw(causes.chart(finder.counts_by_change(known), causes.short_names(finder)))
            for row in [] if opened.warning else known[:_SHOWN_MEANWHILE]:
                st.container(border=True).html(case_markup.with_cause(finder, row))
    meanwhile.empty()
    if left := len(rows) - len(finder.known_sample(rows)):
        unknown = sum(row not in finder.diagnoses for row in rows)
        seconds = opened.judging_time(finder.models, unknown * _PASSES_A_CASE)
        label = waiting.with_time(f"Find the causes of the other {left:,} pairs", seconds)
        st.button(label, controls.key("all causes"), on_click=controls.put, args=(_ALL, opened.corpus.title))


def _draw_causes(finder: CauseFinder, rows: Sequence[int]) -> None:
    """Draw the causes of these rows, which are known. A click on a bar chooses its cases for the list."""
    change = next((each for each, name in _OUTCOME_OF.items() if name == controls.get_one(_OUTCOME)), "")
    chosen = change, controls.get_one(_CAUSE) or ""

    def pick(selection: Any) -> None:
        for bar in selection[causes.PICKED][:1]:
            controls.put(_OUTCOME, _OUTCOME_OF[bar["change"]])
            controls.put(_CAUSE, bar["cause"])

    chart = causes.chart(finder.counts_by_change(rows), causes.short_names(finder), chosen)
    st.altair_chart(chart, width="stretch", **controls.on_select(f"causes {chosen}", pick))
    st.caption("Masking is not blamed for the faint bars. Click a bar to list its pairs.")


def _choose_cases(
    book: Casebook, outcomes: dict[str, RowIndices], sample: Sequence[int]
) -> tuple[RowIndices, str]:
    """Draw the choice of an outcome and a cause. Returns the rows that have them, and what to call those.

    `sample` has the rows whose causes count. It opens on the first outcome that has a pair with deciding words, or
    else any pair.
    """
    finder, line = book.causes, st.container(horizontal=True, vertical_alignment="center")
    traced = {_OUTCOME_OF[finder.changes[row]] for row in sample if finder.diagnoses[row].deciding}
    # Masking is blamed for only some of these pairs, so their count must not read as that of the headline.
    first, second = (f"Only {plain(shortened(name, 45))} is right" for name in causes.short_names(finder))
    who_is_right = OUTCOME_TITLES | {"broke": first, "fixed": second}
    with line:
        outcome = controls.one_of(
            st.segmented_control,
            "Pairs to list",
            outcomes,
            _OUTCOME,
            max(outcomes, key=lambda each: (each in traced, len(outcomes[each]) > 0)),
            lambda each: f"{who_is_right[each]}: {len(outcomes[each]):,}",
            label_visibility="collapsed",
        )
    rows, called = book.shortcuts.followers_first(outcomes[outcome]), OUTCOME_TITLES[outcome]
    known = {row: finder.diagnoses[row] for row in rows[np.isin(rows, sample)].tolist()}
    clearest = sorted(known, key=lambda row: _doubt(known[row]))
    if counts := finder.counts(clearest):
        titles = {_ANY: "Any cause"} | {str(c): f"{causes.TITLES[c]}: {n:,}" for c, n in counts.items()}
        with line:
            chosen = controls.one_of(
                st.selectbox,
                "Cause",
                titles,
                _CAUSE,
                _ANY,
                titles.__getitem__,
                width=260,
                label_visibility="collapsed",
            )
        if own := [row for row in clearest if known[row].cause == chosen]:
            cause = causes.TITLES[known[own[0]].cause]
            return np.array(own), f"{called}: {counted(len(own), 'pair')} with the cause “{cause}”"
        rows = np.array([*clearest, *(row for row in rows if row not in known)])
    return rows, f"{called}: {counted(len(rows), 'pair')}"


def _doubt(diagnosis: Diagnosis) -> tuple[bool, bool, int]:
    """A key that sorts the clearest cases first."""
    return not diagnosis.deciding, diagnosis.is_near_tie, CAUSES.index(diagnosis.cause)
