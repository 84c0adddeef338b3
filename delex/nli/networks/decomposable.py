"""Decomposable Attention (Parikh, Täckström, Das and Uszkoreit 2016), in the paper's notation."""

import torch
from torch import Tensor, nn

from delex.nli.card import Architecture
from delex.nli.networks.layers import Dropout, Embedding, Network, Output, align, pool

_DROPOUT = 0.2
_PLAIN_DROPOUT = 0.05  # the paper's 0.2 is for layers of 200. At 64 it cost two to three points on FEVER dev
# The same for every length. Unscaled, the first steps of training switch most of H off for good.
_SUM_SCALE = 1 / 16


class DecomposableAttention(Network):
    """The Decomposable Attention network, which attends, compares and aggregates, with no notion of word order.

    The plain one is as Parikh et al. wrote it, with dropout after every layer. In ours, G also sees the product of a
    token and its aligned phrase, and aggregation takes the mean and maximum, not the sum, which grows with an
    article's length.
    """

    def __init__(self, embedding: Embedding, architecture: Architecture, classes: int) -> None:
        super().__init__(embedding)
        self.has_product, self.has_pooling = architecture.has("product"), architecture.has("means and maxima")
        width, is_plain = architecture.width, not architecture.has("our training")
        compared, aggregated = (3 if self.has_product else 2) * width, (4 if self.has_pooling else 2) * width
        relu = nn.Sequential(nn.ReLU(), Dropout(_PLAIN_DROPOUT)) if is_plain else nn.ReLU()
        self.f = nn.Sequential(nn.Linear(width, width), relu, nn.Linear(width, width))
        self.g = nn.Sequential(nn.Linear(compared, width), relu, nn.Linear(width, width), relu)
        self.h = nn.Sequential(
            nn.Dropout(0 if is_plain else _DROPOUT),
            nn.Linear(aggregated, width),
            relu,
            nn.Linear(width, classes),
        )
        if is_plain:
            self.f.append(relu)
            for layer in (*self.f, *self.g, *self.h):
                if isinstance(layer, nn.Linear):
                    nn.init.xavier_normal_(layer.weight)

    def classify(self, claim: Tensor, evidence: Tensor, claim_mask: Tensor, evidence_mask: Tensor) -> Output:
        a, b = claim, evidence  # (batch, la, width), (batch, lb, width)

        # Attend (section 3.1): softly align each token with a phrase of the other text.
        e = self.f(a) @ self.f(b).transpose(1, 2)  # (batch, la, lb)
        a_to_b, b_to_a = align(e, claim_mask, evidence_mask)
        beta = a_to_b @ b  # (batch, la, width)
        alpha = b_to_a @ a  # (batch, lb, width)

        # Compare (3.2) each token with its phrase.
        v1 = self._compare(a, beta)  # (batch, la, width)
        v2 = self._compare(b, alpha)  # (batch, lb, width)

        # Aggregate (3.3).
        v = torch.cat([self._aggregate(v1, claim_mask), self._aggregate(v2, evidence_mask)], -1)
        return Output(self.h(v), a_to_b, b_to_a)

    def _compare(self, tokens: Tensor, phrases: Tensor) -> Tensor:
        parts = [tokens, phrases, tokens * phrases] if self.has_product else [tokens, phrases]
        compared: Tensor = self.g(torch.cat(parts, -1))
        return compared

    def _aggregate(self, values: Tensor, mask: Tensor) -> Tensor:
        if self.has_pooling:
            return pool(values, mask)
        return (mask[:, None, :].to(values.dtype) @ values).squeeze(1) * _SUM_SCALE
