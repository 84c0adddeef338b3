"""A list of cases (the paper's Table 5), any of which opens in full (its Table 8)."""

from collections.abc import Callable
from html import escape

import streamlit as st

from delex.corpora.pairs import texts_of
from delex.display import markup
from delex.display.conditions import cut_notes
from delex.display.text import plain
from delex.language.bulk import map_pairs
from delex.masking.masker import mask_all
from delex.nli.attribution.importance import METHOD_TITLES
from delex.studies.errors.casebook import MOST_CASES, Casebook
from delex.studies.errors.display import case_markup, causes
from delex.studies.errors.paired_predictions import RowIndices
from delex.studies.errors.tabs import pinboard
from delex.ui.state import controls
from delex.ui.state.open_corpus import OpenCorpus
from delex.ui.widgets import heading, pair_list, tables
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
        cards = [causes.card(finder, row) for row in shown]
    else:
        cards = [case_markup.summary(book, case) for case in book.page_of_cases(tuple(shown))]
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
    (case,), corpus = book.page_of_cases((int(rows[place]),), in_full=True), book.paired.corpus
    pair, id_ = corpus.pairs[case.row], corpus.ids[case.row]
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
        if book.has_cause(case.row):
            book.causes.work_out([case.row])
            st.html(causes.card(book.causes, case.row))
        else:
            pair_list.maskings(map_pairs(mask_all, texts_of([pair]), book.work)[0], "case")
    for which, column in enumerate(st.columns(len(book.models), border=True)):
        model, found = book.models[which], case.found[which]
        with column:
            st.subheader(plain(model.name), anchor=False)
            st.html(case_markup.answer(book, case, which))
            if probabilities := case.found[which].probabilities:
                st.html(markup.probability_bars(probabilities))
            if found.importance:
                if not found.importance.is_flat:
                    method = METHOD_TITLES[found.importance.method].lower()
                    st.caption(f"The bluer a token, the more it mattered, by {method}.")
                st.html(markup.shaded_pair(found.importance))
                for note in cut_notes({model.name: found.importance.read}):
                    st.caption(plain(note))
            if top := case.found[which].top:
                st.html(markup.top_words("Most important words", top))
    if lean := case_markup.lean(book, case):
        st.html(lean)
    pinboard.pin_form(book.to_code([case.row])[0])
    tables.footer(
        book.table8(case),
        f"Pair {id_} in full, one of {corpus.title}: {', '.join(book.paired.names)}",
        book.paired.board.conditions,
    )
