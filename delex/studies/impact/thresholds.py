"""Fit and score a classifier that calls a pair positive when a distance is small enough."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

FitMeasure = Literal["accuracy", "F1"]
Fold = tuple[NDArray[np.intp], NDArray[np.intp]]  # the rows to fit on, and the rows to score

_BALANCED = 0.4, 0.6


class Fit(NamedTuple):
    """A classifier that was fitted on distances."""

    column: int  # of the distances
    threshold: float


def measure_for(is_positive: NDArray[np.bool_]) -> FitMeasure:
    return "accuracy" if _BALANCED[0] <= is_positive.mean() <= _BALANCED[1] else "F1"


def fit(distances: NDArray[np.float64], is_positive: NDArray[np.bool_], measure: FitMeasure) -> Fit:
    """Choose the column of `distances`, (pairs, candidates), and the threshold that score best."""
    order = distances.argsort(0, kind="stable")
    ends = np.ones((1, distances.shape[1]))
    ranked = np.vstack([-np.inf * ends, np.take_along_axis(distances, order, 0), np.inf * ends])
    hits = np.vstack([0 * ends, is_positive[order].cumsum(0)])
    called = np.arange(len(hits))[:, None]
    scores = _score(hits, called, is_positive.sum(), len(is_positive), measure)
    scores[ranked[:-1] == ranked[1:]] = -1  # no threshold parts equal distances
    column, cut = divmod(int(scores.T.argmax()), len(scores))
    return Fit(column, float(ranked[cut : cut + 2, column].mean()))


def held_out_score(
    distances: NDArray[np.float64], is_positive: NDArray[np.bool_], folds: Sequence[Fold], measure: FitMeasure
) -> float:
    """Fit on each fold's training rows, and return one score over the held-out rows of all folds."""
    calls = []
    for train, test in folds:
        column, threshold = fit(distances[train], is_positive[train], measure)
        calls.append(distances[test, column] <= threshold)
    called, gold = np.concatenate(calls), is_positive[np.concatenate([test for _, test in folds])]
    return float(_score((called & gold).sum(), called.sum(), gold.sum(), len(gold), measure))


def _score(
    hits: ArrayLike, called: ArrayLike, positives: int, pairs: int, measure: FitMeasure
) -> NDArray[np.float64]:
    twice, either = 2 * np.asarray(hits, float), np.asarray(called, float) + positives
    if measure == "accuracy":
        return np.asarray((pairs - either + twice) / pairs)
    return np.asarray(twice / np.maximum(either, 1))
