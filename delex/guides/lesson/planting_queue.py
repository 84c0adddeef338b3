"""Runs of the plant-a-bias experiment, one at a time. Equal settings share a run."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from weakref import WeakValueDictionary

from delex.errors import DelexError
from delex.guides.lesson.planting import Outcome, Planting, plant

MAX_WAITING = 60


@dataclass(frozen=True, eq=False)
class Run:
    """One run of the experiment, waiting, training or done."""

    planting: Planting
    losses: list[tuple[str, float]]  # grows while it trains: a masking and an epoch's loss
    outcomes: Future[dict[str, Outcome]]


class Queue:
    """The runs that visitors have asked for, which take turns on one thread."""

    def __init__(self) -> None:
        self._lock, self._worker = threading.Lock(), ThreadPoolExecutor(1)
        self._runs = WeakValueDictionary[Planting, Run]()  # a run lasts while a visitor holds it
        self._waiting: list[Run] = []

    def submit(self, planting: Planting) -> Run:
        with self._lock:
            if run := self._runs.get(planting):
                return run
            if len(self._waiting) >= MAX_WAITING:
                raise DelexError(f"{MAX_WAITING} runs are waiting. Try again in a minute.")
            losses: list[tuple[str, float]] = []
            outcomes = self._worker.submit(plant, planting, lambda *loss: losses.append(loss))
            run = self._runs[planting] = Run(planting, losses, outcomes)
            self._waiting.append(run)
        outcomes.add_done_callback(self._forget)
        return run

    def ahead_of(self, run: Run) -> int:
        with self._lock:
            return self._waiting.index(run) if run in self._waiting else 0

    def _forget(self, done: Future[dict[str, Outcome]]) -> None:
        with self._lock:
            self._waiting = [run for run in self._waiting if run.outcomes is not done]
