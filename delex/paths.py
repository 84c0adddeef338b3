"""The folders where files are kept, and a way to write them that never leaves half a file."""

import errno
import hashlib
import os
import shutil
import time
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
from filelock import FileLock

_PACKAGE = Path(__file__).resolve().parent

# A checkout holds app.py, pages/ and models/ beside the package, and a wheel in a folder of their own. Streamlit puts
# app.py's folder on the import path, so among our modules it would hide the standard library's, such as `statistics`.
_BUNDLED = _PACKAGE / "bundled"
ROOT = _BUNDLED if _BUNDLED.exists() else _PACKAGE.parent
SHIPPED = ROOT / "models"

# How `delex app` passes its --corpus and --model to the app.
CORPUS_SETTING, MODELS_SETTING = "DELEX_APP_CORPUS", "DELEX_APP_MODELS"

_STAGE, _LOCK = ".staged-", ".lock"
_SETTLED = 2  # seconds, after which a live writer surely holds its lock
_CLUTTER = (".DS_Store", "._", "Thumbs.db", "desktop.ini", _STAGE)
_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def home() -> Path:
    """The folder for downloads, caches and users' models."""
    return Path(os.environ.get("DELEX_HOME") or platformdirs.user_data_dir("delex")).expanduser()


def data_folder() -> Path | None:
    """The read-only folder of corpora, if the user has one."""
    folder = os.environ.get("DELEX_DATA")
    return Path(folder).expanduser() if folder else None


def code_digest(*places: Path) -> str:
    """A digest of these Python files, and of all those in these folders and below them."""
    files = (file for place in places for file in (sorted(place.rglob("*.py")) or [place]))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


def checksum(file: Path) -> str:
    """A file's SHA-256."""
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def revision(*files: Path) -> str:
    """A short digest that tells one version of these files from another.

    For one file, it is the start of its SHA-256.
    """
    sums = list(map(checksum, files))
    return (sums[0] if len(sums) == 1 else hashlib.sha256("".join(sums).encode()).hexdigest())[:12]


def holds_only(folder: Path, names: Collection[str]) -> bool:
    """Whether this is a folder with no other files than these, and those that file managers leave."""
    return folder.is_dir() and all(f.name in names or f.name.startswith(_CLUTTER) for f in folder.iterdir())


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder at; it becomes `target` only if the block succeeds.

    The path has the target's name, so writers that go by the suffix work unchanged.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    _sweep(target.parent)
    stage = target.parent / f"{_STAGE}{uuid.uuid4().hex}"
    try:
        stage.mkdir()
        with FileLock(stage / _LOCK):
            draft = stage / target.name
            yield draft
            if draft.is_dir() and target.is_dir():
                target.replace(stage / f"{target.name}.old")
            draft.replace(target)
    except OSError as error:
        is_ours = not error.filename or str(error.filename).startswith(str(stage))
        if not (is_ours and error.errno and error.errno in _FULL):
            raise
        raise OSError(error.errno, os.strerror(error.errno), str(target)) from error  # not the draft's path
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _sweep(folder: Path) -> None:
    """Remove the drafts of writers that were killed. One that holds the folder it was replacing is kept."""
    for lock in folder.glob(f"{_STAGE}*/{_LOCK}"):
        with suppress(OSError):  # also the Timeout of a lock that is held
            if time.time() - lock.stat().st_mtime > _SETTLED and not any(lock.parent.glob("*.old")):
                with FileLock(lock, timeout=0):
                    pass
                shutil.rmtree(lock.parent)
