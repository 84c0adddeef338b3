"""The paper's models, Decomposable Attention and ESIM: small networks over word vectors."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from delex.corpora.pairs import Pair, texts_of
from delex.language.bulk import Work, map_pairs
from delex.language.tokens import AnnotatedPair
from delex.language.vectors import word_vectors
from delex.masking.masked import MaskedPair
from delex.nli.card import PLAIN_DA, Architecture, Card
from delex.nli.inputs import ModelInput
from delex.nli.interface import METHODS, Answers, Attention, Embedded, Family, Probabilities
from delex.nli.networks.decomposable import DecomposableAttention
from delex.nli.networks.encoding import Batch, Encoded, InputFormat, batches_by_length
from delex.nli.networks.esim import ESIM
from delex.nli.networks.layers import VECTOR_LENGTH, FrozenEmbedding, LearntEmbedding, Network
from delex.nli.persistence import StoredModel, check_weights, read_weights
from delex.progress import Progress, silent

_BATCH = 128


class WordVectorModel(StoredModel):
    """A trained Decomposable Attention or ESIM network, with its card."""

    methods = METHODS
    aggregation = "The model looks from each word of one text at each word of the other, once."

    def __init__(self, card: Card, folder: Path, network: Network) -> None:
        super().__init__(card, folder)
        self.network = network

    def tokenize(self, pair: AnnotatedPair, masked: MaskedPair | None = None) -> ModelInput:
        return self.card.encoder.tokenize(pair, masked)

    def forward(self, inputs: Sequence[ModelInput]) -> Probabilities:
        return output_probabilities(self.network, list(map(self._encoded, inputs)))

    def forward_corpus(self, pairs: Sequence[Pair], work: Work) -> Answers:
        encode = partial(_encoded_with_cut, self.card.encoder)
        encoded, is_cut = zip(
            *map_pairs(encode, texts_of(pairs), work, [self.policy.recognizer]), strict=True
        )
        return Answers(output_probabilities(self.network, encoded, work.progress), np.array(is_cut))

    def _encoded(self, read: ModelInput) -> Encoded:
        return self.card.encoder.encode_words(*read.words)

    @torch.inference_mode()
    def attention(self, read: ModelInput) -> Attention:
        logits, to_evidence, to_claim = (rows[0] for rows in self.network(Batch.of([self._encoded(read)])))
        received = np.concatenate([_received(to_claim.numpy()), _received(to_evidence.numpy())])
        return Attention(logits.softmax(-1).numpy(), received, to_evidence[1:, 1:].numpy())

    def embedded(self, read: ModelInput) -> Embedded:
        """Return a pair at the embedding layer.

        The baseline has a zero vector for every word and tag, and keeps the null token.
        """
        inputs = tuple(self.network.embed(side) for side in Batch.of([self._encoded(read)]))
        baselines = tuple(torch.cat([side[:, :1], torch.zeros_like(side[:, 1:])], 1) for side in inputs)

        def forward(*sides: Tensor) -> Tensor:
            claim, evidence = sides
            masks = (side.new_ones(side.shape[:2], dtype=torch.bool) for side in sides)
            return self.network.classify(claim, evidence, *masks).logits.softmax(-1)

        claim_words, evidence_words = map(len, read.words)
        owners = [-1, *range(claim_words), -1, *range(claim_words, claim_words + evidence_words)]
        return Embedded(inputs, baselines, forward, owners)


def encode_pairs(encoder: InputFormat, pairs: Sequence[Pair], work: Work) -> list[Encoded]:
    return map_pairs(encoder.encode, texts_of(pairs), work, [encoder.policy.recognizer])


@torch.inference_mode()
def output_probabilities(
    network: Network, pairs: Sequence[Encoded], progress: Progress = silent
) -> Probabilities:
    """A network's probabilities, (pairs, outputs), in the order of the pairs. There must be at least one."""
    device, done = str(network.embed.vectors.device), 0
    batches = batches_by_length(pairs, np.arange(len(pairs)), _BATCH)
    parts = []
    for indices in batches:
        logits = network(Batch.of([pairs[index] for index in indices], device)).logits
        parts.append(logits.softmax(-1).cpu().numpy())
        done += len(indices)
        progress("Predicting", done, len(pairs))
    return np.concatenate(parts)[np.concatenate(batches).argsort()]


def build_network(
    architecture: Architecture, encoder: InputFormat, outputs: int, vocabulary: Tensor | None = None
) -> Network:
    """An untrained network. A `vocabulary` is for a plain DA that lacks the addition “every vector”."""
    torch.set_flush_denormal(True)  # attention makes tiny numbers, which slow a CPU many times over
    settings = architecture.width, architecture.overlap_feature
    embedding = (
        LearntEmbedding(_unit_vectors(), len(encoder.tag_types), *settings)
        if architecture.has("learnt vectors")
        else FrozenEmbedding(_unit_vectors(), vocabulary, *settings)
    )
    if architecture.network == "esim":
        return ESIM(embedding, architecture.width, outputs)
    return DecomposableAttention(embedding, architecture, outputs)


def _encoded_with_cut(encoder: InputFormat, pair: AnnotatedPair) -> tuple[Encoded, bool]:
    """The network's input, and whether that is only a part of the pair."""
    tokenized = encoder.tokenize(pair)
    return encoder.encode_words(*tokenized.words), bool(tokenized.cuts)


def _received(given: NDArray[np.float32]) -> NDArray[np.float32]:
    """The attention that each real token receives. `given` is (givers, receivers), each led by the null token."""
    real = given[1:] if len(given) > 1 else given
    return np.asarray(real.mean(0)[1:] * given.shape[1], np.float32)


def _load(card: Card, folder: Path) -> WordVectorModel:
    weights = read_weights(folder)
    has_vocabulary = not card.architecture.has("every vector")
    vocabulary = weights.get("embed.vocabulary", torch.zeros(1)) if has_vocabulary else None
    network = build_network(card.architecture, card.encoder, len(card.outputs), vocabulary)
    check_weights(folder, weights, network.state_dict())
    network.load_state_dict(weights)
    return WordVectorModel(card, folder, network.eval().requires_grad_(False))


@cache
def _unit_vectors() -> Tensor:
    """The normalized word vectors, as one table that all models share."""
    return VECTOR_LENGTH * torch.nn.functional.normalize(torch.from_numpy(word_vectors().table))


FAMILY = Family(["da", PLAIN_DA, "esim"], _load)
