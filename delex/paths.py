"""The folders where files are kept, and a way to write them that never leaves half a file."""

import errno
import hashlib
import os
import shutil
import stat
import tempfile
import time
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
from filelock import FileLock

from delex.errors import DelexError

_PACKAGE = Path(__file__).resolve().parent

# A checkout holds app.py, pages/ and models/ beside the package, and a wheel in a folder of their own. Streamlit puts
# app.py's folder on the import path, so among our modules it would hide the standard library's, such as `statistics`.
_BUNDLED = _PACKAGE / "bundled"
ROOT = _BUNDLED if _BUNDLED.exists() else _PACKAGE.parent
SHIPPED = ROOT / "models"

# How `delex app` passes its --corpus and --model to the app.
CORPUS_SETTING, MODELS_SETTING = "DELEX_APP_CORPUS", "DELEX_APP_MODELS"

# A writer works in a stage: a hidden folder beside its targets, with a lock that is held while the writer lives.
# While it moves its drafts into place, the stage also has a list of their names, and NAME.old for what it replaces.
_STAGE, _LOCK, _MOVING = ".staged-", ".lock", ".moving"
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


def check_writable(target: Path, *, is_folder: bool = False) -> None:
    """Refuse a file or folder that `staged` could not write, so that no work is done in vain. Nothing is left behind."""
    check_writable_in(target.parent, target.name)
    if not target.exists():
        return
    if is_folder and not target.is_dir():
        raise DelexError(f"{target} is something other than a folder. Give a new folder's name.")
    if not is_folder and not target.is_file():
        raise DelexError(
            f"{target} is {'a folder' if target.is_dir() else 'a device or a pipe'}. Give a file's name."
        )
    if is_folder and (os.path.ismount(target) or not os.access(target, os.W_OK)):
        raise DelexError(
            f"{target} cannot be replaced, since it is read-only or a mount point. Name a new folder."
        )


def check_writable_in(folder: Path, name: str = "") -> None:
    """Refuse a folder in which nothing, or nothing of this name, could be written. It need not exist, and is not made."""
    recover(folder)
    target, whole = folder / name, folder.absolute()
    try:
        place = next(above for above in (whole, *whole.parents) if os.path.lexists(above))
        if not place.is_dir():
            raise DelexError(f"{target} cannot be written, since {place} is not a folder. Give another path.")
        with tempfile.TemporaryDirectory(prefix=_STAGE, dir=place) as trial:
            for part in (whole / name).relative_to(place).parts:
                Path(trial, part).mkdir(exist_ok=True)  # a name may be too long, or not allowed there
    except OSError as error:
        raise DelexError(
            f"{target} cannot be written ({error.strerror}). Check the path, its permissions and the free space."
        ) from error


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder at; it becomes `target` only if the block succeeds.

    The path has the target's name, so writers that go by the suffix work unchanged.
    """
    with staged_together(target) as (draft,):
        yield draft


@contextmanager
def staged_together(*targets: Path) -> Iterator[tuple[Path, ...]]:
    """Like `staged`, for targets in one folder that belong together, such as data and its manifest.

    New ones never lie beside old ones, even after a kill or with two writers at once. If the first target is a file,
    it is never missing either, so give the data first. `recover` brings back whatever a kill leaves missing.
    """
    (folder,) = {target.parent for target in targets}
    folder.mkdir(parents=True, exist_ok=True)
    recover(folder)
    stage = folder / f"{_STAGE}{uuid.uuid4().hex}"
    try:
        stage.mkdir()
        with FileLock(stage / _LOCK):
            try:
                yield tuple(stage / target.name for target in targets)
                _move_in(stage, [target.name for target in targets])
            finally:
                _settle(stage)
    except OSError as error:
        is_ours = not error.filename or str(error.filename).startswith(str(stage))
        if not (is_ours and error.errno and error.errno in _FULL):
            raise
        # The user knows the target, and not its draft.
        raise OSError(error.errno, os.strerror(error.errno), str(targets[0])) from error
    finally:
        if not (stage / _MOVING).exists():
            shutil.rmtree(stage, ignore_errors=True)


def recover(folder: Path) -> None:
    """Finish or undo the writes in this folder that a kill cut short, and remove their drafts.

    Call it before looking there for something that `staged` wrote. It also waits for a live writer's last renames.
    """
    for stage in _stages(folder):
        with suppress(OSError):  # also the Timeout of a lock that is held
            is_moving = bool(_being_moved(stage))
            if is_moving or time.time() - (stage / _LOCK).stat().st_mtime > _SETTLED:
                _clear(stage, waits=is_moving)


def _stages(folder: Path) -> list[Path]:
    with suppress(OSError):
        return [stage for stage in folder.glob(f"{_STAGE}*") if not stage.is_symlink()]
    return []


def _move_in(stage: Path, names: list[str]) -> None:
    """Move the old targets aside, and then the first draft into place. That decides the write; `_settle` does the rest."""
    folder = stage.parent
    for name in names:
        is_folder = stat.S_ISDIR((stage / name).stat().st_mode)  # a draft that was not written fails here
        with suppress(FileNotFoundError):
            if stat.S_ISDIR((folder / name).stat().st_mode) != is_folder:
                code = errno.ENOTDIR if is_folder else errno.EISDIR
                raise OSError(code, os.strerror(code), str(folder / name))
    if aside := names if (stage / names[0]).is_dir() else names[1:]:
        _take_turn(stage, names)
    for name in aside:
        with suppress(FileNotFoundError):
            (folder / name).replace(stage / f"{name}.old")
    (stage / names[0]).replace(folder / names[0])


def _take_turn(stage: Path, names: list[str]) -> None:
    """List these names as being moved, once no other writer is moving one of them.

    A writer lists its names before it looks for rivals, so of two at once, at least one sees the other. It waits with
    its own list withdrawn, so that no two wait for each other.
    """

    def rivals() -> list[Path]:
        return [
            other
            for other in _stages(stage.parent)
            if other != stage and set(names) & set(_being_moved(other))
        ]

    while True:
        (stage / _MOVING).write_bytes(os.fsencode("/".join(names)))
        if not rivals():
            return
        (stage / _MOVING).unlink()
        for rival in rivals():
            try:
                _clear(rival, waits=True)
            except OSError:
                if _being_moved(rival):  # otherwise it ended meanwhile, and removed its stage
                    raise


def _being_moved(stage: Path) -> list[str]:
    with suppress(OSError):
        return [name for name in os.fsdecode((stage / _MOVING).read_bytes()).split("/") if name]
    with suppress(OSError):  # earlier releases kept no list
        return [old.stem for old in stage.glob("*.old") if (stage / old.stem).exists()]
    return []


def _settle(stage: Path) -> None:
    """Move in the other drafts if the first is in place, and otherwise put the old targets back."""
    names = _being_moved(stage)
    for name in names:
        source = stage / (f"{name}.old" if (stage / names[0]).exists() else name)
        if os.path.lexists(source) and not os.path.lexists(stage.parent / name):
            source.replace(stage.parent / name)
    (stage / _MOVING).unlink(missing_ok=True)


def _clear(stage: Path, waits: bool) -> None:
    """Settle and remove another writer's stage, once that writer has ended."""
    with FileLock(stage / _LOCK, blocking=waits):
        _settle(stage)
    shutil.rmtree(stage, ignore_errors=True)
