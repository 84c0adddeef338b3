"""Messages and progress, on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

from tqdm import tqdm
from tqdm.contrib import DummyTqdmFile

from delex.progress import Progress, drawn, logged


class Messages(logging.Handler):
    """Prints each message above the progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        tqdm.write(record.getMessage(), sys.stderr)


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """A bar in a terminal, and a line now and then in a log."""
    if not sys.stderr.isatty():
        yield logged()
        return
    with (
        drawn() as progress,
        redirect_stdout(DummyTqdmFile(sys.stdout) if sys.stdout.isatty() else sys.stdout),
    ):
        yield progress
