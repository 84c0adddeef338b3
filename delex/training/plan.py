"""The plan of a training: everything that decides the trained model."""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from delex.corpora.labels import MAX_LABELS, in_order
from delex.corpora.metrics import scores_of
from delex.corpora.pairs import Pair, texts_of
from delex.edits.interface import Perturbation
from delex.errors import DelexError, setting
from delex.language.other_recognizers import labels_of
from delex.language.wordnet.supersenses import senses
from delex.masking.domains import USUAL_LABELS
from delex.masking.masker import MASKER_VERSION
from delex.masking.policy import ENTITY_TYPES, Policy
from delex.masking.term_lists import type_name
from delex.nli.card import Adapter, Architecture, Card, Distillation, Mixture, Schedule, TrainingData
from delex.nli.interface import NLIModel, Probabilities, checked_probabilities, label_matrix
from delex.nli.networks.encoding import InputFormat
from delex.training.remedies import Treatment


@dataclass(frozen=True, eq=False)
class Split:
    """The labelled pairs of a training's train or dev split.

    `finer` holds, for each, a finer label to learn in place of its own.
    """

    name: str
    pairs: Sequence[Pair]
    finer: Sequence[str] | None = None

    @property
    def labels(self) -> list[str]:
        return [str(pair.label) for pair in self.pairs]

    @property
    def learnt(self) -> Sequence[str]:
        return self.finer or self.labels


@dataclass(frozen=True)
class Training:
    """The plan of a training: its data, input format, architecture and schedule, which together decide the model."""

    train: Split
    dev: Split
    encoder: InputFormat
    architecture: Architecture = field(default_factory=Architecture)
    schedule: Schedule = field(default_factory=Schedule)
    teaching: Distillation | None = None
    teachers: Sequence[NLIModel] = ()  # those that `teaching` names
    treatment: Treatment | None = None  # of the training rows
    # For an adapter alone:
    base: tuple[str, str | None] | None = None  # the encoder's name or folder, and its revision
    mixed: Split | None = None  # rows of another corpus, so that what the base knows is not forgotten
    perturbations: Sequence[Perturbation] = ()  # whose edits of the training rows are learnt too
    mixture: Mixture | None = None  # those two, as the card records them

    @cached_property
    def outputs(self) -> dict[str, str]:
        """The classes to learn, in order, each with the label that it is shown as."""
        return _outputs(self.train)

    @cached_property
    def identity(self) -> tuple[object, ...]:
        """A value that is equal for two trainings that give the same model."""
        settings = self.encoder, self.architecture, self.schedule, self.teaching, MASKER_VERSION
        return (*settings, self.data(), self.mixture, self.base and self.base[0])

    def with_seed(self, seed: int) -> "Training":
        return replace(self, schedule=replace(self.schedule, seed=seed))

    def made(self, card: Card) -> bool:
        """Whether a model's card records this very training."""
        made = card.encoder, card.architecture, card.schedule, card.teaching, card.masker_version, card.data
        return self.identity == (*made, card.mixture, card.adapter and card.adapter.base)

    def row_weights(self) -> NDArray[np.float32]:
        """The weight in the loss of each training row, and then of each swap.

        Before any treatment, their mean is one.
        """
        counts, balance = Counter(self.train.labels), self.schedule.balance
        weights = np.array([counts[label] for label in self.train.labels]) ** -balance
        weights /= weights.mean()
        if self.treatment:
            by_label: dict[str | None, float] = dict(zip(self.train.labels, weights, strict=True))
            weights = np.append(weights, [by_label.get(pair.label, 1) for pair in self.swaps])
            weights *= self.treatment.weights
        return np.asarray(weights, np.float32)

    @property
    def swaps(self) -> list[Pair]:
        """The pairs that the treatment adds."""
        return [swap.pair for swap in self.treatment.swaps] if self.treatment else []

    def swap_outputs(self) -> list[list[bool]]:
        """The outputs that each swap may have. A swap on both sides has its source's label, even a finer one."""
        if not self.treatment:
            return []
        finer = self.train.finer
        return [
            [name == finer[swap.source] for name in self.outputs]
            if finer and swap.expected == "same"
            else [label in allowed for label in self.outputs.values()]
            for swap, allowed in zip(self.treatment.swaps, self.treatment.allowed, strict=True)
        ]

    def dev_scores(self, outputs: Probabilities) -> dict[str, float]:
        """The scores of the dev rows' probabilities. A model that gives none is refused here, before it is saved."""
        outputs = checked_probabilities(outputs, len(self.dev.pairs), list(self.outputs), "The trained model")
        labels = list(dict.fromkeys(self.outputs.values()))
        verdicts = (outputs @ label_matrix(self.outputs)).argmax(1)
        return scores_of(self.dev.labels, [labels[place] for place in verdicts])

    def data(self) -> TrainingData:
        digest = hashlib.sha256()
        for split in filter(None, (self.train, self.dev, self.mixed)):
            for pair, label in zip(split.pairs, split.learnt, strict=True):
                digest.update(f"{pair.claim}\0{pair.evidence}\0{label}\0".encode())
        if treatment := self.treatment:
            added = [
                treatment.remedies,
                texts_of(self.swaps),
                self.swap_outputs(),
                treatment.weights.tolist(),
            ]
            digest.update(json.dumps(added).encode())
        sizes = len(self.train.pairs), self.dev.name, len(self.dev.pairs)
        return TrainingData(self.train.name, *sizes, digest.hexdigest())


class TrainingResult(NamedTuple):
    """The weights that a training ends with, and their epoch and dev scores."""

    weights: Mapping[str, Tensor]
    epoch: int
    dev_scores: dict[str, float]
    adapter: Adapter | None = None


def input_format_for(policy: Policy, **lengths: int) -> InputFormat:
    """The input format of a model that has this masking.

    Every masking without a domain's types gets one tag vocabulary, so its network differs in nothing else.
    """
    supersenses = sorted({name.partition(".")[2] for name in senses().classes} - set(ENTITY_TYPES))
    types = dict.fromkeys((*ENTITY_TYPES, *supersenses, *domain_types(policy)))
    return InputFormat(policy, tuple(types), **lengths)


def domain_types(policy: Policy) -> list[str]:
    labels = labels_of(policy.recognizer) - USUAL_LABELS if policy.recognizer else ()
    return sorted({*map(type_name, labels), *policy.terms.types} - set(ENTITY_TYPES))


def _outputs(split: Split) -> dict[str, str]:
    seen = sorted(set(zip(split.learnt, split.labels, strict=True)))
    order = in_order(label for _, label in seen)
    seen.sort(key=lambda output: order.index(output[1]))
    outputs = dict(seen)
    if len(outputs) < len(seen):
        raise DelexError(
            "A finer label occurs under two labels. Choose a column that only divides the labels."
        )
    if not 2 <= len(set(outputs.values())) <= MAX_LABELS:
        raise DelexError(
            f"Training needs 2 to {MAX_LABELS} different labels, and {split.name} has "
            f"{len(set(outputs.values()))}. Name the column of labels with {setting('label_column')}."
        )
    return outputs
