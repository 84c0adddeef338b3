"""Executors for long work: this machine's cores, one process beside a server, or a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from importlib import import_module, metadata

from joblib import cpu_count
from joblib.externals.loky import get_reusable_executor

from delex.errors import DelexError, setting
from delex.language.pipeline import pipeline_folder

_CONNECT_SECONDS = 10
_IDLE_SECONDS = 20


@contextmanager
def local_workers(processes: int | None = None) -> Iterator[Executor | None]:
    """A pool of processes, one for each core unless told. None stands for "work in this process"."""
    processes = processes or cpu_count()
    if processes == 1:
        yield None
        return
    pipeline_folder()  # fetched here, where its note and its errors reach the user
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield pool
    except BrokenExecutor as error:
        raise DelexError(
            "A worker process was killed, perhaps for lack of memory. "
            f"Ask for fewer with {setting('processes')}, and run again; finished annotations are kept."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def shared_worker() -> Iterator[Executor]:
    """One worker process for all callers. It starts with a task, and ends when it has had none for a while."""
    try:
        yield get_reusable_executor(1, timeout=_IDLE_SECONDS, initializer=_start_lean)
    except BrokenExecutor as error:
        raise DelexError(
            "The worker process was killed, perhaps for lack of memory. Try again, or with fewer rows."
        ) from error


def _leave_interrupts() -> None:
    """Ignore Ctrl+C in a worker, since the parent process handles it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _start_lean() -> None:
    """Start a worker without importing PyTorch. spaCy imports PyTorch if it can, which doubles a worker's memory.

    Only a plug-in's pipeline uses it.
    """
    _leave_interrupts()
    if "torch" not in sys.modules and not metadata.entry_points(group="spacy_factories"):
        sys.modules["torch"] = None  # type: ignore[assignment]  # so that importing it fails
        try:
            import_module("thinc")
        finally:
            del sys.modules["torch"]


def _follow_parent() -> None:
    """Make a worker end when its parent does, even if the parent is killed."""
    _leave_interrupts()

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def dask_workers(scheduler: str) -> Iterator[Executor]:
    """Yield an executor on a Dask cluster.

    Workers need Delex Explorer installed, and no shared disk. Dask redoes a dead one's tasks.
    """
    try:
        from distributed import Client
    except ImportError as error:
        raise DelexError(
            f'{setting("scheduler")} needs Dask. Install it with: pip install "dask[distributed]"'
        ) from error
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DelexError(
            f"No Dask scheduler answers at {scheduler}. Start one with `dask scheduler`, and give the address it prints."
        ) from error
    with client:
        yield client.get_executor(pure=False)
