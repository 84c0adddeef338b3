"""A corpus as one visitor has it open, with the results computed on it. Those are private unless shared."""

import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

import streamlit as st
from cachetools import LRUCache

from delex.corpora.catalogue import CATALOGUE, NAMES, TEACHING
from delex.corpora.corpus import Corpus
from delex.corpora.io.pair_reader import ReadOptions
from delex.corpora.loading import load_corpus
from delex.language.annotation_cache import DiskStore, MemoryStore, Store
from delex.language.bulk import Work
from delex.nli.interface import NLIModel
from delex.scoring.evaluation import Scoreboard, evaluate
from delex.ui import waiting
from delex.ui.classroom import memory_store, out_of_the_way
from delex.ui.progress import progress_bar

T = TypeVar("T")

LOCAL = "local"  # the origin of the file that the app was started with

_RESULTS_KEPT = 48
_LOOK_EVERY = 0.5  # seconds
_HELD = WeakValueDictionary[str, Corpus]()  # a public corpus that some visitor holds is not read twice


class ResultCache:
    """A cache that computes each result once. Whoever asks meanwhile waits for that one computation."""

    def __init__(self) -> None:
        self._results = LRUCache[Hashable, Any](_RESULTS_KEPT)
        self._turns = WeakValueDictionary[Hashable, threading.Lock]()
        self._lock = threading.Lock()

    def __contains__(self, key: Hashable) -> bool:
        with self._lock:
            return key in self._results

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            turn = self._turns.setdefault(key, threading.Lock())
        with _waiting_for(turn):
            with self._lock:
                result = self._results.get(key)
            if result is None:
                result = compute()
                with self._lock:
                    self._results[key] = result
        return cast(T, result)


@dataclass(frozen=True, eq=False)
class OpenCorpus:
    """A corpus with its annotations and results."""

    corpus: Corpus
    origin: str  # a catalogue name, LOCAL, or a random name for an upload
    store: Store = field(default_factory=memory_store)
    private: ResultCache = field(default_factory=ResultCache)
    shared: ResultCache = field(default_factory=ResultCache)  # with all visitors, if the corpus is public
    arguments: tuple[str, ...] = ()  # the words with which a command names this corpus, and reads it alike

    def narrowed(self, corpus: Corpus) -> "OpenCorpus":
        """This corpus narrowed to a split or a sample, which shares its annotations."""
        return replace(self, corpus=corpus)

    def labelled(self) -> "OpenCorpus":
        return self.narrowed(self.result("labelled", lambda _: self.corpus.labelled(), shared=True))

    def sampled(self, rows: int) -> "OpenCorpus":
        return self.narrowed(self.result(("sample", rows), lambda _: self.corpus.sample(rows), shared=True))

    def reading_time(self) -> float:
        """The seconds to annotate its texts, if none of them has been."""
        return self.shared.get(
            (self.corpus.title, "reading time"), partial(waiting.reading, self.corpus.pairs)
        )

    def judging_time(self, models: Sequence[NLIModel], pairs: float) -> float:
        """The seconds for each of these models in turn to judge so many pairs like this corpus's."""
        return sum(
            pairs / self.private.get(("speed", model), partial(waiting.speed_of, model, self.corpus.pairs))
            for model in models
            if model.runs and pairs
        )

    def has(self, key: Hashable) -> bool:
        return any((self.corpus.title, key) in cache for cache in (self.private, self.shared))

    def result(self, key: Hashable, compute: Callable[[Work], T], shared: bool = False) -> T:
        """Return a cached result, computing it with a progress bar the first time.

        Share it only if no visitor's text goes into it or its key.
        """

        def run() -> T:
            with progress_bar() as progress, out_of_the_way(Work(self.store, progress=progress)) as work:
                return compute(work)

        return (self.shared if shared else self.private).get((self.corpus.title, key), run)

    def scoreboard(self, models: Sequence[NLIModel]) -> Scoreboard:
        """These models' scores. A model runs over a corpus once, for all pages."""
        rows = self.labelled()
        evaluations = [
            rows.result(("evaluation", m), partial(evaluate, m, rows.corpus), shared=m.runs) for m in models
        ]
        is_shared = all(model.runs for model in models)
        return self.result(("scores", *models), lambda _: Scoreboard.of(self.corpus, evaluations), is_shared)

    @property
    def is_private(self) -> bool:
        """Whether the corpus's text must stay off the disk, as an upload's does."""
        return not isinstance(self.store, DiskStore)

    @property
    def is_upload(self) -> bool:
        """Whether it came through the browser, so that only its file's name is known, and not its folder."""
        return self.origin not in (LOCAL, TEACHING, *NAMES)

    @property
    def is_italian(self) -> bool:
        return self.origin.startswith("rte3-it:")

    @property
    def warning(self) -> str | None:
        """The content warning to give before the corpus's text is shown, if any.

        FNC-1 is known by name, or as a file by its columns.
        """
        is_fnc = self.corpus.name.startswith("fnc1:") or self.corpus.columns.evidence == "articleBody"
        return CATALOGUE["fnc1"].warning if is_fnc else None


def open_public(name: str) -> OpenCorpus:
    """Open a corpus of the catalogue, or the file that the app was started with. All visitors share its rows."""
    return replace(_public(name), private=ResultCache())


@st.cache_resource(max_entries=4, show_spinner="Reading the corpus…")
def _public(name: str) -> OpenCorpus:
    if (corpus := _HELD.get(name)) is None:
        corpus = _HELD[name] = load_corpus(name, ReadOptions(skip_bad_rows=True))
    origin = key if (key := name.strip().lower()) in (TEACHING, *NAMES) else LOCAL
    named = str(Path(name).expanduser().resolve()) if Path(name).expanduser().is_file() else name
    store = MemoryStore() if origin == TEACHING else DiskStore()
    arguments = (named, "--skip-bad-rows") if corpus.skipped else (named,)
    return OpenCorpus(corpus, origin, store, arguments=arguments)


@contextmanager
def _waiting_for(turn: threading.Lock) -> Iterator[None]:
    """Wait for a lock, and hold it within this block.

    Streamlit stops a script only when it draws, so a visitor who waits must draw to be able to leave.
    """
    is_held = turn.acquire(timeout=_LOOK_EVERY)
    try:
        if not is_held:
            with progress_bar() as progress:
                while not (is_held := turn.acquire(timeout=_LOOK_EVERY)):
                    progress("Waiting, since this is already being computed", 0, 0)
        yield
    finally:
        if is_held:  # clearing the bar can stop the script too
            turn.release()
