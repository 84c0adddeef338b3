"""The hard subset of a corpus: the rows that a claim-only classifier gets wrong."""

import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from delex.corpora.pairs import Pair
from delex.corpora.splits import groups_of

FOLDS = 5
_MOST_FITTED = 20_000  # rows in a fold's fit, so that a large corpus is quick too


def hard_rows(pairs: Sequence[Pair]) -> NDArray[np.bool_] | None:
    """Whether each labelled pair is missed by a classifier that was fitted on the claims of other groups.

    It is a linear SVM over a claim's words and pairs of words. None with one label, or fewer groups than folds.
    """
    from sklearn.exceptions import ConvergenceWarning  # slow to import
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.svm import LinearSVC

    gold, groups = np.unique([str(pair.label) for pair in pairs], return_inverse=True)[1], groups_of(pairs)
    if gold.max() == 0 or groups.max() + 1 < FOLDS:
        return None
    vectorizer = CountVectorizer(token_pattern=r"\w+|\S", ngram_range=(1, 2), binary=True, dtype=float)
    features = vectorizer.fit_transform(pair.claim for pair in pairs)
    random, predicted = np.random.default_rng(0), np.empty_like(gold)
    folds = random.permutation(groups.max() + 1)[groups] % FOLDS
    for fold in range(FOLDS):
        fitted, held = random.permutation(np.flatnonzero(folds != fold))[:_MOST_FITTED], folds == fold
        if len(set(gold[fitted])) == 1:
            predicted[held] = gold[fitted[0]]
            continue
        seen = np.unique(features[fitted].indices)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            classifier = LinearSVC(C=0.1, dual=True, tol=0.1, max_iter=50, random_state=0)
            classifier.fit(features[fitted][:, seen], gold[fitted])
        predicted[held] = classifier.predict(features[held][:, seen])
    return np.asarray(predicted != gold)
