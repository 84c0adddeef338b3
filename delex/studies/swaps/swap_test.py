"""Test whether a verdict follows a swapped name, for one pair or a corpus."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from delex.corpora.corpus import Corpus
from delex.corpora.io.prediction_matching import pair_id
from delex.corpora.pairs import Pair, texts_of
from delex.corpora.splits import groups_of
from delex.edits.interface import Edit
from delex.edits.name_swaps import EXPECTED, NameSwaps, Swap
from delex.edits.replacement_names import REPLACEMENT_NAMES
from delex.edits.runner import EditedPairs, EditOutcomes
from delex.edits.swappable import Doubt, Sides, Swappable
from delex.errors import DelexError, NothingToTestError
from delex.language.bulk import Work, each_pair
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER
from delex.nli.interface import NLIModel, Prediction
from delex.scoring.conditions import Conditions, ModelRun, RowsUsed
from delex.statistics import Estimate, share

MAX_NAMES, MAX_NAME_LENGTH = 100, 100
MAX_SWAPPED_CHARACTERS = 300_000  # over all the names for one pair
SWAPS_A_ROW = 1.4  # about how many pairs a model judges for each row of a corpus, over all the types of name
AS_TYPED = "(as typed)"


def swapped_pair(
    entity: Swappable, names: Sequence[str], sides: Sides, own: Collection[str] = ()
) -> EditedPairs:
    """Make the edits for one pair's swap test: the pair as typed, and then with each name in the entity's place.

    The entity's corrections hold in all.

    Those of the names that are the user's `own` have the entity's type, whatever the recognizer makes of them.
    """
    typed = Pair(*entity.texts)
    _check_names(names)
    if len(names) * (len(typed.claim) + len(typed.evidence)) > MAX_SWAPPED_CHARACTERS:
        raise DelexError(
            f"So many copies of this pair pass the limit of {MAX_SWAPPED_CHARACTERS:,} characters. Shorten it, or use fewer names."
        )
    pairs = [typed, *(entity.swapped(name, sides) for name in names)]
    corrections = zip(
        texts_of(pairs),
        [entity.corrections, *(entity.corrections_with(name, sides, name in own) for name in names)],
        strict=True,
    )
    return EditedPairs([typed], [Edit(0, EXPECTED[sides], pair) for pair in pairs], dict(corrections))


def swap_table(
    entity: Swappable,
    names: Sequence[str],
    sides: Sides,
    models: Sequence[NLIModel],
    own: Collection[str] = (),
    label: str | None = None,
) -> pd.DataFrame:
    """Run one pair's swap test, and return a row for each model and name, after one for the pair as typed.

    `probability` is of `label`, or else of the model's verdict as typed. `verdict probability` is of the row's own.
    `masked alike` is false where OA-NER masks the swapped pair differently.
    """
    swapped, work = swapped_pair(entity, names, sides, own), Work()
    texts = texts_of(edit.pair for edit in swapped.edits)
    corrected = zip(each_pair(texts, work, ""), map(swapped.corrections.__getitem__, texts), strict=True)
    masked = [mask_pair(pair, OANER, fixes) for pair, fixes in corrected]
    shown = [f"{each.claim} ‖ {each.evidence}" for each in masked]

    def rows(found: EditOutcomes) -> pd.DataFrame:
        probabilities = found.model.by_label(found.after).astype(float)
        verdicts = probabilities.argmax(1)
        shown_label = found.model.labels.index(label) if label else verdicts[0]
        columns = {
            "model": found.model.name,
            "name": [AS_TYPED, *names],
            "verdict": np.array(found.model.labels)[verdicts],
            "verdict probability": probabilities.max(1).round(3),
            "probability": probabilities[:, shown_label].round(3),
            "flipped": found.flipped,
            "masked alike": [text == shown[0] for text in shown],
            "claim": [claim for claim, _ in texts],
            "evidence": [evidence for _, evidence in texts],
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


class SwapFailure(NamedTuple):
    """A swap on which some model did the wrong thing: it flipped on both sides, or kept its support in the claim."""

    id: str  # of the edited pair
    row: str  # the id of the pair that it was made from
    swap: Swap
    verdicts: dict[str, tuple[Prediction, Prediction]]  # of each such model, before the swap and after it


@dataclass(frozen=True, eq=False)
class SwappedCorpus:
    """A corpus with its swaps of one type of name."""

    corpus: Corpus
    type: str
    swaps: Sequence[Swap]  # two for each pair that has any
    skipped: Counter[Doubt]  # the pairs that have such a name on both sides, but no swap
    edited: EditedPairs  # with an edit for each swap

    @cached_property
    def ids(self) -> list[str]:
        """The id of each edited pair."""
        return [pair_id(edit.pair) for edit in self.edited.edits]

    def run(self, models: Sequence[NLIModel], work: Work) -> "SwapTest":
        """Ask the models about each swap and its source."""
        return SwapTest(self, self.edited.run(models, work))


@dataclass(frozen=True, eq=False)
class SwapTest:
    """Some models' answers to the swaps of a corpus."""

    swapped: SwappedCorpus
    outcomes: Sequence[EditOutcomes]  # one for each model
    rejected: frozenset[str] = (
        frozenset()
    )  # the ids of the swaps that a user found unfair, which no rate counts

    def without(self, ids: Iterable[str]) -> "SwapTest":
        """Return this test with the swaps that have these ids rejected, so that its rates leave them out."""
        return replace(self, rejected=frozenset(ids).intersection(self.swapped.ids))

    @cached_property
    def rates(self) -> list[FlipRate]:
        """Each model's flip rate under swaps on both sides, and then under swaps in the claim alone."""
        groups = groups_of(self.swapped.corpus.pairs)[[swap.source for swap in self.swapped.swaps]]
        is_kept, rates = np.array([id_ not in self.rejected for id_ in self.swapped.ids]), []
        for found in self.outcomes:
            for sides, expected in EXPECTED.items():
                counted = found.counted(expected) & is_kept
                rate = share(found.flipped[counted], groups[counted])[:3] if counted.any() else ()
                rates.append(FlipRate(found.model.name, sides, int(counted.sum()), *rate))
        return rates

    @property
    def conditions(self) -> Conditions:
        asked = len(self.swapped.edited.pairs)
        runs = [ModelRun.of(found.model, asked, found.is_cut, found.no_label) for found in self.outcomes]
        return Conditions(RowsUsed.of(self.swapped.corpus), runs)

    def faults(self, sides: Sides) -> list[SwapFailure]:
        """The swaps of one kind that some model failed, in the corpus's order. Rejected ones are among them."""
        verdicts: dict[int, dict[str, tuple[Prediction, Prediction]]] = defaultdict(dict)
        for found in self.outcomes:
            model, is_wrong = found.model, found.flipped == (sides == "both")
            for place in np.flatnonzero(found.counted(EXPECTED[sides]) & is_wrong).tolist():
                before, after = map(model.prediction, (found.before[place], found.after[place]))
                verdicts[place][model.name] = before, after
        swaps, ids, rows = self.swapped.swaps, self.swapped.ids, self.swapped.corpus.ids
        return [
            SwapFailure(ids[at], rows[swaps[at].source], swaps[at], verdicts[at]) for at in sorted(verdicts)
        ]


def swapped_corpus(corpus: Corpus, type_: str, own: Sequence[str], work: Work) -> SwappedCorpus:
    """Swap the corpus's entities of one type for other names.

    Args:
        own: The user's names, which have that type on their word. If there is none, ours are swapped in.

    Raises:
        NothingToTestError: if no pair gets a swap.
    """
    _check_names(own)
    swaps, skipped = NameSwaps(type_, own or REPLACEMENT_NAMES[type_]).swaps(corpus.pairs, work)
    if not swaps:
        doubtful = f" (in {skipped.total():,}, a swap would change more than a name)" * bool(skipped)
        raise NothingToTestError(
            f"No pair has a name of the type {type_} on both sides that these names could replace{doubtful}. "
            "Choose another type or corpus."
        )
    edits = [swap.edit for swap in swaps]
    typed = {
        (edit.pair.claim, edit.pair.evidence): swap.entity.corrections_with(swap.name, swap.sides, True)
        for swap, edit in zip(swaps, edits, strict=True)
        if own
    }
    return SwappedCorpus(corpus, type_, swaps, skipped, EditedPairs(corpus.pairs, edits, typed))


def flip_rates(
    corpus: Corpus, models: Sequence[NLIModel], type_: str, own: Sequence[str], work: Work
) -> SwapTest:
    """Make the swaps of `swapped_corpus`, and count the verdicts that change."""
    return swapped_corpus(corpus, type_, own, work).run(models, work)


def _check_names(names: Sequence[str]) -> None:
    if len(names) > MAX_NAMES or any(len(name) > MAX_NAME_LENGTH for name in names):
        raise DelexError(f"Give at most {MAX_NAMES} names, of at most {MAX_NAME_LENGTH} characters each.")
