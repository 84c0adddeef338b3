"""Find why one model is wrong on a pair where another is right, by experiments on the models themselves.

Each search is a generator that yields a text to try and is sent the model's verdict. So the next passes of many
pairs go through a model in one batch. docs/results.md describes the method.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np

from delex.corpora.label_alignment import align
from delex.edits.partial_masks import Unit, hiding, linking, possible_links, showing, units_of
from delex.language.tokens import AnnotatedPair
from delex.masking.corrections import Correction
from delex.masking.masked import MaskedPair
from delex.masking.masker import mask_pair
from delex.masking.policy import PSEUDONYMS, Policy
from delex.nli.inputs import ModelInput
from delex.nli.interface import NLIModel, Probabilities
from delex.nli.prompting.calls import Job
from delex.progress import Progress, silent

T = TypeVar("T")

Cause = Literal["link", "name", "value", "word", "model", "unknown"]
# What was done to the deciding words. "shown": the masked model, which was wrong, saw them. "linked": it saw one tag
# for two. "renamed": the unmasked model, which was wrong, saw pseudonyms. "hidden": the masked model, which was
# right, saw tags for them alone. "same text": both models read the original.
Intervention = Literal["shown", "linked", "renamed", "hidden", "same text", "none"]

CAUSES: tuple[Cause, ...] = ("link", "name", "value", "word", "model", "unknown")
NEAR_TIE = 0.1  # the lead of a verdict's probability over the next, below which any edit can tip it
MOST_DECIDING = 4  # if a verdict needs more names and words than this, none of them is its cause


class Verdict(NamedTuple):
    """A model's answer in one experiment."""

    label: str  # in the corpus's words
    probability: float
    lead: float  # over the next likeliest label
    is_right: bool


class Disagreement(NamedTuple):
    """A pair on which one model gives the wanted label and the other does not."""

    pair: AnnotatedPair
    label: str
    wrong: NLIModel
    right: NLIModel
    corrections: Sequence[Correction] = ()


@dataclass(frozen=True)
class Diagnosis:
    """The cause of a disagreement, and the experiment that shows it."""

    cause: Cause
    experiment: Intervention
    model: str  # the name of the model that was experimented on
    deciding: tuple[Unit, ...]  # after linking, each two in a row were given one tag
    verdict: Verdict  # that model's, in the experiment
    is_near_tie: bool  # the wrong verdict, or the one that the deciding words bring
    masked: MaskedPair  # the pair under the masked model's masking
    passes: int

    @property
    def words(self) -> list[str]:
        """The deciding words, as the original text has them."""
        return list(dict.fromkeys(unit.words for unit in self.deciding))


_Search: TypeAlias = Generator[tuple[NLIModel, ModelInput], Probabilities, T]


def diagnose(
    disagreements: Sequence[Disagreement], labels: Sequence[str], progress: Progress = silent
) -> list[Diagnosis]:
    """Find the cause of each disagreement. `labels` are the corpus's, which the wanted labels are among."""
    with Job(lambda: sum(map(most_passes, disagreements))):
        return _in_step([_Investigation(each, labels).run() for each in disagreements], progress)


def most_passes(case: Disagreement) -> int:
    """An upper bound on the texts that `diagnose` asks about. A search among n changes tries fewer than 2n."""
    pair, _, wrong, right, corrections = case

    def units(policy: Policy) -> Sequence[Unit]:
        return units_of(pair, mask_pair(pair, policy, corrections), corrections)

    of_right = 2 * len(units(right.policy))
    if wrong.policy.masks_nothing:
        return 4 + 2 * len(units(PSEUDONYMS)) + of_right
    masked = units(wrong.policy)
    return 3 + max(2 * (len(masked) + len(possible_links(masked, masked)) + 1), 2 + of_right)


class _Investigation:
    """The experiments on one pair. No model is given the same input twice."""

    def __init__(self, case: Disagreement, labels: Sequence[str]) -> None:
        self._case, self._known = case, dict[object, Verdict]()
        self._alignments = {model: align(model.outputs, labels) for model in (case.wrong, case.right)}

    def run(self) -> _Search[Diagnosis]:
        pair, _, wrong, right, corrections = self._case
        masker = right if wrong.policy.masks_nothing else wrong
        masked = mask_pair(pair, masker.policy, corrections)
        units, original = units_of(pair, masked, corrections), hiding(masked, ())
        error = yield from self._ask(wrong, masked if masker is wrong else original)

        def found(
            experiment: Intervention, model: NLIModel, deciding: Sequence[Unit], verdict: Verdict
        ) -> Diagnosis:
            cause, is_tie = (
                _cause(experiment, deciding),
                min(error.lead, verdict.lead if deciding else 1) < NEAR_TIE,
            )
            return Diagnosis(
                cause, experiment, model.name, (*deciding,), verdict, is_tie, masked, len(self._known)
            )

        if error.is_right:  # it was so near a tie that the rounding of a batch decided it
            return found("none", wrong, (), error)
        if masker is wrong and (yield from self._ask(wrong, original)).is_right:
            needed, verdict = yield from self._fewest(wrong, units, partial(showing, masked))
            links = possible_links(needed, units)
            if links and (yield from self._ask(wrong, linking(masked, links))).is_right:
                links, verdict = yield from self._fewest(wrong, links, partial(linking, masked))
                return found("linked", wrong, [unit for link in links for unit in link], verdict)
            return found("shown", wrong, needed, verdict)

        if masker is wrong:  # and so it is on the original text too
            if right.policy.masks_nothing or (yield from self._ask(right, original)).is_right:
                return found("same text", wrong, (), (yield from self._ask(wrong, original)))
            masked = mask_pair(pair, right.policy, corrections)  # it is the other model's masking that helps
            units = units_of(pair, masked, corrections)
        elif not right.policy.masks_nothing:
            renamed = mask_pair(pair, PSEUDONYMS, corrections)
            if (yield from self._ask(wrong, renamed)).is_right:
                names = units_of(pair, renamed, corrections)
                names, verdict = yield from self._fewest(wrong, names, partial(hiding, renamed))
                return found("renamed", wrong, names, verdict)
        if (verdict := (yield from self._ask(right, original))).is_right:
            return found("same text", right, (), verdict)
        if not (yield from self._ask(right, masked)).is_right:
            return found("none", right, (), verdict)
        needed, verdict = yield from self._fewest(right, units, partial(hiding, masked))
        return found("hidden", right, needed, verdict)

    def _fewest(
        self,
        model: NLIModel,
        changes: Sequence[T],
        edit: Callable[[Sequence[T]], MaskedPair],
    ) -> _Search[tuple[list[T], Verdict]]:
        """Find a minimal subset of the changes that still makes the model right, and return it with the verdict.

        It tries to do without half of them at a time, and then without ever fewer, so one deciding word among
        sixteen costs about six passes. The result is a minimal set, though not always the smallest.
        """
        kept, waiting = list(changes), [list(changes)]
        while waiting:
            tried = waiting.pop()
            rest = [each for each in kept if each not in tried]
            if (yield from self._ask(model, edit(rest))).is_right:
                kept = rest
            elif half := len(tried) // 2:
                waiting += tried[half:], tried[:half]
        return kept, (yield from self._ask(model, edit(kept)))

    def _ask(self, model: NLIModel, masked: MaskedPair) -> _Search[Verdict]:
        tokenized, alignment = model.tokenize(self._case.pair, masked), self._alignments[model]
        if (key := (model, tokenized.texts())) not in self._known:
            outputs = yield model, tokenized
            (place,), _, (probability,) = alignment.decide(outputs[None])
            label, (second, first) = alignment.labels[place], np.sort(model.by_label(outputs))[-2:]
            is_right = label == alignment.gold[self._case.label]
            self._known[key] = Verdict(label, float(probability), float(first - second), is_right)
        return self._known[key]


def _cause(experiment: Intervention, deciding: Sequence[Unit]) -> Cause:
    """Name the cause after the most frequent kind among the deciding words. In a tie, names count least."""
    if experiment in ("same text", "linked"):
        return "link" if deciding else "model"
    if not 0 < len(deciding) <= MOST_DECIDING:
        return "unknown"
    kinds = Counter(unit.kind for unit in deciding)
    return max(kinds, key=lambda kind: (kinds[kind], kind != "name"))


def _in_step(searches: Sequence[_Search[Diagnosis]], progress: Progress) -> list[Diagnosis]:
    """Run the searches side by side, with one batch for each model at each step."""
    asked, done = {place: next(search) for place, search in enumerate(searches)}, dict[int, Diagnosis]()
    while asked:
        progress("Finding causes", len(done), len(searches))
        by_model = defaultdict(list)
        for place, (model, _) in asked.items():
            by_model[model].append(place)
        for model, places in by_model.items():
            outputs = model.predict_proba([asked.pop(place)[1] for place in places])
            for place, row in zip(places, outputs, strict=True):
                try:
                    asked[place] = searches[place].send(row)
                except StopIteration as finished:
                    done[place] = finished.value
    return [done[place] for place in range(len(searches))]
