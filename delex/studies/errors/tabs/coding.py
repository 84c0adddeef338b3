"""Coding: the visitor steps through cases, and confirms each one's suggested cause or gives a code of their own."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

import numpy as np
import streamlit as st

from delex.corpora.draws import random_order
from delex.corpora.io.sources import Source
from delex.display.text import counted, plain, shortened
from delex.errors import DelexError
from delex.studies.errors.casebook import Casebook
from delex.studies.errors.codebook import CodedCase, agreement
from delex.studies.errors.display import case_markup, causes, codes
from delex.studies.errors.paired_predictions import OUTCOME_TITLES, OUTCOMES, RowIndices, by_outcome
from delex.studies.errors.pins import read_saved
from delex.studies.errors.tabs import pinboard
from delex.studies.errors.tabs.filters import Selected
from delex.studies.errors.tabs.pinboard import kept_cases
from delex.ui.state import controls, links
from delex.ui.state.open_corpus import OpenCorpus
from delex.ui.widgets import conditions, heading, tables
from delex.ui.widgets.current_corpus import may_show_text

_CASE = "corpus.coding"  # the id of the case on show; without one, it is the first that has no code
_KEYS = "1234567890ABDEFGHIJKLMOQSTUVWZ"  # of the codes, in order; Y, P, N and X have other uses
_MOST_BUTTONS = 60
_SAMPLE, _LARGEST_SAMPLE = 50, 5000
_AHEAD, _SLOW_AHEAD = 200, 8  # cases whose causes are found at once


def show(opened: OpenCorpus, book: Casebook, selected: Selected) -> None:
    """Draw one case to code, the table of codes, and the ways to rename, save and compare them."""
    rows, called, has_causes, is_suggesting = _choose_sample(book, selected.rows)
    kept = kept_cases()
    suggestible = map(kept.codebook.present_name, causes.TITLES.values()) if has_causes else ()
    offered = list(dict.fromkeys([*suggestible, *kept.codebook.names]))
    if not rows:
        st.info("No pair is in this group.")
    elif may_show_text(opened):
        cases = dict(zip(rows, book.to_code(rows), strict=True))
        _step(book, cases, offered, is_suggesting)
        _count(book, cases, is_suggesting, f"{called}, in {selected.title}: {', '.join(book.paired.names)}")
    _codebook_tools(offered)
    conditions.explain(book.paired.board.conditions, codes.METHOD)


def _choose_sample(book: Casebook, among: RowIndices) -> tuple[list[int], str, bool, bool]:
    """Returns the rows to code in their order, what to call them, whether they have causes, and whether to suggest those."""
    outcomes = by_outcome(book.paired.board, among)
    sizes = {outcome: len(rows) for outcome, rows in outcomes.items() if not all(OUTCOMES[outcome])}
    with st.container(horizontal=True, vertical_alignment="center"):
        outcome = controls.one_of(
            st.segmented_control,
            "Pairs to code",
            sizes,
            "coded",
            next((each for each in sizes if sizes[each]), None),
            lambda each: f"{OUTCOME_TITLES[each]}: {sizes[each]:,}",
            label_visibility="collapsed",
        )
        with st.popover("Sample", icon=":material/shuffle:"):
            size = controls.whole_number("A sample of at most", "sample", _SAMPLE, 1, _LARGEST_SAMPLE)
            seed = controls.whole_number("Seed of the sample", "seed", 0, 0, 10**6)
        order = random_order(book.paired.corpus.pairs, seed)
        rows = order[np.isin(order, outcomes[outcome])][:size].tolist()
        has_causes = bool(rows) and book.has_cause(rows[0])
        is_suggesting = has_causes and controls.toggle("Suggest causes", "suggest", True)
    sample = f"a sample of {len(rows):,} (seed {seed}) of " if len(rows) < sizes[outcome] else ""
    called = f"{OUTCOME_TITLES[outcome]}: {sample}{counted(sizes[outcome], 'pair')}"
    return rows, called, has_causes, is_suggesting


def _step(book: Casebook, cases: dict[int, CodedCase], offered: Sequence[str], is_suggesting: bool) -> None:
    """Draw the case whose turn it is. Giving it a code moves on to the next that has none."""
    kept, rows, listed = kept_cases(), list(cases), list(cases.values())
    waiting = [place for place, case in enumerate(listed) if case.key not in kept.codebook.codes]
    asked = (place for place, case in enumerate(listed) if case.id == controls.get_one(_CASE))
    place = next(asked, waiting[0] if waiting else len(rows))
    heading.answer("Give each pair a code: a few words for why it went wrong.")
    shown, keys = heading.result().columns([5, 2], gap="medium")
    with keys:
        position = f"Case {place + 1:,} of {len(rows):,}. " if place < len(rows) else ""
        st.progress(1 - len(waiting) / len(rows), f"{position}Coded: {len(rows) - len(waiting):,}.")
        with st.container(horizontal=True):
            for label, step in (("Previous", place - 1), ("Next", place + 1)):
                move = partial(controls.put, _CASE, listed[step % len(rows)].id)
                st.button(label, shortcut=label[0], disabled=not 0 <= step < len(rows), on_click=move)
    if place == len(rows):
        shown.success("Every one of these cases has a code. Save them below.", icon=":material/check:")
        return
    case, row = listed[place], rows[place]

    def give(code: str) -> None:
        judged = replace(case, suggestion_shown=case.key in kept.suggested)
        kept.codebook = kept.codebook.with_code(judged, code, offered)
        following = [listed[each].id for each in waiting if each > place] if code else [case.id]
        controls.put(_CASE, *following[:1])

    with shown, st.container(border=True):
        if suggestion := _suggest(book, rows[place:]) if is_suggesting else "":
            kept.suggested.add(case.key)
            st.html(case_markup.with_cause(book.causes, row, suggestion))
        else:
            st.html(case_markup.as_read(book.paired.board, book.models, row, book.work))
    with keys:
        _offer_codes(case, offered, suggestion, give)


def _offer_codes(
    case: CodedCase, offered: Sequence[str], suggestion: str, give: Callable[[str], None]
) -> None:
    """Draw a button for each code, with its key on the keyboard, and a box for a new one."""
    # The buttons are this case's own, so a key that is pressed twice cannot code the next one unseen.
    name, given = links.digest(case.key), kept_cases().codebook.codes.get(case.key)

    def offer(label: str, code: str, shortcut: str | None, is_primary: bool = False) -> None:
        st.button(
            plain(label),
            key=controls.key(f"code {name} {shortcut} {code}"),
            shortcut=shortcut,
            type="primary" if is_primary else "secondary",
            on_click=give,
            args=(code,),
        )

    with st.container(horizontal=True, gap="xsmall"):
        if suggestion and not given:
            offer(f"Confirm “{shortened(suggestion)}”", suggestion, "Y", is_primary=True)
        for number, code in enumerate(offered):
            if number < _MOST_BUTTONS or code == given:
                label = f"✓ {shortened(code)}" if code == given else shortened(code)
                offer(label, code, _KEYS[number : number + 1] or None, code == given)
        if given:
            offer("Remove the code", "", "X")
    if len(offered) > _MOST_BUTTONS:
        st.caption(
            f"These are the first {_MOST_BUTTONS} of {len(offered):,} codes. To give another, type its name."
        )
    with st.form(controls.key(f"new code {name}"), clear_on_submit=True, border=False):
        typed = st.text_input("A code of your own", placeholder="Such as: the label is wrong")
        if st.form_submit_button("Give this code") and typed.strip():
            give(typed)
            st.rerun()


def _suggest(book: Casebook, rows: Sequence[int]) -> str:
    """The suggested code of the first of these rows. The causes of the next few are found along with it."""
    finder = book.causes
    if rows[0] not in finder.diagnoses:
        with st.spinner("Finding the causes…"):
            finder.work_out(rows[: _SLOW_AHEAD if finder.is_slow else _AHEAD])
    return kept_cases().codebook.present_name(causes.TITLES[finder.diagnoses[rows[0]].cause])


def _count(book: Casebook, cases: dict[int, CodedCase], is_suggesting: bool, title: str) -> None:
    """Draw the table of these cases' codes."""
    mine, diagnoses = kept_cases().codebook, book.causes.diagnoses
    confirmed = [case.coded(mine.codes[case.key]) for case in cases.values() if case.key in mine.codes]
    # Causes that a filter had worked out may lie further on, and are no random sample.
    uncoded = (row for row, case in cases.items() if is_suggesting and case.key not in mine.codes)
    suggested = [
        cases[row].coded(mine.present_name(causes.TITLES[diagnoses[row].cause]))
        for row in takewhile(diagnoses.__contains__, uncoded)
    ]
    if confirmed or suggested:
        st.subheader("The codes", anchor=False)
        st.write(
            plain(codes.headline(confirmed)) if confirmed else "These are suggestions. None is confirmed yet."
        )
        counts = f"{len(confirmed):,} confirmed and {len(suggested):,} suggested"
        tables.show(
            codes.table(confirmed, suggested), f"Codes, {counts}. {title}", book.paired.board.conditions
        )


def _codebook_tools(names: Sequence[str]) -> None:
    """Draw the tools for all of the visitor's codes. `names` are the codes that are on offer."""
    mine = kept_cases().codebook
    if mine.cases:
        pinboard.save_button()
        tables.footer(lambda: codes.cases_table(mine.cases), f"All your coded cases: {len(mine.cases):,}")
    with st.expander("Go on from saved codes"):
        pinboard.loader("codes")
    if names:
        with st.expander("Rename or merge codes"):
            _rename(names)
    st.subheader("Would a second person give the same codes?", anchor=False)
    _compare()


def _rename(names: Sequence[str]) -> None:
    kept = kept_cases()
    with st.form(controls.key("rename"), clear_on_submit=True, border=False):
        line = st.container(horizontal=True, vertical_alignment="bottom")
        old = line.selectbox("Code", names, width=280)
        new = line.selectbox(
            "Its new name, or a code to merge it into",
            names,
            None,
            placeholder="Type or choose",
            accept_new_options=True,
            filter_mode="prefix",
            width=320,
        )
        if line.form_submit_button("Rename or merge") and new:
            kept.rename_code(old, new, names)
            st.rerun()
    if kept.can_undo_renaming:
        st.button("Undo that", icon=":material/undo:", on_click=kept.undo_renaming)


def _take(source: Source) -> None:
    if not (theirs := read_saved(source).codebook).cases:
        raise DelexError(f"{source.name} holds no codes. Give a file that was saved after coding some cases.")
    kept_cases().second_coder = source.name, theirs


def _compare() -> None:
    kept, answer = kept_cases(), st.container()
    controls.upload(
        "Load a second person's saved cases. Their codes stay apart from yours.", "second coder", _take
    )
    if not kept.second_coder:
        return
    name, theirs = kept.second_coder
    with answer:
        if not (agreed := agreement(kept.codebook, theirs)):
            coded = shortened("; ".join(codes.by_comparison(theirs.cases)), 300)
            advice = "Use the same corpus, models, filter and seed as they did."
            st.info(plain(f"You have coded none of the cases in {name}. {advice} Theirs are: {coded}."))
            return
        st.markdown(plain(f"{codes.agreement_sentence(agreed)} {codes.suggestions_sentence(agreed)}"))
        if agreed.differing:
            title = f"Cases that {name} codes differently: {len(agreed.differing):,} of {agreed.shared:,}"
            tables.show(codes.differences_table(agreed), title)
