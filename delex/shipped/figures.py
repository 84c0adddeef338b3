"""Computed figures, shipped as JSON in models/results so that pages need no corpus."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

from delex import paths
from delex.errors import DelexError


def read_figures(name: str) -> Any:
    return _stored(name)["figures"]


def is_current(name: str, made_from: str) -> bool:
    try:
        return bool(_stored(name)["made_from"] == made_from)
    except DelexError:
        return False


def figures_file(name: str) -> Path:
    return paths.SHIPPED / "results" / f"{name}.json"


def _stored(name: str) -> Any:
    file = figures_file(name)
    try:
        return _read(file, file.stat().st_mtime_ns)
    except (OSError, ValueError) as error:
        raise DelexError(
            f"The figures in {file} are missing or damaged. Rebuild them with: delex reproduce {name}"
        ) from error


@lru_cache(maxsize=16)
def _read(file: Path, _changed: int) -> Any:
    return json.loads(file.read_bytes())
