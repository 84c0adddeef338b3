"""What a visitor does with their codes as a whole: rename and merge them, save them, and compare them."""

from collections.abc import Sequence

import streamlit as st

from delex.analysis.errors.codebook import agreement
from delex.analysis.errors.pins import read_saved
from delex.corpora.io.sources import Source
from delex.errors import DelexError
from delex.render import codes
from delex.render.text import plain, shortened
from delex.ui.state import controls, visit
from delex.ui.views.errors import pinboard
from delex.ui.widgets import tables


def show(names: Sequence[str]) -> None:
    """Draw the tools for all of the visitor's codes. `names` are the codes that are on offer."""
    mine = visit.workspace().kept.codebook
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
    kept = visit.workspace().kept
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
    visit.workspace().kept.second_coder = source.name, theirs


def _compare() -> None:
    kept, answer = visit.workspace().kept, st.container()
    controls.upload(
        "Load a second person's saved cases. Their codes stay apart from yours.", "second coder", _take
    )
    if not kept.second_coder:
        return
    name, theirs = kept.second_coder
    with answer:
        if not (found := agreement(kept.codebook, theirs)):
            coded = shortened("; ".join(codes.by_comparison(theirs.cases)), 300)
            st.info(
                plain(
                    f"You have coded none of the cases in {name}. Use the same corpus, models, filter and seed as "
                    f"they did. Theirs are: {coded}."
                )
            )
            return
        st.markdown(f"**{plain(codes.agreement_sentence(found))}**")
        if found.differing:
            title = f"Cases that {name} codes differently: {len(found.differing):,} of {found.shared:,}"
            tables.show(codes.differences_table(found), title)
