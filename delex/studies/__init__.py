"""The studies, a folder for each. docs/architecture.md says what such a folder holds."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Literal

# In the order of `delex --help` and of a report's sections.
STUDIES = ("importance", "bias", "probe", "swaps", "ablation", "errors", "impact")


def modules_named(part: Literal["command", "section"]) -> list[ModuleType]:
    """Import the module of this name from each study that has one."""
    names = (f"{__name__}.{study}.{part}" for study in STUDIES)
    return [import_module(name) for name in names if find_spec(name)]
