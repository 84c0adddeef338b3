"""A linear classifier, cross-validated by group: how far a shortcut alone predicts the label."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

FOLDS = 5


def out_of_fold(
    features: csr_array,
    gold: NDArray[np.intp],
    groups: NDArray[np.intp],
    balanced: bool = False,
    most_fitted: int | None = None,
) -> NDArray[np.intp]:
    """Predict each pair's label with a linear SVM that was fitted on the pairs of other groups.

    Args:
        features: (pairs, features).
        gold: each pair's label, as a number.
        groups: each pair's group. There must be at least FOLDS.
        balanced: whether every label weighs the same, however rare.
        most_fitted: fit each fold on a seeded sample of so many pairs, so that a large corpus is quick too.
    """
    from sklearn.exceptions import ConvergenceWarning  # slow to import
    from sklearn.model_selection import GroupKFold
    from sklearn.svm import LinearSVC

    features.indices, features.indptr = features.indices.astype(np.int32), features.indptr.astype(np.int32)
    predicted = np.empty_like(gold)
    for fitted, held in GroupKFold(FOLDS, shuffle=True, random_state=0).split(gold, groups=groups):
        fitted = np.sort(np.random.default_rng(0).permutation(fitted)[:most_fitted])
        if len(set(gold[fitted])) == 1 or not features.shape[1]:
            predicted[held] = gold[fitted[0]]
            continue
        classifier = LinearSVC(C=0.1, class_weight="balanced" if balanced else None, tol=0.01, random_state=0)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            predicted[held] = classifier.fit(features[fitted], gold[fitted]).predict(features[held])
    return predicted


def can_cross_validate(gold: NDArray[np.intp], groups: NDArray[np.intp]) -> bool:
    """Whether there are two labels, and a group for each fold. Both are numbered from 0."""
    return bool(gold.max() > 0 and groups.max() + 1 >= FOLDS)
