"""All the errors of one model: which labels it overuses, where it is weak, and what other thresholds would mend."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from delex.corpora.draws import group_ranks, random_order
from delex.nli.interface import NLIModel
from delex.scoring.evaluation import Evaluation
from delex.scoring.linear_classifier import FOLDS
from delex.statistics import (
    Estimate,
    best_weights,
    from_variances,
    mean_variance,
    paired_difference,
    share,
    shifted_out_of_fold,
)
from delex.studies.errors.paired_predictions import PairedPredictions, RowIndices
from delex.studies.errors.slice_ranking import RankedSlice, rank_slices


class LabelUse(NamedTuple):
    """How often a model gives one label, and how often it should."""

    label: str
    answered: int  # pairs to which it gives the label
    gold: int  # pairs that have the label
    precision: Estimate | None  # None if it never gives the label
    recall: Estimate | None  # None if no pair has the label
    excess: Estimate  # `answered` minus `gold`, as a share of the pairs; widened for the number of labels


class ThresholdShift(NamedTuple):
    """What a model gains when each label's probability is weighted, on pairs that the weights were not fitted on."""

    weights: dict[str, float]  # fitted on all the pairs, for use on new ones
    is_right: NDArray[np.bool_]  # each pair, after the shift
    removed: int  # errors that become right
    added: int  # right answers that become wrong
    gain: Estimate  # in accuracy
    over_constant: Estimate  # its accuracy minus that of always giving the commonest label


@dataclass(frozen=True, eq=False)
class ModelErrors:
    """The analysis of one model's own verdicts on a corpus. It runs no model."""

    paired: PairedPredictions  # of that model alone
    model: NLIModel

    @property
    def evaluation(self) -> Evaluation:
        return self.paired.evaluations[0]

    @cached_property
    def rows(self) -> RowIndices:
        """The rows that it gets wrong, in the order that Coding gives them with seed 0: the first few are a fair sample."""
        order = random_order(self.paired.corpus.pairs)
        return np.extract(~self.evaluation.is_right[order], order)

    @cached_property
    def labels(self) -> list[LabelUse]:
        """Each label that a pair has or that the model gives."""
        each, groups = self.evaluation, self.paired.groups
        used = np.union1d(each.gold, each.predicted).tolist()

        def right_among(is_chosen: NDArray[np.bool_]) -> Estimate | None:
            return share(each.is_right[is_chosen], groups[is_chosen]) if is_chosen.any() else None

        # With two labels, one's excess is the other's shortfall, so there is only one test.
        tests, uses = len(used) if len(used) > 2 else 1, []
        for place in used:
            is_answered, is_gold = each.predicted == place, each.gold == place
            surplus = is_answered.astype(float) - is_gold
            excess = from_variances(float(surplus.mean()), [mean_variance(surplus, groups)], tests=tests)
            counts = int(is_answered.sum()), int(is_gold.sum())
            uses.append(
                LabelUse(each.labels[place], *counts, right_among(is_answered), right_among(is_gold), excess)
            )
        return uses

    @cached_property
    def slices(self) -> list[RankedSlice]:
        return rank_slices(self.paired)

    @cached_property
    def largest(self) -> LabelUse | RankedSlice | None:
        """The overused label or weak slice that accounts for most errors, among those that chance cannot explain.

        A label accounts for its surplus of answers, and a slice for its errors above the rate of the other pairs.
        """
        findings: list[tuple[float, LabelUse | RankedSlice]] = [
            (each.answered - each.gold, each) for each in self.labels if each.excess.sign > 0
        ]
        # A label that is given too often makes the pairs of other labels go wrong, which is no second finding.
        slices = (each for each in self.slices if each.sign > 0 and not (findings and each.slice.labels))
        findings += [(each.difference.value * each.pairs, each) for each in slices]
        return max(findings, key=lambda each: each[0])[1] if findings else None

    @property
    def has_probabilities(self) -> bool:
        """Whether every pair has a probability for each label, and not only a verdict."""
        known = self.evaluation.probabilities
        return known is not None and not np.isnan(known).any() and bool(((known > 0).sum(1) > 1).any())

    @cached_property
    def shift(self) -> ThresholdShift | None:
        """The best shift of its thresholds. None without probabilities, or with fewer groups than folds."""
        each, groups = self.evaluation, self.paired.groups
        if not self.has_probabilities or groups.max() + 1 < FOLDS:
            return None
        probabilities, gold = np.asarray(each.probabilities, float), each.gold.astype(np.intp)
        folds = group_ranks(each.corpus.pairs, groups) % FOLDS
        is_right = shifted_out_of_fold(probabilities, gold, folds) == gold
        return ThresholdShift(
            dict(zip(each.labels, best_weights(probabilities, gold).tolist(), strict=True)),
            is_right,
            int((is_right & ~each.is_right).sum()),
            int((~is_right & each.is_right).sum()),
            paired_difference(each.is_right, is_right, groups),
            paired_difference(gold == np.bincount(gold).argmax(), is_right, groups),
        )
