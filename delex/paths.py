"""Where things are kept, and how they are written without leaving half a file."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent

# A wheel holds app.py, pages/ and models/ inside the package; a checkout holds them beside it.
ROOT = _PACKAGE if (_PACKAGE / "app.py").exists() else _PACKAGE.parent
SHIPPED = ROOT / "models"

# How `delex app` passes its --corpus and --model to the app.
CORPUS_SETTING, MODELS_SETTING = "DELEX_APP_CORPUS", "DELEX_APP_MODELS"


def home() -> Path:
    """The folder for downloads, caches and users' models."""
    return Path(os.environ.get("DELEX_HOME") or platformdirs.user_data_dir("delex")).expanduser()


def data_folder() -> Path | None:
    """The read-only folder of corpora, if the user has one."""
    folder = os.environ.get("DELEX_DATA")
    return Path(folder).expanduser() if folder else None


def code_digest(*places: Path) -> str:
    """Of these Python files, and of all those in these folders and below them."""
    files = (file for place in places for file in (sorted(place.rglob("*.py")) or [place]))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder at; it becomes `target` only if the block succeeds.

    The path has the target's name, so writers that go by the suffix work unchanged.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    stage = target.parent / f".staged-{uuid.uuid4().hex}"
    stage.mkdir()
    try:
        draft = stage / target.name
        yield draft
        if draft.is_dir() and target.is_dir():
            target.replace(stage / f"{target.name}.old")
        draft.replace(target)
    finally:
        shutil.rmtree(stage)
