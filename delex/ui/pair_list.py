"""A list of pairs, a page at a time. Only the pairs on show are masked."""

import math
from collections.abc import Sequence

import streamlit as st

from delex.language.bulk import Work, map_pairs
from delex.masking.masker import mask_all
from delex.masking.policy import TITLES
from delex.ui import markup
from delex.ui.current_corpus import Opened, may_show_text
from delex.ui.pair_input import open_button

_PAGE = 5


def browse(opened: Opened, indices: Sequence[int], key: str) -> None:
    if not len(indices):
        st.info("No pair matches.")
        return
    if not may_show_text(opened, key):
        return
    pages = math.ceil(len(indices) / _PAGE)
    # The key follows the rows, so that a new list starts on its first page.
    page = st.pagination(pages, key=f"{key} {opened.corpus.name} {len(indices)}") if pages > 1 else 1
    shown = indices[(page - 1) * _PAGE : page * _PAGE]
    pairs = [opened.corpus.pairs[index] for index in shown]
    maskings = map_pairs(mask_all, [(pair.claim, pair.evidence) for pair in pairs], Work(opened.store))
    for index, pair, masked in zip(shown, pairs, maskings, strict=True):
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.html(markup.label(pair.label or "unlabelled"))
                open_button(pair, f"{key} open {index}")
            linked, group = masked["oaner-ss"], f"p{index}"
            for (masking, each), column in zip(masked.items(), st.columns(3), strict=True):
                column.html(f"<b>{TITLES[masking]}</b>{markup.masked_pair(each, linked, group)}")
            st.html(markup.linking_style(linked, group))
