"""Train a model on labelled pairs, and write its folder."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch

from delex import paths
from delex.corpora.labels import in_order, meaning_of
from delex.corpora.pairs import Pair
from delex.corpora.scores import scores_of
from delex.errors import DelexError
from delex.language.annotation import annotator_fingerprint
from delex.language.pipeline import PIPELINE
from delex.language.supersenses import senses
from delex.masking.domains import domain_types
from delex.masking.masker import MASKER_VERSION
from delex.masking.policy import ENTITY_TYPES, Policy
from delex.nli.card import Architecture, Card, Schedule, Teaching, TrainingData
from delex.nli.encoding import Encoded, Encoder
from delex.nli.fitting import Examples, fit
from delex.nli.folders import check_replaceable, save_model
from delex.nli.judge import Probabilities, label_matrix
from delex.nli.model import Model, build_network, output_probabilities
from delex.nli.network import Network
from delex.progress import Progress, silent

MAX_LABELS = 100

Encode = Callable[[Encoder, Sequence[Pair]], Sequence[Encoded]]


@dataclass(frozen=True, eq=False)
class Split:
    """Labelled pairs. `finer` holds, for each, a finer label to learn in place of its own."""

    name: str
    pairs: Sequence[Pair]
    finer: Sequence[str] | None = None

    @property
    def labels(self) -> list[str]:
        return [str(pair.label) for pair in self.pairs]


@dataclass(frozen=True)
class Training:
    """All that decides a trained model."""

    train: Split
    dev: Split
    encoder: Encoder
    architecture: Architecture = field(default_factory=Architecture)
    schedule: Schedule = field(default_factory=Schedule)
    teaching: Teaching | None = None
    teachers: Sequence[Model] = ()  # those that `teaching` names

    def data(self) -> TrainingData:
        digest = hashlib.sha256()
        for split in (self.train, self.dev):
            for pair, label in zip(split.pairs, split.finer or split.labels, strict=True):
                digest.update(f"{pair.claim}\0{pair.evidence}\0{label}\0".encode())
        sizes = len(self.train.pairs), self.dev.name, len(self.dev.pairs)
        return TrainingData(self.train.name, *sizes, digest.hexdigest())


def encoder_for(policy: Policy, **lengths: int) -> Encoder:
    """Every masking without a domain's types gets one tag vocabulary, so its network differs in nothing else."""
    supersenses = sorted({name.partition(".")[2] for name in senses().classes} - set(ENTITY_TYPES))
    types = dict.fromkeys((*ENTITY_TYPES, *supersenses, *domain_types(policy)))
    return Encoder(policy, tuple(types), **lengths)


def train(
    training: Training, folder: Path, encode: Encode, command: str, progress: Progress = silent
) -> Model:
    check_replaceable(folder)
    outputs = _outputs(training.train)
    labels = list(dict.fromkeys(outputs.values()))
    if strange := sorted(set(training.dev.labels) - set(labels)):
        raise DelexError(
            f"The dev rows have labels that no training row has: {', '.join(strange)}. Map or remove them."
        )
    examples = _examples(training, outputs, encode)
    dev_pairs, dev_gold = encode(training.encoder, training.dev.pairs), training.dev.labels

    def dev_scores(network: Network) -> dict[str, float]:
        shown = output_probabilities(network, dev_pairs) @ label_matrix(outputs)
        return scores_of(dev_gold, [labels[index] for index in shown.argmax(1)])

    data = training.data()
    settings = (
        data,
        training.encoder,
        training.architecture,
        training.schedule,
        training.teaching,
        MASKER_VERSION,
        annotator_fingerprint(),
    )
    checkpoint = paths.home() / "checkpoints" / hashlib.sha256(repr(settings).encode()).hexdigest()
    torch.manual_seed(training.schedule.seed)
    network = build_network(training.architecture, training.encoder, len(outputs))
    epoch = fit(
        network, examples, lambda n: dev_scores(n)["macro_f1"], training.schedule, checkpoint, progress
    )

    card = Card(
        architecture=training.architecture,
        encoder=training.encoder,
        masker_version=MASKER_VERSION,
        pipeline=PIPELINE,
        vectors=PIPELINE,
        outputs=outputs,
        data=data,
        schedule=training.schedule,
        epoch=epoch,
        command=command,
        teaching=training.teaching,
        scores={"dev": dev_scores(network)},
    )
    model = Model(card, network, folder)
    save_model(model, training.train.pairs)
    checkpoint.unlink()
    return model


def _outputs(split: Split) -> dict[str, str]:
    """The classes to learn, in order, each with the label that it is shown as."""
    seen = sorted(set(zip(split.finer or split.labels, split.labels, strict=True)))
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
            f"{len(set(outputs.values()))}. Name the column of labels with --label-column."
        )
    return outputs


def _examples(training: Training, outputs: dict[str, str], encode: Encode) -> Examples:
    split, classes = training.train, list(outputs)
    counts = Counter(split.labels)
    weights = np.array([counts[label] for label in split.labels]) ** -training.schedule.balance
    targets = np.eye(len(classes), dtype=np.float32)[[classes.index(y) for y in split.finer or split.labels]]
    if training.teaching:
        taught = np.mean([_taught(teacher, split, classes, encode) for teacher in training.teachers], 0)
        targets += training.teaching.weight * (taught - targets)
    return Examples(
        encode(training.encoder, split.pairs), targets, (weights / weights.mean()).astype(np.float32)
    )


def _taught(teacher: Model, split: Split, classes: list[str], encode: Encode) -> Probabilities:
    """The teacher reads the rows under its own masking. (pairs, classes)"""
    for names, to_names in (
        (teacher.outputs, np.eye(len(teacher.outputs))),
        (teacher.labels, label_matrix(teacher.outputs)),
    ):
        same = np.array([[(meaning_of(a) or a) == (meaning_of(b) or b) for b in classes] for a in names])
        if (same.sum(0) == 1).all() and (same.sum(1) == 1).all():
            found = output_probabilities(teacher.network, encode(teacher.card.encoder, split.pairs))
            return np.asarray(found @ to_names @ same, np.float32)
    raise DelexError(
        f"{teacher.name} learnt {', '.join(teacher.outputs)}, and these rows have {', '.join(classes)}. "
        "Choose a teacher with the same labels."
    )
