"""The exceptions that users are meant to see, and how a message names the setting that mends one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_READING = (
    "claim_column evidence_column label_column id_column group_column label_map skip_bad_rows encoding sheet"
)
_IN_A_NAME = {"outputs": "“#” after its name, as in NAME#OUTPUT=supports,OUTPUT=refutes"}
_ARGUMENTS = {
    **_IN_A_NAME,
    **{name: f"read_corpus's {name}" for name in _READING.split()},
    **{name: f"the argument {name}" for name in ("train", "side", "pairs_per_term", "keep_empty")},
    "term": "the argument terms",
    "keep_column": "the argument keep_columns",
}
_spelling: ContextVar[Callable[[str], str]] = ContextVar("spelling")


class DelexError(Exception):
    """The error raised for bad input or a missing resource. The message names the cause and the remedy."""


class ChoiceError(DelexError):
    """The error raised when the user has to choose among `names`, with the setting `mended_by`. `cause` says why."""

    def __init__(self, cause: str, mended_by: str, names: Sequence[str]) -> None:
        super().__init__(f"{cause} Choose one with {setting(mended_by)}.")
        self.cause, self.mended_by, self.names = cause, mended_by, names


class NothingToTestError(DelexError):
    """The error raised when no pair of a corpus has what a test needs. A report says so, and goes on."""


def setting(name: str) -> str:
    """The words for a setting in an error, a warning or a note, as the user's own interface spells it.

    `name` is the command's flag as an identifier, such as "label_map". The result is a flag in a command, a
    control on a page, and otherwise an argument of the Python API. Each of those reads well after "with".
    Call it when the message is made, and not at import or in a worker process.
    """
    return _spelling.get(_as_argument)(name)


@contextmanager
def settings_spelt(spell: Callable[[str], str]) -> Iterator[None]:
    """Within this block, and in this thread, `spell` turns a setting's name into the words for it."""
    token = _spelling.set(spell)
    try:
        yield
    finally:
        _spelling.reset(token)


def as_flag(name: str) -> str:
    """Spell a setting as a command's user gives it, which is usually as a flag."""
    return _IN_A_NAME.get(name) or f"--{name.replace('_', '-')}"


def _as_argument(name: str) -> str:
    return _ARGUMENTS.get(name, f"the command line's {as_flag(name)}")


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
