"""Score a model on a corpus, and compare two models on the same pairs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from delex.analysis.evaluation.hard_subset import hard_rows
from delex.corpora.corpus import Corpus
from delex.corpora.label_alignment import Alignment, align
from delex.corpora.metrics import Confusion, Measure, constant_baselines, score, scores
from delex.corpora.splits import groups_of
from delex.language.bulk import Work
from delex.nli.interface import NLIModel
from delex.statistics import Estimate, estimate, mean_over_seeds


@dataclass(frozen=True, eq=False)
class Evaluation:
    """One model's predicted labels for a corpus, beside the gold ones."""

    model: str
    corpus: Corpus  # its labelled rows
    alignment: Alignment
    predicted: NDArray[np.uint8]  # places in `labels`
    trained_on: int = 0  # how many of the rows the model was trained on
    confidence: NDArray[np.float32] | None = None  # in each predicted label
    notes: Sequence[str] = ()  # what else a reader of its scores must know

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
    def hard_subset(self) -> Corpus | None:
        """The rows that a claim-only classifier gets wrong, whatever the model. None if none can be fitted."""
        flags = hard_rows(self.corpus.pairs)
        return None if flags is None else self.corpus.part(np.flatnonzero(flags))

    @cached_property
    def has_confidence(self) -> bool:
        return self.confidence is not None and not np.isnan(self.confidence).all()

    @property
    def warnings(self) -> list[str]:
        seen = (
            f"{self.model} was trained on {self.trained_on:,} of these {len(self.corpus):,} rows, "
            "so its scores here are too high. Use a test split."
        )
        return [seen, *self.notes] if self.trained_on else list(self.notes)

    def part(self, corpus: Corpus) -> "Evaluation":
        """Of some of its rows."""
        if len(corpus) == len(self.corpus):
            return self
        places = {id_: place for place, id_ in enumerate(self.corpus.ids)}
        kept = [places[id_] for id_ in corpus.ids]
        confidence = None if self.confidence is None else self.confidence[kept]
        return replace(self, corpus=corpus, predicted=self.predicted[kept], confidence=confidence)


def evaluate(model: NLIModel, corpus: Corpus, work: Work) -> Evaluation:
    corpus = corpus.labelled()
    alignment = align(model.outputs, corpus.labels)
    notes = [model.warning] if model.warning else []
    outputs = model.probabilities(corpus.pairs, replace(work, warn=notes.append))
    predicted, confidence = alignment.decide(outputs), alignment.confidence(outputs)
    return Evaluation(
        model.name, corpus, alignment, predicted, model.trained_on(corpus.pairs), confidence, notes
    )


def gain(base: Evaluation, other: Evaluation, measure: Measure) -> Estimate:
    """One model's score minus another's, with its interval. Both must have scored the same rows and labels."""
    groups = groups_of(base.corpus.pairs)
    both = np.stack([base.confusion_by(groups), other.confusion_by(groups)], 1)
    return estimate(both, lambda totals: np.diff(score(measure, totals, base.labels))[..., 0])


def gain_over_seeds(runs: Sequence[tuple[Evaluation, Evaluation]], measure: Measure) -> Estimate:
    """The mean `gain` of several seeds' pairs of models, all scored on the same rows."""
    first = runs[0][0]
    groups = groups_of(first.corpus.pairs)
    counts = np.stack([np.stack([each.confusion_by(groups) for each in run], 1) for run in runs], 1)
    return mean_over_seeds(counts, lambda totals: np.diff(score(measure, totals, first.labels))[..., 0])
