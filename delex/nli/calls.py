"""Announce, cache and count the calls to a served model, since they cost money and send text away.

Every call passes through `Caller.announce` first. A command, a page and a Python program each have a `Caller` of
their own. Work that asks a model in several steps runs inside a `Job`, so that it is announced once.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar, Token
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from delex import paths

if TYPE_CHECKING:  # every command imports this module, and --help must stay instant
    from delex.language.annotation_cache import Store

_MEMORY_BYTES = 20 * 10**6

logger = logging.getLogger(__name__)


class Calls(NamedTuple):
    """Calls that are about to be made."""

    number: int
    is_exact: bool  # or else an upper bound
    host: str
    first: str  # a digest of the first request, which tells these calls from as many others

    @property
    def amount(self) -> str:
        """How many there are, as in "up to 40 calls"."""
        return f"{'' if self.is_exact else 'up to '}{self.number:,} call{'s' * (self.number != 1)}"

    def __str__(self) -> str:
        return (
            f"This step makes {self.amount} to {self.host}. Each call sends a claim and its evidence there, and "
            "may cost money."
        )


class Caller:
    """The party on whose behalf calls are made.

    This base class, for programs, logs them and keeps replies in memory.
    """

    def __init__(self) -> None:
        self._named = defaultdict[str, dict[str, bool]](
            dict
        )  # by model and request: whether it named a label

    @cached_property
    def store(self) -> "Store":
        """The replies so far, by a digest of their request."""
        from delex.language.annotation_cache import LatestStore

        return LatestStore(_MEMORY_BYTES)

    def announce(self, calls: Calls) -> None:
        """Say that these calls are about to be made. To prevent them, raise."""
        logger.warning("%s", calls)

    def count(self, model: str, names_a_label: Mapping[str, bool]) -> None:
        """Note whether each reply, by its request's digest, names a label."""
        self._named[model].update(names_a_label)

    def notes(self) -> list[str]:
        """A sentence for each model that has given replies which name no label, whatever they were asked for."""
        return [
            f"Of all the replies from {model}, {unnamed:,} of {len(named):,} named no label."
            for model, named in self._named.items()
            if (unnamed := len(named) - sum(named.values()))
        ]


class Command(Caller):
    """The caller for a command, which keeps replies on disk so that a rerun or a kill costs nothing twice."""

    @cached_property
    def store(self) -> "Store":
        from delex.language.annotation_cache import DiskStore

        return DiskStore(paths.home() / "replies" / "replies.sqlite")


class Job:
    """A block of work, in any number of steps, with a bound on how many different texts it asks served models about.

    `most` may be a function, which is called only if a call has to be made. Of nested jobs the outermost counts.
    A job can be entered again, to go on with it. If it passes its bound, the rest is announced too.
    """

    def __init__(self, most: int | Callable[[], int]) -> None:
        self._most, self._asked, self._announced = most, set[str](), 0
        self._entries: list[Token[Job | None]] = []

    def __enter__(self) -> None:
        self._entries.append(_job.set(_job.get() or self))

    def __exit__(self, *_: object) -> None:
        _job.reset(self._entries.pop())

    def _step(self, host: str, asked: Collection[str], unanswered: Collection[str]) -> None:
        self._asked.update(asked)
        if len(unanswered) > self._announced:
            self._most = self._most() if callable(self._most) else self._most
            later = max(self._most - len(self._asked), 0)
            current().announce(Calls(len(unanswered) + later, not later, host, min(unanswered)))
            self._announced = len(unanswered) + later
        self._announced -= len(unanswered)


_of_process = [Caller()]
_of_thread = ContextVar[Caller | None]("caller", default=None)
_job = ContextVar[Job | None]("job", default=None)


def current() -> Caller:
    """The caller that this thread works for."""
    return _of_thread.get() or _of_process[-1]


def announce(host: str, asked: Collection[str], unanswered: Collection[str]) -> None:
    """Announce the calls for the `unanswered` of the requests that are `asked`, unless their job has done so."""
    (_job.get() or Job(0))._step(host, asked, unanswered)


@contextmanager
def process_working_for(caller: Caller) -> Iterator[None]:
    """Within this block, calls are this caller's, in every thread that has no caller of its own."""
    _of_process.append(caller)
    try:
        yield
    finally:
        _of_process.remove(caller)


@contextmanager
def thread_working_for(caller: Caller) -> Iterator[None]:
    """Within this block, and in this thread, calls are this caller's."""
    token = _of_thread.set(caller)
    try:
        yield
    finally:
        _of_thread.reset(token)
