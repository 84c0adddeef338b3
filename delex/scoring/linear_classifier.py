"""A linear classifier, cross-validated by group: how far a shortcut alone predicts the label."""

import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from delex.corpora.draws import group_ranks, random_order
from delex.corpora.pairs import Pair
from delex.corpora.splits import groups_of

FOLDS = 5


class CrossValidation:
    """Labelled pairs in folds that keep each group together. `gold` is each pair's label, numbered from 0."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self.gold = np.unique([str(pair.label) for pair in pairs], return_inverse=True)[1]
        self.groups = groups_of(pairs)
        self._folds, self._order = group_ranks(pairs, self.groups) % FOLDS, random_order(pairs)

    @property
    def is_possible(self) -> bool:
        """Whether there are two labels, and a group for each fold."""
        return bool(self.gold.max() > 0 and self.groups.max() + 1 >= FOLDS)

    def is_right(
        self, features: csr_array, balanced: bool = False, most_fitted: int | None = None
    ) -> NDArray[np.bool_]:
        """Whether each pair's label is predicted by a linear SVM that was fitted on the other folds.

        Args:
            features: (pairs, features).
            balanced: whether every label weighs the same, however rare.
            most_fitted: fit each fold on a sample of so many pairs, so that a large corpus is quick too.
        """
        from sklearn.exceptions import ConvergenceWarning  # slow to import
        from sklearn.svm import LinearSVC

        features.indices, features.indptr = (
            features.indices.astype(np.int32),
            features.indptr.astype(np.int32),
        )
        gold, predicted = self.gold, np.empty_like(self.gold)
        for fold in range(FOLDS):
            held = np.flatnonzero(self._folds == fold)
            fitted = self._order[self._folds[self._order] != fold][:most_fitted]
            if len(set(gold[fitted])) == 1 or not features.shape[1]:
                predicted[held] = np.bincount(gold[fitted]).argmax()
                continue
            classifier = LinearSVC(
                C=0.1, class_weight="balanced" if balanced else None, tol=0.01, random_state=0
            )
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                predicted[held] = classifier.fit(features[fitted], gold[fitted]).predict(features[held])
        return np.asarray(predicted == gold)
