"""Fit one of the networks over word vectors, from labels or with teachers."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch

from delex.corpora.labels import meaning_of
from delex.corpora.pairs import Pair
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.nli.families.word_vectors import build_network, output_probabilities
from delex.nli.interface import NLIModel, Probabilities, label_matrix
from delex.nli.networks.encoding import Encoded, InputFormat, vocabulary_of
from delex.nli.networks.layers import Network
from delex.training.loop import Examples, fit
from delex.training.plan import Split, Training, TrainingResult

Encode = Callable[[InputFormat, Sequence[Pair], Work], Sequence[Encoded]]


def fit_on_vectors(training: Training, checkpoint: Path, work: Work, encode: Encode) -> TrainingResult:
    split, classes = training.train, list(training.outputs)
    targets = np.eye(len(classes), dtype=np.float32)[[classes.index(y) for y in split.learnt]]
    if training.teaching:
        taught = np.mean([_taught(teacher, split, classes, work) for teacher in training.teachers], 0)
        targets += training.teaching.weight * (taught - targets)
    pairs = encode(training.encoder, split.pairs, work)
    if swaps := training.swaps:
        pairs = [*pairs, *encode(training.encoder, swaps, work)]
        targets = np.concatenate([targets, training.swap_outputs()], dtype=np.float32)
    examples = Examples(pairs, targets, training.row_weights(), len(swaps))
    dev_pairs = encode(training.encoder, training.dev.pairs, work)

    def dev_scores(network: Network) -> dict[str, float]:
        return training.dev_scores(output_probabilities(network, dev_pairs))

    torch.manual_seed(training.schedule.seed)
    vocabulary = None if training.architecture.has("every vector") else vocabulary_of(pairs)
    network = build_network(training.architecture, training.encoder, len(classes), vocabulary)
    epoch = fit(
        network, examples, lambda n: dev_scores(n)["macro_f1"], training.schedule, checkpoint, work.progress
    )
    return TrainingResult(network.state_dict(), epoch, dev_scores(network))


def _taught(teacher: NLIModel, split: Split, classes: list[str], work: Work) -> Probabilities:
    """A teacher's probabilities for the rows, of shape (pairs, classes). It reads them under its own masking."""
    for names, to_names in (
        (teacher.outputs, np.eye(len(teacher.outputs))),
        (teacher.labels, label_matrix(teacher.outputs)),
    ):
        same = np.array([[(meaning_of(a) or a) == (meaning_of(b) or b) for b in classes] for a in names])
        if (same.sum(0) == 1).all() and (same.sum(1) == 1).all():
            return np.asarray(teacher.probabilities(split.pairs, work) @ to_names @ same, np.float32)
    raise DelexError(
        f"{teacher.name} learnt {', '.join(teacher.outputs)}, and these rows have {', '.join(classes)}. "
        "Choose a teacher with the same labels."
    )
