"""Fit the tagger's adapter and head in PyTorch."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from delex.language.encoder.layers import LORA_SCALE, Array
from delex.language.tagger.network import LABELS, NAME_LAYERS, WITNESS, Scores
from delex.language.token_classifier import quieten_transformers
from delex.nli.pretrained.transformer import has_bfloat16, narrow_positions
from delex.training.checkpoints import load_checkpoint, save_checkpoint

_HIDDEN_PRIORS = 0.15  # the share of words that are shown as if WordNet lacked them
_SAVE_EVERY = 500  # steps
_IMPOSSIBLE = -1e4

logger = logging.getLogger(__name__)


class Window(NamedTuple):
    """One input of the network, with its targets."""

    ids: Array  # (pieces,)
    firsts: Array  # (words,), the place of each word's first piece
    places: Array  # (words, 3), true where a word is allowed that place
    labels: Array  # (words, LABELS), true where it is allowed that label
    sensed: Array  # (n,), the words that have a supersense
    senses: Array  # (n,), their classes
    priors: Array  # (n, classes), WordNet's log prior for them


@dataclass(frozen=True)
class Plan:
    """The tagger's size, and how it is trained."""

    layers: int = 6
    rank: int = 32
    epochs: int = 1
    batch_size: int = 32
    learning_rate: float = 1.5e-3


class Network(nn.Module):
    """The tagger's adapter and head as they are trained.

    `TaggerNetwork` runs the same ones, but takes its supersenses from the head that `fit_sense_head` fits afterwards.
    """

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
        self.head = nn.Linear(len(NAME_LAYERS) * base.config.hidden_size, 3 + len(LABELS) + classes)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        """Logits of shape (windows, pieces, outputs), from padded pieces and their mask, each (windows, pieces)."""
        layers = self.layers(ids, mask)
        states = torch.cat([layers[number] for number in NAME_LAYERS], -1)
        logits: Tensor = self.head(nn.functional.dropout(states, 0.1, self.training))
        return logits

    def layers(self, ids: Tensor, mask: Tensor) -> list[Tensor]:
        """Each layer's states, of shape (windows, pieces, width)."""
        return list(self.deberta(ids, mask, output_hidden_states=True).hidden_states[1:])

    def load(self, weights: Mapping[str, Array]) -> None:
        """Take on the weights that `fit` returned."""
        for name, each in self.trained().items():
            each.data = torch.from_numpy(weights[name.replace(".default", "")]).float()

    def trained(self) -> dict[str, Tensor]:
        """The adapter's and the head's weights."""
        return {name: each for name, each in self.named_parameters() if each.requires_grad}


def fit(network: Network, windows: Sequence[Window], plan: Plan, checkpoint: Path) -> dict[str, Array]:
    """Train the network, on a GPU if there is one, and return the weights to ship. A killed run resumes."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network.to(device).train()
    optimizer = torch.optim.AdamW(network.trained().values(), betas=(0.9, 0.98))
    done, batches = 0, batches_of(windows, plan)
    if stored := load_checkpoint(checkpoint, optimizer):
        network.load_state_dict(stored["weights"], strict=False)
        done = int(stored["progress"]["steps"])
    for step, batch in enumerate(batches[done:], done + 1):
        torch.manual_seed(step)
        share = step / (len(batches) + 1)
        optimizer.param_groups[0]["lr"] = plan.learning_rate * min(share / 0.05, (1 - share) / 0.95)
        loss = _loss(network, [windows[index] for index in batch], device)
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


def batches_of(windows: Sequence[Window], plan: Plan) -> list[Array]:
    """Every epoch's batches, each of windows of about one length."""
    random, lengths, batches = np.random.default_rng(0), np.array([len(each.ids) for each in windows]), []
    for _ in range(plan.epochs):
        order = np.argsort(lengths * random.uniform(0.85, 1.15, len(lengths)))
        epoch = np.array_split(order, -(-len(order) // plan.batch_size))
        batches += [epoch[place] for place in random.permutation(len(epoch))]
    return batches


def padded(batch: Sequence[Window]) -> tuple[Tensor, Tensor]:
    """The windows' padded pieces and their mask, each of shape (windows, pieces)."""
    rows = [torch.from_numpy(each.ids).long() for each in batch]
    ids = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1)
    return ids.clamp(min=0), (ids >= 0).long()


def sense_loss(logits: Tensor, gold: Tensor, priors: Tensor) -> Tensor:
    """The summed cross-entropy of supersenses, with WordNet's log prior added for most words."""
    is_unlisted = priors.gather(1, gold[:, None])[:, 0].isinf()
    is_hidden = (torch.rand(len(gold), device=gold.device) < _HIDDEN_PRIORS) | is_unlisted
    scores = logits + torch.where(is_hidden[:, None], 0, priors.clamp(min=_IMPOSSIBLE))
    return nn.functional.cross_entropy(scores, gold, reduction="sum")


def _loss(network: Network, batch: Sequence[Window], device: str) -> Tensor:
    def joined(arrays: Sequence[Array]) -> Tensor:
        return torch.from_numpy(np.concatenate(arrays)).to(device)

    ids, mask = padded(batch)
    with torch.autocast(device, torch.bfloat16, enabled=device == "cuda" or has_bfloat16()):
        logits: Any = network(ids.to(device), mask.to(device)).flatten(0, 1).float()
    firsts = [each.firsts + row * ids.shape[1] for row, each in enumerate(batch)]
    words: Any = Scores.of(logits[joined(firsts)])
    sensed: Any = Scores.of(logits[joined([at[each.sensed] for at, each in zip(firsts, batch, strict=True)])])

    gold, priors = joined([each.senses for each in batch]), joined([each.priors for each in batch]).float()
    total = (
        _set_loss(words.places, joined([each.places for each in batch]))
        + _set_loss(words.labels, joined([each.labels for each in batch]))
        + sense_loss(sensed.supersenses, gold, priors)
    )
    return total / len(words.places)


def _set_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    """Minus the log of the summed probability of what is allowed, added up over the words."""
    return (logits.logsumexp(1) - logits.masked_fill(~allowed, _IMPOSSIBLE).logsumexp(1)).sum()
