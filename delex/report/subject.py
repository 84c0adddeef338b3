"""What a report is about: one or two models, with their answers on the rows that all have answered."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from delex.analysis.evaluation.predictors import Predictor
from delex.analysis.evaluation.scoring import Evaluation
from delex.corpora.corpus import Corpus
from delex.corpora.splits import groups_of
from delex.language.bulk import Work
from delex.nli.interface import NLIModel
from delex.terms.counts import Counts, count_terms
from delex.terms.extraction import TermIndex, index_terms
from delex.terms.phrases import index_phrases

KINDS = {"entity": "entities", "word": "words", "phrase": "phrases"}  # those that are counted


@dataclass(frozen=True, eq=False)
class Subject:
    """The inputs that the sections share."""

    predictors: Sequence[Predictor]
    evaluations: Sequence[Evaluation]  # one for each predictor, under a name that no other has
    train: Corpus | None  # labelled rows
    terms: Sequence[str]  # to probe; none asks for the strongest
    work: Work

    @property
    def corpus(self) -> Corpus:
        return self.evaluations[0].corpus

    @property
    def names(self) -> list[str]:
        return [each.model for each in self.evaluations]

    @property
    def running(self) -> dict[str, NLIModel]:
        """The models that run here, by name. The others are files of predictions."""
        return {
            name: each.model for name, each in zip(self.names, self.predictors, strict=True) if each.model
        }

    def during(self, step: str) -> Work:
        """The work, with the report's step named in its progress."""
        tell = self.work.progress
        return replace(
            self.work, progress=lambda stage, done, total: tell(f"{step}, {stage.lower()}", done, total)
        )

    def sample_text(self, rows: int, seed: int) -> str:
        total = len(self.corpus)
        return (
            "all the pairs" if rows == total else f"a sample of {rows:,} of the {total:,} pairs (seed {seed})"
        )

    def needs_a_model(self, what: str) -> list[str]:
        """For each file of predictions, a sentence that says why this was not done."""
        return [
            f"{name} is a file of predictions, so {what}. That needs a model that runs here."
            for name in self.names
            if name not in self.running
        ]

    @cached_property
    def groups(self) -> NDArray[np.intp]:
        return groups_of(self.corpus.pairs)

    @cached_property
    def counts(self) -> Counts:
        """Of the claims that were scored."""
        return self._counted(self.corpus)

    @cached_property
    def training_counts(self) -> list[Counts | None]:
        """For each model: those of `train`, or else its own, if it has any."""
        if self.train:
            return [self._counted(self.train)] * len(self.predictors)
        return [each.model.training_counts if each.model else None for each in self.predictors]

    @cached_property
    def indexes(self) -> dict[Corpus, TermIndex]:
        """The terms of the scored pairs and of `train`. Each takes a masking of every pair, so sections share them."""
        work = self.during("Counting terms")
        return {
            each: index_terms(each.pairs, work).only(list(KINDS))
            for each in (self.corpus, self.train)
            if each
        }

    def _counted(self, corpus: Corpus) -> Counts:
        return count_terms(corpus, self.indexes[corpus] + index_phrases(corpus.pairs, self.work), ["claim"])
