"""What lexical resources are worth to a corpus, and the words that they match in one pair."""

import streamlit as st

from delex.studies.impact.tabs import corpus, published, settings
from delex.ui.state import controls
from delex.ui.widgets import current_corpus, heading

_OF_CORPUS = {
    "This corpus": corpus.ranking,
    "Word pairs": corpus.word_pairs,
    "One pair": corpus.one_pair,
}

heading.show(
    "Which word knowledge separates the labels?",
    "A resource, such as a dictionary of synonyms, matches words of the claim with words of the evidence. It is "
    "useful if it matches more words in the pairs of one label than in the others. That gap is its RID, the "
    "resource impact differential. Zero means no gap, and a RID is best read beside those of the other resources.",
    *("pair", "label", "resource", "RID", "masking", "interval", "impact paper"),
)
view, tab = controls.tabs([*_OF_CORPUS, "Published"], "impact", {"Published": published.TITLE})
with tab:
    if view == "Published":
        published.show()
        st.stop()
    opened = current_corpus.current()
    toolbar = st.container(horizontal=True, vertical_alignment="bottom")
    with toolbar.popover("Resources and settings", icon=":material/tune:"):
        choice = settings.choose(opened)
    _OF_CORPUS[view](choice, toolbar)
