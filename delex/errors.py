"""The exceptions that users are meant to see."""

from collections.abc import Iterable, Sequence
from pathlib import Path


class DelexError(Exception):
    """Bad input or a missing resource. The message names the cause and the remedy."""


class ChoiceError(DelexError):
    """The user has to choose among `names`. A command takes the choice as a flag; a page shows `cause`."""

    def __init__(self, cause: str, flag: str, names: Sequence[str]) -> None:
        super().__init__(f"{cause} Choose one with {flag}.")
        self.cause, self.names = cause, names


class NothingToTestError(DelexError):
    """No pair of a corpus has what a test needs. A report says so, and goes on."""


def refuse_overwriting(target: Path, inputs: Iterable[Path]) -> None:
    """Refuse to replace the current folder, an input, or a folder that holds one."""
    if not target.exists():
        return
    if target.samefile(Path.cwd()):
        raise DelexError(
            f"{target} is the current folder, and an output replaces its folder. Name a new one."
        )
    for file in filter(Path.exists, inputs):
        if any(map(target.samefile, (file, *file.resolve().parents))):
            raise DelexError(f"Writing {target} would overwrite the input {file}. Give another name.")


def refuse_newer(what: object, version: int, newest: int) -> None:
    """Refuse a stored thing whose format is newer than this release can read."""
    if version > newest:
        raise DelexError(f"{what} is from a newer Delex Explorer. Upgrade to open it.")


def require_text(what: str, value: object) -> None:
    """Refuse an argument of the public API that is not a str."""
    if not isinstance(value, str):
        raise DelexError(f"The {what} is a {type(value).__name__}, not text. Give a str.")
