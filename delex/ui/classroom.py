"""Serving a class on the local network."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from streamlit import net_util

from delex.language.bulk import Work
from delex.language.workers import shared_worker

_SETTING = "DELEX_APP_CLASSROOM"


def open_to_class() -> list[str]:
    """Switch to classroom mode, and return Streamlit's flags for it.

    Given its own address, Streamlit does not look up the outside one.
    """
    os.environ[_SETTING] = "1"
    return [
        "--server.address",
        "0.0.0.0",
        "--browser.serverAddress",
        net_util.get_internal_ip() or "localhost",
    ]


def is_class() -> bool:
    """Whether the app was started with --classroom."""
    return _SETTING in os.environ


@contextmanager
def out_of_the_way(work: Work) -> Iterator[Work]:
    """Move work on a corpus to another process, in a classroom.

    A class's typed pairs need all of the server's process, so corpora take turns in another.
    """
    if not is_class():
        yield work
        return
    with shared_worker() as worker:
        yield replace(work, executor=worker, tasks_ahead=2)
