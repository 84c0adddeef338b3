"""The answers of two models, or of one alone, on one corpus, to be sliced and compared. Nothing here runs a model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from delex.corpora.corpus import Corpus
from delex.scoring.evaluation import Evaluation, Scoreboard
from delex.statistics import Estimate, paired_difference, quarters
from delex.studies.errors.slices import SliceFeatures

RowIndices = NDArray[np.intp]

# By whether each model is right, the first before the second.
OUTCOMES: dict[str, tuple[bool, ...]] = {
    "fixed": (False, True),
    "broke": (True, False),
    "both right": (True, True),
    "both wrong": (False, False),
    "wrong": (False,),
    "right": (True,),
}
OUTCOME_TITLES = {
    "broke": "Broken",
    "fixed": "Fixed",
    "both wrong": "Both wrong",
    "both right": "Both right",
    "wrong": "Wrong",
    "right": "Right",
}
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


class PairedOutcomes(NamedTuple):
    """The pairs that the second model fixed or broke, with a paired test of the difference."""

    rows: dict[str, RowIndices]  # by each outcome of two models
    accuracies: tuple[float, float]
    difference: Estimate  # the second's accuracy minus the first's

    @classmethod
    def of(cls, board: Scoreboard, rows: RowIndices) -> "PairedOutcomes":
        """Compare the two models of a scoreboard on these rows, by their own verdicts on the labels that they share."""
        first, second = (each.as_answered.is_right[rows] for each in board.on_shared_labels.evaluations)
        return cls(
            _by_outcome(rows, [first, second]),
            (float(first.mean()), float(second.mean())),
            paired_difference(first, second, board.evaluations[0].groups[rows]),
        )


@dataclass(frozen=True, eq=False)
class PairedPredictions:
    """One or two models' own verdicts on the same rows. A pair on which two agree is neither fixed nor broken."""

    board: Scoreboard
    features: SliceFeatures  # of all labelled rows
    kept: RowIndices  # each row's place among those
    _columns: dict[str, pd.Categorical] = field(default_factory=dict)

    @classmethod
    def of(cls, board: Scoreboard, labelled: Corpus, features: SliceFeatures) -> "PairedPredictions":
        """Line up a scoreboard's models, on the labels that they share.

        `features` are those of the `labelled` rows, of which the models may have answered only some.
        """
        answered = set(board.corpus.ids)
        return cls(
            board.on_shared_labels, features, np.flatnonzero([id_ in answered for id_ in labelled.ids])
        )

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
        gold = pd.Categorical([pair.label for pair in self.corpus.pairs])
        return self.features.table.iloc[self.kept].reset_index(drop=True).assign(label=gold)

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
        if wanted.entity:
            chosen &= np.isin(self.kept, self.features.with_entity(wanted.entity))
        if wanted.types:
            chosen &= np.isin(self.kept, np.concatenate(list(map(self.features.with_type, wanted.types))))
        rows = np.flatnonzero(chosen)
        return rows[np.isin(rows, self.corpus.containing(wanted.text))] if wanted.text else rows

    def outcomes(self, rows: RowIndices) -> PairedOutcomes:
        return PairedOutcomes.of(self.board, rows)

    def by_outcome(self, rows: RowIndices) -> dict[str, RowIndices]:
        """These rows by each outcome that so many models can have, in the order of `OUTCOME_TITLES`."""
        found = _by_outcome(rows, [each.is_right[rows] for each in self.evaluations])
        return {outcome: found[outcome] for outcome in OUTCOME_TITLES if outcome in found}

    def cell(self, which: int, rows: RowIndices, gold: str, predicted: str) -> RowIndices:
        each = self.evaluations[which]
        labels = np.array(each.labels)
        return np.extract(
            (labels == gold)[each.gold[rows]] & (labels == predicted)[each.predicted[rows]], rows
        )

    def answers(self, row: int) -> list[str]:
        return [each.labels[each.predicted[row]] for each in self.evaluations]


def _by_outcome(rows: RowIndices, is_right: Sequence[NDArray[np.bool_]]) -> dict[str, RowIndices]:
    return {
        outcome: rows[(np.transpose(is_right) == rights).all(1)]
        for outcome, rights in OUTCOMES.items()
        if len(rights) == len(is_right)
    }


def _span(bounds: tuple[float, float] | None) -> str:
    return f"{bounds[0]:g} to {bounds[1]:g}" if bounds else ""
