"""One of our own models: a trained network with its card."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from delex.corpora.pairs import Pair, texts_of
from delex.language.bulk import Work, map_pairs
from delex.language.tokens import AnnotatedPair
from delex.language.vectors import word_vectors
from delex.masking.masked import MaskedPair
from delex.masking.policy import Policy
from delex.nli.card import Architecture, Card
from delex.nli.decomposable import DecomposableAttention
from delex.nli.encoding import Batch, Encoded, Encoder, batches_by_length
from delex.nli.esim import ESIM
from delex.nli.judge import METHODS, Embedded, Judge, Probabilities
from delex.nli.network import Embedding, Network
from delex.nli.words import ReadPair
from delex.progress import Progress, silent

_NETWORKS = {"da": DecomposableAttention, "esim": ESIM}
_BATCH = 128


@dataclass(frozen=True, eq=False)
class Model(Judge):
    card: Card
    network: Network
    folder: Path

    methods = METHODS

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def outputs(self) -> dict[str, str]:
        return self.card.outputs

    @property
    def policy(self) -> Policy:
        return self.card.encoder.policy

    def read(self, pair: AnnotatedPair, masked: MaskedPair | None = None) -> ReadPair:
        return self.card.encoder.read(pair, masked)

    def judge(self, reads: Sequence[ReadPair]) -> Probabilities:
        return output_probabilities(
            self.network, [self.card.encoder.encode_words(*read.words) for read in reads]
        )

    def probabilities(self, pairs: Sequence[Pair], work: Work) -> Probabilities:
        return output_probabilities(self.network, encode_pairs(self.card.encoder, pairs, work), work.progress)

    def batch(self, read: ReadPair) -> Batch:
        return Batch.of([self.card.encoder.encode_words(*read.words)])

    def embedded(self, read: ReadPair) -> Embedded:
        """The baseline has a zero vector for every word and tag, and keeps the null token."""
        inputs = tuple(self.network.embed(side) for side in self.batch(read))
        baselines = tuple(torch.cat([side[:, :1], torch.zeros_like(side[:, 1:])], 1) for side in inputs)

        def forward(*sides: Tensor) -> Tensor:
            claim, evidence = sides
            masks = (side.new_ones(side.shape[:2], dtype=torch.bool) for side in sides)
            return self.network.classify(claim, evidence, *masks).logits.softmax(-1)

        claim_words, evidence_words = map(len, read.words)
        owners = [-1, *range(claim_words), -1, *range(claim_words, claim_words + evidence_words)]
        return Embedded(inputs, baselines, forward, owners)


def encode_pairs(encoder: Encoder, pairs: Sequence[Pair], work: Work) -> list[Encoded]:
    return map_pairs(encoder.encode, texts_of(pairs), work)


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
