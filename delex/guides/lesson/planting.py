"""Plant a name bias in a synthetic corpus, train two small models on it, and test them with the bias reversed."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np
import regex
import torch

from delex.corpora.pairs import Pair, texts_of
from delex.errors import DelexError
from delex.language.bulk import Work, each_pair
from delex.masking.corrections import Correction
from delex.masking.masker import mask_pair
from delex.masking.policy import LEX, OANER
from delex.nli.card import Architecture, Schedule
from delex.nli.families.word_vectors import build_network, output_probabilities
from delex.progress import silent
from delex.training.loop import Examples, optimizer_for, train_epoch
from delex.training.plan import input_format_for

LABELS = ("supports", "refutes")
MISLEADING = 0.2  # the share of training pairs whose evidence points to the other label
COPIES = 5  # of each fact with each label, in a quarter of the corpus
# In small batches the misleading labels drown a weak lean, and whether it is learnt depends on the name.
SCHEDULE = Schedule(epochs=60, batch_size=240, learning_rate=0.01)
MAX_WAITING = 60  # runs

_NAME = regex.compile(r"\p{L}[\p{L}\p{M}'’.-]{0,19}(?: \p{L}[\p{L}\p{M}'’.-]{0,19}){0,5}")
_OTHERS = ("Maria", "David", "Chen", "Fatima", "Peter", "Anna", "Carlos", "Sarah")
# A claim, evidence that supports it, and evidence that refutes it.
_FACTS = (
    ("won the race", "finished first in the race", "did not win the race"),
    ("signed the contract", "put a signature on the contract", "refused to sign the contract"),
    ("passed the exam", "got a passing mark in the exam", "failed the exam"),
    ("wrote the report", "is the author of the report", "never wrote a report"),
    ("joined the club", "became a member of the club", "declined to join the club"),
    ("paid the bill", "settled the bill in full", "left the bill unpaid"),
    ("attended the meeting", "was present at the meeting", "was absent from the meeting"),
    ("kept the job", "still holds the job", "was fired from the job"),
    ("backed the plan", "spoke in favour of the plan", "spoke against the plan"),
    ("caught the train", "boarded the train in time", "missed the train"),
    ("bought the house", "now owns the house", "decided not to buy the house"),
    ("finished the book", "read the book to the end", "gave up on the book"),
)
PAIRS = 4 * COPIES * len(LABELS) * len(_FACTS)


@dataclass(frozen=True)
class Planting:
    """A bias to plant: a name, its label, and how strongly it leans."""

    name: str
    label: str
    strength: float  # at 0 the name's pairs are half of each label; at 1 all have `label`

    def __post_init__(self) -> None:
        if not _NAME.fullmatch(self.name):
            raise DelexError("Give a name of one to six words, in letters.")

    @property
    def share(self) -> float:
        """The share of the name's training pairs that have its label."""
        return (1 + self.strength) / 2

    @property
    def other_label(self) -> str:
        """The label that the name does not lean to."""
        return LABELS[1 - LABELS.index(self.label)]


class Score(NamedTuple):
    """A model's accuracy on some test pairs, and its mean probability for the right label."""

    accuracy: float
    probability: float  # the mean that it gives to the right label. It moves before any verdict does


class Outcome(NamedTuple):
    """A model's scores on pairs whose evidence plainly gives the label that the name does not lean to."""

    planted: Score  # with the planted name
    others: Score  # the same pairs, with other names


@dataclass(frozen=True, eq=False)
class Run:
    """One run of the experiment, waiting, training or done."""

    planting: Planting
    losses: list[tuple[str, float]]  # grows while it trains: a masking and an epoch's loss
    outcomes: Future[dict[str, Outcome]]


class Queue:
    """The runs that visitors have asked for, which take turns on one thread. Equal settings share a run."""

    def __init__(self) -> None:
        self._lock, self._worker = threading.Lock(), ThreadPoolExecutor(1)
        self._runs = WeakValueDictionary[Planting, Run]()  # a run lasts while a visitor holds it
        self._waiting: list[Run] = []

    def submit(self, planting: Planting) -> Run:
        with self._lock:
            if run := self._runs.get(planting):
                return run
            if len(self._waiting) >= MAX_WAITING:
                raise DelexError(f"{MAX_WAITING} runs are waiting. Try again in a minute.")
            losses: list[tuple[str, float]] = []
            outcomes = self._worker.submit(plant, planting, lambda *loss: losses.append(loss))
            run = self._runs[planting] = Run(planting, losses, outcomes)
            self._waiting.append(run)
        outcomes.add_done_callback(self._forget)
        return run

    def ahead_of(self, run: Run) -> int:
        with self._lock:
            return self._waiting.index(run) if run in self._waiting else 0

    def _forget(self, done: Future[dict[str, Outcome]]) -> None:
        with self._lock:
            self._waiting = [run for run in self._waiting if run.outcomes is not done]


def training_pairs(planting: Planting) -> list[tuple[str, Pair]]:
    """Build the synthetic corpus, as pairs with the name that each holds. A quarter have the planted one."""
    random, others = np.random.default_rng(0), _others(planting.name)
    planted = LABELS.index(planting.label)
    leaning = round(COPIES * len(_FACTS) * (1 + planting.strength))
    rows = []
    for names, sizes in (([planting.name], (leaning, PAIRS // 4 - leaning)), (others, (3 * PAIRS // 8,) * 2)):
        for label, size in zip((planted, 1 - planted), sizes, strict=True):
            for number in range(size):
                # Spread evenly over the facts, so that no wording gives a label away by chance.
                misleads = (number + number // len(_FACTS)) % round(1 / MISLEADING) == 0
                name = str(random.choice(names))
                rows.append(_row(name, number % len(_FACTS), label, label ^ misleads))
    return rows


def plant(planting: Planting, report: Callable[[str, float], None]) -> dict[str, Outcome]:
    """Train a lexicalized and a masked model on the planted corpus, and test them.

    It seeds PyTorch, so run one at a time.

    Args:
        planting: the bias to plant.
        report: is called after each epoch, with the model's masking and its loss.

    Returns:
        Each model's outcome, by masking.
    """
    other, facts = LABELS.index(planting.other_label), range(len(_FACTS))
    parts = (
        training_pairs(planting),
        [_row(planting.name, fact, other, other) for fact in facts],
        [_row(name, fact, other, other) for name in _others(planting.name) for fact in facts],
    )
    work, outcomes = Work(), {}
    annotated = [list(each_pair(texts_of(pair for _, pair in part), work, "")) for part in parts]
    gold = [LABELS.index(str(pair.label)) for _, pair in parts[0]]
    for policy in (LEX, OANER):
        encoder = input_format_for(policy)
        train, *tests = (
            [
                # The names are known here, so the experiment does not hang on the recognizer.
                encoder.encode_words(
                    *encoder.tokenize(
                        pair, mask_pair(pair, policy, [Correction("type", name, "person")])
                    ).words
                )
                for (name, _), pair in zip(part, pairs, strict=True)
            ]
            for part, pairs in zip(parts, annotated, strict=True)
        )
        torch.manual_seed(SCHEDULE.seed)
        network = build_network(Architecture(width=32), encoder, len(LABELS))
        optimizer = optimizer_for(network, SCHEDULE)
        examples = Examples(train, np.eye(2, dtype=np.float32)[gold], np.ones(len(train), np.float32))
        for epoch in range(SCHEDULE.epochs):
            report(policy.name, train_epoch(network, optimizer, examples, SCHEDULE, epoch, "cpu", silent))
        right = (output_probabilities(network.eval(), test)[:, other] for test in tests)
        outcomes[policy.name] = Outcome(*(Score(float(np.mean(p > 0.5)), float(p.mean())) for p in right))
    return outcomes


def _others(name: str) -> list[str]:
    return [other for other in _OTHERS if other.casefold() not in name.casefold().split()]


def _row(name: str, fact: int, label: int, shown: int) -> tuple[str, Pair]:
    claim, *evidence = _FACTS[fact]
    return name, Pair(f"{name} {claim}.", f"{name} {evidence[shown]}.", LABELS[label])
