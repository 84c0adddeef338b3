"""Fit the head that gives supersenses, on the states of the tagger's finished adapter.

The adapter learns supersenses beside names, through one linear layer and in one pass. That teaches it to read for
them, but a head with a hidden layer and several passes gets more from the same states, and changes no name.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from delex.language.encoder.layers import Array
from delex.language.tagger.network import SENSE_LAYERS
from rebuild.tagger.fitting import Network, Plan, Window, batches_of, padded, sense_loss

# All were chosen on SemCor's dev documents.
_WIDTH, _DROPOUT, _EPOCHS, _BATCH_SIZE, _LEARNING_RATE = 512, 0.3, 10, 256, 1e-3
# It scales the logits, since the head is surer of new text than it should be beside WordNet's prior.
_TRUST = 0.7


def fit_sense_head(network: Network, windows: Sequence[Window]) -> dict[str, Array]:
    """Train a head on the words of these windows that have a supersense, and return the weights to ship."""
    sensed = [window for window in windows if len(window.sensed)]
    batches = [[sensed[index] for index in batch] for batch in batches_of(sensed, Plan())]
    states = torch.cat([_states(network, batch) for batch in batches])
    gold = torch.from_numpy(np.concatenate([each.senses for batch in batches for each in batch]))
    priors = torch.from_numpy(np.concatenate([each.priors for batch in batches for each in batch])).float()

    torch.manual_seed(0)
    hidden, output = nn.Linear(states.shape[1], _WIDTH), nn.Linear(_WIDTH, priors.shape[1])
    head = nn.Sequential(nn.Dropout(_DROPOUT), hidden, nn.GELU(), nn.Dropout(_DROPOUT), output)
    steps = [rows for _ in range(_EPOCHS) for rows in torch.randperm(len(gold)).split(_BATCH_SIZE)]
    optimizer = torch.optim.AdamW(head.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _LEARNING_RATE, len(steps), pct_start=0.05)
    for rows in steps:
        optimizer.zero_grad()
        (sense_loss(head(states[rows]), gold[rows], priors[rows]) / len(rows)).backward()
        optimizer.step()
        schedule.step()
    weights = {f"senses.hidden.{name}": each for name, each in hidden.state_dict().items()}
    weights |= {f"senses.output.{name}": _TRUST * each for name, each in output.state_dict().items()}
    return {name: each.half().numpy() for name, each in weights.items()}


@torch.no_grad()
def _states(network: Network, batch: Sequence[Window]) -> Tensor:
    """What the head reads of each word that has a supersense, as (words, features)."""
    layers = network.cpu().eval().layers(*padded(batch))
    states = torch.cat(layers[SENSE_LAYERS], -1)
    return torch.cat([row[window.firsts[window.sensed]] for row, window in zip(states, batch, strict=True)])
