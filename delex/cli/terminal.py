"""Messages and progress, on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress as Bars

from delex.progress import Progress, logged


class Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)  # looked up each time: a live bar redirects it


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """A bar in a terminal, and a line now and then in a log."""
    if not sys.stderr.isatty():
        yield logged()
        return
    with Bars(console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bars:
        task = bars.add_task("Reading", total=None)

        def report(stage: str, done: int, total: int) -> None:
            if stage != bars.tasks[0].description:
                bars.reset(task, description=stage)
            bars.update(task, completed=done, total=total or None)

        yield report
