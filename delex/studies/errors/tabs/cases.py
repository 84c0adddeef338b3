"""A list of cases (the paper's Table 5), any of which opens in full (its Table 8)."""

from collections.abc import Callable
from html import escape

import streamlit as st

from delex.display import markup
from delex.display.text import plain
from delex.nli.attribution.importance import METHOD_TITLES
from delex.studies.errors.casebook import MOST_CASES, Casebook, ExplainedAnswer
from delex.studies.errors.display import case_markup, causes
from delex.studies.errors.paired_predictions import RowIndices
from delex.studies.errors.tabs import pinboard
from delex.ui.state import controls
from delex.ui.state.open_corpus import OpenCorpus
from delex.ui.widgets import heading, tables
from delex.ui.widgets.current_corpus import may_show_text
from delex.ui.widgets.pair_input import open_link

_CASE = "corpus.case"  # the id of the case that is open


def browse(
    opened: OpenCorpus,
    book: Casebook,
    rows: RowIndices,
    title: str,
    chart: Callable[[], None] | None = None,
    lead: str = "",
) -> None:
    """Draw the tab's main result: a page of these cases beside a chart, or else the one case that is open.

    `title` says which rows these are, and changes whenever they do. `lead` stands above the list.
    """
    ids, asked = book.paired.corpus.ids, controls.get_one(_CASE)
    place = next((p for p, row in enumerate(rows.tolist()) if ids[row] == asked), None) if asked else None
    with heading.result():
        if place is not None:
            if may_show_text(opened):
                _in_full(book, rows, place)
            return
        left, right = st.columns([2, 3], gap="medium") if chart else (None, st.container())
    # The list comes first, so that a question about calls to a served model is not pushed below the chart.
    with right:
        if lead:
            st.markdown(plain(lead))
        if not len(rows):
            st.info("No pair is in this group.")
        elif may_show_text(opened):
            _list(book, rows, title)
    if chart and left:
        with left:
            chart()


def _list(book: Casebook, rows: RowIndices, title: str) -> None:
    ids = book.paired.corpus.ids
    table, places = st.container(gap="xsmall"), tables.page_of(len(rows), title)
    shown, finder = rows[places].tolist(), book.causes
    if is_changed := all(map(book.has_cause, rows.tolist())):
        with table, st.spinner("Finding the causes…"):
            finder.work_out(shown)
        cards = [case_markup.with_cause(finder, row) for row in shown]
    else:
        cards = [
            case_markup.with_top_words(book, *case) for case in book.explained_page(tuple(shown)).items()
        ]
    for place, row, card in zip(places, shown, cards, strict=True):
        box = table.container(border=True, horizontal=True, vertical_alignment="bottom", wrap=False)
        box.html(card)
        box.button("Read", key=controls.key(f"read {place}"), on_click=controls.put, args=(_CASE, ids[row]))
    if is_changed:
        tables.footer(lambda: causes.exported(finder, rows.tolist()), title, book.paired.board.conditions)
    which = f"The first {MOST_CASES} of these pairs" if len(rows) > MOST_CASES else "These pairs"
    about = f"{which}, as a table of each model's most important tokens ({title})"
    tables.footer(lambda: book.table5(rows[:MOST_CASES].tolist()), about, book.paired.board.conditions)


def _in_full(book: Casebook, rows: RowIndices, place: int) -> None:
    row, board, corpus = int(rows[place]), book.paired.board, book.paired.corpus
    pair, id_, answers = corpus.pairs[row], corpus.ids[row], book.explained_page((row,), in_full=True)[row]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Back to the list", icon=":material/list:", on_click=controls.put, args=(_CASE,))
        for label, step in (("Previous", place - 1), ("Next", place + 1)):
            neighbour = _CASE, corpus.ids[rows[step % len(rows)]]
            st.button(label, disabled=not 0 <= step < len(rows), on_click=controls.put, args=neighbour)
        st.html(
            f"{place + 1:,} of {len(rows):,} · id {escape(id_)} · right answer: {markup.label(str(pair.label))}"
        )
        open_link(pair)
    with st.container(border=True):
        if book.has_cause(row):
            book.causes.work_out([row])
            st.html(case_markup.with_cause(book.causes, row))
        else:
            st.html(case_markup.as_read(board, book.models, row, book.work))
    for which, column in enumerate(st.columns(len(book.models), border=True)):
        with column:
            _explain(book.models[which].name, answers[which])
            if reasons := case_markup.reasons(book, row, which, answers[which]):
                st.html(reasons)
    if lean := case_markup.lean(book, row):
        st.html(lean)
    pinboard.pin_form(book.to_code([row])[0])
    title = f"Pair {id_} in full, one of {corpus.title}: {', '.join(board.names)}"
    tables.footer(book.table8(row, answers), title, board.conditions)


def _explain(model: str, answer: ExplainedAnswer) -> None:
    """Draw one model's probabilities, and the pair shaded by how much each token mattered to it."""
    st.subheader(plain(model), anchor=False)
    if answer.probabilities:
        st.html(markup.probability_bars(answer.probabilities))
    if importance := answer.importance:
        if not importance.is_flat:
            st.caption(
                f"The bluer a token, the more it mattered, by {METHOD_TITLES[importance.method].lower()}."
            )
        st.html(markup.shaded_pair(importance))
