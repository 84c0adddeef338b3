"""What a report is about: one or two models, with their answers on the rows that all have answered."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from delex.corpora.corpus import Corpus
from delex.language.bulk import Work
from delex.nli.interface import NLIModel
from delex.scoring.evaluation import Scoreboard
from delex.terms.counts import Counts, count_terms
from delex.terms.extraction import TermIndex, index_terms
from delex.terms.phrases import count_phrases

KINDS = {"entity": "entities", "word": "words", "phrase": "phrases"}  # those that are counted


@dataclass(frozen=True, eq=False)
class Subject:
    """The models, corpus and scores that all of a report's sections share."""

    models: Sequence[NLIModel]  # each under a name that no other has
    given: Corpus  # with the rows that were not scored. A study that edits pairs takes these, as its own page does.
    board: Scoreboard
    train: Corpus | None  # labelled rows
    terms: Sequence[str]  # to probe; none asks for the strongest
    work: Work
    leans: Corpus | Counts | None = None  # where the probe counts them, if not in `train`

    @property
    def corpus(self) -> Corpus:
        return self.board.corpus

    @property
    def names(self) -> list[str]:
        return self.board.names

    @property
    def running(self) -> dict[str, NLIModel]:
        """The models that run here, by name. The others are files of predictions."""
        return {model.name: model for model in self.models if model.runs}

    def during(self, step: str) -> Work:
        """The work, with the report's step named in its progress."""
        tell = self.work.progress
        return replace(
            self.work, progress=lambda stage, done, total: tell(f"{step}, {stage.lower()}", done, total)
        )

    def sample_text(self, rows: int, seed: int) -> str:
        total = len(self.given)
        return (
            "all the pairs" if rows == total else f"a sample of {rows:,} of the {total:,} pairs (seed {seed})"
        )

    def needs_a_model(self, what: str) -> list[str]:
        """For each file of predictions, a sentence that says why an analysis was not done for it."""
        return [
            f"{name} is a file of predictions, so {what}. That needs a model that runs here."
            for name in self.names
            if name not in self.running
        ]

    @cached_property
    def training_counts(self) -> list[Counts | None]:
        """Each model's training counts: those of `train`, or else the model's own, if it has any."""
        if self.train:
            return [self._counted(self.train)] * len(self.models)
        return [model.training_counts for model in self.models]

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
        terms = count_terms(corpus, self.indexes[corpus], ["claim"])
        return terms.with_table(terms.table, count_phrases(corpus, "claim").table)
