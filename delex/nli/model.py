"""A trained network with its card. It takes raw text and applies its own masking."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from delex.corpora.pairs import Pair
from delex.language.annotation import annotate
from delex.language.bulk import Work, map_pairs
from delex.language.vectors import word_vectors
from delex.nli.card import Architecture, Card
from delex.nli.decomposable import DecomposableAttention
from delex.nli.encoding import Batch, Encoded, Encoder, batches_by_length
from delex.nli.esim import ESIM
from delex.nli.network import Embedding, Network
from delex.progress import Progress, silent

Probabilities = NDArray[np.float32]  # (pairs, labels)

_NETWORKS = {"da": DecomposableAttention, "esim": ESIM}
_BATCH = 128


@dataclass(frozen=True, slots=True)
class Prediction:
    probabilities: dict[str, float]

    @property
    def label(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)


@dataclass(frozen=True, eq=False)
class Model:
    card: Card
    network: Network
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def labels(self) -> tuple[str, ...]:
        return self.card.labels

    @property
    def outputs(self) -> dict[str, str]:
        return self.card.outputs

    def probabilities(self, pairs: Sequence[Pair], work: Work) -> Probabilities:
        """(pairs, outputs)"""
        return output_probabilities(self.network, encode_pairs(self.card.encoder, pairs, work), work.progress)

    def predict(self, claim: str, evidence: str) -> Prediction:
        pair = Pair(claim, evidence)
        encoded = self.card.encoder.encode(annotate(pair.claim, pair.evidence))
        return self.prediction(output_probabilities(self.network, [encoded])[0])

    def prediction(self, outputs: Probabilities) -> Prediction:
        """From one pair's probabilities for the network's outputs."""
        shown = outputs @ label_matrix(self.card.outputs)
        return Prediction(dict(zip(self.labels, shown.tolist(), strict=True)))


def label_matrix(outputs: dict[str, str]) -> NDArray[np.float32]:
    """(outputs, labels): sums the outputs that are shown as one label."""
    labels = dict.fromkeys(outputs.values())
    return np.array([[shown == label for label in labels] for shown in outputs.values()], np.float32)


def encode_pairs(encoder: Encoder, pairs: Sequence[Pair], work: Work) -> list[Encoded]:
    return map_pairs(encoder.encode, [(pair.claim, pair.evidence) for pair in pairs], work)


@torch.inference_mode()
def output_probabilities(
    network: Network, pairs: Sequence[Encoded], progress: Progress = silent
) -> Probabilities:
    """(pairs, outputs), in the order of the pairs, of which there is at least one."""
    device, done = str(network.embed.vectors.device), 0
    batches = batches_by_length(pairs, np.arange(len(pairs)), _BATCH)
    parts = []
    for indices in batches:
        logits = network(Batch.of([pairs[index] for index in indices], device)).logits
        parts.append(logits.softmax(-1).cpu().numpy())
        done += len(indices)
        progress("Predicting", done, len(pairs))
    return np.concatenate(parts)[np.concatenate(batches).argsort()]


def build_network(architecture: Architecture, encoder: Encoder, outputs: int) -> Network:
    torch.set_flush_denormal(True)  # attention makes tiny numbers, which slow a CPU many times over
    embedding = Embedding(
        _unit_vectors(), len(encoder.tag_types), architecture.width, architecture.overlap_feature
    )
    return _NETWORKS[architecture.network](embedding, architecture.width, outputs)


@cache
def _unit_vectors() -> Tensor:
    """One table for all models. Vectors have a length of 3, near that of a token's features."""
    return 3 * torch.nn.functional.normalize(torch.from_numpy(word_vectors().table))
