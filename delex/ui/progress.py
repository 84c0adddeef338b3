"""A progress bar for the library's long computations."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from delex.progress import Progress
from delex.render.text import plain


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Yield a callback that draws a progress bar, which is gone afterwards."""
    place = st.empty()

    def report(stage: str, done: int, total: int) -> None:
        place.progress(min(done / max(total, 1), 1), f"{plain(stage)}: {done:,} of {total:,}")

    try:
        yield report
    finally:
        place.empty()
