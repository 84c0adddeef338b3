"""Leaks, types, links and speed with other recognizers, and how much of HealthVer the medical list reaches.

Name each as a policy does: python -m benchmarks.recognizers en_core_web_md hf:dslim/bert-base-NER
"""

import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks import gum
from benchmarks.leaks import leaked_words
from delex import paths
from delex.corpora.loading import load_corpus
from delex.corpora.pairs import texts_of
from delex.language.annotation import annotate
from delex.language.annotation_cache import DiskStore
from delex.language.bulk import Work, map_pairs
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER, Policy
from rebuild.experiments.settings import MEDICAL

_STREUSLE_TYPES = {"n.PERSON": "person", "n.LOCATION": "location", "n.GROUP": "organization"}


def streusle_figures(file: Path, policy: Policy) -> dict[str, tuple[int, int]]:
    """Leaks and wrong types among STREUSLE's proper nouns for people, places and groups, each with its total."""
    names = []
    for block in file.read_text("utf-8").strip().split("\n\n"):
        text, end = block.partition("# text = ")[2].partition("\n")[0], 0
        for cells in (line.split("\t") for line in block.split("\n")):
            if cells[0].isdigit():
                start = text.index(cells[1], end)
                end = start + len(cells[1])
                if cells[3] == "PROPN" and cells[13] in _STREUSLE_TYPES:
                    names.append((text, start, _STREUSLE_TYPES[cells[13]]))
    texts = [("It is so.", text) for text, _, _ in names]
    masked = map_pairs(partial(mask_pair, policy=policy), texts, Work(), [policy.recognizer])
    is_wrong = [
        span.tag.type != gold
        for (_, start, gold), pair in zip(names, masked, strict=True)
        for span in pair.evidence.spans
        if span.start <= start < span.end
    ]
    return {
        "names leaked": (len(names) - len(is_wrong), len(names)),
        "names mistyped": (sum(is_wrong), len(is_wrong)),
    }


def _show(corpus: str, figures: dict[str, tuple[int, int]]) -> None:
    for name, (count, total) in figures.items():
        print(f"  {corpus}, {name}: {count / total:.2%} ({count:,} of {total:,})", flush=True)


def main() -> None:
    texts = texts_of(load_corpus("fever:dev").sample(300).pairs)
    streusle = (paths.data_folder() or paths.home() / "corpora") / "streusle" / "streusle.ud_dev.conllulex"
    for name in ("", *sys.argv[1:]):
        policy = replace(OANER, recognizer=name)
        mask_pair(annotate("Warm it up.", "Load the pipeline.", [name]), policy)
        start = time.process_time()
        found = map_pairs(partial(leaked_words, policy=policy), texts, Work(), [name])
        print(
            f"{name or 'our tagger'}: {len(texts) / (time.process_time() - start):.1f} pairs a second of CPU time"
        )
        leaked, words = map(sum, zip(*found, strict=True))
        _show("FEVER", {"capitalised words unmasked": (leaked, words)})
        if streusle.exists():
            _show("STREUSLE", streusle_figures(streusle, policy))
        if file := gum.gum_file():
            _show("GUM", gum.score_file(file, Work(DiskStore()), policy).figures())

    corpus, work = load_corpus("healthver:test"), Work()
    for policy in (OANER, MEDICAL):
        masked = map_pairs(partial(mask_pair, policy=policy), texts_of(corpus.pairs), work)
        tags = sum(len(each.claim.spans) + len(each.evidence.spans) for each in masked) / len(masked)
        shared = sum(any(span.tag.side == "c" for span in each.evidence.spans) for each in masked) / len(
            masked
        )
        print(f"{corpus.title}, {policy.name}: {tags:.1f} tags a pair; {shared:.1%} have a tag on both sides")


if __name__ == "__main__":
    main()
