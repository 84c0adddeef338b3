"""From process start to the home page's masked pair and verdicts, beside importing the libraries and loading spaCy."""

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
            visitor = Visitor(server)
            shown = (visitor.first_shown(f'class="dx-{piece}') - start for piece in ("text", "verdict"))
            rounds.append((*shown, bare, megabytes(server.pid)))
    masked, verdicts, bare, memory = map(statistics.median, zip(*rounds, strict=True))
    compare("Start to the masked pair / imports and pipeline", masked, bare, "at most 1.2")
    compare("Start to the verdicts / the same", verdicts, bare, "at most 1.8")
    print(f"Resident: {memory:.0f} MB")


if __name__ == "__main__":
    main()
