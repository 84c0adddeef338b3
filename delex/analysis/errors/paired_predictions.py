"""Two models' answers on one corpus, to be sliced and compared. Nothing here runs a model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from delex.analysis.errors.slices import SliceFeatures
from delex.analysis.evaluation.scoring import Evaluation
from delex.corpora.corpus import Corpus
from delex.corpora.splits import groups_of
from delex.errors import DelexError
from delex.render.estimates import p_text, signed
from delex.statistics import paired_difference

Rows = NDArray[np.intp]

# By whether the first model is right, and then the second.
OUTCOMES = {
    "fixed": (False, True),
    "broke": (True, False),
    "both right": (True, True),
    "both wrong": (False, False),
}


@dataclass(frozen=True)
class Slice:
    """A filter on pairs. Every condition that is set must hold."""

    labels: Sequence[str] = ()
    confidence: tuple[float, float] | None = None
    confidence_of: int = 0  # which of the two models
    entity: str = ""
    types: Sequence[str] = ()
    overlaps: Sequence[str] = ()
    negations: Sequence[str] = ()
    length: tuple[int, int] | None = None
    text: str = ""
    column: str | None = None
    values: Sequence[str] = ()

    def __str__(self) -> str:
        parts = {
            "label": " or ".join(self.labels),
            f"{('first', 'second')[self.confidence_of]} model's confidence": _span(self.confidence),
            "entity": self.entity,
            "type": " or ".join(self.types),
            "overlap": " or ".join(self.overlaps),
            "negation": " or ".join(self.negations),
            "tokens": _span(self.length),
            "text": self.text,
            f"column {self.column}": " or ".join(self.values),
        }
        return "; ".join(f"{name}: {value}" for name, value in parts.items() if value)


class Outcomes(NamedTuple):
    """The pairs that the second model fixed or broke, with a paired test of the difference."""

    rows: dict[str, Rows]  # by each of OUTCOMES
    accuracies: tuple[float, float]
    p: float | None

    def sentence(self, names: Sequence[str]) -> str:
        first, second = self.accuracies
        reading = "more than chance" if self.p is not None and self.p < 0.05 else "which could be noise"
        return (
            f"{names[0]} is right on {first:.1%} and {names[1]} on {second:.1%}: a difference of "
            f"{signed(second - first)} points, {reading} ({p_text(self.p)}, paired by group)."
        )


@dataclass(frozen=True, eq=False)
class PairedPredictions:
    """Two models' evaluations on the same rows."""

    corpus: Corpus  # the labelled rows that both models have answered
    evaluations: tuple[Evaluation, Evaluation]
    features: SliceFeatures  # of all labelled rows
    kept: Rows  # each row's place among those
    notes: Sequence[str] = ()  # what a reader should know of how the answers were matched
    _columns: dict[str, pd.Categorical] = field(default_factory=dict)

    @classmethod
    def of(
        cls, corpus: Corpus, evaluations: Sequence[Evaluation], features: SliceFeatures
    ) -> "PairedPredictions":
        """`corpus` is the labelled rows, which the features are of. Either evaluation may lack some."""
        answered = set(evaluations[0].corpus.ids) & set(evaluations[1].corpus.ids)
        kept = np.flatnonzero([id_ in answered for id_ in corpus.ids])
        if not len(kept):
            raise DelexError(
                f"No pair of {corpus.name} has both predictions. Give two files for the same pairs."
            )
        corpus = corpus if len(kept) == len(corpus) else corpus.part(kept)
        first, second = (each.part(corpus) for each in evaluations)
        notes = [line for each in evaluations for line in (*each.warnings, each.alignment.note) if line]
        return cls(corpus, (first, second), features, kept, list(dict.fromkeys(notes)))

    @property
    def names(self) -> list[str]:
        return [each.model for each in self.evaluations]

    @cached_property
    def groups(self) -> Rows:
        return groups_of(self.corpus.pairs)

    @cached_property
    def table(self) -> pd.DataFrame:
        gold = pd.Categorical([pair.label for pair in self.corpus.pairs])
        return self.features.table.iloc[self.kept].reset_index(drop=True).assign(label=gold)

    def column(self, name: str) -> pd.Categorical:
        if name not in self._columns:
            self._columns[name] = pd.Categorical(self.corpus.column(name))
        return self._columns[name]

    def rows(self, wanted: Slice) -> Rows:
        chosen = np.ones(len(self.corpus), bool)
        for name, values in (
            ("label", wanted.labels),
            ("overlap", wanted.overlaps),
            ("negation", wanted.negations),
        ):
            if values:
                chosen &= self.table[name].isin(values).to_numpy()
        if wanted.column and wanted.values:
            chosen &= self.column(wanted.column).isin(wanted.values)
        if wanted.length:
            chosen &= self.table["length"].between(*wanted.length).to_numpy()
        if (
            wanted.confidence
            and (confidence := self.evaluations[wanted.confidence_of].confidence) is not None
        ):
            chosen &= pd.Series(confidence).clip(0, 1).between(*wanted.confidence).to_numpy()
        if wanted.entity:
            chosen &= np.isin(self.kept, self.features.with_entity(wanted.entity))
        if wanted.types:
            chosen &= np.isin(self.kept, np.concatenate(list(map(self.features.with_type, wanted.types))))
        rows = np.flatnonzero(chosen)
        return rows[np.isin(rows, self.corpus.containing(wanted.text))] if wanted.text else rows

    def outcomes(self, rows: Rows) -> Outcomes:
        first, second = ((each.predicted == each.gold)[rows] for each in self.evaluations)
        return Outcomes(
            {name: rows[(first == a) & (second == b)] for name, (a, b) in OUTCOMES.items()},
            (float(first.mean()), float(second.mean())),
            paired_difference(first, second, self.groups[rows]).p,
        )

    def confusion(self, which: int, rows: Rows) -> NDArray[np.intp]:
        """(gold, predicted)"""
        each = self.evaluations[which]
        cells = each.gold[rows].astype(np.intp) * len(each.labels) + each.predicted[rows]
        return np.bincount(cells, minlength=len(each.labels) ** 2).reshape(len(each.labels), -1)

    def cell(self, which: int, rows: Rows, gold: str, predicted: str) -> Rows:
        each = self.evaluations[which]
        labels = np.array(each.labels)
        return np.extract(
            (labels == gold)[each.gold[rows]] & (labels == predicted)[each.predicted[rows]], rows
        )

    def answers(self, row: int) -> list[str]:
        return [each.labels[each.predicted[row]] for each in self.evaluations]


def _span(bounds: tuple[float, float] | None) -> str:
    return f"{bounds[0]:g} to {bounds[1]:g}" if bounds else ""
