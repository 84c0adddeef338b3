"""Test whether a model's wrong answers follow the label that a name leans to in the training data."""

from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from delex.corpora.labels import agrees
from delex.statistics import FollowRate, following
from delex.studies.errors.paired_predictions import PairedPredictions, RowIndices
from delex.terms.bias_significance import MIN_CLAIMS, leanings
from delex.terms.counts import Counts


class Lean(NamedTuple):
    """The label that an entity leans to in the training data."""

    entity: str
    type: str
    label: str
    shares: str  # every label's share of its pairs, with the count
    is_significant: bool  # as on the Bias page, among all the entities of claims


_LEANS = WeakKeyDictionary[Counts, dict[str, Lean]]()


@dataclass(frozen=True, eq=False)
class ShortcutErrors:
    """The wrong answers that give the label which a name leans to."""

    leans: list[Lean | None]  # of each claim's most biased entity
    matches: list[NDArray[np.bool_]]  # for each model: its answer is wrong, and is a significant lean's label
    tests: list[FollowRate | None]  # for each model; None where no name leans to a wrong label

    def followers_first(self, rows: RowIndices) -> RowIndices:
        return rows[np.argsort(~np.any(self.matches, 0)[rows], kind="stable")]


def shortcut_errors(paired: PairedPredictions, counts: Counts) -> ShortcutErrors:
    """Compare each model's wrong answers with the labels that the claims' names lean to in `counts`."""
    leans = _strongest_leans(paired.table["claim_entities"], counts)
    matches, tests = [], []
    for each in paired.evaluations:
        fits = {label: [agrees(label, answer) for answer in each.labels] for label in counts.totals}
        nowhere = [False] * len(each.labels)
        misleads = np.array([fits[lean.label] if lean and lean.is_significant else nowhere for lean in leans])
        misleads[np.arange(len(leans)), each.gold] = False
        matches.append(misleads[np.arange(len(leans)), each.predicted])
        tests.append(
            following(each.gold, each.predicted, misleads, paired.groups) if misleads.any() else None
        )
    return ShortcutErrors(leans, matches, tests)


def name_leans(counts: Counts) -> dict[str, Lean]:
    """The lean of each entity in at least MIN_CLAIMS claims, by its lower-case name, the most significant first."""
    if counts not in _LEANS:
        entities = counts.rows(["entity"], "claim")
        known = leanings(counts, entities[entities["claims"] >= MIN_CLAIMS])
        known = known.sort_values(["p", "lmi"], ascending=[True, False])
        shares = (
            ", ".join(
                f"{label} {n / sum(row):.0%} ({n:,})" for label, n in zip(counts.totals, row, strict=True)
            )
            for row in counts.by_label(known).tolist()
        )
        leans = map(Lean, known["term"], known["type"], known["lean"], shares, known["significant"])
        _LEANS[counts] = {lean.entity.lower(): lean for lean in leans}
    return _LEANS[counts]


def _strongest_leans(mentioned: pd.Series, counts: Counts) -> list[Lean | None]:
    """For each claim, the lean with the lowest p-value among its entities, or None if none has a lean."""
    leans = name_leans(counts)
    rank = {name: place for place, name in enumerate(leans)}
    known = ([name.lower() for name in names if name.lower() in rank] for names in mentioned)
    return [leans[min(names, key=rank.__getitem__)] if names else None for names in known]
