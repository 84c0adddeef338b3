"""The training loop of the networks over word vectors, with a checkpoint after every epoch."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from delex.nli.card import Schedule
from delex.nli.networks.encoding import Batch, Column, Encoded, batches_by_length
from delex.nli.networks.layers import Network
from delex.nli.persistence import as_stored
from delex.nli.pretrained.transformer import has_bfloat16
from delex.progress import Progress
from delex.training.checkpoints import load_checkpoint, save_checkpoint

_WARM_UP = 0.05
_WORD_DROPOUT = 0.05

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Examples:
    """The encoded training pairs, with their targets and weights."""

    pairs: Sequence[Encoded]
    targets: NDArray[np.float32]  # (pairs, classes): the label, or its blend with teachers' probabilities
    weights: NDArray[np.float32]  # of each pair in the loss; their mean is about one
    swaps: int = 0  # the last so many are swaps, whose targets mark every class that they may have


@dataclass
class _State:
    epochs_done: int = 0
    best_epoch: int = 0
    best_score: float = -1.0

    def is_over(self, schedule: Schedule) -> bool:
        has_stalled = 0 < schedule.patience <= self.epochs_done - self.best_epoch
        return has_stalled or self.epochs_done >= schedule.epochs


def fit(
    network: Network,
    examples: Examples,
    dev_score: Callable[[Network], float],
    schedule: Schedule,
    checkpoint: Path,
    progress: Progress,
) -> int:
    """Train a network, leave it at the epoch with the best dev score, and return that epoch.

    Each epoch seeds itself, so a run that resumes from `checkpoint` ends as an unbroken one does.
    """
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network.to(device)
    optimizer = optimizer_for(network, schedule)
    state, best = _State(), {}
    if stored := load_checkpoint(checkpoint, optimizer):
        network.load_state_dict(stored["now"])
        epochs_done, best_epoch, best_score = stored["run"]["state"].tolist()
        state, best = _State(int(epochs_done), int(best_epoch), best_score), stored["best"]
        logger.info("Resuming after epoch %d.", state.epochs_done)
    while not state.is_over(schedule):
        train_epoch(network, optimizer, examples, schedule, state.epochs_done, device, progress)
        state.epochs_done += 1
        score = dev_score(network.eval())
        logger.info("Epoch %d of %d: macro-F1 on dev %.4f", state.epochs_done, schedule.epochs, score)
        if score >= state.best_score:  # a small dev set ties often, and the later epoch has learnt more
            state.best_epoch, state.best_score = state.epochs_done, score
            best = {name: tensor.clone() for name, tensor in network.state_dict().items()}
        run = {"state": torch.tensor(astuple(state), dtype=torch.float64)}
        save_checkpoint(checkpoint, optimizer, now=network.state_dict(), best=best, run=run)
    # Rounded as they will be stored, so that the scores in the card are the stored model's.
    network.load_state_dict(as_stored(best))
    network.eval().cpu()
    return state.best_epoch


def optimizer_for(network: Network, schedule: Schedule) -> torch.optim.Optimizer:
    if schedule.patience:
        return torch.optim.Adagrad(
            network.parameters(), schedule.learning_rate, initial_accumulator_value=0.1, fused=True
        )
    return torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)


def train_epoch(
    network: Network,
    optimizer: torch.optim.Optimizer,
    examples: Examples,
    schedule: Schedule,
    epoch: int,
    device: str,
    progress: Progress,
) -> float:
    """Make one pass over the examples, and return the mean loss."""
    random = np.random.default_rng([schedule.seed, epoch])
    torch.manual_seed(random.integers(2**32))
    # A pair of weight 0.6 is drawn in six epochs of ten, which teaches the same in less time.
    drawn = np.flatnonzero(random.random(len(examples.pairs)) < examples.weights)
    weights = torch.from_numpy(examples.weights.clip(min=1)).to(device)
    targets = torch.from_numpy(examples.targets).to(device)
    batches = batches_by_length(examples.pairs, random.permutation(drawn), schedule.batch_size)
    halves = device == "cpu" and has_bfloat16()

    network.train()
    total = 0.0
    for step, number in enumerate(random.permutation(len(batches))):
        indices = batches[number]
        batch = Batch.of([examples.pairs[index] for index in indices], device)
        if not schedule.patience:
            set_rate(
                optimizer,
                schedule.learning_rate,
                (epoch + (step + 0.5) / len(batches)) / schedule.epochs,
                _WARM_UP,
            )
            for tokens in batch:
                is_kept = torch.rand(*tokens.shape[:2], 1, device=device) >= _WORD_DROPOUT
                tokens[..., : Column.SHAPE] *= is_kept
        with torch.autocast(device, torch.bfloat16, enabled=halves):
            logits = network(batch).logits
        losses = torch.nn.functional.cross_entropy(logits.float(), targets[indices], reduction="none")
        if examples.swaps:
            is_swap = torch.from_numpy(indices >= len(examples.pairs) - examples.swaps).to(device)
            losses = torch.where(is_swap, partial_label_loss(logits.float(), targets[indices] > 0), losses)
        optimizer.zero_grad()
        loss = (losses * weights[indices]).mean()
        loss.backward()
        total += loss.item()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
        optimizer.step()
        progress(f"Epoch {epoch + 1} of {schedule.epochs}", step + 1, len(batches))
    return total / max(len(batches), 1)


def set_rate(optimizer: torch.optim.Optimizer, peak: float, elapsed: float, warm_up: float) -> None:
    """Set the learning rate, which rises to `peak` over the first `warm_up` of a training and then falls to zero."""
    for group in optimizer.param_groups:
        group["lr"] = peak * min(elapsed / warm_up, (1 - elapsed) / (1 - warm_up))


def partial_label_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    """The loss for a label that may allow several outputs.

    (batch, outputs) -> (batch,): −log of the allowed outputs' summed probability. With one allowed, that
    is cross-entropy; with all but *supports*, it is −log(1 − p(supports)).
    """
    return logits.logsumexp(-1) - logits.masked_fill(~allowed, -torch.inf).logsumexp(-1)
