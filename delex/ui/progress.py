"""A progress bar for the library's long computations.

Streamlit knows an element by its place, so one that is drawn in one run only makes the browser rebuild all below
it, which closes menus and loses typing. The bar therefore has one place, which every run keeps for it.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from delex.display.text import plain
from delex.progress import Progress, silent
from delex.ui import waiting

_FORESEEN_AFTER = 3  # seconds of one stage
_PLACE = ContextVar[DeltaGenerator | None]("the progress bar's place", default=None)


@contextmanager
def keeping_a_place() -> Iterator[None]:
    """Keep the place for the bars of the page that runs in this block. It floats at the foot of the window."""
    token = _PLACE.set(st.container(key="progress").empty())
    try:
        yield
    finally:
        _PLACE.reset(token)


@contextmanager
def progress_bar(place: DeltaGenerator | None = None) -> Iterator[Progress]:
    """Yield a callback that draws a progress bar, which is gone afterwards. A long stage says how much time is left.

    `place` is an empty slot to use instead of the page's own. With neither, as in a download, nothing is drawn.
    """
    if (slot := place or _PLACE.get()) is None:
        yield silent
        return
    starts = dict[tuple[str, int], tuple[float, int]]()

    def report(stage: str, done: int, total: int) -> None:
        if (stage, total) not in starts or done < starts[stage, total][1]:
            starts.clear()
        since, first = starts.setdefault((stage, total), (time.monotonic(), done))
        spent = time.monotonic() - since
        left = spent * (total - done) / (done - first) if done > first and spent > _FORESEEN_AFTER else 0
        count = f": {done:,} of {total:,}" if total else "…"
        rest = f", about {waiting.duration(left)} left" if left > waiting.QUICK else ""
        slot.progress(min(done / max(total, 1), 1), f"{plain(stage)}{count}{rest}")

    try:
        yield report
    finally:
        slot.empty()
