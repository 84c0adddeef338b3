"""What a masking does to a corpus's biases: which it removes, which it leaves, and which it creates."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack

from delex.corpora.corpus import Corpus
from delex.language.bulk import Work
from delex.masking.policy import LEX, OANER, OANER_SS, Policy
from delex.scoring.linear_classifier import MOST_FITTED, CrossValidation, text_features
from delex.studies.bias.sources import masked_pairs
from delex.terms.bias_significance import ranked
from delex.terms.counts import Counts
from delex.terms.extraction import KINDS, Side, TermIndex, lowered

# What the classifier sees -> masking -> balanced accuracy
Shortcuts = dict[str, dict[str, float]]

_WORDS = ("word", "ss word", "ss entity")  # what a masking leaves as text
CLAIM_ALONE = "the claim alone"
_SEEN: dict[str, dict[str, Sequence[str]]] = {
    "names alone": {"lex": ["entity"]},
    "tags alone": {
        masking: [k for k in KINDS[masking] if k not in _WORDS] for masking in ("oaner", "oaner-ss")
    },
}


def ledger(counts: Counts, masking: str, side: Side, min_claims: int) -> dict[str, pd.DataFrame]:
    """Sort the significantly biased terms into those that a masking removed, left and created.

    A word is removed if it no longer leans once masked.
    """
    before, after = (ranked(counts, KINDS[each], side, min_claims) for each in ("lex", masking))
    before, after = before[before["significant"]], after[after["significant"]]
    remaining = counts.rows([kind for kind in KINDS[masking] if kind in _WORDS], side)
    pairs = pd.Series(counts.by_label(remaining).sum(1), _keys(remaining))
    is_left = (_keys(before).map(pairs) == before["pairs"]) | _keys(before).isin(_keys(after))
    return {
        "removed": before[~is_left],
        "left": before[is_left],
        "created": after[~after["kind"].isin(_WORDS)],
    }


def _keys(rows: pd.DataFrame) -> pd.Series:
    """A key for each row's term that is the same before and after masking."""
    return rows["kind"].astype(str).str.removeprefix("ss ") + " " + lowered(rows["term"])


def shortcuts(corpus: Corpus, index: TermIndex, work: Work, policy: Policy = OANER_SS) -> Shortcuts:
    """How well a linear classifier predicts the label from a part of each pair, cross-validated by group.

    `index` was made for `policy`. The result is empty unless two labels are each in enough groups.
    """
    sample = corpus.sample(MOST_FITTED)
    if not (folds := CrossValidation(sample.pairs)).is_possible:
        return {}
    places = np.flatnonzero(np.isin(corpus.ids, sample.ids))

    def score(features: csr_array) -> float:
        return round(folds.score(folds.is_right(features)).accuracy.value, 4)

    scores: Shortcuts = {}
    for done, (seen, maskings) in enumerate(_SEEN.items()):
        work.progress("Fitting simple classifiers", done, len(_SEEN))
        scores[seen] = {
            masking: score(hstack([part.claim[places], part.evidence[places]], "csr", float))
            for masking, part in zip(maskings, map(index.only, maskings.values()), strict=True)
        }
    scores[CLAIM_ALONE] = {
        masking: score(text_features([pair.claim for pair in masked_pairs(sample, each, work)]))
        for masking, each in zip(KINDS, (LEX, OANER, policy), strict=True)
    }
    return scores


def chance_of_guessing(corpus: Corpus) -> float:
    """The balanced accuracy of guessing among the labels that are common enough to count in a corpus's `shortcuts`."""
    return 1 / len(CrossValidation(corpus.sample(MOST_FITTED).pairs).labels)
