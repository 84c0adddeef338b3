"""Run a function over many pairs, annotating each distinct text once."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from delex.language.annotation import annotate_texts
from delex.language.annotation_cache import MemoryStore, Store, pack, unpack
from delex.language.encoder.pretrained import base_folder
from delex.language.other_recognizers import recognized, recognizer_fingerprint
from delex.language.pipeline import NAME as QUICK
from delex.language.tokens import AnnotatedPair, AnnotatedText
from delex.progress import Progress, silent

T = TypeVar("T")
R = TypeVar("R")
Texts = tuple[str, str]  # claim and evidence
_Packed = tuple[
    bytes, tuple[tuple[str, bytes], ...]
]  # our annotation of a text, and other recognizers' by name

# Characters in a task. An annotation task holds spaCy's lock for about a second.
_ANNOTATION_TASK = 30_000
_PAIR_TASK = 2_000_000
_PAIR_COST = 1_000  # what a pair costs beside its text, in characters
_REPORT_EVERY = 10


@dataclass(frozen=True)
class Work:
    """The means of bulk work: an annotation cache, an executor (None for this thread), and callbacks for progress."""

    store: Store = field(default_factory=MemoryStore)
    executor: Executor | None = None
    progress: Progress = silent
    tasks_ahead: int = 64  # the most that wait in the executor, where others' work queues behind them
    warn: Callable[[str], None] = logging.getLogger(
        __name__
    ).warning  # hears what a reader of the result must know
    pairs_at_once: int | None = None  # the most whose annotations are held in memory together


def map_pairs(
    function: Callable[[AnnotatedPair], R],
    pairs: Sequence[Texts],
    work: Work,
    recognizers: Iterable[str] = (),
) -> list[R]:
    """Apply a function to each annotated pair, and return the results in order.

    With an executor, the function must be picklable.

    `recognizers` are those of the policies that the function masks with.
    """
    claims: dict[str, dict[str, None]] = defaultdict(dict)
    for claim, evidence in pairs:
        claims[evidence][claim] = None

    # Pairs that share their evidence go together, so that it is unpacked and read once.
    distinct = [(claim, evidence) for evidence in claims for claim in claims[evidence]]
    results: dict[Texts, R] = {}
    for window, packed in _windows(distinct, work, "Masking pairs", recognizers):
        batches = _batches(window, lambda pair: _PAIR_COST + len(pair[1]) // 10, _PAIR_TASK)
        tasks = ((batch, {text: packed[text] for pair in batch for text in pair}) for batch in batches)
        for (batch, _), values in _run(partial(_apply, function), tasks, work):
            results.update(zip(batch, values, strict=True))
            work.progress("Masking pairs", len(results), len(distinct))
    return [results[pair] for pair in pairs]


def each_pair(
    pairs: Sequence[Texts], work: Work, stage: str, recognizers: Iterable[str] = ()
) -> Iterator[AnnotatedPair]:
    """The annotated pairs, in order and in this process, for work that needs a model at hand."""
    windows = _windows(pairs, work, stage, recognizers)
    for done, (texts, packed) in enumerate(((t, packed) for window, packed in windows for t in window), 1):
        yield AnnotatedPair(*(_unpacked(text, packed[text]) for text in texts))
        if done % _REPORT_EVERY == 0 or done == len(pairs):
            work.progress(stage, done, len(pairs))


def _windows(
    pairs: Sequence[Texts], work: Work, stage: str, recognizers: Iterable[str]
) -> Iterator[tuple[Sequence[Texts], dict[str, _Packed]]]:
    """Yield the pairs a window at a time, with their annotations.

    Several windows report their progress as one stage.
    """
    size, recognizers = work.pairs_at_once or len(pairs), list(recognizers)

    def report(start: int, *_: object) -> None:
        work.progress(stage, start, len(pairs))

    for start in range(0, len(pairs), size or 1):
        told = work if size >= len(pairs) else replace(work, progress=partial(report, start))
        window = pairs[start : start + size]
        yield window, _annotations(window, told, recognizers)


def _annotations(pairs: Sequence[Texts], work: Work, recognizers: Iterable[str]) -> dict[str, _Packed]:
    """Each text's packed annotations. Where only the quick recognizer is asked for, the tagger never runs."""
    names, texts = set(recognizers), {text: b"" for pair in pairs for text in pair}
    first = QUICK if names == {QUICK} else ""
    ours = _stored(texts, first, work)
    others = {name: ours if name == first else _stored(ours, name, work) for name in names - {""}}
    return {text: (ours[text], tuple((name, each[text]) for name, each in others.items())) for text in ours}


def _stored(texts: dict[str, bytes], recognizer: str, work: Work) -> dict[str, bytes]:
    """Return one recognizer's packed annotations by text, making any that the cache lacks.

    A recognizer other than ours and the quick one starts from our annotations, which are in `texts`.

    Each batch is stored as it finishes, so a rerun after a kill repeats none.
    """
    prefix = (
        f"{hashlib.sha256(recognizer_fingerprint(recognizer).encode()).hexdigest()}\0" if recognizer else ""
    )
    packed = {
        key[len(prefix) :]: value for key, value in work.store.get(prefix + text for text in texts).items()
    }
    missing = [item for item in texts.items() if item[0] not in packed]
    if missing and not recognizer:
        base_folder(work.progress)  # fetched here and not in a worker, so that the user sees why they wait
    tasks, done = _batches(missing, lambda item: len(item[0]), _ANNOTATION_TASK), 0
    for _, found in _run(partial(_annotate, recognizer), tasks, work):
        work.store.put({prefix + text: value for text, value in found.items()})
        packed |= found
        done += len(found)
        work.progress("Annotating texts", done, len(missing))
    return packed


def _annotate(recognizer: str, items: list[tuple[str, bytes]]) -> dict[str, bytes]:
    if recognizer not in ("", QUICK):
        return {text: pack(recognized(unpack(text, ours), recognizer)) for text, ours in items}
    return {
        each.text: pack(each) for each in annotate_texts([text for text, _ in items], recognizer == QUICK)
    }


def _unpacked(text: str, packed: _Packed) -> AnnotatedText:
    ours, others = packed
    return AnnotatedText(text, unpack(text, ours).tokens, {name: unpack(text, each) for name, each in others})


def _apply(function: Callable[[AnnotatedPair], R], task: tuple[list[Texts], dict[str, _Packed]]) -> list[R]:
    pairs, packed = task
    annotated = {text: _unpacked(text, packed[text]) for text in packed}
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
    """Yield each task with its result as it finishes, with at most `work.tasks_ahead` submitted at a time."""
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
