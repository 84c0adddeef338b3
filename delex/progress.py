"""Progress callbacks, by which long work reports to a terminal, a page, or nobody."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

# Called with what is being done, how much of it is done, and how much there is (0 if unknown).
Progress = Callable[[str, int, int], None]

_BAR = "{desc}: {n:,} of {total_fmt} |{bar}|"
_LOG_SECONDS = 10


def silent(stage: str, done: int, total: int) -> None:
    """Report to nobody."""


def warn(notes: Iterable[str]) -> None:
    """Log what a reader of a result must know: to standard error in a command, and as warnings in Python."""
    for note in notes:
        logging.getLogger(__name__).warning(note)


@contextmanager
def drawn(delay: float = 0) -> Iterator[Progress]:
    """A reporter that draws a bar in a terminal or a notebook, once the work has taken `delay` seconds."""
    with tqdm(delay=delay, leave=False, miniters=0, desc="Reading", bar_format=_BAR) as bar:

        def report(stage: str, done: int, total: int) -> None:
            bar.desc, bar.total = stage, total or None
            bar.update(done - bar.n)

        yield report


def logged() -> Progress:
    """A reporter that logs a line now and then, and at the end of a stage."""
    last = time.monotonic()

    def report(stage: str, done: int, total: int) -> None:
        nonlocal last
        if done == total or time.monotonic() - last > _LOG_SECONDS:
            logging.getLogger(__name__).info(
                f"{stage}: {done:,} of {total:,}" if total else f"{stage}: {done:,}"
            )
            last = time.monotonic()

    return report
