"""How long work reports on itself, to a terminal, a page, or nobody."""

from collections.abc import Callable

# Called with what is being done, how much of it is done, and how much there is (0 if unknown).
Progress = Callable[[str, int, int], None]


def silent(stage: str, done: int, total: int) -> None:
    """Report to nobody."""
