"""Run a function over many pairs, annotating each distinct text once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from delex.language.annotation import annotate_texts
from delex.language.store import MemoryStore, Store, pack, unpack
from delex.language.tokens import AnnotatedPair, AnnotatedText
from delex.progress import Progress, silent

T = TypeVar("T")
R = TypeVar("R")
Texts = tuple[str, str]  # claim and evidence

# Characters in a task. An annotation task holds spaCy's lock for about a second.
_ANNOTATION_TASK = 30_000
_PAIR_TASK = 2_000_000
_PAIR_COST = 1_000  # what a pair costs beside its text, in characters
_REPORT_EVERY = 10


@dataclass(frozen=True)
class Work:
    """Where annotations are kept, who does the work (None: this thread), and who hears of it."""

    store: Store = field(default_factory=MemoryStore)
    executor: Executor | None = None
    progress: Progress = silent
    tasks_ahead: int = 64  # the most that wait in the executor, where others' work queues behind them


def map_pairs(function: Callable[[AnnotatedPair], R], pairs: Sequence[Texts], work: Work) -> list[R]:
    """The function's result for each pair, in order. With an executor, it must be picklable."""
    packed = _annotations({text: None for pair in pairs for text in pair}, work)
    claims: dict[str, dict[str, None]] = defaultdict(dict)
    for claim, evidence in pairs:
        claims[evidence][claim] = None

    # Pairs that share their evidence go together, so that it is unpacked and read once.
    distinct = [(claim, evidence) for evidence in claims for claim in claims[evidence]]
    batches = _batches(distinct, lambda pair: _PAIR_COST + len(pair[1]) // 10, _PAIR_TASK)
    tasks = ((batch, {text: packed[text] for pair in batch for text in pair}) for batch in batches)
    results: dict[Texts, R] = {}
    for (batch, _), values in _run(partial(_apply, function), tasks, work):
        results.update(zip(batch, values, strict=True))
        work.progress("Masking pairs", len(results), len(distinct))
    return [results[pair] for pair in pairs]


def each_pair(pairs: Sequence[Texts], work: Work, stage: str) -> Iterator[AnnotatedPair]:
    """In order and in this process, for work that needs a model at hand."""
    packed = _annotations({text: None for pair in pairs for text in pair}, work)
    for done, texts in enumerate(pairs, 1):
        yield AnnotatedPair(*(unpack(text, packed[text]) for text in texts))
        if done % _REPORT_EVERY == 0 or done == len(pairs):
            work.progress(stage, done, len(pairs))


def _annotations(texts: dict[str, None], work: Work) -> dict[str, bytes]:
    """Each batch is stored as it finishes, so a rerun after a kill repeats none."""
    packed = work.store.get(texts)
    missing = [text for text in texts if text not in packed]
    done = 0
    for _, found in _run(_annotate, _batches(missing, len, _ANNOTATION_TASK), work):
        work.store.put(found)
        packed |= found
        done += len(found)
        work.progress("Annotating texts", done, len(missing))
    return packed


def _annotate(texts: list[str]) -> dict[str, bytes]:
    return {annotated.text: pack(annotated) for annotated in annotate_texts(texts)}


def _apply(function: Callable[[AnnotatedPair], R], task: tuple[list[Texts], dict[str, bytes]]) -> list[R]:
    pairs, packed = task
    annotated: dict[str, AnnotatedText] = {text: unpack(text, packed[text]) for text in packed}
    return [function(AnnotatedPair(annotated[claim], annotated[evidence])) for claim, evidence in pairs]


def _batches(items: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _run(function: Callable[[T], R], tasks: Iterator[T], work: Work) -> Iterator[tuple[T, R]]:
    """Each task with its result, as they finish, with only so many waiting at a time."""
    first, executor = list(islice(tasks, 2)), work.executor
    tasks = chain(first, tasks)
    if executor is None or len(first) < 2:  # starting a worker takes longer than one task
        yield from ((task, function(task)) for task in tasks)
        return
    running: dict[Future[R], T] = {}
    while True:
        running |= {executor.submit(function, t): t for t in islice(tasks, work.tasks_ahead - len(running))}
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future.result()
