"""Test whether a verdict follows a swapped name, for one pair or a corpus."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from delex.analysis.conditions import Conditions, ModelRun, Rows
from delex.corpora.corpus import Corpus
from delex.corpora.pairs import Pair, texts_of
from delex.corpora.splits import groups_of
from delex.errors import DelexError, NothingToTestError
from delex.language.bulk import Work, each_pair
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER
from delex.nli.interface import NLIModel
from delex.perturbation.edits import Edit
from delex.perturbation.name_swaps import EXPECTED, NameSwaps, Sides, Swappable
from delex.perturbation.runner import EditedPairs, Outcomes
from delex.statistics import Estimate, share

MAX_NAMES, MAX_NAME_LENGTH = 100, 100
MAX_SWAPPED_CHARACTERS = 300_000  # over all the names for one pair
AS_TYPED = "(as typed)"


def swapped_pair(entity: Swappable, names: Sequence[str], sides: Sides) -> EditedPairs:
    """The pair as typed, and then with each name. The entity's corrections hold in all."""
    typed = Pair(entity.pair.claim.original, entity.pair.evidence.original)
    if len(names) > MAX_NAMES or any(len(name) > MAX_NAME_LENGTH for name in names):
        raise DelexError(f"Give at most {MAX_NAMES} names, of at most {MAX_NAME_LENGTH} characters each.")
    if len(names) * (len(typed.claim) + len(typed.evidence)) > MAX_SWAPPED_CHARACTERS:
        raise DelexError(
            f"So many copies of this pair pass the limit of {MAX_SWAPPED_CHARACTERS:,} characters. Shorten it, or use fewer names."
        )
    pairs = [typed, *(entity.swapped(name, sides) for name in names)]
    corrections = zip(
        texts_of(pairs),
        [entity.corrections, *(entity.corrections_with(name, sides) for name in names)],
        strict=True,
    )
    return EditedPairs([typed], [Edit(0, EXPECTED[sides], pair) for pair in pairs], dict(corrections))


def swap_table(
    entity: Swappable, names: Sequence[str], sides: Sides, models: Sequence[NLIModel]
) -> pd.DataFrame:
    """A row for each model and name, after one for the pair as typed.

    `probability` is of the label that the model gave as typed, and `verdict probability` of the row's own.
    `masked alike` is false where OA-NER masks the swapped pair differently.
    """
    swapped, work = swapped_pair(entity, names, sides), Work()
    texts = texts_of(edit.pair for edit in swapped.edits)
    corrected = zip(each_pair(texts, work, ""), map(swapped.corrections.__getitem__, texts), strict=True)
    masked = [mask_pair(pair, OANER, fixes) for pair, fixes in corrected]
    shown = [f"{each.claim} ‖ {each.evidence}" for each in masked]

    def rows(found: Outcomes) -> pd.DataFrame:
        probabilities = found.model.by_label(found.after).astype(float)
        verdicts = probabilities.argmax(1)
        columns = {
            "model": found.model.name,
            "name": [AS_TYPED, *names],
            "verdict": np.array(found.model.labels)[verdicts],
            "verdict probability": probabilities.max(1).round(3),
            "probability": probabilities[:, verdicts[0]].round(3),
            "flipped": found.flipped,
            "masked alike": [text == shown[0] for text in shown],
            "claim": [claim for claim, _ in texts],
            "under OA-NER": shown,
        }
        return pd.DataFrame(columns)

    return pd.concat(map(rows, swapped.run(models, work)), ignore_index=True)


class FlipRate(NamedTuple):
    """The share of swaps that change a model's verdict, with its 95% interval. All are None without a swap."""

    model: str
    sides: Sides
    swaps: int
    rate: float | None = None
    low: float | None = None
    high: float | None = None

    @property
    def share(self) -> Estimate | None:
        return None if self.rate is None else Estimate(self.rate, self.low, self.high)


class SwapTest(NamedTuple):
    """For each model, its flip rate on both sides and then in the claim alone."""

    rates: list[FlipRate]
    conditions: Conditions


def swapped_corpus(pairs: Sequence[Pair], type_: str, names: Sequence[str], work: Work) -> EditedPairs:
    """The pairs with their `NameSwaps`. Raises `NothingToTestError` if there is none."""
    if edits := NameSwaps(type_, names).edits(pairs, work):
        return EditedPairs(pairs, edits)
    raise NothingToTestError(
        f"No pair has a {type_} on both sides that these names could replace. Choose another type or corpus."
    )


def flip_rates(
    corpus: Corpus, models: Sequence[NLIModel], type_: str, names: Sequence[str], work: Work
) -> SwapTest:
    """Swap the corpus's entities of one type for these names, and count the verdicts that change."""
    swapped, rates, runs = swapped_corpus(corpus.pairs, type_, names, work), [], []
    groups = groups_of(corpus.pairs)[[edit.source for edit in swapped.edits]]
    for found in swapped.run(models, work):
        runs.append(ModelRun.of(found.model, len(swapped.pairs), found.is_cut))
        for sides, expected in EXPECTED.items():
            counted = found.counted(expected)
            rate = share(found.flipped[counted], groups[counted])[:3] if counted.any() else ()
            rates.append(FlipRate(found.model.name, sides, int(counted.sum()), *rate))
    return SwapTest(rates, Conditions(Rows.of(corpus), runs))
