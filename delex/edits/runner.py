"""The one runner of edits: it asks models about edited pairs, or writes them out for a model that runs elsewhere."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from delex import paths
from delex.corpora.io.prediction_matching import pair_id
from delex.corpora.io.writers import Layout, writer_for
from delex.corpora.labels import Meaning, meaning_of
from delex.corpora.pairs import Pair, texts_of
from delex.edits.interface import Edit, Expected
from delex.language.annotation_cache import MemoryStore, Store
from delex.language.bulk import Texts, Work, each_pair
from delex.masking.corrections import Correction
from delex.masking.masker import mask_pair
from delex.nli.inputs import ModelInput
from delex.nli.interface import Answers, NLIModel, Probabilities
from delex.nli.prompting.calls import Job


@dataclass(frozen=True, eq=False)
class EditOutcomes:
    """One model's answers to some edits. `before` and `after` have a row for each edit."""

    model: NLIModel
    edits: Sequence[Edit]
    before: Probabilities  # for the edit's source
    after: Probabilities
    is_cut: NDArray[np.bool_] | None  # as in `Answers`, for each of `EditedPairs.pairs`
    no_label: NDArray[np.bool_]  # likewise, whether its answer names no label

    @cached_property
    def is_judged(self) -> NDArray[np.bool_]:
        """Whether the model named a label both before each edit and after it. If not, the edit shows nothing."""
        return ~(self.model.names_no_label(self.before) | self.model.names_no_label(self.after))

    @cached_property
    def flipped(self) -> NDArray[np.bool_]:
        """Whether each edit changed the verdict."""
        return np.asarray(self.is_judged & (self._verdicts(self.after) != self._verdicts(self.before)))

    def counted(self, expected: Expected) -> NDArray[np.bool_]:
        """Which edits count toward the flip rate of their kind.

        One that should end support counts only where the model said "supports", if it has such a label.
        """
        flags = self.is_judged & np.array([edit.expected == expected for edit in self.edits], bool)
        is_support = np.array([meaning_of(label) is Meaning.SUPPORTS for label in self.model.labels])
        if expected == "not supported" and is_support.any():
            flags &= is_support[self._verdicts(self.before)]
        return np.asarray(flags)

    def part(self, places: slice) -> "EditOutcomes":
        """These outcomes for a run of the edits."""
        return replace(self, edits=self.edits[places], before=self.before[places], after=self.after[places])

    def _verdicts(self, outputs: Probabilities) -> NDArray[np.intp]:
        return np.asarray(self.model.by_label(outputs).argmax(1))


@dataclass(frozen=True, eq=False)
class EditedPairs:
    """Edits with the pairs that they were made from: all that a test asks of a model."""

    sources: Sequence[Pair]
    edits: Sequence[Edit]
    corrections: Mapping[Texts, Sequence[Correction]] = field(default_factory=dict)  # of a pair's entities

    @cached_property
    def pairs(self) -> list[Pair]:
        """Each distinct pair that a model must answer, without its label."""
        asked = (pair for edit in self.edits for pair in (self.sources[edit.source], edit.pair))
        return [Pair(*texts) for texts in dict.fromkeys(texts_of(asked))]

    def run(self, models: Sequence[NLIModel], work: Work) -> list[EditOutcomes]:
        """Each model's answers. Edited text is annotated afresh, and those annotations are not kept."""
        work = replace(work, store=_Scratch(work.store))
        with Job(len(self.pairs) * sum(bool(model.identity.host) for model in models)):
            return [self.outcomes(model, self._answers(model, work)) for model in models]

    def outcomes(self, model: NLIModel, answers: Answers) -> EditOutcomes:
        """Sort a model's answers to `pairs` by edit."""
        places = {texts: place for place, texts in enumerate(texts_of(self.pairs))}
        before = [places[texts] for texts in texts_of(self.sources[edit.source] for edit in self.edits)]
        after = [places[texts] for texts in texts_of(edit.pair for edit in self.edits)]
        given = answers.probabilities
        return EditOutcomes(
            model, self.edits, given[before], given[after], answers.is_cut, model.names_no_label(given)
        )

    def texts_read(self, model: NLIModel, work: Work) -> list[Texts]:
        """The claim and the evidence of each edit as the model is given them: masked, and cut to its length."""
        pairs, work = [edit.pair for edit in self.edits], replace(work, store=_Scratch(work.store))
        if not model.runs:
            return texts_of(pairs)
        return [tokenized.texts() for tokenized in self._inputs(model, pairs, work)]

    def _answers(self, model: NLIModel, work: Work) -> Answers:
        """Ask a model about all the pairs in one call.

        Two inputs that masking makes equal then cannot differ by the rounding of their batches.
        """
        if not model.runs or model.policy.masks_nothing or not any(self.corrections.values()):
            return model.answer(self.pairs, work)
        inputs = self._inputs(model, self.pairs, work)
        return Answers(model.predict_proba(inputs), np.array([bool(tokenized.cuts) for tokenized in inputs]))

    def _inputs(self, model: NLIModel, pairs: Sequence[Pair], work: Work) -> list[ModelInput]:
        texts = texts_of(pairs)
        annotated = each_pair(texts, work, "Masking pairs", [model.policy.recognizer])
        return [
            model.tokenize(pair, mask_pair(pair, model.policy, self.corrections.get(typed, ())))
            for typed, pair in zip(texts, annotated, strict=True)
        ]


def write_pairs(pairs: Sequence[Pair], out: Path) -> int:
    """Write each distinct pair with its id, for a model that runs elsewhere, and return how many there are."""
    by_id = {pair_id(pair): pair for pair in pairs}
    rows = [{"id": id_, "claim": pair.claim, "evidence": pair.evidence} for id_, pair in by_id.items()]
    write = writer_for(out.name)
    with paths.staged(out) as draft, draft.open("wb") as stream:
        write(rows, Layout.of(rows, {}), stream)
    return len(rows)


class _Scratch(MemoryStore):
    """An annotation cache that reads from another, and holds new annotations only as long as it lives itself."""

    def __init__(self, under: Store) -> None:
        super().__init__()
        self._under = under

    def get(self, texts: Iterable[str]) -> dict[str, bytes]:
        texts = list(texts)
        return self._under.get(texts) | super().get(texts)
