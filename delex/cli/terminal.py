"""Messages and progress, on standard error."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress as Bars

from delex.progress import Progress

_LOG_SECONDS = 10


class Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)  # looked up each time: a live bar redirects it


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """A bar in a terminal, and a line now and then in a log."""
    if not sys.stderr.isatty():
        yield _Lines().report
        return
    with Bars(console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bars:
        task = bars.add_task("Reading", total=None)

        def report(stage: str, done: int, total: int) -> None:
            if stage != bars.tasks[0].description:
                bars.reset(task, description=stage)
            bars.update(task, completed=done, total=total or None)

        yield report


class _Lines:
    def __init__(self) -> None:
        self._last = time.monotonic()

    def report(self, stage: str, done: int, total: int) -> None:
        if done == total or time.monotonic() - self._last > _LOG_SECONDS:
            print(f"{stage}: {done:,} of {total:,}", file=sys.stderr)
            self._last = time.monotonic()
