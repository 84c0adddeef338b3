"""Fit an adapter: gather its rows, and put it on the base."""

from pathlib import Path

import numpy as np
import torch

from delex.corpora.labels import agrees
from delex.language.bulk import Work
from delex.nli.families.lora_encoder import input_texts, load_base
from delex.nli.interface import checked_probabilities
from delex.nli.pretrained import hub
from delex.nli.pretrained.lora import attach, fit_head, plan_adapter
from delex.training.adapter_loop import fit_adapter
from delex.training.plan import Training, TrainingResult


def fit_on_base(training: Training, checkpoint: Path, work: Work) -> TrainingResult:
    from peft import get_peft_model_state_dict  # slow to import

    assert training.base
    base, classes, split = (
        load_base(*training.base, may_compile=False),
        list(training.outputs),
        training.train,
    )
    source, revision = training.base
    adapter = plan_adapter(base, source, revision or hub.revision_of(source))

    # A row from elsewhere allows every output that its label agrees with.
    more = [*training.mixed.pairs] if training.mixed else []
    more += [edit.pair for kind in training.perturbations for edit in kind.edits(split.pairs, work)]
    allowed = [[name == label for name in classes] for label in split.finer or split.labels]
    allowed += training.swap_outputs()
    allowed += [[agrees(name, str(pair.label)) for name in classes] for pair in more]
    weights = np.concatenate([training.row_weights(), np.ones(len(more), np.float32)])
    texts = input_texts(training.encoder, [*split.pairs, *training.swaps, *more], work)

    torch.manual_seed(training.schedule.seed)
    fit_head(base, classes)
    attach(base, adapter, "default")
    checked_probabilities(
        base.probabilities(texts[:1], None), 1, classes, source
    )  # at once, and not after hours
    fit_adapter(base, texts, np.array(allowed), weights, training.schedule, checkpoint, work.progress)
    for tensor in filter(lambda tensor: tensor.requires_grad, base.network.parameters()):
        tensor.data = (
            tensor.data.half().float()
        )  # as it will be stored, so that the card's scores are its own
    dev = base.probabilities(
        input_texts(training.encoder, training.dev.pairs, work), None, work.progress, True
    )
    stored = get_peft_model_state_dict(base.network, save_embedding_layers=False)
    return TrainingResult(stored, training.schedule.epochs, training.dev_scores(dev), adapter)
