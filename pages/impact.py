"""What lexical resources are worth to a corpus, and the words that they match in one pair."""

import streamlit as st

from delex.studies.impact import tab as impact
from delex.ui.state import controls
from delex.ui.widgets import current_corpus, heading

_OF_CORPUS = {
    "This corpus": impact.ranking,
    "Word pairs": impact.word_pairs,
    "One pair": impact.one_pair,
}

heading.show(
    "Which word knowledge separates the labels?",
    "A resource, such as a dictionary of synonyms, matches words of the claim with words of the evidence. It is "
    "useful if it matches more words in the pairs of one label than in the others. That gap is its RID, the "
    "resource impact differential. Zero means no gap, and a RID is best read beside those of the other resources.",
    *("pair", "label", "resource", "RID", "masking", "interval", "impact paper"),
)
view, tab = controls.tabs([*_OF_CORPUS, "Published"], "impact", {"Published": impact.PUBLISHED})
with tab:
    if view == "Published":
        impact.beside_paper()
        st.stop()
    opened = current_corpus.current()
    toolbar = st.container(horizontal=True, vertical_alignment="bottom")
    with toolbar.popover("Resources and settings", icon=":material/tune:"):
        choice = impact.choose_settings(opened)
    _OF_CORPUS[view](choice, toolbar)
