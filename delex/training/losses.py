"""The loss for rows whose label is only partly known."""

import torch
from torch import Tensor


def partial_label_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    """The loss for a label that may allow several outputs.

    (batch, outputs) -> (batch,): −log of the allowed outputs' summed probability. With one allowed, that
    is cross-entropy; with all but *supports*, it is −log(1 − p(supports)).
    """
    return logits.logsumexp(-1) - logits.masked_fill(~allowed, -torch.inf).logsumexp(-1)
