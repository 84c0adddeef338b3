"""Row weights that flatten the leans of a corpus's strongest phrases, after Schuster et al. (2019)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from delex.corpora.corpus import Corpus, Row
from delex.corpora.pairs import Pair
from delex.corpora.repeats import exact_repeats
from delex.statistics import effective_size
from delex.terms.bias_significance import ranked
from delex.terms.counts import count_terms
from delex.terms.extraction import Term
from delex.terms.phrases import index_phrases

MOST_PHRASES = 100
MOST_WEIGHT = 10  # and the least is its inverse, so that a few rows never stand for a whole label
_ROUNDS = 50


class Reweighting(NamedTuple):
    """Row weights, with each phrase's lean before and after them.

    A lean is how far a phrase's label shares lie from the corpus's, 0 to 1.
    """

    weights: NDArray[np.float64]  # their mean is one within each label
    phrases: list[str]
    leans_before: NDArray[np.float64]
    leans_after: NDArray[np.float64]

    @property
    def effective_size(self) -> float:
        """The effective sample size of the weighted rows."""
        return effective_size(self.weights)


def reweight(pairs: Sequence[Pair], added: Sequence[Pair]) -> Reweighting:
    """Weights for labelled pairs, and then for those `added` to them, which have no say in the choice of phrases.

    The phrases are those in claims that lean significantly, by LMI. The weights come from raking: each
    phrase's rows in turn are scaled to the labels' shares in the whole, and then each label to its own total.
    """
    corpus, index = Corpus("", [Row(pair, {}) for pair in pairs]), index_phrases([*pairs, *added])
    own = replace(index, claim=index.claim[: len(pairs)], evidence=index.evidence[: len(pairs)])
    # A model can learn a phrase that leans only because its claims are long or reworded, so neither is allowed for.
    counts = count_terms(corpus, own, ["claim"], exact_repeats(pairs)) if own.claim.nnz else None
    table = ranked(replace(counts, lengths=()), ["phrase"], "claim") if counts else None
    phrases = [] if table is None else list(table["term"][table["significant"]][:MOST_PHRASES])
    holders = [index.pairs_with(Term("phrase", phrase), "claim") for phrase in phrases]

    gold = np.unique([str(pair.label) for pair in (*pairs, *added)], return_inverse=True)[1]
    totals, weights = np.bincount(gold), np.ones(len(gold))

    def leans() -> NDArray[np.float64]:
        sums = np.array([np.bincount(gold[rows], weights[rows], len(totals)) for rows in holders])
        sums = sums.reshape(-1, len(totals))
        return np.asarray(np.abs(sums / sums.sum(1, keepdims=True) - totals / len(gold)).sum(1) / 2)

    before = leans()
    for _ in range(_ROUNDS):
        for rows in reversed(holders):  # the strongest has the last word
            sums = np.bincount(gold[rows], weights[rows], len(totals))
            wanted = totals * sums.sum() / totals[sums > 0].sum()  # no weight can supply a missing label
            scaled = weights[rows] * wanted[gold[rows]] / sums[gold[rows]]
            weights[rows] = scaled.clip(1 / MOST_WEIGHT, MOST_WEIGHT)
        weights = (weights * (totals / np.bincount(gold, weights))[gold]).clip(1 / MOST_WEIGHT, MOST_WEIGHT)
    return Reweighting(weights.round(4), phrases, before, leans())
