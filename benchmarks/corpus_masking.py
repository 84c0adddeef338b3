"""`delex mask` on FNC-1 train beside bare spaCy, and its growth with the number of rows."""

import json
import os
import sys
from pathlib import Path

import spacy

from benchmarks.measuring import compare, empty_home, run, seconds
from delex.corpora.loading import load_corpus
from delex.language.pipeline import pipeline_folder

PROCESSES = 2
_MASK = sys.executable, "-m", "delex", "mask", "--processes", PROCESSES
_SAMPLE = 100

# A process of its own, so that both sides pay for starting and for loading the pipeline.
_BARE = """
import json, sys, spacy
for _ in spacy.load(sys.argv[1]).pipe(json.load(open(sys.argv[2])), n_process=int(sys.argv[3]), batch_size=32):
    pass
"""


def against_spacy() -> None:
    corpus = load_corpus("fnc1:train")
    with empty_home() as environment:
        folder = Path(environment["DELEX_HOME"])
        texts = list({text: None for pair in corpus.pairs for text in (pair.claim, pair.evidence)})
        (folder / "texts.json").write_text(json.dumps(texts))
        ours, _ = run([*_MASK, "fnc1:train", "-o", folder / "out.jsonl"], environment)
        bare, _ = run(
            [sys.executable, "-c", _BARE, pipeline_folder(), folder / "texts.json", PROCESSES],
            os.environ | {"OMP_NUM_THREADS": "1"},
        )
    compare(
        f"OA-NER on {corpus.title} / nlp.pipe over its {len(texts):,} distinct texts",
        ours,
        bare,
        "at most 3",
    )
    nlp, sample = spacy.load(pipeline_folder()), corpus.sample(_SAMPLE).pairs
    pairwise = seconds(lambda: [(nlp(p.claim), nlp(p.evidence)) for p in sample]) * len(corpus) / _SAMPLE
    compare(f"spaCy pair by pair, from {_SAMPLE} pairs / OA-NER", pairwise, ours, "at least 15")


def growth() -> None:
    """The larger file repeats the rows of the smaller, SICK's test pairs ten times over."""
    lines = [
        json.dumps({"claim": p.claim, "evidence": p.evidence}) + "\n" for p in load_corpus("sick:test").pairs
    ]
    measured = []
    for copies in (100, 10):
        with empty_home() as environment:
            file = Path(environment["DELEX_HOME"]) / "pairs.jsonl"
            file.write_text("".join(lines) * copies)
            measured.append(run([*_MASK, file, "-o", file.with_name("out.jsonl")], environment))
    (slow, large), (quick, small) = measured
    compare(f"{100 * len(lines):,} rows / {10 * len(lines):,} rows", slow, quick, "at most 10")
    compare("Their peak memory", large, small, "about 1", "MB")


if __name__ == "__main__":
    against_spacy()
    growth()
