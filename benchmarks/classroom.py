"""Thirty visitors, each submitting a new pair every 10 seconds for 3 minutes.

On the encoder; on DA, which a classroom opens on; and on DA while one visitor masks a corpus.

Give a number of minutes for a shorter run: python -m benchmarks.classroom 1
"""

import random
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
from websockets.exceptions import ConnectionClosed

from benchmarks.measuring import compare, empty_home, megabytes
from benchmarks.one_pair import PAIR
from benchmarks.visiting import Server, Visitor, served

VISITORS, EVERY = 30, 10
IDLE = 45  # seconds, in which a worker with no task should end
ON_LOOPBACK = "--server.address", "127.0.0.1"
ENCODER = "first=deberta-fever-lex"
CORPUS = "fever:train"  # masking it outlasts the three minutes


def submit(visitor: Visitor, number: int) -> float:
    """Raises unless the page shows this pair's number, and no other visitor's."""
    visitor.set("Claim", string_value=f"{PAIR[0]} Seat x{number}x.")
    visitor.set("Evidence", string_value=f"{PAIR[1]} Seat x{number}x.")
    took = visitor.rerun()
    if set(re.findall(r"x(\d+)x", visitor.html)) != {str(number)} or visitor.html.count('"dx-verdict"') != 3:
        raise RuntimeError(f"Pair {number} did not get its own result.")
    return took


def lecture(
    server: Server, title: str, lone: float, lone_memory: float, rounds: int, query: str = ""
) -> None:
    visitors, memory = [Visitor(server, "", query) for _ in range(VISITORS)], []
    start = time.monotonic()

    def attend(place: int) -> list[float]:
        offset, times = random.Random(place).uniform(0, EVERY), []
        for turn in range(rounds):
            time.sleep(max(0, start + offset + turn * EVERY - time.monotonic()))
            times.append(submit(visitors[place], 1000 * (place + 1) + turn))
            if place == 0:
                memory.append(megabytes(server.pid))
        return times

    with ThreadPoolExecutor(VISITORS) as threads:
        times = np.concatenate(list(threads.map(attend, range(VISITORS))))
    for visitor in visitors:
        visitor.leave()
    print(f"{title}: {len(times)} pairs, no error, each with its own result; median {np.median(times):.3f} s")
    compare("  95th percentile / a lone visitor's median", np.percentile(times, 95), lone, "at most 4")
    compare("  Peak memory / a lone visitor's", max(memory), lone_memory, "at most 1.5", "MB")
    print("  Memory every 20 seconds:", ", ".join(f"{each:.0f}" for each in memory[1::2]), "MB")


def mask_corpus(visitor: Visitor) -> None:
    with suppress(ConnectionClosed):  # the visitor leaves before it is done
        visitor.rerun()


def main(minutes: float) -> None:
    rounds = round(minutes * 60 / EVERY)
    with (
        ThreadPoolExecutor(1) as thread,
        empty_home() as environment,
        served("--classroom", *ON_LOOPBACK, "--corpus", CORPUS, environment=environment) as server,
    ):
        alone = Visitor(server)
        lone = float(np.median([submit(alone, number) for number in range(30)]))
        memory = megabytes(server.pid)
        lecture(server, "A class", lone, memory, rounds)

        researcher = Visitor(server, "data")
        researcher.set("Use all rows", bool_value=True)
        researcher.rerun()
        print(f"With {CORPUS} open, before the masking: {megabytes(server.pid):.0f} MB")
        researcher.set("Mask these", trigger_value=True)
        masking = thread.submit(mask_corpus, researcher)
        lecture(server, f"A class, while one visitor masks {CORPUS}", lone, memory, rounds)
        if masking.done():
            raise RuntimeError("The masking ended before the class did.") from masking.exception()
        researcher.leave()
        time.sleep(IDLE)
        print(f"{IDLE} seconds after that visitor has left: {megabytes(server.pid):.0f} MB")


def on_the_encoder(minutes: float) -> None:
    with empty_home() as environment, served("--classroom", *ON_LOOPBACK, environment=environment) as server:
        alone = Visitor(server, "", ENCODER)
        lone = float(np.median([submit(alone, number) for number in range(15)]))
        lecture(
            server,
            "A class on the encoder",
            lone,
            megabytes(server.pid),
            round(minutes * 60 / EVERY),
            ENCODER,
        )


if __name__ == "__main__":
    length = float(sys.argv[1]) if sys.argv[1:] else 3
    on_the_encoder(length)
    main(length)
