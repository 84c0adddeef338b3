"""The causes of the pairs that a second model fixed or broke, worked out a few at a time and remembered."""

import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from delex.corpora.corpus import Corpus
from delex.corpora.draws import random_order
from delex.corpora.labels import in_order
from delex.corpora.pairs import texts_of
from delex.errors import DelexError
from delex.language.bulk import Work, each_pair
from delex.nli.interface import NLIModel
from delex.nli.prompting.calls import Job
from delex.progress import silent
from delex.scoring.evaluation import Scoreboard, score_models
from delex.studies.errors.causes import CAUSES, MOST_PASSES, Cause, Diagnosis, Disagreement, diagnose
from delex.studies.errors.shortcut_errors import Lean, name_leans

Change = Literal["broken", "fixed"]

CHANGES: tuple[Change, ...] = ("broken", "fixed")
_AT_ONCE = 8  # pairs
_AT_FIRST, _SLOW_AT_FIRST = 120, 60  # pairs that are worked out unasked


@dataclass(frozen=True, eq=False)
class CauseFinder:
    """Finds why two models differ on the rows of a scoreboard. Several visitors may share one."""

    board: Scoreboard  # it is kept on the labels that the two models share
    models: Sequence[NLIModel]
    work: Work
    diagnoses: dict[int, Diagnosis] = field(default_factory=dict)  # by row, so far
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        object.__setattr__(self, "board", self.board.on_shared_labels)

    @property
    def _gold(self) -> Mapping[str, str]:
        """Each label of the corpus, with the label that it is scored as for both models."""
        return self.board.evaluations[0].alignment.gold

    @property
    def obstacle(self) -> str:
        """A sentence that says why causes cannot be found for these models, or "" if they can."""
        if not (files := [model.name for model in self.models if not model.runs]):
            return ""
        return (
            f"{files[0]} is a file of predictions, so the causes of its errors cannot be found: that takes "
            "experiments on a model that runs here. Give the model itself."
        )

    @property
    def is_slow(self) -> bool:
        return any(model.pairs_a_second for model in self.models)

    @property
    def is_masking(self) -> bool:
        """Whether the first model reads unmasked text, the second masked text, and they differ in nothing else."""
        first, second = self.models
        if self.obstacle or not first.policy.masks_nothing or second.policy.masks_nothing:
            return False
        return _making(first) == _making(second)

    @cached_property
    def changes(self) -> dict[int, Change]:
        """The rows that only one model gets right, in a random order, so that the first few are a fair sample."""
        first, second = (each.as_answered.is_right for each in self.board.evaluations)
        order = random_order(self.board.corpus.pairs)
        rows = order[(first != second)[order]].tolist()
        return {row: "fixed" if second[row] else "broken" for row in rows}

    def among(self, rows: NDArray[np.intp]) -> list[int]:
        """Select the rows that are fixed or broken from among these, in the order of `changes`."""
        wanted = set(rows.tolist())
        return [row for row in self.changes if row in wanted]

    def first_sample(self, rows: Sequence[int]) -> Sequence[int]:
        """The random few of these rows, which come from `among`, that are quick enough to work out unasked."""
        return rows[: _SLOW_AT_FIRST if self.is_slow else _AT_FIRST]

    def known_sample(self, rows: Sequence[int]) -> Sequence[int]:
        """Those of these rows, which come from `among`, whose causes may be counted: all, the first sample, or none.

        Further rows may be known, but a filter or another visitor chose those, so they are no random sample.
        """
        samples = rows, self.first_sample(rows)
        return next((sample for sample in samples if self.diagnoses.keys() >= set(sample)), [])

    def working_out(self, rows: Sequence[int]) -> Iterator[int]:
        """Find the causes of these rows of `changes`, and yield before each step how many of them are known."""
        if self.obstacle:
            raise DelexError(self.obstacle)
        job = Job(MOST_PASSES * sum(row not in self.diagnoses for row in rows))
        while missing := [row for row in rows if row not in self.diagnoses]:
            yield len(rows) - len(missing)
            with self._lock, job:
                batch = [row for row in missing[:_AT_ONCE] if row not in self.diagnoses]
                cases, labels = list(self._disagreements(batch)), in_order(self._gold.values())
                self.diagnoses.update(zip(batch, diagnose(cases, labels, work=self.work), strict=True))

    def work_out(self, rows: Sequence[int]) -> None:
        """Find the causes of these rows of `changes`, and report the progress."""
        for done in self.working_out(rows):
            self.work.progress("Finding causes", done, len(rows))

    def counts(self, rows: Sequence[int], change: Change | None = None) -> dict[Cause, int]:
        """How many of these rows have each cause, the commonest first. They must have been worked out."""
        counts = Counter(self.diagnoses[row].cause for row in rows if change in (None, self.changes[row]))
        return {cause: counts[cause] for cause in sorted(CAUSES, key=lambda c: -counts[c]) if counts[cause]}

    def counts_by_change(self, rows: Sequence[int]) -> dict[Change, dict[Cause, int]]:
        return {change: self.counts(rows, change) for change in CHANGES}

    def leans(self, row: int) -> list[Lean]:
        """The significant leans, in a model's training data, of the names that misled it on this row."""
        diagnosis = self.diagnoses[row]
        counts = next(model.training_counts for model in self.models if model.name == diagnosis.model)
        if diagnosis.experiment != "renamed" or not counts:
            return []
        known, names = name_leans(counts), map(str.lower, diagnosis.words)
        forms = ((name, name.removeprefix("the "), name.split()[-1]) for name in names)
        leans = (next((known[form] for form in each if form in known), None) for each in forms)
        return [lean for lean in leans if lean and lean.is_significant]

    def _disagreements(self, rows: Sequence[int]) -> Iterator[Disagreement]:
        pairs = [self.board.corpus.pairs[row] for row in rows]
        recognizers = [model.policy.recognizer for model in self.models]
        annotated = each_pair(texts_of(pairs), replace(self.work, progress=silent), "", recognizers)
        for row, pair, text in zip(rows, pairs, annotated, strict=True):
            wrong, right = self.models if self.changes[row] == "fixed" else reversed(self.models)
            yield Disagreement(text, self._gold[str(pair.label)], wrong, right)


def _making(model: NLIModel) -> object:
    """All that is known of how a model was made, apart from its masking."""
    if card := model.card:
        text_read = card.encoder.claim_tokens, card.encoder.evidence_tokens
        training = card.data.checksum, card.schedule, card.teaching, card.mixture, card.remedies
        return card.architecture, card.adapter, card.outputs, text_read, training
    known = model.identity
    return known.series, known.revision, known.prompt, known.host


def find_causes(models: Sequence[NLIModel], corpus: Corpus, work: Work) -> CauseFinder:
    """Score two models on a corpus, and work out every pair that only one of them gets right."""
    if len(models) != 2:
        raise DelexError(
            "Give one model to analyse its errors, or two to compare them, the unmasked one first."
        )
    finder = CauseFinder(score_models(models, corpus, work), models, work)
    finder.work_out(list(finder.changes))
    return finder
