"""Whether a model's wrong answers follow the label that a name leans to in the training data."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from delex.analysis.bias.summaries import shares_text
from delex.analysis.errors.paired_predictions import PairedPredictions, Rows
from delex.corpora.labels import agrees
from delex.render.estimates import points
from delex.statistics import mean
from delex.terms.bias_significance import FALSE_DISCOVERIES, MIN_CLAIMS, corrected, leanings
from delex.terms.counts import Counts


class Lean(NamedTuple):
    """The label that an entity leans to in the training data."""

    entity: str
    type: str
    label: str
    shares: str
    is_significant: bool  # as on the Bias page, among all the entities of claims


@dataclass(frozen=True, eq=False)
class ShortcutErrors:
    """The wrong answers that give the label which a name leans to."""

    source: str  # what the leans were counted on
    leans: list[Lean | None]  # of each claim's most biased entity
    matches: list[NDArray[np.bool_]]  # for each model: its answer is wrong, and is a significant lean's label
    readings: list[str]  # for each model

    def followers_first(self, rows: Rows) -> Rows:
        first, second = self.matches
        return rows[np.argsort(~(first[rows] | second[rows]), kind="stable")]


def shortcut_errors(paired: PairedPredictions, counts: Counts) -> ShortcutErrors:
    """The most biased entity is the one with the lowest p-value, of those in MIN_CLAIMS training claims."""
    mentioned = paired.table["claim_entities"]
    tested = counts.rows(["entity"], "claim")
    known = leanings(counts, tested[tested["claims"] >= MIN_CLAIMS])
    known["significant"] = corrected(known, MIN_CLAIMS) <= FALSE_DISCOVERIES
    known = known[known["term"].str.lower().isin({name.lower() for names in mentioned for name in names})]
    known = known.sort_values(["p", "lmi"], ascending=[True, False])
    in_order = list(
        map(
            Lean,
            known["term"],
            known["type"],
            known["lean"],
            shares_text(counts, known),
            known["significant"],
        )
    )
    rank = {lean.entity.lower(): place for place, lean in enumerate(in_order)}
    best = [min((rank[n.lower()] for n in names if n.lower() in rank), default=None) for names in mentioned]
    leans = [None if place is None else in_order[place] for place in best]

    biased = [lean if lean and lean.is_significant else None for lean in leans]
    matches, readings = [], []
    for each in paired.evaluations:
        fits = {label: [agrees(label, answer) for answer in each.labels] for label in counts.totals}
        fitting = np.array([fits[lean.label] if lean else [False] * len(each.labels) for lean in biased])
        is_wrong = each.predicted != each.gold
        matches.append(is_wrong & fitting[np.arange(len(leans)), each.predicted])
        errors = np.flatnonzero(is_wrong & [lean is not None for lean in biased])
        if not len(errors):
            readings.append(
                f"No error of {each.model} has a name that leans to a label in {counts.corpus}, beyond chance."
            )
            continue
        # By chance, an error has the answer of any other of these errors with its gold label.
        answers = pd.DataFrame(np.eye(len(each.labels))[each.predicted[errors]])
        chance = (answers.groupby(each.gold[errors]).transform("mean").to_numpy() * fitting[errors]).sum(1)
        excess = mean(matches[-1][errors] - chance, paired.groups[errors])
        reading = "no clear difference" if excess.could_be_zero else "more" if excess.value > 0 else "fewer"
        readings.append(
            f"Of {len(errors):,} errors of {each.model} with a biased name, {matches[-1].sum():,} give the label "
            f"that the name leans to. Chance would give {chance.sum():,.1f}: {reading}, at {points(excess)} points."
        )
    return ShortcutErrors(counts.corpus, leans, matches, readings)
