"""Choose the corpus that a page works on, and how much of it. The Data page takes files and downloads."""

import os
from collections.abc import Sequence
from typing import cast

import streamlit as st

from delex import paths
from delex.corpora.catalogue import NAMES, TEACHING
from delex.corpora.corpus import SAMPLE_ROWS, SLOW_SAMPLE_ROWS, corpus_title
from delex.corpora.loading import find_split, how_to_get
from delex.display.text import plain, shortened
from delex.errors import DelexError
from delex.nli.interface import NLIModel
from delex.ui import waiting
from delex.ui.state import controls, visit
from delex.ui.state.open_corpus import OpenCorpus, open_public
from delex.ui.widgets import heading

# The Data page's settings that name a corpus, and the sources that it offers.
SOURCE, PUBLIC_NAME = "private.source", "private.public corpus"
FROM_TEACHING, FROM_PUBLIC, FROM_UPLOAD, FROM_LOCAL = (
    "Teaching corpus",
    "Public corpus",
    "Your file",
    "Local file",
)

_WARNED = "private.warned"
PREDICTIONS_DROPPED = "The predictions that you uploaded were for the previous corpus, so they are dropped."


def started_with() -> str | None:
    """The corpus that was given to `delex app --corpus`, if any."""
    return os.environ.get(paths.CORPUS_SETTING)


def chosen() -> OpenCorpus | None:
    """The visitor's corpus, if a page has needed one yet."""
    return cast(OpenCorpus | None, visit.workspace().kept.corpus)


def public(name: str) -> OpenCorpus:
    """Open a public corpus, with the visitor's own results so far if it is their current one."""
    now = chosen()
    return now if now and now.origin == name and not now.corpus.whole else open_public(name)


def choose_public(name: str) -> None:
    """Make a public corpus the current one, as if it had been picked on the Data page."""
    controls.put(SOURCE, FROM_TEACHING if name == TEACHING else FROM_PUBLIC)
    controls.put(PUBLIC_NAME, name)
    visit.workspace().set_corpus(public(name))


def is_own() -> bool:
    """Whether the visitor, their link or whoever started the app has chosen other than the teaching corpus."""
    workspace = visit.workspace()
    origin = workspace.wanted.origin if workspace.wanted else workspace.origin
    return (origin or started_with() or TEACHING) != TEACHING


def whole() -> OpenCorpus:
    """The current corpus, before any sampling.

    A visitor who has chosen none gets their link's corpus, or else the app's own.
    """
    workspace = visit.workspace()
    if not chosen():
        if workspace.wanted and _is_here(workspace.wanted.origin):
            choose_public(workspace.wanted.origin)
        else:
            workspace.set_corpus(open_public(started_with() or TEACHING))
    return cast(OpenCorpus, chosen())


def current(models: Sequence[NLIModel] = (), says_time: bool = True) -> OpenCorpus:
    """Return a page's corpus, and draw the menu beside the title that changes it and offers "Use all rows".

    `models` are those that will run over it. The switch gives their time, unless a button of the page will.
    """
    opened = whole()
    if wanted := visit.workspace().wanted:
        with heading.place("notes"):
            _offer(wanted.origin)
    corpus, rows = opened.corpus, _sample_size(models)
    is_sampled = len(corpus) > rows and not controls.chosen(_all_rows(opened, models), (True, False), False)
    size = f"{rows:,} of {len(corpus):,}" if is_sampled else f"{len(corpus):,}"
    name = shortened(corpus_title(corpus.name))
    label = plain(f"Corpus: {name}, {size} {'pair' if len(corpus) == 1 else 'pairs'}")
    with heading.place("corpus").popover(label, key=controls.key("corpus menu")), st.container(width=380):
        here = [each for each in (TEACHING, *NAMES) if _is_here(each)]
        now = opened.origin if opened.origin in here and not corpus.whole else None
        st.selectbox(
            "Corpora on this machine",
            here,
            format_func=lambda each: FROM_TEACHING if each == TEACHING else corpus_title(each),
            placeholder="Choose another",
            **controls.bound("corpus here", now, _switch),
        )
        opened = sample_or_all(opened, models, says_time)
        controls.page_link("data", "Upload a file, or download a corpus", ":material/upload:")
    return opened


def sample_or_all(opened: OpenCorpus, models: Sequence[NLIModel] = (), says_time: bool = True) -> OpenCorpus:
    """Draw a corpus's title, and return a sample of a large one unless the visitor asks for all rows."""
    title, size = st.empty(), len(opened.corpus)
    if size > (rows := _sample_size(models)):
        seconds = opened.reading_time() + opened.judging_time(models, size) if says_time else 0
        label = waiting.with_time("Use all rows", seconds)
        if not controls.toggle(label, _all_rows(opened, models), help=f"All {size:,} take longer."):
            opened = opened.sampled(rows)
    title.caption(plain(f"This page uses {opened.corpus.title}."), width="content")
    return opened


def for_counting() -> OpenCorpus:
    """The rows that `current` gives where no model runs. This draws nothing."""
    opened = whole()
    wants_all = controls.chosen(_all_rows(opened), (True, False), False)
    return opened if wants_all else opened.sampled(SAMPLE_ROWS)


def may_show_text(opened: OpenCorpus) -> bool:
    """Whether a corpus's text may be shown. It asks once before FNC-1's."""
    if not opened.warning or controls.get(_WARNED):
        return True
    st.warning(opened.warning, icon=":material/warning:")
    st.button("Show the text", on_click=controls.put, args=(_WARNED, True))
    return False


def _sample_size(models: Sequence[NLIModel]) -> int:
    return SLOW_SAMPLE_ROWS if any(model.pairs_a_second for model in models) else SAMPLE_ROWS


def _all_rows(opened: OpenCorpus, models: Sequence[NLIModel] = ()) -> str:
    """The name of the setting behind "Use all rows". A slow model has its own."""
    speed = " for a slow model" if any(model.pairs_a_second for model in models) else ""
    return f"private.all rows of {opened.corpus.name}{speed}"


def _switch(name: str | None) -> None:
    if not name:
        return
    kept = visit.workspace().kept
    had_predictions = bool(kept.predictions)
    try:
        choose_public(name)
    except DelexError as error:  # a callback runs before the shell can show it
        visit.current().notices.append(str(error))
    if had_predictions and not kept.predictions:
        visit.current().notices.append(PREDICTIONS_DROPPED)


def _is_here(origin: str) -> bool:
    return origin == TEACHING or (origin in NAMES and find_split(origin) is not None)


def _offer(origin: str) -> None:
    """Draw a notice, and any way to switch, for a link that was made on another corpus than the current one."""
    with st.container(horizontal=True, vertical_alignment="center"):
        if _is_here(origin):
            st.info(f"This view was made on another corpus: {plain(corpus_title(origin))}.")
            st.button("Use that corpus", on_click=choose_public, args=(origin,))
        elif origin in NAMES:
            st.info(f"This view was made on another corpus. {plain(how_to_get(origin))}")
        else:
            st.info(
                "This view was made on a file that is not the current corpus. A link holds no upload, and an "
                "upload expires. Choose the file on the Data page."
            )
