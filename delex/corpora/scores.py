"""Scores of predicted labels, computed from confusion matrices so that resampling them is quick."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Confusion = NDArray[np.float64]  # (..., gold, predicted)


def confusion(gold: Sequence[str], predicted: Sequence[str], labels: Sequence[str]) -> Confusion:
    place = {label: index for index, label in enumerate(labels)}
    matrix = np.zeros((len(labels), len(labels)))
    np.add.at(matrix, ([place[label] for label in gold], [place[label] for label in predicted]), 1)
    return matrix


def accuracy(gold: Sequence[str], predicted: Sequence[str]) -> float:
    return float(np.mean(np.array(gold) == np.array(predicted)))


def macro_f1(gold: Sequence[str], predicted: Sequence[str]) -> float:
    m = confusion(gold, predicted, sorted({*gold, *predicted}))
    return float((2 * m.diagonal() / (m.sum(0) + m.sum(1)))[m.sum(1) > 0].mean())
