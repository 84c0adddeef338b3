"""What the benchmarks share: timing, a scratch DELEX_HOME, and one way to print a result."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from delex.language.pipeline import pipeline_folder


def seconds(function: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    function()
    return clock() - start


def medians(
    *functions: Callable[[], object], repeats: int = 30, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """Warm, and in turns, so that a busy moment weighs on all alike."""
    rounds = [[seconds(each, clock) for each in functions] for _ in range(repeats + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def run(command: Sequence[object], environment: dict[str, str] | None = None) -> tuple[float, float]:
    """Its seconds, and its peak resident megabytes with those of its workers."""
    start, peak = time.perf_counter(), 0.0
    with subprocess.Popen(list(map(str, command)), env=environment, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, megabytes(process.pid))
            time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return time.perf_counter() - start, peak


def megabytes(pid: int) -> float:
    process = psutil.Process(pid)
    return float(sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) / 1e6)


@contextmanager
def empty_home() -> Iterator[dict[str, str]]:
    """An environment whose DELEX_HOME has the pipeline and no cache."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "pipelines").symlink_to(pipeline_folder().parent)
        yield os.environ | {"DELEX_HOME": folder}


def compare(what: str, ours: float, base: float, target: str, unit: str = "s") -> None:
    print(
        f"{what}: {ours:.4g} {unit} against {base:.4g} {unit}, {ours / base:.2f} times (target: {target})",
        flush=True,
    )
