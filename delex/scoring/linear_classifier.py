"""A linear classifier, cross-validated by group: how far a shortcut alone predicts the label."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from delex.corpora.draws import group_ranks, random_order
from delex.corpora.pairs import Pair
from delex.corpora.repeats import near_repeats
from delex.statistics import Estimate, balanced_accuracy, membership, quarters

FOLDS = 5
MOST_FITTED = 20_000  # pairs in a fold's fit, so that a large corpus is quick too


class ShortcutScore(NamedTuple):
    """A classifier's balanced accuracy, which is its recall averaged over the labels, beside that of guessing."""

    accuracy: Estimate
    chance: float

    @property
    def is_clear(self) -> bool:
        """Whether the whole interval lies above guessing."""
        return self.accuracy.low is not None and self.accuracy.low > self.chance


class CrossValidation:
    """Labelled pairs in folds that keep each group together.

    No claim is judged by a classifier that was fitted on it or on a near-duplicate. With `by_evidence`, that holds
    of the evidence. A label that is in fewer groups than there are folds is neither learnt nor scored.
    """

    def __init__(
        self, pairs: Sequence[Pair], by_evidence: bool = False, claims: NDArray[np.intp] | None = None
    ) -> None:
        labels, self._gold = np.unique([str(pair.label) for pair in pairs], return_inverse=True)
        self.repeats = near_repeats(pairs, by_evidence, claims)
        groups = self.repeats.groups
        self._texts = self.repeats.evidence if by_evidence else self.repeats.claims
        is_common = np.array([len(set(groups[self._gold == n])) >= FOLDS for n in range(len(labels))])
        self.labels: list[str] = labels[is_common].tolist()
        self._is_scored, order = is_common[self._gold], random_order(pairs)
        self._folds, self._order = group_ranks(pairs, groups) % FOLDS, order[self._is_scored[order]]

    @property
    def is_possible(self) -> bool:
        return len(self.labels) > 1

    def is_right(self, features: csr_array) -> NDArray[np.bool_]:
        """Whether each pair's label is predicted from its row of `features` by an SVM that was fitted on the other folds.

        Every label weighs the same in the fit, however rare.
        """
        from sklearn.exceptions import ConvergenceWarning  # slow to import
        from sklearn.svm import LinearSVC

        features.indices = features.indices.astype(np.int32)
        features.indptr = features.indptr.astype(np.int32)
        gold, predicted = self._gold, np.empty_like(self._gold)
        # Pairs with the same features and label are fitted as one, which is far quicker where a long text repeats.
        digests = features @ np.random.default_rng(0).integers(2**36, size=features.shape[1])
        kinds = np.unique(digests, return_inverse=True)[1] * (gold.max() + 1) + gold
        for fold in range(FOLDS):
            held = self._folds == fold
            fitted = self._order[~np.isin(self._texts[self._order], self._texts[held])][:MOST_FITTED]
            if len(set(gold[fitted])) < 2 or not features.shape[1]:
                predicted[held] = gold[self._order[0]]
                continue
            _, firsts, copies = np.unique(kinds[fitted], return_index=True, return_counts=True)
            sizes, distinct = np.bincount(gold[fitted]), fitted[firsts]
            weights = copies * sizes[sizes > 0].mean() / sizes[gold[distinct]]
            classifier = LinearSVC(C=0.1, tol=0.01, max_iter=100, random_state=0)
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                classifier.fit(features[distinct], gold[distinct], weights)
            predicted[held] = classifier.predict(features[held])
        return np.asarray(predicted == gold)

    def score(self, is_right: NDArray[np.bool_], tests: int = 1) -> ShortcutScore:
        """Score what `is_right` returned. The interval is widened if so many `tests` are read together."""
        kept = self._is_scored
        accuracy = balanced_accuracy(is_right[kept], self._gold[kept], self.repeats.groups[kept], tests)
        return ShortcutScore(accuracy, 1 / len(self.labels))


def text_features(texts: Sequence[str]) -> csr_array:
    """What a classifier sees of each text: its words, its pairs of words, and its quarter by length."""
    from sklearn.feature_extraction.text import CountVectorizer  # slow to import

    places = {text: place for place, text in enumerate(sorted(set(texts)))}
    vectorizer = CountVectorizer(token_pattern=r"\w+|\S|^\s*$", ngram_range=(1, 2), binary=True, dtype=float)
    words = csr_array(vectorizer.fit_transform(places))[[places[text] for text in texts]]
    lengths = np.array([len(text.split()) for text in texts])
    by_length = membership(np.searchsorted([high for _, high in quarters(lengths)], lengths)).T
    return csr_array(hstack([words[:, np.flatnonzero(words.sum(0) > 1)], by_length], "csr")).sorted_indices()
