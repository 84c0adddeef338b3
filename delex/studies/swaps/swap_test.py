"""Test whether a verdict follows a swapped name more than a harmless edit, for one pair or a corpus."""

from collections import Counter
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
from delex.nli.interface import NLIModel, Probabilities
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
    shown = [f"{pair.claim} ‖ {pair.evidence}" for pair in masked]
    titles = [edit.title for edit in harmless_edits(swapped.sources[0])]

    def rows(outcomes: EditOutcomes) -> pd.DataFrame:
        model = outcomes.model
        verdicts, sureness = _verdicts(model, outcomes.after)
        followed = model.by_label(outcomes.after)[:, model.labels.index(label or verdicts[0])]
        columns = {
            "model": model.name,
            "name": [AS_TYPED, *names, *titles],
            "harmless": np.arange(len(texts)) > len(names),
            "verdict": verdicts,
            "verdict probability": sureness.round(3),
            "probability": followed.astype(float).round(3),
            "flipped": outcomes.flipped,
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
    rejected: frozenset[str] = frozenset()  # ids of swaps that a user found unfair

    def without(self, ids: Iterable[str]) -> "SwapTest":
        """Return this test with the swaps that have these ids rejected, so that its rates leave them out."""
        return replace(self, rejected=frozenset(ids).intersection(self.swapped.ids))

    @cached_property
    def tables(self) -> list[pd.DataFrame]:
        """For each model, a row for each swap. `delex.swap` describes the columns."""
        return list(map(self._table, self.answered))

    @cached_property
    def rates(self) -> list[FlipRate]:
        """Each model's flip rate under swaps on both sides, and then under swaps in the claim alone."""
        rates = []
        for outcomes, table in zip(self.answered, self.tables, strict=True):
            flipped, control = table["flipped"].to_numpy(), table["control"].to_numpy()
            for sides in EXPECTED:
                counted, groups = self._counted(table, sides), self.swapped.groups
                interval = share(flipped[counted], groups[counted])[:3] if counted.any() else ()
                rate = FlipRate(outcomes.model.name, sides, int(counted.sum()), *interval)
                if sides == "both" and (paired := counted & ~np.isnan(control)).any():
                    rate = rate._replace(
                        control=share(control[paired], groups[paired]),
                        excess=mean((flipped - control)[paired], groups[paired]),
                    )
                rates.append(rate)
        return rates

    @cached_property
    def differences(self) -> list[RateDifference]:
        """How the flip rates of each two models differ, under the swaps on both sides that both of them judged."""
        differences = []
        for first, second in combinations(self.tables, 2):
            if (judged := self._counted(first, "both") & self._counted(second, "both")).any():
                before, after = (table["flipped"].to_numpy()[judged] for table in (first, second))
                gap = paired_difference(before, after, self.swapped.groups[judged])
                differences.append(RateDifference(first["model"][0], second["model"][0], len(before), gap))
        return differences

    @property
    def conditions(self) -> Conditions:
        asked = len(self.swapped.edited.pairs)
        runs = [ModelRun.of(each.model, asked, each.is_cut, each.no_label) for each in self.answered]
        return Conditions(RowsUsed.of(self.swapped.corpus), runs)

    def faults(self, sides: Sides) -> pd.DataFrame:
        """The rows of `tables` in which a model flipped on both sides, or kept its support in the claim alone.

        The index is the swap's place. Rejected swaps are among them.
        """
        rows = pd.concat(self.tables).sort_index(kind="stable")
        return rows[rows["counted"] & (rows["sides"] == sides) & (rows["flipped"] == (sides == "both"))]

    def _counted(self, table: pd.DataFrame, sides: Sides) -> NDArray[np.bool_]:
        is_kept = [id_ not in self.rejected for id_ in self.swapped.ids]
        return np.asarray(table["counted"] & (table["sides"] == sides) & np.array(is_kept))

    def _table(self, answered: EditOutcomes) -> pd.DataFrame:
        swaps, model = self.swapped.swaps, answered.model
        outcomes, harmless = answered.part(slice(len(swaps))), answered.part(slice(len(swaps), None))
        flips = pd.Series(harmless.flipped, [edit.source for edit in harmless.edits], float)
        controls = flips[harmless.is_judged].groupby(level=0).mean()
        before, after = _verdicts(model, outcomes.before), _verdicts(model, outcomes.after)
        columns = {
            "id": [self.swapped.corpus.ids[swap.source] for swap in swaps],
            "model": model.name,
            "sides": [swap.sides for swap in swaps],
            "old_name": [swap.entity.name for swap in swaps],
            "new_name": [swap.name for swap in swaps],
            "claim": [edit.pair.claim for edit in outcomes.edits],
            "evidence": [edit.pair.evidence for edit in outcomes.edits],
            "before": before[0],
            "probability_before": before[1],
            "after": after[0],
            "probability_after": after[1],
            "flipped": outcomes.flipped,
            "control": controls.reindex([swap.source for swap in swaps]).to_numpy(),
            "counted": outcomes.counted("same") | outcomes.counted("not supported"),
        }
        return pd.DataFrame(columns)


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


def _verdicts(model: NLIModel, outputs: Probabilities) -> tuple[list[str], NDArray[np.float64]]:
    """The likeliest label for each row of `outputs`, and its probability."""
    shares = model.by_label(outputs).astype(float)
    return [model.labels[place] for place in shares.argmax(1)], shares.max(1)


def _check_names(names: Sequence[str]) -> None:
    if len(names) > MAX_NAMES or any(len(name) > MAX_NAME_LENGTH for name in names):
        raise DelexError(f"Give at most {MAX_NAMES} names, of at most {MAX_NAME_LENGTH} characters each.")
