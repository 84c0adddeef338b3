"""The top of a page: its question, what it does, and the meaning of its words."""

import streamlit as st

from delex.display.text import plain
from delex.vocabulary import GLOSSARY, GlossaryWord


def show(question: str, purpose: str, *words: GlossaryWord) -> None:
    """Draw a page's title, a sentence or two on what it shows, and a button that explains these words."""
    st.title(question, anchor=False)
    with st.container(horizontal=True, vertical_alignment="top"):
        st.markdown(plain(purpose))
        with st.popover("What the words mean", icon=":material/help:", type="tertiary"):
            st.markdown("\n\n".join("**{}.** {}".format(*map(plain, GLOSSARY[word])) for word in words))


def meaning(*words: GlossaryWord) -> str:
    """The meanings of these words as Markdown, for the tooltip of the control or heading where they first appear."""
    return "\n\n".join(plain(GLOSSARY[word][1]) for word in words)


def answer(sentence: str) -> None:
    """Draw the one plain sentence that answers a tab's question. It goes above the picture."""
    st.markdown(f"**{plain(sentence)}**")
