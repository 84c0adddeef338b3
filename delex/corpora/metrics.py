"""Scores of predicted labels, computed from confusion matrices so that resampling them is quick."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from delex.corpora.labels import NO_LABEL, Meaning, in_order, meaning_of

Measure = Literal["accuracy", "macro_f1", "fnc_score"]
Confusion = NDArray[np.float64]  # (..., gold, predicted)

MEASURE_TITLES: dict[Measure, str] = {
    "accuracy": "accuracy",
    "macro_f1": "macro-F1",
    "fnc_score": "FNC score",
}


def confusions(
    gold: NDArray[np.integer],
    predicted: NDArray[np.integer],
    groups: NDArray[np.intp] | None = None,
    *,
    size: int,
) -> Confusion:
    """Count pairs by group, gold label and predicted label, each given as a number. With no groups there is one."""
    groups = np.zeros(len(gold), np.intp) if groups is None else groups
    shape = groups.max(initial=0) + 1, size, size
    cells = np.ravel_multi_index((groups, gold, predicted), shape)
    return np.bincount(cells, minlength=int(np.prod(shape))).reshape(shape).astype(float)


def measures_for(labels: Sequence[str]) -> tuple[Measure, ...]:
    """The measures that apply to these labels. The first is the corpus's official one."""
    is_fnc = Meaning.UNRELATED in map(meaning_of, labels)
    return ("fnc_score", "accuracy", "macro_f1") if is_fnc else ("accuracy", "macro_f1")


def score(measure: Measure, confusion: Confusion, labels: Sequence[str]) -> NDArray[np.float64]:
    """Compute one measure, from 0 to 1, for each confusion matrix. Macro-F1 is over the labels that occur as gold."""
    right, gold = confusion.diagonal(axis1=-2, axis2=-1), confusion.sum(-1)
    if measure == "accuracy":
        return np.asarray(right.sum(-1) / gold.sum(-1))
    if measure == "macro_f1":
        f1 = 2 * right / (gold + confusion.sum(-2)).clip(min=1)
        return np.asarray(f1.sum(-1) / (gold > 0).sum(-1))
    # A quarter point for telling related from unrelated, and the rest for the right related label.
    related = np.array([meaning_of(label) is not Meaning.UNRELATED for label in labels])
    points = 0.25 * (related[:, None] == related) + 0.75 * np.diag(related)
    points[:, [label == NO_LABEL for label in labels]] = 0
    return np.asarray((confusion * points).sum((-2, -1)) / (gold @ points.diagonal()))


def scores(confusion: Confusion, labels: Sequence[str]) -> dict[str, float]:
    return {measure: round(float(score(measure, confusion, labels)), 4) for measure in measures_for(labels)}


def scores_of(gold: Sequence[str], predicted: Sequence[str]) -> dict[str, float]:
    labels = in_order([*gold, *predicted])
    places = np.array([list(map(labels.index, side)) for side in (gold, predicted)])
    return scores(confusions(*places, size=len(labels))[0], labels)


def constant_baselines(
    gold_counts: NDArray[np.float64], labels: Sequence[str]
) -> dict[str, dict[str, float]]:
    """The scores of a model that always gives one answer, for each label."""
    answers = np.eye(len(labels))
    return {
        label: scores(np.outer(gold_counts, answer), labels)
        for label, answer in zip(labels, answers, strict=True)
    }
