"""Score a model on a corpus, and compare two models on the same pairs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from delex.corpora.corpus import Corpus
from delex.corpora.io.prediction_matching import some_ids
from delex.corpora.label_alignment import Alignment, Decisions, LabelRule, align
from delex.corpora.labels import NO_LABEL, in_order
from delex.corpora.metrics import (
    Confusion,
    Measure,
    confusions,
    constant_baselines,
    measures_for,
    score,
    scores,
)
from delex.corpora.splits import groups_of
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.nli.identity import Identity
from delex.nli.interface import Answers, NLIModel
from delex.nli.prompting.calls import Job
from delex.scoring.conditions import Conditions, ModelRun, RowsUsed
from delex.scoring.linear_classifier import CrossValidation, ShortcutScore, text_features
from delex.statistics import Estimate, estimate, paired_difference, share
from delex.statistics.jackknife import Statistic

_FAR_BELOW = 2 / 3  # of the accuracy that chance would give
_MERGING = LabelRule.NON_ENTAILMENT, LabelRule.STANCES_JOINED  # the first merges more gold labels


@dataclass(frozen=True, eq=False)
class Evaluation:
    """One model's labels for a corpus, beside the gold ones."""

    identity: Identity
    corpus: Corpus  # the labelled rows that it answered
    alignment: Alignment
    decisions: Decisions
    is_cut: NDArray[np.bool_] | None = None  # as in `Answers`
    trained_on: int = 0  # how many of the rows the model was trained on
    notes: Sequence[str] = ()  # what else a reader of its scores must know
    probabilities: NDArray[np.float32] | None = None  # (pairs, labels), from `Alignment.by_label`

    @classmethod
    def of(cls, model: NLIModel, corpus: Corpus, answers: Answers) -> "Evaluation":
        """Score answers that a model has already given, one for each row of a labelled corpus."""
        alignment = align(model.outputs, corpus.labels)
        decisions = alignment.decide(answers.probabilities, answers.stated)
        notes, trained_on = [model.warning] if model.warning else [], model.trained_on(corpus.pairs)
        by_label = alignment.by_label(answers.probabilities)
        return cls(model.identity, corpus, alignment, decisions, answers.is_cut, trained_on, notes, by_label)

    @property
    def model(self) -> str:
        return self.identity.name

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return self.alignment.labels

    @cached_property
    def gold(self) -> NDArray[np.uint8]:
        place = {label: self.labels.index(scored) for label, scored in self.alignment.gold.items()}
        return np.array([place[str(pair.label)] for pair in self.corpus.pairs], np.uint8)

    @property
    def predicted(self) -> NDArray[np.uint8]:
        """Each row's label as it is scored, as a place in `labels`."""
        return self.decisions.predicted

    @property
    def is_right(self) -> NDArray[np.bool_]:
        return np.asarray(self.predicted == self.gold)

    @cached_property
    def groups(self) -> NDArray[np.intp]:
        return groups_of(self.corpus.pairs)

    @property
    def sets_aside(self) -> bool:
        """Whether a verdict of not enough info is scored as the likelier of the other two labels."""
        return LabelRule.SET_ASIDE in self.alignment.rules

    @cached_property
    def as_answered(self) -> "Evaluation":
        """This evaluation with the model's own verdicts, so that one which is no gold label counts as wrong."""
        return self.predicting(self.decisions.answered) if self.sets_aside else self

    def predicting(self, labels: NDArray[np.uint8]) -> "Evaluation":
        """This evaluation with other predicted labels."""
        return replace(self, decisions=self.decisions._replace(predicted=labels))

    def confusion(self, rows: NDArray[np.intp] | slice = slice(None)) -> NDArray[np.intp]:
        """The counts of pairs, (gold, predicted), in these rows or in all."""
        counts = confusions(self.gold[rows], self.predicted[rows], size=len(self.labels))
        return np.asarray(counts[0], np.intp)

    @property
    def measure(self) -> Measure:
        """The corpus's official measure."""
        return measures_for(self.labels)[0]

    @property
    def scores(self) -> dict[str, float]:
        return scores(self.confusion().astype(float), self.labels)

    @property
    def accuracy(self) -> Estimate:
        return share(self.is_right, self.groups)

    @property
    def baselines(self) -> dict[str, dict[str, float]]:
        """The scores of always giving one answer, for each label that is scored."""
        by_answer = constant_baselines(self.confusion().sum(1).astype(float), self.labels)
        return {label: by_answer[label] for label in self.alignment.scored_labels}

    @property
    def labels_seem_misordered(self) -> bool:
        """Whether it is far below chance, or would clearly be a good model if its labels were in another order."""
        confusion, accuracy = self.confusion(), self.accuracy
        chance = confusion.sum(0) @ confusion.sum(1) / confusion.sum() ** 2
        from scipy.optimize import linear_sum_assignment  # slow to import, and Compare never needs it

        reordered = linear_sum_assignment(confusion.T, maximize=True)[1][self.predicted] == self.gold
        high, low = accuracy.high or 1, share(reordered, self.groups).low or 0
        is_far_below = high < chance and accuracy.value < _FAR_BELOW * chance
        commonest = confusion.sum(1).max() / confusion.sum()
        is_good_reordered = low > max(high, commonest) and reordered.mean() > 1.5 * accuracy.value
        return bool(is_far_below or is_good_reordered)

    @property
    def run(self) -> ModelRun:
        cut = None if self.is_cut is None else int(self.is_cut.sum())
        rows, notes, rules = len(self.corpus), tuple(self.notes), self.alignment.rules
        no_label = int((np.array(self.labels) == NO_LABEL)[self.decisions.answered].sum())
        return ModelRun(self.identity, rows, cut, notes, rules, min(self.trained_on, rows), no_label)

    def part(self, corpus: Corpus) -> "Evaluation":
        """This evaluation, restricted to the given rows."""
        if len(corpus) == len(self.corpus):
            return self
        places = {id_: place for place, id_ in enumerate(self.corpus.ids)}
        kept = [places[id_] for id_ in corpus.ids]
        return replace(
            self,
            corpus=corpus,
            decisions=Decisions._make(column[kept] for column in self.decisions),
            is_cut=None if self.is_cut is None else self.is_cut[kept],
            probabilities=None if self.probabilities is None else self.probabilities[kept],
        )

    def scored_like(self, coarser: Alignment) -> "Evaluation":
        """The model's own verdicts, merged into the gold labels of another model that tells fewer of them apart."""
        own = {label: label for label in self.labels}
        merging = align(own, in_order(coarser.gold.values()))
        merged = {old: merging.counts_as[choice] for old, choice in zip(own, merging.choices, strict=True)}
        alignment = Alignment(
            coarser.gold,
            self.alignment.choices,
            {choice: merged[label] for choice, label in self.alignment.counts_as.items()},
            (LabelRule.SHARED, *coarser.rules),
        )
        places = [alignment.labels.index(merged[self.labels[place]]) for place in self.decisions.answered]
        answered = np.array(places, np.uint8)
        decisions = Decisions(answered, answered, self.decisions.confidence)
        return replace(self, alignment=alignment, decisions=decisions, probabilities=None)

    def is_comparable(self, other: "Evaluation") -> bool:
        """Whether the two are scored against the same gold labels, so that their scores can be subtracted."""
        return self.alignment.scored_labels == other.alignment.scored_labels


class HardSubset(NamedTuple):
    """The rows that a classifier gets wrong from the claim alone, and how good that classifier is."""

    corpus: Corpus
    claim_only_accuracy: float
    score: ShortcutScore  # unless it is clear, the classifier's errors say nothing


def hard_subset(corpus: Corpus) -> HardSubset | None:
    """Find the hard subset of a labelled corpus. There is none unless two labels each have a group for every fold."""
    if not (folds := CrossValidation(corpus.pairs)).is_possible:
        return None
    is_right = folds.is_right(text_features([pair.claim for pair in corpus.pairs]))
    return HardSubset(corpus.part(np.flatnonzero(~is_right)), float(is_right.mean()), folds.score(is_right))


@dataclass(frozen=True, eq=False)
class Scoreboard:
    """Several models' evaluations, on the rows that all of them have answered."""

    evaluations: Sequence[Evaluation]
    conditions: Conditions

    @classmethod
    def of(cls, asked: Corpus, evaluations: Sequence[Evaluation]) -> "Scoreboard":
        """Keep the rows of `asked` that every evaluation has. A file of predictions may lack some."""
        first = evaluations[0].corpus
        common = set.intersection(*(set(evaluation.corpus.ids) for evaluation in evaluations))
        if not common:
            raise DelexError(f"No pair of {first.name} has every prediction. Give files for the same pairs.")
        shared = first.keeping([place for place, id_ in enumerate(first.ids) if id_ in common])
        parts = [evaluation.part(shared) for evaluation in evaluations]
        return cls(parts, Conditions(RowsUsed.of(shared, asked), [part.run for part in parts]))

    @property
    def corpus(self) -> Corpus:
        return self.evaluations[0].corpus

    @property
    def names(self) -> list[str]:
        return [evaluation.model for evaluation in self.evaluations]

    @cached_property
    def on_shared_labels(self) -> "Scoreboard":
        """This scoreboard with the same gold labels for every model, as a comparison of single pairs needs.

        Otherwise one verdict could be right for a two-way model and wrong for a three-way one.
        """
        alignments = [evaluation.alignment for evaluation in self.evaluations]
        if all(alignment.gold == alignments[0].gold for alignment in alignments):
            return self
        coarsest = max(alignments, key=lambda alignment: [rule in alignment.rules for rule in _MERGING])
        merged = [evaluation.scored_like(coarsest) for evaluation in self.evaluations]
        return Scoreboard(merged, replace(self.conditions, models=[evaluation.run for evaluation in merged]))

    @cached_property
    def hard_subset(self) -> HardSubset | None:
        return hard_subset(self.corpus)


def evaluate(model: NLIModel, corpus: Corpus, work: Work) -> Evaluation:
    """Score a model on the labelled rows of a corpus that it has an answer for."""
    corpus = corpus.labelled()
    align(model.outputs, corpus.labels)  # labels that do not fit are refused before the slow part
    evaluation = Evaluation.of(model, *model.answer_rows(corpus, work))
    if len(evaluation.corpus) == len(corpus):
        return evaluation
    answered = set(evaluation.corpus.ids)
    missing = some_ids([id_ for id_ in corpus.ids if id_ not in answered])
    note = f"{model.name}: ids that are missing or unusable, so their pairs are left out: {missing}."
    return replace(evaluation, notes=[*evaluation.notes, note])


def score_models(models: Sequence[NLIModel], corpus: Corpus, work: Work) -> Scoreboard:
    """Score several models on one corpus."""
    with Job(lambda: len(corpus.labelled()) * sum(bool(model.identity.host) for model in models)):
        return Scoreboard.of(corpus, [evaluate(model, corpus, work) for model in models])


def gain(base: Evaluation, other: Evaluation, measure: Measure) -> Estimate:
    """One model's score minus another's, with its interval. They must be comparable, and have the same rows."""
    if measure == "accuracy":
        return paired_difference(base.is_right, other.is_right, base.groups)
    return estimate(counts_by_group([base, other]), score_difference(base, other, measure))


def counts_by_group(evaluations: Sequence[Evaluation]) -> Confusion:
    """Confusion counts for each group of pairs and each model, of shape (groups, models, gold, predicted)."""
    groups, size = evaluations[0].groups, max(len(one.labels) for one in evaluations)
    return np.stack([confusions(one.gold, one.predicted, groups, size=size) for one in evaluations], 1)


def score_difference(base: Evaluation, other: Evaluation, measure: Measure) -> Statistic:
    """The statistic that gives the other model's score minus the base's, from sums of their `counts_by_group`."""
    labels = max(base.labels, other.labels, key=len)
    return lambda totals: np.diff(score(measure, totals, labels))[..., 0]
