"""Test whether a verdict follows a swapped name more than a harmless edit, for one pair or a corpus."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from delex.corpora.corpus import Corpus
from delex.corpora.io.prediction_matching import pair_id
from delex.corpora.pairs import Pair, texts_of
from delex.corpora.splits import groups_of
from delex.edits.harmless import HarmlessEdits, harmless_edits
from delex.edits.interface import Edit
from delex.edits.name_swaps import EXPECTED, NameSwaps, Swap
from delex.edits.replacement_names import REPLACEMENT_NAMES
from delex.edits.runner import EditedPairs, EditOutcomes
from delex.edits.swappable import Doubt, Sides, Swappable
from delex.errors import DelexError, NothingToTestError
from delex.language.bulk import Work, each_pair
from delex.masking.corrections import after_edit
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER
from delex.nli.interface import NLIModel, Prediction
from delex.scoring.conditions import Conditions, ModelRun, RowsUsed
from delex.statistics import Estimate, ends, mean, paired_difference, share

MAX_NAMES, MAX_NAME_LENGTH = 100, 100
MAX_SWAPPED_CHARACTERS = 300_000  # over all the names for one pair
SWAPS_A_ROW = 2.8  # about how many pairs a model judges for each row of a corpus, over all the types of name
AS_TYPED = "(as typed)"


def swapped_pair(
    entity: Swappable, names: Sequence[str], sides: Sides, own: Collection[str] = ()
) -> EditedPairs:
    """Make the edits for one pair's swap test: the pair as typed, with each name in, and with each harmless edit.

    The entity's corrections hold in all.

    Those of the names that are the user's `own` have the entity's type, whatever the recognizer makes of them.
    """
    typed = Pair(*entity.texts)
    _check_names(names)
    if len(names) * (len(typed.claim) + len(typed.evidence)) > MAX_SWAPPED_CHARACTERS:
        raise DelexError(
            f"So many copies of this pair pass the limit of {MAX_SWAPPED_CHARACTERS:,} characters. Shorten it, or use fewer names."
        )
    edits, corrections = [Edit(0, "same", typed)], [entity.corrections]
    for name in names:
        edits.append(Edit(0, EXPECTED[sides], entity.swapped(name, sides)))
        corrections.append(entity.corrections_with(name, sides, name in own))
    for _, pair in harmless_edits(typed):
        edits.append(Edit(0, "same", pair))
        moved = after_edit(entity.corrections, entity.texts, (pair.claim, pair.evidence))
        corrections.append(list(filter(None, moved)))
    texts = texts_of(edit.pair for edit in edits)
    return EditedPairs([typed], edits, dict(zip(texts, corrections, strict=True)))


def swap_table(
    entity: Swappable,
    names: Sequence[str],
    sides: Sides,
    models: Sequence[NLIModel],
    own: Collection[str] = (),
    label: str | None = None,
) -> pd.DataFrame:
    """Run one pair's swap test, and return each model's rows: the pair as typed, each name, and each harmless edit.

    The row of an edit that is `harmless` has its title for a `name`.
    `probability` is of `label`, or else of the model's verdict as typed. `verdict probability` is of the row's own.
    `masked alike` is false where OA-NER masks the swapped pair differently.
    """
    swapped, work = swapped_pair(entity, names, sides, own), Work()
    texts = texts_of(edit.pair for edit in swapped.edits)
    corrected = zip(each_pair(texts, work, ""), map(swapped.corrections.__getitem__, texts), strict=True)
    masked = [mask_pair(pair, OANER, fixes) for pair, fixes in corrected]
    shown = [f"{each.claim} ‖ {each.evidence}" for each in masked]
    titles = [each.title for each in harmless_edits(swapped.sources[0])]

    def rows(found: EditOutcomes) -> pd.DataFrame:
        probabilities = found.model.by_label(found.after).astype(float)
        verdicts = probabilities.argmax(1)
        shown_label = found.model.labels.index(label) if label else verdicts[0]
        columns = {
            "model": found.model.name,
            "name": [AS_TYPED, *names, *titles],
            "harmless": np.arange(len(texts)) > len(names),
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
    """The share of swaps that change a model's verdict, with its 95% interval. All are None without a swap.

    Only swaps on both sides have a `control` and an `excess`.
    """

    model: str
    sides: Sides
    swaps: int
    rate: float | None = None
    low: float | None = None
    high: float | None = None
    control: Estimate | None = None  # the share of harmless edits of the same pairs that change the verdict
    excess: Estimate | None = None  # the rate less that share, pair by pair

    @classmethod
    def of(cls, record: Mapping[str, Any]) -> "FlipRate":
        """Read a rate back from its `record`."""
        estimates = {name: record[name] and Estimate(**record[name]) for name in ("control", "excess")}
        return cls(**{**record, **estimates})

    @property
    def share(self) -> Estimate | None:
        return None if self.rate is None else Estimate(self.rate, self.low, self.high)

    @property
    def depends_on_names(self) -> bool:
        """Whether another name clearly changes more verdicts than a harmless edit does."""
        return bool(self.excess and self.excess.sign > 0)

    def record(self) -> dict[str, Any]:
        """This rate as JSON holds it."""
        return self._asdict() | {
            "control": self.control and ends(self.control),
            "excess": self.excess and ends(self.excess),
        }


class RateDifference(NamedTuple):
    """The second model's flip rate less the first's, under the same swaps on both sides."""

    first: str
    second: str
    swaps: int
    difference: Estimate

    def record(self) -> dict[str, Any]:
        """This difference as JSON holds it."""
        return self._asdict() | {"difference": ends(self.difference)}


class SwapFailure(NamedTuple):
    """A swap on which some model did the wrong thing: it flipped on both sides, or kept its support in the claim."""

    id: str  # of the edited pair
    row: str  # the id of the pair that it was made from
    swap: Swap
    verdicts: dict[str, tuple[Prediction, Prediction]]  # of each such model, before the swap and after it
    controls: dict[
        str, float
    ]  # for each such model, the share of harmless edits that change its verdict, or NaN


@dataclass(frozen=True, eq=False)
class SwappedCorpus:
    """A corpus with its swaps of one type of name, and harmless edits of the same pairs."""

    corpus: Corpus
    type: str
    has_own_names: bool  # whether the new names are the user's
    swaps: Sequence[Swap]  # two for each pair that has any
    skipped: Counter[Doubt]  # the pairs that have such a name on both sides, but no swap
    edited: EditedPairs  # with an edit for each swap, and then the harmless edits

    @cached_property
    def ids(self) -> list[str]:
        """The id of each swapped pair."""
        return [pair_id(edit.pair) for edit in self.edited.edits[: len(self.swaps)]]

    @cached_property
    def groups(self) -> NDArray[np.intp]:
        """The group of each swap's pair."""
        return groups_of(self.corpus.pairs)[[swap.source for swap in self.swaps]]

    @property
    def names(self) -> list[str]:
        """The names that were put in, in alphabetical order."""
        return sorted({swap.name for swap in self.swaps})

    def run(self, models: Sequence[NLIModel], work: Work) -> "SwapTest":
        """Ask the models about each edit and its source."""
        return SwapTest(self, self.edited.run(models, work))


@dataclass(frozen=True, eq=False)
class SwapTest:
    """Some models' answers to the swaps of a corpus, and to their controls."""

    swapped: SwappedCorpus
    answered: Sequence[EditOutcomes]  # for each model, of all the edits
    rejected: frozenset[str] = (
        frozenset()
    )  # the ids of the swaps that a user found unfair, which no rate counts

    def without(self, ids: Iterable[str]) -> "SwapTest":
        """Return this test with the swaps that have these ids rejected, so that its rates leave them out."""
        return replace(self, rejected=frozenset(ids).intersection(self.swapped.ids))

    @cached_property
    def outcomes(self) -> list[EditOutcomes]:
        """Each model's answers to the swaps alone."""
        return [found.part(slice(len(self.swapped.swaps))) for found in self.answered]

    @cached_property
    def controls(self) -> list[NDArray[np.float64]]:
        """For each model and swap, the share of its pair's harmless edits that change the verdict.

        It is NaN where no reply to them names a label.
        """
        swaps, shares = self.swapped.swaps, []
        for found in (each.part(slice(len(swaps), None)) for each in self.answered):
            flips = pd.Series(found.flipped, [edit.source for edit in found.edits], float)[found.is_judged]
            shares.append(flips.groupby(level=0).mean().reindex([swap.source for swap in swaps]).to_numpy())
        return shares

    @cached_property
    def rates(self) -> list[FlipRate]:
        """Each model's flip rate under swaps on both sides, and then under swaps in the claim alone."""
        groups, rates = self.swapped.groups, []
        for found, control in zip(self.outcomes, self.controls, strict=True):
            for sides in EXPECTED:
                counted = self._counted(found, sides)
                interval = share(found.flipped[counted], groups[counted])[:3] if counted.any() else ()
                rate = FlipRate(found.model.name, sides, int(counted.sum()), *interval)
                if sides == "both" and (paired := counted & ~np.isnan(control)).any():
                    rate = rate._replace(
                        control=share(control[paired], groups[paired]),
                        excess=mean((found.flipped - control)[paired], groups[paired]),
                    )
                rates.append(rate)
        return rates

    @cached_property
    def differences(self) -> list[RateDifference]:
        """How the flip rates of each two models differ, under the swaps on both sides that both of them judged."""
        return [
            RateDifference(
                first.model.name,
                second.model.name,
                int(both.sum()),
                paired_difference(first.flipped[both], second.flipped[both], self.swapped.groups[both]),
            )
            for first, second in combinations(self.outcomes, 2)
            if (both := self._counted(first, "both") & self._counted(second, "both")).any()
        ]

    def _counted(self, found: EditOutcomes, sides: Sides) -> NDArray[np.bool_]:
        is_kept = np.array([id_ not in self.rejected for id_ in self.swapped.ids], bool)
        return np.asarray(found.counted(EXPECTED[sides]) & is_kept)

    @property
    def conditions(self) -> Conditions:
        asked = len(self.swapped.edited.pairs)
        runs = [ModelRun.of(found.model, asked, found.is_cut, found.no_label) for found in self.outcomes]
        return Conditions(RowsUsed.of(self.swapped.corpus), runs)

    def faults(self, sides: Sides) -> list[SwapFailure]:
        """The swaps of one kind that some model failed, in the corpus's order. Rejected ones are among them."""
        verdicts: dict[int, dict[str, tuple[Prediction, Prediction]]] = defaultdict(dict)
        controls: dict[int, dict[str, float]] = defaultdict(dict)
        for found, control in zip(self.outcomes, self.controls, strict=True):
            model, is_wrong = found.model, found.flipped == (sides == "both")
            for place in np.flatnonzero(found.counted(EXPECTED[sides]) & is_wrong).tolist():
                before, after = map(model.prediction, (found.before[place], found.after[place]))
                verdicts[place][model.name] = before, after
                controls[place][model.name] = float(control[place])
        swaps, ids, rows = self.swapped.swaps, self.swapped.ids, self.swapped.corpus.ids
        return [
            SwapFailure(ids[at], rows[swaps[at].source], swaps[at], verdicts[at], controls[at])
            for at in sorted(verdicts)
        ]


def swapped_corpus(corpus: Corpus, type_: str, own: Sequence[str], work: Work) -> SwappedCorpus:
    """Swap the corpus's entities of one type for other names, and give the same pairs their harmless edits.

    Args:
        own: The user's names, which have that type on their word. If there is none, ours are swapped in.

    Raises:
        NothingToTestError: if no pair gets a swap.
    """
    _check_names(own)
    swaps, skipped = NameSwaps(type_, own or REPLACEMENT_NAMES[type_]).swaps(corpus.pairs, work)
    if not swaps:
        doubtful = f" (in {skipped.total():,}, a swap would change more than a name)" if skipped else ""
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
    edits += HarmlessEdits(sorted({swap.source for swap in swaps})).edits(corpus.pairs, work)
    return SwappedCorpus(corpus, type_, bool(own), swaps, skipped, EditedPairs(corpus.pairs, edits, typed))


def flip_rates(
    corpus: Corpus, models: Sequence[NLIModel], type_: str, own: Sequence[str], work: Work
) -> SwapTest:
    """Make the swaps of `swapped_corpus`, and count the verdicts that change."""
    return swapped_corpus(corpus, type_, own, work).run(models, work)


def _check_names(names: Sequence[str]) -> None:
    if len(names) > MAX_NAMES or any(len(name) > MAX_NAME_LENGTH for name in names):
        raise DelexError(f"Give at most {MAX_NAMES} names, of at most {MAX_NAME_LENGTH} characters each.")
