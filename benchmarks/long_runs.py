"""Masking time for long runs of one character or pattern, which must grow in line with their length."""

import string
from functools import partial

import delex
from benchmarks.measuring import compare, seconds

_PIECES = (
    *string.punctuation,
    *"aA1é’°東🙂\u0301 \n",
    "=-",
    "a.",
    "A. ",
    "1,",
    "1-",
    "a@",
    "a_",
    "A-",
    "(a",
    "[1]",
)
_LENGTH = 15_000


def main() -> None:
    def time(piece: str, length: int) -> float:
        return seconds(partial(delex.mask, piece * (length // len(piece)), "It is so."))

    time("Warm up. ", 100)
    times = {piece: time(piece, _LENGTH) for piece in _PIECES}
    slowest = max(times, key=times.__getitem__)
    print(f"{_LENGTH:,} of '=': {times['=']:.2f} s")
    compare(f"The slowest, {slowest!r} / prose", times[slowest], time("Ann Lee met us. ", _LENGTH), "none")
    compare("Twice its length / its length", time(slowest, 2 * _LENGTH), times[slowest], "about 2")


if __name__ == "__main__":
    main()
