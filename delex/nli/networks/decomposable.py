"""Decomposable Attention (Parikh, Täckström, Das and Uszkoreit 2016), in the paper's notation."""

import torch
from torch import Tensor, nn

from delex.nli.networks.layers import Embedding, Network, Output, align, pool


class DecomposableAttention(Network):
    """The Decomposable Attention network, which attends, compares and aggregates, with no notion of word order.

    It departs from the paper twice. G also sees the product of a token and its aligned phrase.
    Aggregation takes the mean and maximum, not the sum, which grows with an article's length.
    """

    def __init__(self, embedding: Embedding, width: int, classes: int) -> None:
        super().__init__(embedding)
        self.f = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width))
        self.g = nn.Sequential(nn.Linear(3 * width, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU())
        self.h = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(4 * width, width), nn.ReLU(), nn.Linear(width, classes)
        )

    def classify(self, claim: Tensor, evidence: Tensor, claim_mask: Tensor, evidence_mask: Tensor) -> Output:
        a, b = claim, evidence  # (batch, la, width), (batch, lb, width)

        # Attend (section 3.1): softly align each token with a phrase of the other text.
        e = self.f(a) @ self.f(b).transpose(1, 2)  # (batch, la, lb)
        a_to_b, b_to_a = align(e, claim_mask, evidence_mask)
        beta = a_to_b @ b  # (batch, la, width)
        alpha = b_to_a @ a  # (batch, lb, width)

        # Compare (3.2) each token with its phrase.
        v1 = self.g(torch.cat([a, beta, a * beta], -1))  # (batch, la, width)
        v2 = self.g(torch.cat([b, alpha, b * alpha], -1))  # (batch, lb, width)

        # Aggregate (3.3).
        v = torch.cat([pool(v1, claim_mask), pool(v2, evidence_mask)], -1)  # (batch, 4 * width)
        return Output(self.h(v), a_to_b, b_to_a)
