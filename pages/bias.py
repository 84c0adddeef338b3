"""The entities, words and tags that lean to a label, and what masking does to them."""

import streamlit as st

from delex.analysis.bias import ledger
from delex.masking.policy import TITLES
from delex.render.text import plain
from delex.results import published
from delex.terms import leans
from delex.ui.views.bias import source, term_list
from delex.ui.widgets import tables

_KINDS = {
    "Entities": ["entity"],
    "Words": ["word"],
    "Tags (Table 9)": ["tag", "overlap"],
    "Supersenses": ["supersense"],
}
_ORDERS: dict[leans.Order, str] = {"lmi": "Local mutual information", "significance": "Significance"}
_FATES = {
    "removed": "Names and words that leaned to a label, and no longer do once masked.",
    "left": "Words that still lean. Negation is never masked.",
    "created": "Tags that lean, and whether the claim's tags recur in the evidence: the overlap shortcut.",
}

st.title("Which terms give the label away?", anchor=False)
with st.container(horizontal=True, vertical_alignment="bottom"):
    counted = source.choose()
counts = counted.counts
names = [*_KINDS, "Ledger"]
tabs = st.tabs(names, key="terms", on_change="rerun", bind="query-params")
view, tab = next((name, tab) for name, tab in zip(names, tabs, strict=True) if tab.open)

with tab, st.container(horizontal=True, vertical_alignment="bottom"):
    if view in _KINDS:
        search = st.text_input("Search", key="term", bind="query-params", icon=":material/search:", width=240)
    else:
        masking = st.selectbox("Masking", ["oaner", "oaner-ss"], format_func=TITLES.__getitem__, width=240)
    is_tags = view.startswith("Tags")
    side = st.selectbox(
        "Counted",
        list(term_list.SIDES),
        2 * is_tags,
        term_list.SIDES.__getitem__,
        key="tag_side" if is_tags else "side",
        bind="query-params",
        width=190,
    )
    with st.popover("Ranking", icon=":material/tune:"):
        order = st.radio(
            "Rank by", list(_ORDERS), format_func=_ORDERS.__getitem__, disabled=view not in _KINDS
        )
        fewest = st.number_input("Fewest pairs", min_value=1, value=leans.MIN_PAIRS)
what = f"{term_list.SIDES[side]}, in {fewest} pairs or more"

if view in _KINDS:
    with tab:
        rows = leans.ranked(counts, _KINDS[view], side, fewest, order, search)
        found = f"{term_list.SIDES[side]}, holding “{search}”" if search.strip() else what
        term_list.explore(counted, rows, side, f"{view} {found}, by {_ORDERS[order].lower()}. {counts.title}")
        if is_tags:
            with st.expander("The paper's Table 9"):
                tables.show(
                    published.table(published.TAG_SHARES, "term"), f"Table 9 of {published.PAPER}, percent"
                )
                st.caption(published.TAG_NOTE)
    st.stop()

with tab:
    st.subheader("How far a shortcut gets", anchor=False)
    if scores := counted.shortcuts():
        tables.show(
            ledger.shortcuts_table(scores, len(counts.totals)),
            f"Balanced accuracy of a linear classifier, percent, cross-validated by group. {counts.title}",
        )
    else:
        st.info("A classifier needs two labels, and five pairs that share no text. Choose a larger corpus.")
    for fate, rows in ledger.ledger(counts, masking, side, fewest).items():
        st.subheader(f"{fate.capitalize()} by {plain(TITLES[masking])}: {len(rows):,}", anchor=False)
        st.caption(_FATES[fate])
        if len(rows):
            term_list.listing(counts, rows, f"Biases {fate} by {TITLES[masking]}, {what}. {counts.title}")
        else:
            st.caption("None beats chance here. Pairs that share a claim, evidence or story count as few.")
