"""Test the faithfulness of an importance method: delete the tokens that it ranks first, and watch the model."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from delex.corpora.draws import lot
from delex.nli.attribution.importance import Importance, after_deletions
from delex.nli.interface import Method, NLIModel

DELETED = (0.0, 0.05, 0.1, 0.2, 0.3, 0.5)  # shares of a pair's tokens
RANDOM = "random"
_RANDOM_ORDERS = 5


def deletion_curves(
    model: NLIModel, by_method: Mapping[Method, Importance]
) -> dict[str, NDArray[np.float64]]:
    """Delete the top tokens step by step, and follow the probability.

    For each method, and for RANDOM, the explained label's probability at each share in DELETED.
    """
    first = next(iter(by_method.values()))
    count, random = len(first.scores), np.random.default_rng(lot(*first.read.texts()))
    ranks = [np.argsort(-each.scores, kind="stable").argsort() for each in by_method.values()]
    ranks += [random.permutation(count) for _ in range(_RANDOM_ORDERS)]
    reads = [first.read.keeping(rank >= np.ceil(share * count)) for rank in ranks for share in DELETED]
    probabilities = after_deletions(model, reads, first.prediction)[:, model.labels.index(first.target)]
    curves = probabilities.reshape(len(ranks), -1).astype(float)
    return {**dict(zip(by_method, curves, strict=False)), RANDOM: curves[len(by_method) :].mean(0)}


def mean_fall(curve: NDArray[np.float64]) -> float:
    return float(curve[0] - curve[1:].mean())
