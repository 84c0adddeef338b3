"""The answers of two models, or of one alone, on one corpus, to be sliced and compared. Nothing here runs a model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from delex.corpora.corpus import Corpus
from delex.language.bulk import Work
from delex.scoring.evaluation import Evaluation, Scoreboard
from delex.statistics import quarters
from delex.studies.errors.slices import SliceFeatures, slice_features

RowIndices = NDArray[np.intp]

# By whether each model is right, the first before the second.
OUTCOMES: dict[str, tuple[bool, ...]] = {
    "broke": (True, False),
    "fixed": (False, True),
    "both wrong": (False, False),
    "both right": (True, True),
    "wrong": (False,),
    "right": (True,),
}
OUTCOME_TITLES = {outcome: outcome.capitalize() for outcome in OUTCOMES} | {"broke": "Broken"}
BLANK = "(blank)"  # stands for an empty cell of a column

_MOST_UNGROUPED = 10  # different numbers in a column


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


def by_outcome(board: Scoreboard, rows: RowIndices) -> dict[str, RowIndices]:
    """Sort rows by each outcome that one or two models can have, by their own verdicts on the labels that they share."""
    is_right = np.transpose([each.as_answered.is_right[rows] for each in board.on_shared_labels.evaluations])
    return {
        outcome: rows[(is_right == rights).all(1)]
        for outcome, rights in OUTCOMES.items()
        if len(rights) == len(board.evaluations)
    }


@dataclass(frozen=True, eq=False)
class PairedPredictions:
    """One or two models' own verdicts on the same rows. A pair on which two agree is neither fixed nor broken."""

    board: Scoreboard  # on the labels that the models share
    features: SliceFeatures
    _columns: dict[str, pd.Categorical] = field(default_factory=dict)

    @classmethod
    def of(cls, board: Scoreboard, work: Work) -> "PairedPredictions":
        return cls(board.on_shared_labels, slice_features(board.corpus.pairs, work))

    @property
    def corpus(self) -> Corpus:
        return self.board.corpus

    @property
    def evaluations(self) -> list[Evaluation]:
        return [each.as_answered for each in self.board.evaluations]

    @property
    def names(self) -> list[str]:
        return self.board.names

    @property
    def groups(self) -> RowIndices:
        return self.board.evaluations[0].groups

    @cached_property
    def table(self) -> pd.DataFrame:
        return self.features.table.assign(label=pd.Categorical([pair.label for pair in self.corpus.pairs]))

    def column(self, name: str) -> pd.Categorical:
        if name not in self._columns:
            self._columns[name] = pd.Categorical(self.corpus.column(name))
        return self._columns[name]

    def column_groups(self, name: str) -> pd.Categorical:
        """A column's cells by group: an empty one as `BLANK`, and many different numbers as quarters such as "2 to 7"."""
        column = self.column(name)
        cells = column.categories.to_series()
        groups, filled = cells.where(cells.str.strip() != "", BLANK), cells[cells.str.strip() != ""]
        numbers = pd.to_numeric(filled, errors="coerce").reindex(cells.index)
        if len(filled) > _MOST_UNGROUPED and np.isfinite(numbers[filled]).all():
            by_row = numbers.to_numpy()[column.codes]
            for low, high in quarters(by_row[~np.isnan(by_row)]):
                groups[numbers.between(low, high)] = f"{low:.12g} to {high:.12g}"
        return pd.Categorical(groups.to_numpy()[column.codes])

    def rows(self, wanted: Slice) -> RowIndices:
        """The rows that a filter selects."""
        chosen = np.ones(len(self.corpus), bool)
        for name, values in (
            ("label", wanted.labels),
            ("overlap", wanted.overlaps),
            ("negation", wanted.negations),
        ):
            if values:
                chosen &= self.table[name].isin(values).to_numpy()
        if wanted.column and wanted.values:
            cells, groups = self.column(wanted.column), self.column_groups(wanted.column)
            chosen &= cells.isin(wanted.values) | groups.isin(wanted.values)
        if wanted.length:
            chosen &= self.table["length"].between(*wanted.length).to_numpy()
        if wanted.confidence:
            confidence = self.evaluations[wanted.confidence_of].decisions.confidence
            chosen &= pd.Series(confidence).clip(0, 1).between(*wanted.confidence).to_numpy()
        rows = np.flatnonzero(chosen)
        if wanted.entity:
            rows = np.intersect1d(rows, self.features.with_entity(wanted.entity))
        if wanted.types:
            rows = np.intersect1d(rows, np.concatenate(list(map(self.features.with_type, wanted.types))))
        return rows[np.isin(rows, self.corpus.containing(wanted.text))] if wanted.text else rows

    def cell(self, which: int, rows: RowIndices, gold: str, predicted: str) -> RowIndices:
        """Those of these rows that lie in one cell of a model's confusion matrix."""
        model = self.evaluations[which]
        labels = np.array(model.labels)
        return np.extract(
            (labels[model.gold[rows]] == gold) & (labels[model.predicted[rows]] == predicted), rows
        )

    def answers(self, row: int) -> list[str]:
        return [each.labels[each.predicted[row]] for each in self.evaluations]


def _span(bounds: tuple[float, float] | None) -> str:
    return f"{bounds[0]:g} to {bounds[1]:g}" if bounds else ""
