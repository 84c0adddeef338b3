"""The conditions that a result was computed under: its rows and its models.

Every result carries this, and `display/conditions.py` puts it in words.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from delex.corpora.corpus import Corpus, Sample
from delex.corpora.label_alignment import LabelRule
from delex.nli.identity import Identity
from delex.nli.interface import NLIModel


@dataclass(frozen=True)
class RowsUsed:
    """The rows of a corpus that a result rests on."""

    name: str  # with its split and sample
    corpus: str  # the whole that they were taken from
    rows: int
    checksum: str  # of their texts and labels
    sample: Sample | None
    label_map: dict[str, str]
    unlabelled: int = 0  # rows that were left out, for want of a label
    unanswered: int = 0  # and for want of some model's prediction

    @classmethod
    def of(cls, used: Corpus, asked: Corpus | None = None) -> Self:
        """Describe the rows that were used. `asked` is the corpus before any were left out."""
        unlabelled = asked.label_counts.get(None, 0) if asked else 0
        unanswered = len(asked) - unlabelled - len(used) if asked else 0
        whole, label_map = (used.whole or used).name, dict(used.label_map)
        return cls(used.name, whole, len(used), used.checksum, used.drawn, label_map, unlabelled, unanswered)


@dataclass(frozen=True)
class ModelRun:
    """The facts of one model's run that a reader of a result needs, such as how many pairs it read only in part."""

    model: Identity
    pairs: int  # that it was given, edited ones included
    cut: int | None  # how many of those it read only in part; None where that is not known
    notes: tuple[str, ...] = ()  # what else a reader must know of its answers
    label_rules: tuple[LabelRule, ...] = ()
    trained_on: int = 0  # how many of the rows it is known to have been trained on
    no_label: int = 0  # how many of its answers name no label

    @classmethod
    def of(cls, model: NLIModel, pairs: int, is_cut: ArrayLike | None, no_label: ArrayLike = ()) -> Self:
        """Describe a model's run over a number of pairs. `is_cut` and `no_label` have a flag for each pair."""
        cut = None if is_cut is None else int(np.sum(np.asarray(is_cut)))
        notes = (model.warning,) if model.warning else ()
        return cls(model.identity, pairs, cut, notes, no_label=int(np.sum(np.asarray(no_label))))


@dataclass(frozen=True)
class Conditions:
    """What a result was computed from: the rows and sample, and each model's source, revision, label rules and cuts."""

    rows: RowsUsed
    models: Sequence[ModelRun]

    @classmethod
    def of(cls, corpus: Corpus, model: NLIModel, is_cut: ArrayLike | None, no_label: ArrayLike = ()) -> Self:
        """The conditions of one model's run over every row of a corpus."""
        return cls(RowsUsed.of(corpus), [ModelRun.of(model, len(corpus), is_cut, no_label)])
