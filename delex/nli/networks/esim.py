"""ESIM, the Enhanced Sequential Inference Model (Chen et al. 2016), in the paper's notation."""

import torch
from torch import Tensor, nn

from delex.nli.networks.layers import Embedding, Network, Output, align, pool


class BiLSTM(nn.Module):
    """A bidirectional LSTM, made of two LSTMs over padded text.

    Packed sequences would do too, at several times the cost on a CPU.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(width, width // 2, batch_first=True)
        self.backwards = nn.LSTM(width, width // 2, batch_first=True)

    def forward(self, text: Tensor, mask: Tensor) -> Tensor:
        """Encode a batch of texts of shape (batch, length, width), and return states of the same shape."""
        # Reverses the real tokens and leaves the padding last, where neither LSTM passes it on.
        places = torch.arange(mask.shape[1], device=mask.device)
        reverse = torch.where(mask, mask.sum(1, keepdim=True) - 1 - places, places)
        flat = (reverse + mask.shape[1] * torch.arange(len(mask), device=mask.device)[:, None]).flatten()

        def reversed_(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, flat).view(values.shape)

        return torch.cat([self.forwards(text)[0], reversed_(self.backwards(reversed_(text))[0])], -1)


class ESIM(Network):
    """The sequential model of the paper, without its tree LSTM."""

    def __init__(self, embedding: Embedding, width: int, classes: int) -> None:
        super().__init__(embedding)
        self.encode = BiLSTM(width)
        self.f = nn.Sequential(nn.Linear(4 * width, width), nn.ReLU())
        self.compose = BiLSTM(width)
        self.mlp = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(4 * width, width), nn.Tanh(), nn.Linear(width, classes)
        )

    def classify(self, claim: Tensor, evidence: Tensor, claim_mask: Tensor, evidence_mask: Tensor) -> Output:
        # Input encoding (section 3.1).
        a = self.encode(claim, claim_mask)  # (batch, la, width)
        b = self.encode(evidence, evidence_mask)  # (batch, lb, width)

        # Local inference (3.2): align, then enhance with difference and product.
        a_to_b, b_to_a = align(a @ b.transpose(1, 2), claim_mask, evidence_mask)
        a_tilde, b_tilde = a_to_b @ b, b_to_a @ a
        m_a = torch.cat([a, a_tilde, a - a_tilde, a * a_tilde], -1)  # (batch, la, 4 * width)
        m_b = torch.cat([b, b_tilde, b - b_tilde, b * b_tilde], -1)

        # Inference composition (3.3), and pooling.
        v_a = self.compose(self.f(m_a), claim_mask)
        v_b = self.compose(self.f(m_b), evidence_mask)
        v = torch.cat([pool(v_a, claim_mask), pool(v_b, evidence_mask)], -1)  # (batch, 4 * width)
        return Output(self.mlp(v), a_to_b, b_to_a)
