"""`delex report` beside `delex evaluate`, each from a cold cache, on 5,000 pairs and two DA models.

The pairs are FEVER dev's, or those of the corpus that is given. More arguments go to both commands.
Processor time, with that of the workers, is the figure to trust on a busy machine.
"""

import os
import sys
from pathlib import Path

from benchmarks.measuring import compare, empty_home, run

MODELS = ("--model", "da-fever-lex", "--model", "da-fever-oaner")


def cold(command: str, *words: object) -> tuple[float, float, float]:
    """Its seconds by the clock and of the processor, and its peak megabytes."""
    with empty_home() as environment:
        out = ["-o", Path(environment["DELEX_HOME"]) / "report"] * (command == "report")
        before = _children_seconds()
        seconds, megabytes = run([sys.executable, "-m", "delex", command, *words, *out], environment)
        return seconds, _children_seconds() - before, megabytes


def _children_seconds() -> float:
    return os.times().children_user + os.times().children_system


def main(corpus: str = "fever:dev", *flags: str) -> None:
    base, ours = (
        cold(command, corpus, "--rows", 5000, *MODELS, *flags) for command in ("evaluate", "report")
    )
    compare(f"A report / an evaluation, on 5,000 pairs of {corpus}", ours[0], base[0], "at most 3")
    compare("Their processor time", ours[1], base[1], "at most 3")
    compare("Their peak memory", ours[2], base[2], "none", "MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
