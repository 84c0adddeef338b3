"""What the networks share: the embedding of words and tags, and masked attention and pooling."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import torch
from torch import Tensor, nn

from delex.nli.networks.encoding import SPELLINGS, TAG_NUMBERS, Batch, Column, Shape, mask_of


class Output(NamedTuple):
    """What a network computes for a batch."""

    logits: Tensor  # (batch, classes)
    claim_attention: Tensor  # (batch, claim length, evidence length); each row sums to one
    evidence_attention: Tensor  # (batch, evidence length, claim length); each row sums to one


class Embedding(nn.Module):
    """A frozen word vector, projected, plus a learnt vector for each of a token's features.

    The pipeline folds even common words onto one vector ("bad" and "not", "man" and "after"), so a
    learnt vector for the spelling tells them apart. A tag is the sum of its type, side and number, so no tag is unknown.
    """

    vectors: Tensor
    offsets: Tensor

    def __init__(self, vectors: Tensor, tag_types: int, width: int, overlap_feature: bool) -> None:
        super().__init__()
        sizes = torch.tensor([len(Shape), 3, tag_types + 2, 3, TAG_NUMBERS + 1])
        self.register_buffer("vectors", vectors, persistent=False)
        self.register_buffer("offsets", sizes.cumsum(0) - sizes, persistent=False)
        self.overlap_feature = overlap_feature
        self.project = nn.Linear(vectors.shape[1], width, bias=False)
        self.features = nn.Parameter(torch.randn(int(sizes.sum()), width) * 0.2)
        self.spellings = nn.Embedding(SPELLINGS, width, padding_idx=0)
        nn.init.zeros_(self.spellings.weight)
        nn.init.normal_(self.project.weight, std=0.1)

    def forward(self, tokens: Tensor) -> Tensor:
        """Embed tokens of shape (batch, length, len(Column)) as vectors of shape (batch, length, width)."""
        rows, places = tokens[..., Column.VECTOR].unique(return_inverse=True)
        words = nn.functional.embedding(places, self.project(self.vectors[rows]))
        present = words.new_zeros(*places.shape, len(self.features))
        present.scatter_(-1, tokens[..., Column.SHAPE :] + self.offsets, 1)
        if not self.overlap_feature:
            present[..., len(Shape) : len(Shape) + 3] = 0
        spellings: Tensor = self.spellings(tokens[..., Column.SPELLING])
        return words + spellings + present @ self.features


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
