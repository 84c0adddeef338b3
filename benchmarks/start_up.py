"""From process start to the home page's first result, beside importing the libraries and loading spaCy."""

import statistics
import sys
import time

from benchmarks.measuring import compare, megabytes, run
from benchmarks.visiting import Visitor, served
from delex.language.pipeline import pipeline_folder

_BARE = "import sys, streamlit, torch, spacy; spacy.load(sys.argv[1])"


def main() -> None:
    rounds = []
    for _ in range(3):
        bare, _ = run([sys.executable, "-c", _BARE, pipeline_folder()])
        start = time.perf_counter()
        with served() as server:
            assert "dx-verdict" in Visitor(server).html
            rounds.append((time.perf_counter() - start, bare, megabytes(server.pid)))
    ours, bare, memory = map(statistics.median, zip(*rounds, strict=True))
    compare("Start to first result / imports and pipeline", ours, bare, "at most 3")
    print(f"Resident: {memory:.0f} MB (target: under 1,200)")


if __name__ == "__main__":
    main()
