"""A progress bar for the library's long computations."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from delex.progress import Progress
from delex.render.text import plain
from delex.ui import waiting

_FORESEEN_AFTER = 3  # seconds of one stage


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Yield a callback that draws a progress bar, which is gone afterwards. A long stage says how much time is left."""
    place, starts = st.empty(), dict[tuple[str, int], tuple[float, int]]()

    def report(stage: str, done: int, total: int) -> None:
        if (stage, total) not in starts or done < starts[stage, total][1]:
            starts.clear()
        since, first = starts.setdefault((stage, total), (time.monotonic(), done))
        spent = time.monotonic() - since
        left = spent * (total - done) / (done - first) if done > first and spent > _FORESEEN_AFTER else 0
        rest = f", about {waiting.duration(left)} left" * (left > waiting.QUICK)
        place.progress(min(done / max(total, 1), 1), f"{plain(stage)}: {done:,} of {total:,}{rest}")

    try:
        yield report
    finally:
        place.empty()
