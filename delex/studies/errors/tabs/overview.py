"""The tab that the Errors page opens on: the largest finding, its chart, and the cases beside that."""

from functools import partial

import streamlit as st

from delex.corpora.catalogue import TEACHING
from delex.display.text import counted, joined, plain
from delex.studies.errors.casebook import Casebook
from delex.studies.errors.display import model_errors
from delex.studies.errors.display.causes import METHOD, headline
from delex.studies.errors.display.sentences import outcomes_sentence, shortcut_sentences
from delex.studies.errors.model_errors import ModelErrors
from delex.studies.errors.tabs import cases, causes
from delex.studies.errors.tabs.filters import Selected
from delex.ui.state.open_corpus import OpenCorpus
from delex.ui.widgets import conditions, heading, tables

_MADE_UP = (
    "These pairs are for practice. Eight were chosen because masking fixes them for the encoder, so the counts say "
    "nothing on whether masking helps. For real pairs, press “The paper's analysis”."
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
    conditions.explain(book.paired.board.conditions, model_errors.METHOD if is_alone else METHOD)


def _one_model(opened: OpenCorpus, book: Casebook, selected: Selected) -> None:
    paired, (model,) = book.paired, book.models
    found = opened.result(("errors", paired), lambda _: ModelErrors(paired, model))
    wrong = found.rows[selected.holds(found.rows)]
    heading.answer(model_errors.headline(found))
    listed = f"The list has its {counted(len(wrong), 'error')} among the {len(selected.rows):,} pairs that match the filter."
    st.caption(plain(f"{model_errors.rate_sentence(found)} {listed if str(selected.slice) else ''}"))

    def beside() -> None:
        st.altair_chart(model_errors.chart(found), width="stretch")
        title = f"Precision and recall of {model.name}, in {paired.corpus.title}"
        tables.show(model_errors.labels_table(found), title, paired.board.conditions)
        for sentence in model_errors.details(found):
            st.markdown(plain(sentence))

    title = f"{counted(len(wrong), 'error')} of {model.name} in {selected.title}, in a random order"
    cases.browse(opened, book, wrong, title, beside)


def _two_models(opened: OpenCorpus, book: Casebook, selected: Selected) -> None:
    paired, finder, lead = book.paired, book.causes, st.empty()
    outcomes, changed = paired.outcomes(selected.rows), finder.among(selected.rows)

    def answer() -> None:
        said = headline(finder, changed)
        with lead:
            heading.answer(f"On made-up pairs: {said}" if opened.origin == TEACHING else said)

    answer()
    if opened.origin == TEACHING:
        st.caption(f":material/info: {_MADE_UP}")
    else:
        st.caption(plain(f"In {selected.title}: {outcomes_sentence(paired.board, outcomes)}"))
    if not finder.obstacle:
        causes.work_out(opened, finder, changed, lead)
        answer()
    rows, group = causes.choose_cases(book, outcomes)
    title = f"{group}. They are from {selected.title}, as judged by {joined(paired.names)}"
    if finder.obstacle:
        st.caption(plain(finder.obstacle))
    has_chart = changed and not finder.obstacle
    cases.browse(
        opened, book, rows, title, partial(causes.draw_chart, finder, changed) if has_chart else None
    )
