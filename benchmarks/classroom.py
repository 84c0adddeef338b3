"""A class on the encoder, in which each visitor submits a new pair every 10 seconds.

Thirty visitors; thirty with the app's varied examples; thirty while another opens Importance and Errors; sixty; a
hundred; and thirty while another masks a corpus. Each runs for 3 minutes, or as many as you give:
python -m benchmarks.classroom 1
"""

import random
import re
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from urllib.parse import urlencode

import numpy as np
from websockets.exceptions import ConnectionClosed

from benchmarks.measuring import compare, empty_home, megabytes
from benchmarks.one_pair import PAIR
from benchmarks.visiting import Server, Visitor, served
from delex.corpora.examples import EXAMPLES

VISITORS, EVERY = 30, 10
IDLE = 45  # seconds, in which a worker with no task should end
ON_DA = "first=da-fever-lex"
CORPUS = "fever:train"  # masking it outlasts the three minutes
VARIED = [
    (each.claim, each.evidence) for each in EXAMPLES
]  # on many, the models disagree, and the cause is sought


def submit(visitor: Visitor, number: int, pair: tuple[str, str] = PAIR) -> float:
    """Submit a numbered pair, and return the seconds that it took. Raises if the page shows another visitor's."""
    visitor.set("Claim", string_value=f"{pair[0]} Seat x{number}x.")
    visitor.set("Evidence", string_value=f"{pair[1]} Seat x{number}x.")
    took = visitor.rerun()
    if set(re.findall(r"x(\d+)x", visitor.html)) != {str(number)} or visitor.html.count('"dx-verdict"') != 3:
        raise RuntimeError(f"Pair {number} did not get its own result.")
    return took


@dataclass(frozen=True)
class Classroom:
    """A served app, with a lone visitor's median seconds on it."""

    server: Server
    lone: float
    minutes: float

    def lecture(
        self, title: str, target: str, size: int = VISITORS, pairs: Sequence[tuple[str, str]] = (PAIR,)
    ) -> None:
        """Have so many visitors submit these pairs, and print how long they wait."""
        visitors, memory = [Visitor(self.server) for _ in range(size)], []
        start = time.monotonic()

        def attend(place: int) -> list[float]:
            draws, times = random.Random(place), []
            offset = draws.uniform(0, EVERY)
            for turn in range(round(self.minutes * 60 / EVERY)):
                time.sleep(max(0, start + offset + turn * EVERY - time.monotonic()))
                times.append(submit(visitors[place], 1000 * (place + 1) + turn, draws.choice(pairs)))
                if place == 0:
                    memory.append(megabytes(self.server.pid))
            return times

        with ThreadPoolExecutor(size) as threads:
            times = np.concatenate(list(threads.map(attend, range(size))))
        for visitor in visitors:
            visitor.leave()
        print(
            f"{title}: {len(times)} pairs, each with its own result; median {np.median(times):.3f} s; {max(memory):.0f} MB"
        )
        compare("  95th percentile / a lone visitor's median", np.percentile(times, 95), self.lone, target)


@contextmanager
def classroom(minutes: float, *flags: str) -> Iterator[Classroom]:
    with (
        empty_home() as environment,
        served("--classroom", "--server.address", "127.0.0.1", *flags, environment=environment) as server,
    ):
        visitors = Visitor(server), Visitor(server, "", ON_DA)
        encoder, da = np.median([[submit(each, number) for each in visitors] for number in range(20)], 0)
        compare("A lone visitor on the encoder / one on DA", encoder, da, "at most 2")
        yield Classroom(server, encoder, minutes)


def study(server: Server, is_over: threading.Event) -> None:
    """Open Errors, and then Importance on one new pair after another, without a pause."""
    Visitor(server, "errors").leave()
    for number in count():
        if is_over.is_set():
            return
        Visitor(
            server, "importance", urlencode({"claim": f"{PAIR[0]} Seat {number}.", "evidence": PAIR[1]})
        ).leave()


def main(minutes: float) -> None:
    with classroom(minutes) as room, ThreadPoolExecutor(1) as thread:
        room.lecture("Thirty", "at most 4")
        room.lecture("Thirty, with varied pairs", "none", pairs=VARIED)
        studying = thread.submit(study, room.server, is_over := threading.Event())
        try:
            room.lecture("Thirty, while another opens Errors and Importance", "at most 6")
        finally:
            is_over.set()
        studying.result()
        room.lecture("Sixty", "none", 60)
        room.lecture("A hundred", "none", 100)


def while_masking(minutes: float) -> None:
    def mask_corpus() -> None:
        with suppress(ConnectionClosed):  # the visitor leaves before it is done
            researcher.rerun()

    with ThreadPoolExecutor(1) as thread, classroom(minutes, "--corpus", CORPUS) as room:
        researcher = Visitor(room.server, "data")
        researcher.set("Use all rows", bool_value=True)
        researcher.rerun()
        researcher.set("Mask these", trigger_value=True)
        masking = thread.submit(mask_corpus)
        room.lecture(f"Thirty, while another masks {CORPUS}", "none")
        if masking.done():
            raise RuntimeError("The masking ended before the class did.") from masking.exception()
        researcher.leave()
        time.sleep(IDLE)
        print(f"{IDLE} seconds after that visitor has left: {megabytes(room.server.pid):.0f} MB")


if __name__ == "__main__":
    length = float(sys.argv[1]) if sys.argv[1:] else 3
    main(length)
    while_masking(length)
