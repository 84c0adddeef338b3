"""What the networks share: the embedding of words and tags, and masked attention and pooling."""

from abc import ABC, abstractmethod
from functools import lru_cache
from typing import NamedTuple

import torch
from torch import Tensor, nn

from delex.nli.networks.encoding import SPELLINGS, TAG_NUMBERS, Batch, Column, Shape, mask_of, word_ids

VECTOR_LENGTH = 3  # of every word's vector, which is near that of a token's features
_OWN_PART = 0.5  # the length of a word's own part of its frozen vector, against that of the shared part
_MASK_STARTS = 2**17
_UNKNOWN = -1  # the id of every word outside a vocabulary


class Output(NamedTuple):
    """What a network computes for a batch."""

    logits: Tensor  # (batch, classes)
    claim_attention: Tensor  # (batch, claim length, evidence length); each row sums to one
    evidence_attention: Tensor  # (batch, evidence length, claim length); each row sums to one


class Embedding(nn.Module):
    """The base class of the layers that embed tokens, (batch, length, len(Column)), as (batch, length, width)."""

    vectors: Tensor

    def __init__(self, vectors: Tensor, width: int) -> None:
        super().__init__()
        self.register_buffer("vectors", vectors, persistent=False)
        self.project = nn.Linear(vectors.shape[1], width, bias=False)


class FrozenEmbedding(Embedding):
    """The paper's embedding: the frozen vector of a word in lower case, projected.

    GloVe has a vector for each word, but the pipeline gives "cat" and "dog" one between them. So each word also gets
    a fixed part of its own, as good as random, and that is all that a tag has. With a `vocabulary`, which holds
    sorted `word_ids`, all other words and tags are one unknown word.
    """

    vocabulary: Tensor | None

    def __init__(self, vectors: Tensor, vocabulary: Tensor | None, width: int, overlap_feature: bool) -> None:
        super().__init__(vectors, width)
        self.register_buffer("vocabulary", vocabulary)
        self.overlap = nn.Parameter(torch.randn(3, width) * 0.2) if overlap_feature else None
        # A word starts about twice as long as its vector, as GloVe's are, so that it attends to its like at once.
        nn.init.normal_(self.project.weight, std=2 / width**0.5)

    def forward(self, tokens: Tensor) -> Tensor:
        ids, places = word_ids(tokens).unique(return_inverse=True)
        rows = torch.zeros_like(ids).scatter_(0, places.flatten(), tokens[..., Column.LOWER_VECTOR].flatten())
        if self.vocabulary is not None:
            nearest = torch.searchsorted(self.vocabulary, ids).clamp(max=len(self.vocabulary) - 1)
            is_known = self.vocabulary[nearest] == ids
            ids, rows = torch.where(is_known, ids, _UNKNOWN), rows * is_known
        vectors = self.vectors[rows] + _OWN_PART * self._arbitrary(ids)
        words = self.project(VECTOR_LENGTH * nn.functional.normalize(vectors))
        if self.overlap is not None:
            words = (words[:, None] + self.overlap.to(words.dtype)).flatten(0, 1)
            places = places * len(self.overlap) + tokens[..., Column.OVERLAP]
        return nn.functional.embedding(places, words)

    def _arbitrary(self, ids: Tensor) -> Tensor:
        """A vector for each id, nearly at right angles to the others. No random generator has a say, so it never changes."""
        frequencies = (
            torch.arange(self.vectors.shape[1], dtype=torch.float64, device=ids.device).add(0.5).sqrt()
        )
        turns = ((ids[:, None] + 2) * frequencies * 1000).frac().float()
        return VECTOR_LENGTH * nn.functional.normalize(turns - 0.5)


class LearntEmbedding(Embedding):
    """A frozen word vector, projected, plus a learnt vector for each of a token's features.

    The pipeline folds even common words onto one vector ("bad" and "not", "man" and "after"), so a
    learnt vector for the spelling tells them apart. A tag is the sum of its type, side and number, so no tag is unknown.
    """

    offsets: Tensor

    def __init__(self, vectors: Tensor, tag_types: int, width: int, overlap_feature: bool) -> None:
        super().__init__(vectors, width)
        sizes = torch.tensor([len(Shape), 3, tag_types + 2, 3, TAG_NUMBERS + 1])
        self.register_buffer("offsets", sizes.cumsum(0) - sizes, persistent=False)
        self.overlap_feature = overlap_feature
        self.features = nn.Parameter(torch.randn(int(sizes.sum()), width) * 0.2)
        self.spellings = nn.Embedding(SPELLINGS, width, padding_idx=0)
        nn.init.zeros_(self.spellings.weight)
        nn.init.normal_(self.project.weight, std=0.1)

    def forward(self, tokens: Tensor) -> Tensor:
        rows, places = tokens[..., Column.VECTOR].unique(return_inverse=True)
        words = nn.functional.embedding(places, self.project(self.vectors[rows]))
        present = words.new_zeros(*places.shape, len(self.features))
        present.scatter_(-1, tokens[..., Column.SHAPE :] + self.offsets, 1)
        if not self.overlap_feature:
            present[..., len(Shape) : len(Shape) + 3] = 0
        spellings: Tensor = self.spellings(tokens[..., Column.SPELLING])
        return words + spellings + present @ self.features


class Dropout(nn.Dropout):
    """Dropout that cuts its mask out of a long one, at a random place. Drawing each anew would slow training by a third."""

    def forward(self, input: Tensor) -> Tensor:
        if not self.training:
            return input
        size, start = input.numel(), int(torch.randint(_MASK_STARTS, ()))
        mask = _long_mask(2 ** (size + _MASK_STARTS).bit_length(), self.p, input.dtype, input.device)
        return input * mask[start : start + size].view(input.shape)


@lru_cache(maxsize=8)
def _long_mask(length: int, share: float, dtype: torch.dtype, device: torch.device) -> Tensor:
    is_kept = torch.rand(length, generator=torch.Generator().manual_seed(0)) >= share
    return (is_kept / (1 - share)).to(device, dtype)


class Network(nn.Module, ABC):
    """The base class of both networks.

    It is split into `embed` and `classify`, so gradients can be taken in between.
    """

    def __init__(self, embedding: Embedding) -> None:
        super().__init__()
        self.embed = embedding

    @abstractmethod
    def classify(self, claim: Tensor, evidence: Tensor, claim_mask: Tensor, evidence_mask: Tensor) -> Output:
        """Classify a batch of embedded pairs.

        Texts are (batch, length, width), and masks (batch, length), false for padding.
        """

    def forward(self, batch: Batch) -> Output:
        return self.classify(*map(self.embed, batch), *map(mask_of, batch))


def align(scores: Tensor, claim_mask: Tensor, evidence_mask: Tensor) -> tuple[Tensor, Tensor]:
    """Turn scores of shape (batch, claim length, evidence length) into each side's attention over the other."""
    scores = scores.float()
    return (
        scores.masked_fill(~evidence_mask[:, None, :], -torch.inf).softmax(-1),
        scores.transpose(1, 2).masked_fill(~claim_mask[:, None, :], -torch.inf).softmax(-1),
    )


def pool(values: Tensor, mask: Tensor) -> Tensor:
    """The mean and the maximum over real tokens: (batch, length, width) -> (batch, 2 * width)."""
    weights = (mask / mask.sum(1, keepdim=True)).to(values.dtype)
    mean = (weights[:, None, :] @ values).squeeze(1)
    return torch.cat([mean, values.masked_fill(~mask[..., None], -torch.inf).max(1).values], -1)
