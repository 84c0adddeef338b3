"""A training's state on disk, so that a killed run resumes."""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from delex import paths

Groups = dict[str, dict[str, Tensor]]


def save_checkpoint(file: Path, optimizer: torch.optim.Optimizer, **groups: Mapping[str, Tensor]) -> None:
    groups |= {str(index): moments for index, moments in optimizer.state_dict()["state"].items()}
    tensors = {
        f"{group}/{name}": t.detach().cpu().contiguous()
        for group in groups
        for name, t in groups[group].items()
    }
    with paths.staged(file) as draft:
        draft.write_bytes(save(tensors))


def load_checkpoint(file: Path, optimizer: torch.optim.Optimizer) -> Groups:
    """Restore the optimizer from a checkpoint, and return its other groups of tensors.

    There are none if the file is missing or damaged.
    """
    groups: Groups = {}
    try:
        stored = load(file.read_bytes())  # not mapped: Windows could not replace the file meanwhile
    except (FileNotFoundError, SafetensorError):
        return {}
    for key, tensor in stored.items():
        group, _, name = key.partition("/")
        groups.setdefault(group, {})[name] = tensor
    moments = {int(name): groups.pop(name) for name in list(groups) if name.isdigit()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    return groups
