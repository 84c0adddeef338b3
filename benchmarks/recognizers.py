"""Name leaks and speed with other spaCy pipelines, and how much of HealthVer the medical list reaches.

Give each pipeline by name or folder: python -m benchmarks.recognizers en_core_web_trf
"""

import sys
import time
from dataclasses import replace
from functools import partial

from benchmarks.leaks import leaked_words
from delex.corpora.loading import load_corpus
from delex.corpora.pairs import texts_of
from delex.language.annotation import annotate
from delex.language.bulk import Work, map_pairs
from delex.language.pipeline import NAME
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER
from delex.results.recipes import MEDICAL


def main() -> None:
    corpus = load_corpus("fever:dev").sample(300)
    texts = texts_of(corpus.pairs)
    for name in ("", *sys.argv[1:]):
        policy = replace(OANER, recognizer=name)
        mask_pair(annotate("Warm it up.", "Load the pipeline.", [name]), policy)
        start = time.perf_counter()
        leaked, words = map(
            sum, zip(*map_pairs(partial(leaked_words, policy=policy), texts, Work(), [name]), strict=True)
        )
        speed = len(texts) / (time.perf_counter() - start)
        print(
            f"{name or NAME}: {leaked} of {words:,} unmasked, {leaked / words:.2%}; {speed:.1f} pairs a second"
        )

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
