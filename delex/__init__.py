"""Delex Explorer: mask the names in a claim and its evidence, and see what models make of it.

The names in `__all__` are the public API. The modules under this one may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from delex.errors import DelexError

if TYPE_CHECKING:
    from delex.api import evaluate, mask, mask_corpus, predict, read_corpus, write_report
    from delex.nli.families.function import Classifier
    from delex.nli.loading import load_model
    from delex.studies.ablation.api import ablate
    from delex.studies.bias.api import count_bias
    from delex.studies.errors.api import compare
    from delex.studies.importance.api import explain
    from delex.studies.probe.api import probe
    from delex.studies.swaps.api import swap

__all__ = [
    "Classifier",
    "DelexError",
    "ablate",
    "compare",
    "count_bias",
    "evaluate",
    "explain",
    "load_model",
    "mask",
    "mask_corpus",
    "predict",
    "probe",
    "read_corpus",
    "swap",
    "write_report",
]
__version__ = "0.1.0"

# Imported on first use, so that `delex --help` does not wait for PyTorch and spaCy. The rest are in delex.api.
_HOMES = {
    "load_model": "delex.nli.loading",
    "Classifier": "delex.nli.families.function",
    "explain": "delex.studies.importance.api",
    "count_bias": "delex.studies.bias.api",
    "probe": "delex.studies.probe.api",
    "swap": "delex.studies.swaps.api",
    "ablate": "delex.studies.ablation.api",
    "compare": "delex.studies.errors.api",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'delex' has no attribute {name!r}")
    return getattr(import_module(_HOMES.get(name, "delex.api")), name)


def __dir__() -> list[str]:
    """List the public names, which are what a notebook offers to complete."""
    return [*__all__, "__version__"]
