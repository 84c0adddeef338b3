"""A list of pairs, a page at a time. Only the pairs on show are masked."""

from collections.abc import Mapping, Sequence

import streamlit as st

from delex.corpora.pairs import texts_of
from delex.language.bulk import Work, map_pairs
from delex.masking.masked import MaskedPair
from delex.masking.masker import mask_pair
from delex.masking.policy import LEX, PRESETS, TITLES, Policy
from delex.render import markup
from delex.ui.widgets import tables
from delex.ui.widgets.current_corpus import OpenCorpus, may_show_text
from delex.ui.widgets.pair_input import open_button


def browse(opened: OpenCorpus, indices: Sequence[int], key: str, policy: Policy | None = None) -> None:
    """Under the three presets, or as typed and under `policy`."""
    if not indices:
        st.info("No pair matches.")
        return
    if not may_show_text(opened, key):
        return
    shown = [indices[place] for place in tables.page_of(len(indices), f"{key} {opened.corpus.name}")]
    pairs = [opened.corpus.pairs[index] for index in shown]
    masked = map_pairs(
        lambda pair: {p.name: mask_pair(pair, p) for p in ((LEX, policy) if policy else PRESETS.values())},
        texts_of(pairs),
        Work(opened.store),
        [policy.recognizer] if policy else [],
    )
    for index, pair, each in zip(shown, pairs, masked, strict=True):
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.html(markup.label(pair.label or "unlabelled"))
                open_button(pair, f"{key} open {index}")
            maskings(each, f"p{index}")


def maskings(masked: Mapping[str, MaskedPair], group: str) -> None:
    """Side by side, the fullest last. `group` keeps its chips from lighting up those of other pairs."""
    linked = [*masked.values()][-1]
    for (masking, each), column in zip(masked.items(), st.columns(len(masked)), strict=True):
        column.html(f"<b>{TITLES.get(masking, 'Masked')}</b>{markup.masked_pair(each, linked, group)}")
    st.html(markup.linking_style(linked, group))
