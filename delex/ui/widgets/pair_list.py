"""A list of pairs, a page at a time. Only the pairs on show are masked."""

from collections.abc import Mapping, Sequence

import streamlit as st

from delex.corpora.pairs import texts_of
from delex.display import markup
from delex.display.text import plain, shortened
from delex.language.bulk import Work, map_pairs
from delex.masking.masked import MaskedPair, MaskedText
from delex.masking.masker import mask_pair
from delex.masking.policy import LEX, PRESETS, Policy
from delex.ui.state.open_corpus import OpenCorpus
from delex.ui.widgets import tables
from delex.ui.widgets.current_corpus import may_show_text
from delex.ui.widgets.pair_input import open_link
from delex.vocabulary import MASKING_TITLES


def browse(
    opened: OpenCorpus,
    indices: Sequence[int],
    title: str,
    policy: Policy | None = None,
    is_english: bool = True,
) -> None:
    """Draw a page of these pairs of a corpus.

    Under the three presets, or as typed and under `policy`. Only English text is masked.
    """
    if not indices:
        st.info("No pair matches.")
        return
    if not may_show_text(opened):
        return
    shown = [indices[place] for place in tables.page_of(len(indices), f"{title} {opened.corpus.name}")]
    pairs = [opened.corpus.pairs[index] for index in shown]
    if is_english := is_english and not opened.is_italian:
        masked = map_pairs(
            lambda pair: {
                p.name: mask_pair(pair, p) for p in ((LEX, policy) if policy else PRESETS.values())
            },
            texts_of(pairs),
            Work(opened.store),
            [policy.recognizer] if policy else [],
        )
    else:
        st.caption("Masking works only for English, so these pairs are shown as they are.")
        masked = [{LEX.name: MaskedPair(MaskedText(p.claim, ()), MaskedText(p.evidence, ()))} for p in pairs]
    for index, pair, each in zip(shown, pairs, masked, strict=True):
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.html(markup.label(pair.label or "unlabelled"))
                st.caption(plain(f"Id: {shortened(opened.corpus.ids[index])}"), width="content")
                if is_english:
                    open_link(pair)
            maskings(each, f"p{index}")
    if is_english:
        with st.expander("What these tags mean"):
            st.html(markup.legend(*(one for each in masked for one in each.values())))


def maskings(masked: Mapping[str, MaskedPair], group: str) -> None:
    """Draw one pair under several maskings.

    Side by side, the fullest last. `group` keeps its chips from lighting up those of other pairs.
    """
    linked = [*masked.values()][-1]
    for (masking, each), column in zip(masked.items(), st.columns(len(masked)), strict=True):
        column.html(
            f"<b>{MASKING_TITLES.get(masking, 'Masked')}</b>{markup.masked_pair(each, linked, group)}"
        )
    st.html(markup.linking_style(linked, group))
