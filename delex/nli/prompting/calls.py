"""Announce, cache and count the calls to a served model, since they cost money and send text away.

Every call passes through `Caller.announce` first. A command, a page and a Python program each have a `Caller` of
their own. Work that asks a model in several steps runs inside a `Job`, so that it is announced once.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar, Token
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from delex import paths
from delex.errors import DelexError

if TYPE_CHECKING:  # every command imports this module, and --help must stay instant
    from delex.language.annotation_cache import Store
    from delex.nli.prompting.replies import Reply

Held = dict[str, "Reply"]  # by request: replies that are never cached, such as those that name no label

_MEMORY_BYTES = 20 * 10**6
_NAMED_PAIRS = 10  # in one note

logger = logging.getLogger(__name__)


class NoLabelsError(DelexError):
    """The error that stops a job in which most of a served model's replies name no label."""


class Calls(NamedTuple):
    """Calls that are about to be made."""

    number: int
    is_exact: bool  # or else an upper bound
    host: str
    first: str  # a digest of the first request, which tells these calls from as many others

    @property
    def amount(self) -> str:
        """How many there are, as in "up to 40 calls"."""
        return f"{'' if self.is_exact else 'up to '}{self.number:,} {'call' if self.number == 1 else 'calls'}"

    def __str__(self) -> str:
        return (
            f"This step makes {self.amount} to {self.host}. Each call sends a claim and its evidence there, and "
            "may cost money."
        )


class CallOutcome(NamedTuple):
    """What came of asking a served model about one pair."""

    names_a_label: bool
    mishap: str  # such as "refused as too long"; empty if there was none
    claim: str  # which names a pair that met a mishap


class Caller:
    """The party on whose behalf calls are made.

    This base class, for programs, logs them and keeps replies in memory.
    """

    def __init__(self) -> None:
        self.held: Held | None = None  # None leaves it to each job, so that the next one asks again
        self._outcomes = defaultdict[str, dict[str, CallOutcome]](dict)  # by model and request

    @cached_property
    def store(self) -> "Store":
        """The replies so far, by a digest of their request."""
        from delex.language.annotation_cache import LatestStore

        return LatestStore(_MEMORY_BYTES)

    def announce(self, calls: Calls) -> None:
        """Say that these calls are about to be made. To prevent them, raise."""
        logger.warning("%s", calls)

    def count(self, model: str, outcomes: Mapping[str, CallOutcome]) -> None:
        """Note what came of some requests, by their digests."""
        self._outcomes[model].update(outcomes)
        if self.held is None:  # nobody reads a program's notes at its end
            for note in _mishap_notes(model, outcomes.values()):
                logger.warning("%s", note)

    def notes(self) -> list[str]:
        """Sentences that count each model's replies with no label, and name the pairs that met a mishap."""
        said = []
        for model, outcomes in self._outcomes.items():
            if unnamed := sum(not outcome.names_a_label for outcome in outcomes.values()):
                said.append(
                    f"Of all the replies from {model}, {unnamed:,} of {len(outcomes):,} named no label."
                )
            said += _mishap_notes(model, outcomes.values())
        return said


class Command(Caller):
    """The caller for a command, which keeps replies on disk so that a rerun or a kill costs no answer twice."""

    def __init__(self) -> None:
        super().__init__()
        self.held = {}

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
        self.held: Held = {}
        # By model and request: why the reply names no label, or None if it names one.
        self.causes = defaultdict[Hashable, dict[str, str | None]](dict)
        self._entries: list[Token[Job | None]] = []

    def __enter__(self) -> None:
        self._entries.append(_job.set(_job.get() or self))

    def __exit__(self, *_: object) -> None:
        _job.reset(self._entries.pop())

    def announce(self, host: str, asked: Collection[str], unanswered: Collection[str]) -> None:
        """Announce the calls for the `unanswered` of the requests that are `asked`, unless the job has done so."""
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


def current_job() -> Job:
    """The job that this thread is in, or else a new one for a single step."""
    return _job.get() or Job(0)


def _mishap_notes(model: str, outcomes: Collection[CallOutcome]) -> list[str]:
    """A sentence for each kind of mishap, which names the pairs that met it by their claims."""
    said = []
    for kind in sorted({outcome.mishap for outcome in outcomes if outcome.mishap}):
        claims = sorted(outcome.claim for outcome in outcomes if outcome.mishap == kind)
        named = [f"“{claim[:80]}{'…' if claim[80:] else ''}”" for claim in dict.fromkeys(claims)]
        more = f" and {len(named) - _NAMED_PAIRS:,} more" if named[_NAMED_PAIRS:] else ""
        pairs = "1 pair was" if len(claims) == 1 else f"{len(claims):,} pairs were"
        said.append(
            f"On the server of {model}, {pairs} {kind}. The {'claims are' if named[1:] else 'claim is'} "
            f"{', '.join(named[:_NAMED_PAIRS])}{more}{'' if not more and named[-1].endswith('.”') else '.'}"
        )
    return said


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
