"""Print a command's paragraphs, and its messages and progress on standard error."""

import logging
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

from tqdm import tqdm
from tqdm.contrib import DummyTqdmFile

from delex.progress import Progress, drawn, logged

WIDTH = 110  # characters of a printed line


class Messages(logging.Handler):
    """A logging handler that prints each message above the progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        tqdm.write(record.getMessage(), sys.stderr)


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """Yield a progress callback that draws a bar in a terminal, or else logs a line now and then."""
    if not sys.stderr.isatty():
        yield logged()
        return
    with (
        drawn() as progress,
        redirect_stdout(DummyTqdmFile(sys.stdout) if sys.stdout.isatty() else sys.stdout),
    ):
        yield progress


def say(*paragraphs: str) -> None:
    """Print paragraphs on standard output, with their lines wrapped."""
    print(*(textwrap.fill(text, WIDTH) for text in paragraphs), sep="\n")
