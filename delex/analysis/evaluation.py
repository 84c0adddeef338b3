"""Score a model on a corpus, and compare two models on the same pairs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binom

from delex.analysis.resampling import Estimate, bootstrap
from delex.corpora.alignment import Alignment, align
from delex.corpora.corpus import Corpus
from delex.corpora.scores import Confusion, Measure, constant_baselines, score, scores
from delex.corpora.splits import groups_of
from delex.language.bulk import Work
from delex.nli.folders import row_digests, trained_rows
from delex.nli.judge import Judge
from delex.nli.model import Model


@dataclass(frozen=True, eq=False)
class Evaluation:
    model: str
    corpus: Corpus  # its labelled rows
    alignment: Alignment
    predicted: NDArray[np.uint8]  # places in `labels`
    trained_on: int = 0  # how many of the rows the model was trained on
    confidence: NDArray[np.float32] | None = None  # in each predicted label

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return self.alignment.labels

    @cached_property
    def gold(self) -> NDArray[np.uint8]:
        place = {label: self.labels.index(scored) for label, scored in self.alignment.gold.items()}
        return np.array([place[str(pair.label)] for pair in self.corpus.pairs], np.uint8)

    @property
    def confusion(self) -> Confusion:
        return np.asarray(self.confusion_by(np.zeros(len(self.gold), np.intp))[0])

    def confusion_by(self, groups: NDArray[np.intp]) -> Confusion:
        """(groups, gold, predicted)"""
        confusion = np.zeros((groups.max() + 1, len(self.labels), len(self.labels)))
        np.add.at(confusion, (groups, self.gold, self.predicted), 1)
        return confusion

    @property
    def scores(self) -> dict[str, float]:
        return scores(self.confusion, self.labels)

    @property
    def baselines(self) -> dict[str, dict[str, float]]:
        return constant_baselines(self.confusion.sum(1), self.labels)

    @cached_property
    def has_confidence(self) -> bool:
        return self.confidence is not None and not np.isnan(self.confidence).all()

    @property
    def warning(self) -> str:
        if not self.trained_on:
            return ""
        return (
            f"{self.model} was trained on {self.trained_on:,} of these {len(self.corpus):,} rows, "
            "so its scores here are too high. Use a test split."
        )


def evaluate(model: Judge, corpus: Corpus, work: Work) -> Evaluation:
    corpus = corpus.labelled()
    alignment = align(model.outputs, corpus.labels)
    outputs = model.probabilities(corpus.pairs, work)
    predicted, confidence = alignment.decide(outputs), alignment.confidence(outputs)
    return Evaluation(model.name, corpus, alignment, predicted, _trained_on(model, corpus), confidence)


def gain(base: Evaluation, other: Evaluation, measure: Measure) -> Estimate:
    """`other` minus `base`. Both must have scored the same rows with the same labels."""
    groups = groups_of(base.corpus.pairs)
    both = np.stack([base.confusion_by(groups), other.confusion_by(groups)], 1)
    return bootstrap(both, lambda totals: np.diff(score(measure, totals, base.labels))[..., 0])


def _trained_on(model: Judge, corpus: Corpus) -> int:
    """Digests are short, so a match or two among many thousand rows is chance, and counts as none."""
    if not isinstance(model, Model):
        return 0
    known, digests = trained_rows(model.folder), row_digests(corpus.pairs)
    matches = np.isin(digests, known)
    by_chance = binom.sf(len(set(digests[matches])) - 1, len(corpus), len(known) / 2**32)
    return int(matches.sum()) if by_chance < 0.01 else 0
