"""The corpus that a visitor is working on. The Data page chooses it, and the other pages read it."""

import os
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

import streamlit as st
from cachetools import LRUCache

from delex import paths
from delex.analysis.evaluation.scoring import Evaluation, evaluate
from delex.corpora.catalogue import CATALOGUE, TEACHING
from delex.corpora.corpus import SAMPLE_ROWS, SLOW_SAMPLE_ROWS, Corpus
from delex.corpora.io.pair_reader import ReadOptions
from delex.corpora.loading import load_corpus
from delex.language.annotation_cache import DiskStore, MemoryStore, Store
from delex.language.bulk import Work
from delex.nli.interface import NLIModel
from delex.progress import Progress
from delex.render.text import plain
from delex.ui.classroom import out_of_the_way

T = TypeVar("T")

_RESULTS_KEPT = 48
_LOOK_EVERY = 0.5  # seconds


@dataclass(frozen=True, eq=False)
class OpenCorpus:
    """A corpus with its annotations and results. Those of an upload live in one session alone."""

    corpus: Corpus
    store: Store = field(default_factory=MemoryStore)
    _results: LRUCache[Hashable, Any] = field(default_factory=lambda: LRUCache(_RESULTS_KEPT))
    _turns: WeakValueDictionary[Hashable, threading.Lock] = field(default_factory=WeakValueDictionary)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def narrowed(self, corpus: Corpus) -> "OpenCorpus":
        """To a split or a sample, which shares the annotations."""
        return replace(self, corpus=corpus)

    def labelled(self) -> "OpenCorpus":
        return self.narrowed(self.result("labelled", lambda _: self.corpus.labelled()))

    def has(self, key: Hashable) -> bool:
        with self._lock:
            return (self.corpus.title, key) in self._results

    def result(self, key: Hashable, compute: Callable[[Work], T]) -> T:
        """Computed once, with a progress bar. Others who ask meanwhile wait for that one result."""
        key = self.corpus.title, key
        with self._lock:
            turn = self._turns.setdefault(key, threading.Lock())
        with _waiting_for(turn):
            with self._lock:
                found = self._results.get(key)
            if found is None:
                with progress_bar() as progress, out_of_the_way(Work(self.store, progress=progress)) as work:
                    found = compute(work)
                with self._lock:
                    self._results[key] = found
        return cast(T, found)

    def evaluation(self, model: NLIModel) -> Evaluation:
        return self.result(("evaluation", model), partial(evaluate, model, self.corpus))

    @property
    def warning(self) -> str | None:
        """What to say before showing its text. FNC-1 is known by name, or as a file by its columns."""
        is_fnc = self.corpus.name.startswith("fnc1:") or self.corpus.columns.evidence == "articleBody"
        return CATALOGUE["fnc1"].warning if is_fnc else None


@contextmanager
def _waiting_for(turn: threading.Lock) -> Iterator[None]:
    """Streamlit stops a script only when it draws, so a visitor who waits must draw to be able to leave."""
    place = None
    while not turn.acquire(timeout=_LOOK_EVERY):
        place = (place or st.empty()).caption("Waiting: this is already being computed…")
    try:
        if place:
            place.empty()
        yield
    finally:
        turn.release()


@contextmanager
def progress_bar() -> Iterator[Progress]:
    place = st.empty()

    def report(stage: str, done: int, total: int) -> None:
        place.progress(min(done / max(total, 1), 1), f"{plain(stage)}: {done:,} of {total:,}")

    try:
        yield report
    finally:
        place.empty()


@st.cache_resource(max_entries=4, show_spinner="Reading the corpus…")
def shared(name: str) -> OpenCorpus:
    """A public corpus, or the file that the app was started with. All visitors share it."""
    return OpenCorpus(
        load_corpus(name, ReadOptions(skip_bad_rows=True)), MemoryStore() if name == TEACHING else DiskStore()
    )


def started_with() -> str | None:
    return os.environ.get(paths.CORPUS_SETTING)


def sampled(opened: OpenCorpus, rows: int) -> OpenCorpus:
    sample = opened.result(("sample", rows), lambda _: opened.corpus.sample(rows))
    return opened.narrowed(sample)


def choose(opened: OpenCorpus) -> None:
    st.session_state["corpus"] = opened


def is_own() -> bool:
    """Whether the visitor, or whoever started the app, has chosen a corpus other than the teaching one."""
    opened = st.session_state.get("corpus")
    return bool(started_with()) if opened is None else opened.store is not shared(TEACHING).store


def current(models: Sequence[NLIModel] = ()) -> OpenCorpus:
    """Shows which corpus it is, with "Use all rows" beside a sample, and a link to change it.

    `models` are those that will run over it.
    """
    if "corpus" not in st.session_state:
        choose(shared(started_with() or TEACHING))
    with st.container(horizontal=True, vertical_alignment="center"):
        opened = sample_or_all(st.session_state["corpus"], models)
        st.page_link("pages/data.py", label="Change", icon=":material/table:")
    return opened


def sample_or_all(opened: OpenCorpus, models: Sequence[NLIModel] = ()) -> OpenCorpus:
    title, size = st.empty(), len(opened.corpus)
    seconds = sum(size / speed for model in models if (speed := model.pairs_a_second))
    if size > (rows := SLOW_SAMPLE_ROWS if seconds else SAMPLE_ROWS):
        label = (
            f"Use all {size:,} rows (about {max(round(seconds / 60), 1):,} min)"
            if seconds
            else "Use all rows"
        )
        key = f"all rows of {opened.corpus.name}{' for a slow model' * bool(seconds)}"
        if not st.toggle(label, key=key, persist_state="session", help=f"All {size:,} take longer."):
            opened = sampled(opened, rows)
    title.markdown(f"**{plain(opened.corpus.title)}**", width="content")
    return opened


def may_show_text(opened: OpenCorpus, place: str = "") -> bool:
    """Asks once a visit before FNC-1's raw text."""
    if not opened.warning or st.session_state.get("warned"):
        return True
    st.warning(opened.warning, icon=":material/warning:")
    st.button(
        "Show the text", key=f"warned {place}", on_click=st.session_state.update, kwargs={"warned": True}
    )
    return False
