"""`delex report` beside `delex evaluate`, each from a cold cache, on 5,000 pairs and two DA models.

The pairs are FEVER dev's, or those of the corpus that is given. More arguments go to both commands.
"""

import sys
from pathlib import Path

from benchmarks.measuring import compare, empty_home, run

MODELS = ("--model", "da-fever-lex", "--model", "da-fever-oaner")


def main(corpus: str = "fever:dev", *flags: str) -> None:
    figures = []
    for command in ("evaluate", "report"):
        with empty_home() as environment:
            out = ["-o", Path(environment["DELEX_HOME"]) / "report"] * (command == "report")
            words = [sys.executable, "-m", "delex", command, corpus, "--rows", 5000, *MODELS, *flags, *out]
            figures.append(run(words, environment))
    (base, base_memory), (ours, memory) = figures
    compare(f"A report / an evaluation, on 5,000 pairs of {corpus}", ours, base, "at most 3")
    compare("Their peak memory", memory, base_memory, "none", "MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
