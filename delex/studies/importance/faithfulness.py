"""Test the faithfulness of an importance method: delete the tokens that it ranks first, and watch the model."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from delex.corpora.draws import lot
from delex.nli.attribution.importance import METHOD_TITLES, Importance, after_deletions
from delex.nli.interface import Method, NLIModel

DELETED = (0.0, 0.05, 0.1, 0.2, 0.3, 0.5)  # shares of a pair's tokens
RANDOM = "random"
_RANDOM_ORDERS = 5


def deletion_curves(model: NLIModel, found: Mapping[Method, Importance]) -> dict[str, NDArray[np.float64]]:
    """Delete the top tokens step by step, and follow the probability.

    For each method, and for RANDOM, the explained label's probability at each share in DELETED.
    """
    first = next(iter(found.values()))
    count, random = len(first.scores), np.random.default_rng(lot(*first.read.texts()))
    ranks = [np.argsort(-each.scores, kind="stable").argsort() for each in found.values()]
    ranks += [random.permutation(count) for _ in range(_RANDOM_ORDERS)]
    reads = [first.read.keeping(rank >= np.ceil(share * count)) for rank in ranks for share in DELETED]
    probabilities = after_deletions(model, reads, first.prediction)[:, model.labels.index(first.target)]
    curves = probabilities.reshape(len(ranks), -1).astype(float)
    return {**dict(zip(found, curves, strict=False)), RANDOM: curves[len(found) :].mean(0)}


def mean_fall(curve: NDArray[np.float64]) -> float:
    return float(curve[0] - curve[1:].mean())


def rank_agreement(found: Mapping[Method, Importance]) -> dict[tuple[Method, Method], float]:
    """Spearman's rank correlation between each two importance methods.

    One that scores all tokens alike has no ranks.
    """
    from scipy.stats import spearmanr  # slow to import, and Compare never needs it

    ranked = [method for method, each in found.items() if len(set(each.scores)) > 1]
    return {
        (a, b): float(spearmanr(found[a].scores, found[b].scores).statistic)
        for a, b in combinations(ranked, 2)
    }


def agreement_table(found: Mapping[Method, Importance]) -> pd.DataFrame:
    rows = [
        (" and ".join(map(METHOD_TITLES.__getitem__, methods)).capitalize(), round(rho, 2))
        for methods, rho in rank_agreement(found).items()
    ]
    return pd.DataFrame(rows, columns=["methods", "rank agreement (Spearman)"])
