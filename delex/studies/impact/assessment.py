"""Assess resources on a corpus: each one's RID, and what it lets two classifiers score."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import correlation
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from delex.corpora.corpus import Corpus, corpus_title
from delex.corpora.draws import group_ranks
from delex.corpora.labels import Meaning, clean_label, meaning_of
from delex.corpora.splits import groups_of, own_splits
from delex.errors import DelexError, setting
from delex.progress import Progress, silent
from delex.studies.impact import differential, edits, thresholds
from delex.studies.impact.content import Content
from delex.studies.impact.resources import Resource

FOLDS = 5


@dataclass(frozen=True, eq=False)
class Task:
    """A corpus as a binary task: one label is positive, and all others are negative."""

    corpus: Corpus
    positive: str
    train: Sequence[int] = ()  # with `test`, the rows of a given split; without, scores are cross-validated
    test: Sequence[int] = ()

    def __post_init__(self) -> None:
        labels = list(map(str, self.corpus.label_counts))
        if len(labels) < 2:
            raise DelexError(
                f"Every pair of {corpus_title(self.corpus.name)} is labelled {labels[0]}. RID compares two labels: add "
                "pairs with another."
            )
        if self.positive not in labels:
            raise DelexError(f"No pair is labelled {self.positive!r}. Choose from: {', '.join(labels[:20])}.")
        if not self.test and not self.groups.any():
            raise DelexError(f"{corpus_title(self.corpus.name)} repeats one pair. Add different pairs.")

    @cached_property
    def is_positive(self) -> NDArray[np.bool_]:
        return np.array([pair.label == self.positive for pair in self.corpus.pairs])

    @cached_property
    def groups(self) -> NDArray[np.intp]:
        return groups_of(self.corpus.pairs)

    @property
    def measure(self) -> thresholds.FitMeasure:
        return thresholds.measure_for(self.is_positive)

    @cached_property
    def folds(self) -> list[thresholds.Fold]:
        if self.test:
            return [(np.array(self.train), np.array(self.test))]
        fold = group_ranks(self.corpus.pairs, self.groups) % FOLDS
        return [(np.flatnonzero(fold != each), np.flatnonzero(fold == each)) for each in np.unique(fold)]

    @property
    def title(self) -> str:
        """The pairs, the label that is set against the others, and how classifiers are scored, in words."""
        scored = (
            f"on the test pairs ({len(self.test):,})"
            if self.test
            else f"in {len(self.folds)}-fold cross-validation"
        )
        return f"{self.corpus.title}, with “{self.positive}” set against the other labels. The score is {self.measure} {scored}"


class ResourceAssessment(NamedTuple):
    """One resource's RID, and the scores of the classifiers that use it."""

    resource: str
    rid: float
    low: float | None
    high: float | None
    p: float  # 1 where the groups are too few for an interval
    ri_positive: float
    ri_negative: float
    score: float  # of the edit distance
    coverage_score: float
    costs: edits.Costs  # fitted on the training rows


def task_for(corpus: Corpus, positive: str | None = None, test: Corpus | None = None) -> Task:
    """Make the binary task for a corpus, to be scored on `test`, on its own test split, or else by cross-validation."""
    corpus = corpus.labelled()
    if test is not None:
        name = f"{corpus_title(corpus.name)} and {corpus_title(test.name)}"
        both = Corpus(name, [*corpus.rows, *test.labelled().rows])
        return Task(both, _positive(both, positive), range(len(corpus)), range(len(corpus), len(both)))
    if {"train", "test"} <= (parts := own_splits(corpus)).keys():
        places = {id(row): place for place, row in enumerate(corpus.rows)}
        train_rows, test_rows = ([places[id(row)] for row in parts[each].rows] for each in ("train", "test"))
        return Task(corpus, _positive(corpus, positive), train_rows, test_rows)
    return Task(corpus, _positive(corpus, positive))


def usual_positive(corpus: Corpus) -> str | None:
    return next((label for label in corpus.labels if meaning_of(label) is Meaning.SUPPORTS), None)


def _positive(corpus: Corpus, asked: str | None) -> str:
    only = corpus.labels[0] if len(corpus.labels) == 1 else None  # `Task` then says that it needs two
    if positive := clean_label(asked) or usual_positive(corpus) or only:
        return positive
    raise DelexError(
        f"Name the positive label with {setting('positive')}, from: {', '.join(corpus.labels[:20])}."
    )


def assess(
    task: Task,
    pairs: Sequence[Content],
    resources: Sequence[Resource],
    normalization: differential.Normalization = "product",
    progress: Progress = silent,
) -> list[ResourceAssessment]:
    """Assess each resource on the task's corpus, whose content words are in `pairs`."""
    sizes, flags, costs = differential.sizes_of(pairs, normalization), task.is_positive, np.array(edits.COSTS)
    train = np.array(task.train or range(len(pairs)))
    rows = []
    for done, resource in enumerate(resources):
        progress("Assessing resources", done, len(resources))
        linked = [(pair, resource.links(pair)) for pair in pairs]
        alignments = np.array([sum(link.sign for link in links) for _, links in linked], float)
        distances = np.array([edits.distances(*each, costs) for each in linked])
        uncovered = np.array([[1 - edits.coverage(*each)] for each in linked])
        rid = differential.differential(alignments, sizes, flags, task.groups)
        p = 1.0 if rid.p is None else rid.p
        positive, negative = (
            float(differential.impact(alignments[side].sum(), sizes[side].sum())) for side in (flags, ~flags)
        )
        score, covered = (
            thresholds.held_out_score(each, flags, task.folds, task.measure)
            for each in (distances, uncovered)
        )
        fitted = edits.COSTS[thresholds.fit(distances[train], flags[train], task.measure).column]
        rows.append(
            ResourceAssessment(resource.name, *rid[:3], p, positive, negative, score, covered, fitted)
        )
    return rows


def record(rows: Sequence[ResourceAssessment]) -> dict[str, Any]:
    """The assessments as the record that `delex impact --json` prints.

    A correlation is None where it is not defined.
    """
    others = [row for row in rows if "lemmas" not in row.resource.split("+")]
    return {
        "rows": [row._asdict() | {"costs": row.costs._asdict()} for row in rows],
        "pearson": _pearson(rows, "score"),
        "pearson_without_lemmas": _pearson(others, "score"),
        "coverage_pearson": _pearson(rows, "coverage_score"),
        "coverage_pearson_without_lemmas": _pearson(others, "coverage_score"),
    }


def word_overlap(task: Task, pairs: Sequence[Content]) -> dict[str, float]:
    """The mean percentage of a claim's content words whose lemma is in the evidence, by label."""
    shares: dict[str, list[float]] = {str(label): [] for label in task.corpus.label_counts}
    for labelled, pair in zip(task.corpus.pairs, pairs, strict=True):
        lemmas = {word.lemma for word in pair.evidence}
        shares[str(labelled.label)].append(
            sum(w.lemma in lemmas for w in pair.claim) / max(len(pair.claim), 1)
        )
    return {label: round(100 * float(np.mean(values)), 2) for label, values in shares.items()}


def _pearson(rows: Sequence[ResourceAssessment], field: str) -> float | None:
    rids, scores = [row.rid for row in rows], [getattr(row, field) for row in rows]
    return correlation(rids, scores) if len(set(rids)) > 1 and len(set(scores)) > 1 else None
