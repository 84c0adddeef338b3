"""Load a model of any family by the name that a user gives."""

import pkgutil
from functools import lru_cache
from importlib import import_module
from pathlib import Path

from delex.errors import require_text
from delex.nli import families
from delex.nli.interface import Family, NLIModel
from delex.nli.persistence import CARD, WEIGHTS, damaged, find_model, read_card


def all_families() -> list[Family]:
    modules = pkgutil.iter_modules(families.__path__, f"{families.__name__}.")
    return [import_module(module.name).FAMILY for module in modules]


def network_titles() -> dict[str, str]:
    return {network: title for family in all_families() for network, title in family.networks.items()}


def load_model(name: str | Path) -> NLIModel:
    """A model by its name or folder, "hf:NAME[@MASKING]" for a Hugging Face classifier, or
    "py:FILE:VARIABLE" for a Classifier that a Python file defines. Only the last runs code."""
    if not isinstance(name, Path):
        require_text("model's name", name)
    for family in all_families():
        if family.from_name and isinstance(name, str) and name.startswith(family.prefix):
            return family.from_name(name.removeprefix(family.prefix))
    folder = find_model(name).resolve()
    return _from_folder(
        folder, tuple(f.stat().st_mtime_ns for f in (folder / CARD, folder / WEIGHTS) if f.exists())
    )


@lru_cache(maxsize=32)
def _from_folder(folder: Path, _changed: tuple[int, ...]) -> NLIModel:
    card = read_card(folder)
    for family in all_families():
        if family.from_folder and card.architecture.network in family.networks:
            return family.from_folder(card, folder)
    raise damaged(folder, f"{CARD} names an unknown network")
