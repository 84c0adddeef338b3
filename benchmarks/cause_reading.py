"""Print random cases that have deciding words, as Markdown, for a reader to judge whether each cause holds.

The method was tuned on dev splits, so these are rows of test splits, taken in a seeded order until there are enough.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from delex.corpora.draws import random_order
from delex.corpora.loading import load_corpus
from delex.language.annotation_cache import DiskStore
from delex.language.bulk import Work
from delex.nli.loading import load_model
from delex.studies.errors.cause_finder import CauseFinder, find_causes
from delex.studies.errors.display import causes

MODELS = ("deberta-fever-lex", "deberta-fever-oaner")
CORPORA = ("fever:test", "rte3:test")
CASES, SEED = 20, 1  # from each corpus
_AT_ONCE = 200  # rows


def cases_of(name: str) -> Iterator[str]:
    corpus, models = load_corpus(name), list(map(load_model, MODELS))
    order = random_order(corpus.pairs, SEED)
    for start in range(0, len(order), _AT_ONCE):
        finder = find_causes(models, corpus.part(np.sort(order[start : start + _AT_ONCE])), Work(DiskStore()))
        yield from (described(finder, row) for row in finder.changes if finder.diagnoses[row].deciding)


def described(finder: CauseFinder, row: int) -> str:
    found, (case,) = finder.diagnoses[row], causes.table(finder, [row]).to_dict("records")
    masked = found.read[finder.models[1]]
    lines = {
        "Claim": case["claim"],
        "Evidence": case["evidence"],
        "Right answer": case["gold"],
        "Masked claim": masked.claim.text,
        "Masked evidence": masked.evidence.text,
        "The unmasked model says": case["first_prediction"],
        "The masked model says": case["second_prediction"],
        "Cause": f"**{causes.TITLES[found.cause]}.** {case['explanation']}",
        "Deciding words": "; ".join(found.words),
    }
    return "\n".join(f"- {title}: {text}" for title, text in lines.items())


def main() -> None:
    cases = ((name, case) for name in CORPORA for case in islice(cases_of(name), CASES))
    for number, (name, case) in enumerate(cases, 1):
        print(f"## Case {number} ({name})\n\n{case}\n", flush=True)


if __name__ == "__main__":
    main()
