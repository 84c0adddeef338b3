"""Fit the tagger's adapter and heads in PyTorch."""

import logging
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from delex.language.encoder.layers import LORA_SCALE, Array
from delex.language.tagger.network import LABELS, NAME_LAYERS, SENSE_LAYERS, WITNESS, Scores
from delex.language.token_classifier import quieten_transformers
from delex.nli.pretrained.transformer import has_bfloat16, narrow_positions
from delex.training.checkpoints import load_checkpoint, save_checkpoint
from delex.training.loop import set_rate

WARM_UP = 0.05  # the share of the steps over which the learning rate rises
_HIDDEN_PRIORS = 0.15  # the share of words that are shown as if WordNet lacked them
_SENSE_WEIGHT = 2  # of the loss on supersenses, beside that on names
_SAVE_EVERY = 500  # steps
_IMPOSSIBLE = -1e4

logger = logging.getLogger(__name__)


class Window(NamedTuple):
    """One input of the network, with its targets."""

    text: str
    ids: Array  # (pieces,)
    firsts: Array  # (words,), the place of each word's first piece
    places: Array  # (words, 3), true where a word is allowed that place
    labels: Array  # (words, LABELS), true where it is allowed that label
    sensed: Array  # (n,), the words that have a supersense
    starts: Array  # (n,), their first characters in the text
    senses: Array  # (n, classes), each class's probability; all zero until a teacher gives them
    priors: Array  # (n, classes), WordNet's log prior for them


@dataclass(frozen=True)
class Plan:
    """The tagger's size, and how it is trained."""

    layers: int = 6
    rank: int = 32
    width: int = 512  # of the hidden layer in the head for supersenses
    batch_size: int = 128
    learning_rate: float = 7e-4


class Network(nn.Module):
    """The tagger's adapter and heads as they are trained. `TaggerNetwork` runs the same ones."""

    def __init__(self, encoder: Path, classes: int, plan: Plan) -> None:
        from peft import LoraConfig, inject_adapter_in_model  # slow to import
        from transformers import AutoModel

        super().__init__()
        quieten_transformers()  # it would list the layers that are left out
        base: Any = AutoModel.from_pretrained(encoder, num_hidden_layers=plan.layers, dtype=torch.float32)
        for layer in base.encoder.layer:
            layer.attention.self.register_forward_pre_hook(narrow_positions, with_kwargs=True)
        projections = ["query_proj", "key_proj", "value_proj", "dense"]
        config = LoraConfig(r=plan.rank, lora_alpha=LORA_SCALE * plan.rank, target_modules=projections)
        self.deberta = inject_adapter_in_model(config, base)
        size = base.config.hidden_size
        self.names = nn.Sequential(
            OrderedDict(dropout=nn.Dropout(0.1), output=nn.Linear(len(NAME_LAYERS) * size, 3 + len(LABELS)))
        )
        self.senses = nn.Sequential(
            OrderedDict(
                dropout=nn.Dropout(0.3),
                hidden=nn.Linear(len(range(plan.layers)[SENSE_LAYERS]) * size, plan.width),
                activation=nn.GELU(),
                hidden_dropout=nn.Dropout(0.3),
                output=nn.Linear(plan.width, classes),
            )
        )

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        """Logits of shape (windows, pieces, outputs), from padded pieces and their mask, each (windows, pieces)."""
        layers = self.deberta(ids, mask, output_hidden_states=True).hidden_states[1:]
        names = self.names(torch.cat([layers[number] for number in NAME_LAYERS], -1))
        return torch.cat([names, self.senses(torch.cat(layers[SENSE_LAYERS], -1))], -1)

    def trained(self) -> dict[str, Tensor]:
        """The adapter's and the heads' weights."""
        return {name: each for name, each in self.named_parameters() if each.requires_grad}


def fit(
    network: Network, epochs: Sequence[Sequence[Window]], plan: Plan, checkpoint: Path
) -> dict[str, Array]:
    """Train the network, on a GPU if there is one, and return the weights to ship. A killed run resumes."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network.to(device).train()
    optimizer = torch.optim.AdamW(network.trained().values(), betas=(0.9, 0.98))
    done, batches = 0, list(_batches(epochs, plan.batch_size))
    if stored := load_checkpoint(checkpoint, optimizer):
        network.load_state_dict(stored["weights"], strict=False)
        done = int(stored["progress"]["steps"])
    for step, batch in enumerate(batches[done:], done + 1):
        torch.manual_seed(step)
        set_rate(optimizer, plan.learning_rate, step / (len(batches) + 1), WARM_UP)
        loss = _loss(network, batch, device)
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(optimizer.param_groups[0]["params"], 1)
        optimizer.step()
        if step % _SAVE_EVERY == 0:
            logger.info("Training the tagger: step %d of %d, loss %.3f.", step, len(batches), loss.item())
            save_checkpoint(
                checkpoint, optimizer, weights=network.trained(), progress={"steps": torch.tensor(step)}
            )
    weights = network.trained() | {WITNESS: network.get_parameter(WITNESS)}
    return {
        name.replace(".default", ""): each.detach().half().cpu().numpy() for name, each in weights.items()
    }


def _batches(epochs: Sequence[Sequence[Window]], size: int) -> Iterator[list[Window]]:
    """Every epoch's batches, each of windows of about one length."""
    random = np.random.default_rng(0)
    for windows in epochs:
        order = np.argsort([len(each.ids) for each in windows] * random.uniform(0.85, 1.15, len(windows)))
        batches = np.array_split(order, -(-len(order) // size))
        for place in random.permutation(len(batches)):
            yield [windows[index] for index in batches[place]]


def _loss(network: Network, batch: Sequence[Window], device: str) -> Tensor:
    def joined(arrays: Sequence[Array]) -> Tensor:
        return torch.from_numpy(np.concatenate(arrays)).to(device)

    rows = [torch.from_numpy(each.ids).long() for each in batch]
    ids = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1).to(device)
    with torch.autocast(device, torch.bfloat16, enabled=device == "cuda" or has_bfloat16()):
        logits: Any = network(ids.clamp(min=0), (ids >= 0).long()).flatten(0, 1).float()
    firsts = [each.firsts + row * ids.shape[1] for row, each in enumerate(batch)]
    words: Any = Scores.of(logits[joined(firsts)])
    sensed: Any = Scores.of(logits[joined([at[each.sensed] for at, each in zip(firsts, batch, strict=True)])])

    targets, priors = joined([each.senses for each in batch]), joined([each.priors for each in batch]).float()
    total = (
        _set_loss(words.places, joined([each.places for each in batch]))
        + _set_loss(words.labels, joined([each.labels for each in batch]))
        + _SENSE_WEIGHT * sense_loss(sensed.supersenses, targets, priors)
    )
    return total / len(words.places)


def _set_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    """Minus the log of the summed probability of what is allowed, added up over the words."""
    return (logits.logsumexp(1) - logits.masked_fill(~allowed, _IMPOSSIBLE).logsumexp(1)).sum()


def sense_loss(logits: Tensor, targets: Tensor, priors: Tensor) -> Tensor:
    """The summed cross-entropy of supersenses, with WordNet's log prior added for most words.

    All three have the shape (words, classes), and `targets` are probabilities.
    """
    is_unlisted = (priors.isinf() & (targets > 0)).any(1)
    is_hidden = (torch.rand(len(targets), device=targets.device) < _HIDDEN_PRIORS) | is_unlisted
    scores = logits + torch.where(is_hidden[:, None], 0, priors.clamp(min=_IMPOSSIBLE))
    return nn.functional.cross_entropy(scores, targets, reduction="sum")
