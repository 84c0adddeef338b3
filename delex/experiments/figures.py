"""Computed figures, shipped as JSON in models/results so that pages need no corpus."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

from delex import paths
from delex.errors import DelexError


def figures_file(name: str) -> Path:
    return paths.SHIPPED / "results" / f"{name}.json"


def write_figures(name: str, figures: object) -> None:
    with paths.staged(figures_file(name)) as draft:
        draft.write_text(json.dumps(figures, indent=1, ensure_ascii=False) + "\n", "utf-8")


def read_figures(name: str) -> Any:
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
