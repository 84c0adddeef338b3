"""Shift a classifier's thresholds, so that it answers some labels more readily and others less.

A shift is a weight for each label. The shifted answer is the label whose probability times its weight is largest.
"""

import numpy as np
from numpy.typing import NDArray

from delex.statistics.estimates import Floats

Labels = NDArray[np.intp]

_MOST_ROUNDS = 20


def shifted_out_of_fold(probabilities: Floats, gold: Labels, folds: NDArray[np.intp]) -> Labels:
    """Each pair's answer under the weights that suit the pairs of the other folds. The arguments are by pair."""
    answers = np.empty(len(gold), np.intp)
    for fold in np.unique(folds):
        is_held = folds == fold
        weights = best_weights(probabilities[~is_held], gold[~is_held])
        answers[is_held] = (probabilities[is_held] * weights).argmax(1)
    return answers


def best_weights(probabilities: Floats, gold: Labels) -> Floats:
    """The weights under which most pairs are right, found by improving one label's at a time. The largest is 1.

    Args:
        probabilities: (pairs, labels). No weight makes an answer of a label whose probability is zero.
        gold: each pair's right label, numbered from 0.
    """
    with np.errstate(divide="ignore"):
        scores = np.log(probabilities, dtype=float)
    offsets = np.zeros(scores.shape[1])
    for _ in range(_MOST_ROUNDS):
        moves = [_best_move(scores + offsets, gold, label) for label in range(len(offsets))]
        label = max(range(len(moves)), key=lambda moved: moves[moved][0])
        gain, step = moves[label]
        if gain <= 0:
            break
        offsets[label] += step
    return np.asarray(np.exp(offsets - offsets.max()))


def _best_move(scores: Floats, gold: Labels, label: int) -> tuple[int, float]:
    """The most right answers that can be gained by adding one number to a label's scores, and the smallest such number."""
    others = np.where(np.arange(scores.shape[1]) == label, -np.inf, scores)
    with np.errstate(invalid="ignore"):
        needed = others.max(1) - scores[:, label]  # a pair gets the label once the step is past this
    gains = (gold == label).astype(int) - (gold == others.argmax(1))
    is_open = np.isfinite(needed)
    if not is_open.any():
        return 0, 0
    edges, places = np.unique(needed[is_open], return_inverse=True)
    steps = np.concatenate([[edges[0] - 1], (edges[:-1] + edges[1:]) / 2, [edges[-1] + 1]])
    totals = np.concatenate([[0], np.bincount(places, gains[is_open]).cumsum()])
    best = np.lexsort((abs(steps), -totals))[0]
    return int(totals[best] - totals[edges.searchsorted(0)]), float(steps[best])
