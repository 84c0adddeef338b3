"""The hard subset of a corpus: the rows that a claim-only classifier gets wrong."""

from typing import NamedTuple

import numpy as np

from delex.analysis.linear_classifier import CrossValidation
from delex.corpora.corpus import Corpus
from delex.statistics import paired_difference

_MOST_FITTED = 20_000  # rows in a fold's fit


class HardSubset(NamedTuple):
    """The rows that a classifier gets wrong from the claim alone, and how good that classifier is."""

    corpus: Corpus
    claim_only_accuracy: float
    commonest_share: float  # the accuracy of always answering the commonest label
    beats_chance: (
        bool  # if the classifier is not clearly better than that, its errors say nothing of the rows
    )


def hard_subset(corpus: Corpus) -> HardSubset | None:
    """Find the hard subset of a labelled corpus, with a linear SVM over a claim's words and pairs of words.

    There is none with one label, or with fewer groups than folds.
    """
    from sklearn.feature_extraction.text import CountVectorizer  # slow to import

    if not (folds := CrossValidation(corpus.pairs)).is_possible:
        return None
    vectorizer = CountVectorizer(token_pattern=r"\w+|\S", ngram_range=(1, 2), binary=True, dtype=float)
    features = vectorizer.fit_transform(pair.claim for pair in corpus.pairs).sorted_indices()
    is_right = folds.is_right(features, most_fitted=_MOST_FITTED)
    is_commonest = folds.gold == np.bincount(folds.gold).argmax()
    lead = paired_difference(is_commonest, is_right, folds.groups)
    shares = float(is_right.mean()), float(is_commonest.mean())
    return HardSubset(
        corpus.part(np.flatnonzero(~is_right)), *shares, lead.value > 0 and not lead.could_be_zero
    )
