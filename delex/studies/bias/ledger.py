"""What a masking does to a corpus's biases: which it removes, which it leaves, and which it creates."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.sparse import hstack

from delex.corpora.corpus import Corpus
from delex.progress import Progress
from delex.scoring.linear_classifier import CrossValidation
from delex.terms.bias_significance import ranked
from delex.terms.counts import Counts
from delex.terms.extraction import KINDS, Side, TermIndex, lowered
from delex.vocabulary import masking_title

# What the classifier sees -> masking -> balanced accuracy
Shortcuts = dict[str, dict[str, float]]

_WORDS = ("word", "ss word", "ss entity")  # what a masking leaves as text
_SEEN: dict[str, tuple[dict[str, Sequence[str]], tuple[Side, ...]]] = {
    "names alone": ({"lex": ["entity"]}, ("claim", "evidence")),
    "tags alone": (
        {masking: [k for k in KINDS[masking] if k not in _WORDS] for masking in ("oaner", "oaner-ss")},
        ("claim", "evidence"),
    ),
    "the claim alone": (
        {masking: [k for k in kinds if "overlap" not in k] for masking, kinds in KINDS.items()},
        ("claim",),
    ),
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


def shortcuts(corpus: Corpus, index: TermIndex, progress: Progress) -> Shortcuts:
    """How well a linear classifier predicts the label from a part of each pair, cross-validated by group.

    It is empty for a corpus with one label or too few groups.
    """
    if not (folds := CrossValidation(corpus.pairs)).is_possible:
        return {}
    found: Shortcuts = {seen: {} for seen in _SEEN}
    tasks = [(seen, masking) for seen, (maskings, _) in _SEEN.items() for masking in maskings]
    for done, (seen, masking) in enumerate(tasks, 1):
        kinds, sides = _SEEN[seen]
        features = hstack([index.on(side)[:, index.of_kinds(kinds[masking])] for side in sides], "csr", float)
        right = np.bincount(folds.gold, folds.is_right(features, balanced=True))
        found[seen][masking] = round(float(np.mean(right / np.bincount(folds.gold))), 4)
        progress("Fitting simple classifiers", done, len(tasks))
    return found


def shortcuts_table(found: Shortcuts, labels: int) -> pd.DataFrame:
    maskings = dict.fromkeys(masking for scores in found.values() for masking in scores)
    rows = [
        {"the classifier sees": seen, "guessing": round(100 / labels, 1)}
        | {masking_title(m): round(100 * scores[m], 1) if m in scores else None for m in maskings}
        for seen, scores in found.items()
    ]
    return pd.DataFrame(rows)
