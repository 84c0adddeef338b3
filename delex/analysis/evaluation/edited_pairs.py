"""For a model that runs elsewhere: write out the pairs that a test asks about, and read its answers back."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from delex import paths
from delex.analysis.evaluation.external_predictions import ExternalPredictions, in_corpus_labels
from delex.corpora.corpus import Corpus
from delex.corpora.io.prediction_reader import Answer, label_key
from delex.corpora.io.writers import Layout, writer_for
from delex.corpora.labels import in_order, meaning_of
from delex.corpora.pairs import Pair, texts_of
from delex.errors import DelexError
from delex.language.bulk import Texts, Work
from delex.masking.policy import LEX, Policy
from delex.nli.inputs import ModelInput
from delex.nli.interface import NLIModel, Probabilities


@dataclass(frozen=True, eq=False)
class RecordedModel(NLIModel):
    """A model of which only its answers to some pairs are known."""

    predictions: ExternalPredictions
    answers: Mapping[Texts, Answer]
    known_labels: Sequence[str]

    @property
    def name(self) -> str:
        return self.predictions.name

    @property
    def outputs(self) -> dict[str, str]:
        return {label: label for label in self.known_labels}

    @property
    def policy(self) -> Policy:
        return LEX

    @property
    def warning(self) -> str:
        lacking = " It lacks some probabilities, so each verdict counts as certain."
        return self.predictions.note + lacking * (not self._has_probabilities)

    def predict_proba(self, inputs: Sequence[ModelInput]) -> Probabilities:
        return self._looked_up((each.masked.claim.original, each.masked.evidence.original) for each in inputs)

    def probabilities(self, pairs: Sequence[Pair], work: Work) -> Probabilities:
        return self._looked_up(texts_of(pairs))

    @cached_property
    def _has_probabilities(self) -> bool:
        return all(abs(sum(self._given(answer)) - 1) < 0.02 for answer in self.answers.values())

    def _given(self, answer: Answer) -> list[float]:
        return [answer.probabilities.get(label_key(label), 0) for label in self.known_labels]

    def _looked_up(self, texts: Iterable[Texts]) -> Probabilities:
        answers = [self.answers[each] for each in texts]
        if self._has_probabilities:
            return np.array(list(map(self._given, answers)), np.float32)
        return np.array(
            [[label == each.label for label in self.known_labels] for each in answers], np.float32
        )


def write_pairs(pairs: Sequence[Pair], out: Path) -> int:
    """Write each distinct pair with its id, and return how many there are."""
    rows = [
        {"id": id_, "claim": claim, "evidence": evidence} for (claim, evidence), id_ in _ids(pairs).items()
    ]
    write = writer_for(out.name)
    with paths.staged(out) as draft, draft.open("wb") as stream:
        write(rows, Layout.of(rows, {}), stream)
    return len(rows)


def recorded_model(
    predictions: ExternalPredictions, pairs: Sequence[Pair], corpus: Corpus | None
) -> RecordedModel:
    """From the predictions for what `write_pairs` wrote. They may be in the labels of the corpus's file."""
    ids = _ids(pairs)
    if predictions.id_column is None:
        raise DelexError(f"{predictions.name} has no ids. Keep the id column that --write-pairs wrote.")
    if missing := sum(id_ not in predictions.answers for id_ in ids.values()):
        raise DelexError(
            f"{predictions.name} has no prediction for {missing:,} of the {len(ids):,} pairs of this test. Run the "
            "same command with --write-pairs, and predict every row of that file, keeping its ids."
        )
    answers = {id_: predictions.answers[id_] for id_ in ids.values()}
    if corpus is not None:
        answers = in_corpus_labels(answers, corpus.whole or corpus)
    named = {label_key(label): label for label in (corpus.labels if corpus is not None else ())}
    given = {label_key(each.label): each.label for each in answers.values()}
    keys = {key for each in answers.values() for key in each.probabilities if key in named or meaning_of(key)}
    labels = {(named | given).get(key, key) for key in {*keys, *given}}
    if given.keys() <= named.keys() and not keys:  # it may never have chosen one of them
        labels |= set(named.values())
    return RecordedModel(predictions, {texts: answers[id_] for texts, id_ in ids.items()}, in_order(labels))


def _ids(pairs: Sequence[Pair]) -> dict[Texts, str]:
    """An id is a digest of the texts, so predictions for other edits cannot be taken for these."""
    return {
        texts: "pair-" + hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]
        for texts in texts_of(pairs)
    }
