"""Fit an adapter: gather its rows, put it on the base, and train it with a checkpoint every few steps."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from delex.corpora.labels import agrees
from delex.language.bulk import Texts, Work
from delex.nli.card import Schedule
from delex.nli.families.lora_encoder import load_base
from delex.nli.interface import checked_probabilities
from delex.nli.pretrained import hub
from delex.nli.pretrained.adapter_input import input_texts
from delex.nli.pretrained.lora import attach, fit_head, plan_adapter
from delex.nli.pretrained.transformer import Transformer
from delex.progress import Progress
from delex.training.checkpoints import load_checkpoint, save_checkpoint
from delex.training.loop import partial_label_loss, set_rate
from delex.training.plan import Training, TrainingResult

_WARM_UP = 0.1
_STEPS_A_CHECKPOINT = 25
_BATCHES_SORTED = 50  # rows are sorted by length within so many batches

logger = logging.getLogger(__name__)


def fit_on_base(training: Training, checkpoint: Path, work: Work) -> TrainingResult:
    from peft import get_peft_model_state_dict  # slow to import

    assert training.base
    (source, revision), classes, split = training.base, list(training.outputs), training.train
    base = load_base(source, revision, may_compile=False)
    adapter = plan_adapter(base, source, revision or hub.revision_of(source))

    # A row from elsewhere allows every output that its label agrees with.
    more = [*training.mixed.pairs] if training.mixed else []
    more += [edit.pair for kind in training.perturbations for edit in kind.edits(split.pairs, work)]
    allowed = [[name == label for name in classes] for label in split.learnt]
    allowed += training.swap_outputs()
    allowed += [[agrees(name, str(pair.label)) for name in classes] for pair in more]
    weights = np.concatenate([training.row_weights(), np.ones(len(more), np.float32)])
    texts = input_texts(training.encoder, [*split.pairs, *training.swaps, *more], work)

    torch.manual_seed(training.schedule.seed)
    fit_head(base, classes)
    attach(base, adapter, "default")
    checked_probabilities(base.probabilities(texts[:1], None), 1, classes, source)  # now, not after hours
    fit_adapter(base, texts, np.array(allowed), weights, training.schedule, checkpoint, work.progress)
    # Rounded as they will be stored, so that the scores in the card are the stored model's.
    for tensor in filter(lambda tensor: tensor.requires_grad, base.network.parameters()):
        tensor.data = tensor.data.half().float()
    dev_texts = input_texts(training.encoder, training.dev.pairs, work)
    dev = base.probabilities(dev_texts, None, work.progress, True)
    stored = get_peft_model_state_dict(base.network, save_embedding_layers=False)
    return TrainingResult(stored, training.schedule.epochs, training.dev_scores(dev), adapter)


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
        rows = batches[step]
        set_rate(optimizer, schedule.learning_rate, (step + 0.5) / len(batches), _WARM_UP)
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
