"""Runs of the plant-a-bias experiment, one at a time. Equal settings share a run."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from cachetools import LRUCache

from delex.errors import DelexError
from delex.experiments.planting import Outcome, Planting, plant

MAX_WAITING = 60


@dataclass(frozen=True, eq=False)
class Run:
    planting: Planting
    losses: list[tuple[str, float]]  # grows while it trains: a masking and an epoch's loss
    outcomes: Future[dict[str, Outcome]]


class Queue:
    def __init__(self) -> None:
        self._lock, self._worker = threading.Lock(), ThreadPoolExecutor(1)
        self._runs = LRUCache[Planting, Run](4 * MAX_WAITING)
        self._waiting: list[Run] = []

    def submit(self, planting: Planting) -> Run:
        with self._lock:
            if planting not in self._runs:
                self._waiting = [run for run in self._waiting if not run.outcomes.done()]
                if len(self._waiting) >= MAX_WAITING:
                    raise DelexError(f"{MAX_WAITING} runs are waiting. Try again in a minute.")
                losses: list[tuple[str, float]] = []
                outcomes = self._worker.submit(plant, planting, lambda *loss: losses.append(loss))
                self._runs[planting] = Run(planting, losses, outcomes)
                self._waiting.append(self._runs[planting])
            return self._runs[planting]

    def ahead_of(self, run: Run) -> int:
        with self._lock:
            waiting = [each for each in self._waiting if not each.outcomes.done()]
        return waiting.index(run) if run in waiting else 0
