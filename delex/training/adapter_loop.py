"""The training loop of an adapter, with a checkpoint every few steps."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from delex.language.bulk import Texts
from delex.nli.card import Schedule
from delex.nli.pretrained.transformer import Transformer
from delex.progress import Progress
from delex.training.checkpoints import load_checkpoint, save_checkpoint
from delex.training.losses import partial_label_loss

_WARM_UP = 0.1  # the share of training over which the learning rate rises; then it falls to zero
_STEPS_A_CHECKPOINT = 25
_BATCHES_SORTED = 50  # rows are sorted by length within so many batches

logger = logging.getLogger(__name__)


def fit_adapter(
    base: Transformer,
    texts: Sequence[Texts],
    allowed: NDArray[np.bool_],
    weights: NDArray[np.float32],
    schedule: Schedule,
    checkpoint: Path,
    progress: Progress,
) -> None:
    """Train the adapter that is on the base.

    `allowed` is (pairs, outputs): the outputs that each pair's label admits. There is no dropout, so a
    run that resumes ends as an unbroken one does.
    """
    device, network = base.device, base.network
    trained = {name: tensor for name, tensor in network.named_parameters() if tensor.requires_grad}
    optimizer = torch.optim.AdamW(trained.values(), weight_decay=0.01)
    batches = _batches(base.tokenizer.lengths(texts), schedule)
    done = 0
    if stored := load_checkpoint(checkpoint, optimizer):
        network.load_state_dict(stored["now"], strict=False)
        logger.info("Resuming after step %d.", done := int(stored["run"]["steps"]))
    for step in range(done, len(batches)):
        elapsed, rows = (step + 0.5) / len(batches), batches[step]
        rate = schedule.learning_rate * min(elapsed / _WARM_UP, (1 - elapsed) / (1 - _WARM_UP))
        optimizer.param_groups[0]["lr"] = rate
        with base.half_precision():
            logits = base.run(None, base.tokenizer.batch([texts[row] for row in rows])).logits
        losses = partial_label_loss(logits.float(), torch.from_numpy(allowed[rows]).to(device))
        optimizer.zero_grad()
        (losses * torch.from_numpy(weights[rows]).to(device)).mean().backward()
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        progress("Training", step + 1, len(batches))
        if (step + 1) % _STEPS_A_CHECKPOINT == 0 or step + 1 == len(batches):
            save_checkpoint(checkpoint, optimizer, now=trained, run={"steps": torch.tensor(step + 1)})


def _batches(lengths: Sequence[int], schedule: Schedule) -> list[NDArray[np.intp]]:
    random, size, batches = np.random.default_rng(schedule.seed), schedule.batch_size, []
    for _ in range(schedule.epochs):
        order = random.permutation(len(lengths))
        pools = np.split(order, range(size * _BATCHES_SORTED, len(order), size * _BATCHES_SORTED))
        ranked = np.concatenate([pool[np.take(lengths, pool).argsort(kind="stable")] for pool in pools])
        epoch = np.split(ranked, range(size, len(ranked), size))
        batches += [epoch[place] for place in random.permutation(len(epoch))]
    return batches
