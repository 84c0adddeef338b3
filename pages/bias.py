"""The terms that lean to a label, what masking does to them, and whether a model uses them."""

import streamlit as st

from delex.analysis.bias import ledger
from delex.render.bias_tables import length_sentence
from delex.render.text import plain
from delex.results import published
from delex.terms import bias_significance
from delex.terms.extraction import Side
from delex.ui.state import controls
from delex.ui.views.bias import probe, source, term_list
from delex.ui.widgets import model_choice, tables
from delex.vocabulary import MASKING_TITLES, masking_title

_KINDS = {
    "Entities": ["entity"],
    "Words": ["word"],
    "Phrases": ["phrase"],
    "Tags (Table 9)": ["tag", "overlap"],
    "Supersenses": ["supersense"],
}
_ORDERS: dict[bias_significance.Order, str] = {
    "lmi": "Local mutual information",
    "significance": "Significance",
}
_FATES = {
    "removed": "Names and words that leaned to a label, and no longer do once masked.",
    "left": "Words that still lean. Negation is never masked.",
    "created": "Tags that lean, and whether the claim's tags recur in the evidence: the overlap shortcut.",
}

st.title("Which terms give the label away?", anchor=False)
choices = st.container(horizontal=True, vertical_alignment="bottom")
view, tab = controls.tabs([*_KINDS, "Ledger", probe.TAB], "terms")

if view == probe.TAB:
    with choices:
        models = model_choice.choose_two()
    with tab:
        probe.show(models)
    st.stop()

with choices:
    counts_source = source.choose()

with tab, st.container(horizontal=True, vertical_alignment="bottom"):
    if view in _KINDS:
        search = controls.text("Search", "term", icon=":material/search:", width=240)
    else:
        masking = controls.one_of(
            st.selectbox, "Masking", ["oaner", "oaner-ss"], "masking", title=masking_title, width=240
        )
    is_tags = view.startswith("Tags")
    side: Side = controls.one_of(
        st.selectbox,
        "Counted",
        source.SIDES,
        "tag_side" if is_tags else "side",
        "both" if is_tags else "claim",
        source.SIDES.__getitem__,
        width=190,
    )
    with st.popover("Ranking", icon=":material/tune:"):
        order = controls.one_of(
            st.radio, "Rank by", _ORDERS, "order", title=_ORDERS.__getitem__, disabled=view not in _KINDS
        )
        fewest = controls.whole_number(
            "Fewest distinct claims", "fewest", bias_significance.MIN_CLAIMS, 1, 10**6
        )
what = f"{source.SIDES[side]}, in {fewest} distinct claims or more"
counts = counts_source.phrases(side) if view == "Phrases" else counts_source.counts
if length := length_sentence(counts):
    tab.info(plain(length), icon=":material/straighten:")

if view in _KINDS:
    with tab:
        if view == "Phrases" and counts_source.phrases_note:
            st.caption(counts_source.phrases_note)
        rows = bias_significance.ranked(counts, _KINDS[view], side, fewest, order, search)
        found = f"{source.SIDES[side]}, holding “{search}”" if search.strip() else what
        term_list.explore(
            counts_source, counts, rows, side, f"{view} {found}, by {_ORDERS[order].lower()}. {counts.title}"
        )
        if is_tags:
            with st.expander("The paper's Table 9"):
                tables.show(
                    published.table(published.TAG_SHARES, "term"), f"Table 9 of {published.PAPER}, percent"
                )
                st.caption(published.TAG_NOTE)
    st.stop()

with tab:
    st.subheader("How far a shortcut gets", anchor=False)
    if scores := counts_source.shortcuts():
        tables.show(
            ledger.shortcuts_table(scores, len(counts.totals)),
            f"Balanced accuracy of a linear classifier, percent, cross-validated by group. {counts.title}",
        )
    else:
        st.info("A classifier needs two labels, and five pairs that share no text. Choose a larger corpus.")
    for fate, rows in ledger.ledger(counts, masking, side, fewest).items():
        st.subheader(f"{fate.capitalize()} by {plain(MASKING_TITLES[masking])}: {len(rows):,}", anchor=False)
        st.caption(_FATES[fate])
        if len(rows):
            term_list.listing(
                counts, rows, f"Biases {fate} by {MASKING_TITLES[masking]}, {what}. {counts.title}"
            )
        else:
            st.caption("None beats chance here. Pairs that share a claim, evidence or story count as few.")
