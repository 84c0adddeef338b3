"""The top of a page: one line with its question, its glossary, and the menus that choose models and corpus.

`model_choice.choose_two` and `current_corpus.current` draw their menus on that line, from wherever they are called.
Other controls sit beside what they change, or are folded, and a tab draws only those that it uses.
"""

from contextvars import ContextVar
from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from delex.display.text import plain
from delex.vocabulary import GLOSSARY

HeadingPlace = Literal["models", "corpus", "notes"]

_PLACES = ContextVar[dict[HeadingPlace, DeltaGenerator]]("the places at the top of the page")


def show(question: str, purpose: str, *words: str) -> None:
    """Draw a page's title, and a button that says what the page shows and explains these words of `GLOSSARY`."""
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        st.title(question, anchor=False, width="content")
        with st.popover("About", icon=":material/help:", type="tertiary"):
            st.markdown(plain(purpose))
            st.markdown("\n\n".join("**{}.** {}".format(*map(plain, GLOSSARY[word])) for word in words))
        with st.container(horizontal=True, width="content", key="choices"):
            models, corpus = (st.container(horizontal=True, width="content") for _ in range(2))
    _PLACES.set({"models": models, "corpus": corpus, "notes": st.container()})


def place(name: HeadingPlace) -> DeltaGenerator:
    """Where every page chooses its models or its corpus, or the space below that for a notice on either."""
    return _PLACES.get()[name]


def result() -> DeltaGenerator:
    """Make the container of the page's main result, once in a run. It must start on the first screen."""
    return st.container(key="result")


def meaning(*words: str) -> str:
    """The meanings of these words as Markdown, for the tooltip of the control or heading where they first appear."""
    return "\n\n".join(plain(GLOSSARY[word][1]) for word in words)


def answer(sentence: str) -> None:
    """Draw the one plain sentence that answers a tab's question. It goes above the picture."""
    st.markdown(f"**{plain(sentence)}**")
