"""Find why one model is wrong on a pair where another is right, by experiments on the models themselves.

Each search is a generator that yields a text to try and is sent the model's verdict. So the next passes of many
pairs go through a model in one batch. docs/results.md describes the method.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np

from delex.corpora.label_alignment import align
from delex.corpora.pairs import Pair, texts_of
from delex.edits.harmless import harmless_edits
from delex.edits.other_readings import Reading, other_readings
from delex.edits.partial_masks import (
    Unit,
    hiding,
    linking,
    overlaid,
    overlapping_names,
    possible_links,
    showing,
    units_of,
)
from delex.edits.real_names import with_real_names
from delex.language.bulk import Work, each_pair
from delex.language.tokens import AnnotatedPair
from delex.masking.corrections import Correction, after_edit
from delex.masking.masked import MaskedPair
from delex.masking.masker import mask_pair
from delex.masking.policy import PSEUDONYMS
from delex.nli.inputs import ModelInput
from delex.nli.interface import NLIModel, Probabilities
from delex.nli.prompting.calls import Job
from delex.progress import Progress, silent

T = TypeVar("T")

Cause = Literal["link", "masker", "name", "value", "word", "unstable", "model", "unknown"]
Experiment = Literal[
    "harmless",  # a model changed its verdict after an edit that changes no meaning
    "shown",  # the masked model, which was wrong, saw the deciding words
    "linked",  # it saw one tag for two
    "reread",  # it saw the masks of another reading
    "renamed",  # the model that was wrong saw other real names in their place
    "hidden",  # it saw tags in their place
    "same text",  # both models read the original
    "unmasked",  # the masked model, which was right, saw the original and was wrong
    "none",  # no experiment showed a cause
]

TRACED: tuple[Cause, ...] = ("link", "masker", "name", "value", "word")  # the causes with deciding words
CAUSES: tuple[Cause, ...] = (*TRACED, "unstable", "model", "unknown")
NEAR_TIE = 0.1  # the lead of a verdict's probability over the next, below which any edit can tip it
MOST_DECIDING = 4  # if a verdict needs more names and words than this, none of them is its cause
MOST_PASSES = 16  # for one pair, of both models together
_MOST_READINGS = 3


class Verdict(NamedTuple):
    """A model's answer in one experiment."""

    label: str  # in the corpus's words
    probability: float
    lead: float  # over the next likeliest label
    is_right: bool

    @property
    def is_clearly_right(self) -> bool:
        """Whether it is right, and at least twice as likely as the next label. A weaker verdict blames no words."""
        return self.is_right and 2 * self.lead >= self.probability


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
    experiment: Experiment
    model: str  # the name of the model that was experimented on
    is_masked: bool  # whether that model reads masked text
    verdict: Verdict | None  # that model's, in the experiment
    read: Mapping[NLIModel, MaskedPair]  # the pair under each model's masking
    deciding: tuple[Unit, ...] = ()  # after linking, each two in a row were given one tag
    edit: str = ""  # the title of the harmless edit
    reading: Reading | None = None
    names: tuple[tuple[str, ...], ...] = ()  # for each trial of real names, one for each deciding name
    is_near_tie: bool = False  # an edit tipped a verdict, or nearly did
    passes: int = 0

    @property
    def words(self) -> list[str]:
        """The deciding words, as the original text has them."""
        return list(dict.fromkeys(unit.words for unit in self.deciding))


_Search: TypeAlias = Generator[tuple[NLIModel, ModelInput], Probabilities, T]


def diagnose(
    disagreements: Sequence[Disagreement],
    labels: Sequence[str],
    progress: Progress = silent,
    work: Work | None = None,
) -> list[Diagnosis]:
    """Find the cause of each disagreement. `labels` are the corpus's, which the wanted labels are among."""
    with Job(MOST_PASSES * len(disagreements)):
        searches = [_Investigation(case, labels, work or Work()).run() for case in disagreements]
        return _in_step(searches, progress)


class _OutOfPassesError(Exception):
    """A pair has had all its passes."""


class _Investigation:
    """The experiments on one pair. No model is given the same input twice."""

    def __init__(self, case: Disagreement, labels: Sequence[str], work: Work) -> None:
        self._case, self._work, self._known = case, replace(work, progress=silent), dict[object, Verdict]()
        self._alignments = {model: align(model.outputs, labels) for model in (case.wrong, case.right)}
        self._read = {
            model: mask_pair(case.pair, model.policy, case.corrections) for model in self._alignments
        }
        self._masked = self._read[case.wrong]
        self._original = hiding(self._masked, ())

    def run(self) -> _Search[Diagnosis]:
        found = yield from self._unstable()
        leads = [each.lead for each in self._known.values()]
        try:
            found = found or (yield from self._stable())
        except _OutOfPassesError:
            found = None
        found = found or self._found("unknown", "none", self._case.wrong, None)
        if found.deciding and found.verdict:
            leads.append(found.verdict.lead)
        is_near_tie = found.cause == "unstable" or min(leads, default=1) < NEAR_TIE
        return replace(found, is_near_tie=is_near_tie, passes=len(self._known))

    def _unstable(self) -> _Search[Diagnosis | None]:
        """Look for a harmless edit after which the wrong model is right, or the right one wrong."""
        pair, _, wrong, right, corrections = self._case
        texts = pair.claim.text, pair.evidence.text
        for title, edited in harmless_edits(Pair(*texts)):
            annotated = self._annotated(edited)
            carried = list(filter(None, after_edit(corrections, texts, (edited.claim, edited.evidence))))
            for model in (wrong, right):
                verdict = yield from self._ask(model, mask_pair(annotated, model.policy, carried), annotated)
                if verdict.is_right == (model is wrong):
                    return replace(self._found("unstable", "harmless", model, verdict), edit=title)
        return None

    def _stable(self) -> _Search[Diagnosis | None]:
        """Look for what the wrong model lacked, and then for what misled it."""
        _, _, wrong, right, _ = self._case
        if not wrong.policy.masks_nothing:
            on_original = yield from self._ask(wrong, self._original)
            if on_original.is_clearly_right:
                return (yield from self._lacked())
            if (found := (yield from self._reread(self._units(self._masked)))) or on_original.is_right:
                return found
            if right.policy.masks_nothing:
                return self._found("model", "same text", wrong, on_original)
        elif right.policy.masks_nothing:
            return self._found("model", "same text", wrong, None)
        elif found := (yield from self._misled_by_names()):
            return found
        if (verdict := (yield from self._ask(right, self._original))).is_right:
            return self._found("model", "same text", right, verdict)
        return (yield from self._misled_by_words()) or self._found("unknown", "unmasked", right, verdict)

    def _lacked(self) -> _Search[Diagnosis | None]:
        """Find what a masked model needs to see, and whether better masks would do as well."""
        wrong, masked = self._case.wrong, self._masked
        units = self._units(masked)
        needed, verdict = yield from self._fewest(wrong, units, partial(showing, masked))
        for link in possible_links(needed, units):
            if linked := (yield from self._mended(linking(masked, [link]))):
                return self._found("link", "linked", wrong, linked, link)
        if found := (yield from self._reread(needed)):
            return found
        return self._blaming(needed, "shown", verdict) if (yield from self._holds(needed)) else None

    def _holds(self, needed: Sequence[Unit]) -> _Search[bool]:
        """Whether the words that mend a masked model do more than tip it, as far as the passes that are left can tell.

        Masking them alone must spoil the verdict on the original text. And one tag on both sides already says that two
        mentions match, so such a name must do better than an invented one, and such a number must suffice by itself.
        Names that overlap are blamed only once they have done better than invented ones that overlap in the same way.
        """
        masked, matched = self._masked, [unit for unit in needed if unit.sides == "both"]
        if len(needed) > 1 and any(unit.kind == "value" for unit in matched):
            return False
        alike = overlapping_names(needed)
        if len(self._known) == MOST_PASSES:
            return not alike
        invented = mask_pair(self._case.pair, PSEUDONYMS, self._case.corrections)
        names = [each for each in self._units(invented) if any(map(each.meets, [*matched, *alike]))]
        if names and (yield from self._mended(overlaid(showing(masked, needed), hiding(invented, names)))):
            return False
        return not (yield from self._mended(hiding(masked, needed)))

    def _mended(self, masked: MaskedPair) -> _Search[Verdict | None]:
        """The wrong model's verdict with these masks, if a pass is left for it and it is clearly right."""
        if len(self._known) == MOST_PASSES:
            return None
        verdict = yield from self._ask(self._case.wrong, masked)
        return verdict if verdict.is_clearly_right else None

    def _reread(self, units: Sequence[Unit]) -> _Search[Diagnosis | None]:
        """Try the other plausible readings of these units on the masked model that is wrong."""
        pair, _, wrong, _, corrections = self._case
        if wrong.policy.recognizer or not any(unit.kind == "name" for unit in units):
            return None
        readings = [(each, read) for each in other_readings(pair, corrections) if (read := each.among(units))]
        for reading, read in readings[:_MOST_READINGS]:
            masked = mask_pair(pair, wrong.policy, [*corrections, reading.correction])
            if verdict := (yield from self._mended(masked)):
                return replace(self._found("masker", "reread", wrong, verdict, read), reading=reading)
        return None

    def _misled_by_names(self) -> _Search[Diagnosis | None]:
        """Find the names without which an unmasked model is right: by pseudonyms, and then with other real names."""
        pair, _, wrong, _, corrections = self._case
        invented = mask_pair(pair, PSEUDONYMS, corrections)
        units = self._units(invented)
        if not units or not (yield from self._mended(invented)):
            return None
        needed, _ = yield from self._fewest(wrong, units, partial(hiding, invented))
        trials = with_real_names(pair, needed, corrections) if len(needed) <= MOST_DECIDING else []
        verdicts = []
        for _, renamed in trials:
            annotated = self._annotated(renamed)
            verdicts.append((yield from self._ask(wrong, mask_pair(annotated, wrong.policy), annotated)))
            if not verdicts[-1].is_clearly_right:
                return None
        if not verdicts:
            return None
        found = self._found("name", "renamed", wrong, min(verdicts, key=lambda each: each.lead), needed)
        return replace(found, names=tuple(names for names, _ in trials))

    def _misled_by_words(self) -> _Search[Diagnosis | None]:
        """Find the numbers and words that the right model's masking hides, and without which the other is right too."""
        _, _, wrong, right, _ = self._case
        masked = self._read[right]
        hidden = [unit for unit in self._units(masked) if unit.kind != "name"]

        def edit(units: Sequence[Unit]) -> MaskedPair:
            return overlaid(self._masked, hiding(masked, units))

        if not hidden or not (yield from self._mended(edit(hidden))):
            return None
        needed, verdict = yield from self._fewest(wrong, hidden, edit)
        on_sight = yield from self._ask(right, showing(masked, needed))
        if on_sight.is_right:  # so hiding them is not why it is right
            return None
        return self._blaming(needed, "hidden", verdict)

    def _fewest(
        self, model: NLIModel, units: Sequence[Unit], edit: Callable[[Sequence[Unit]], MaskedPair]
    ) -> _Search[tuple[list[Unit], Verdict]]:
        """Find a minimal subset of the units whose edit makes the wrong model right, and return it with the verdict.

        It tries to do without those on both sides, then those of the evidence, then those of the claim: each group
        at once, or else by halves. The result is a minimal set, though not always the smallest.
        """
        kept = list(units)
        waiting = [[unit for unit in units if unit.sides == sides] for sides in ("claim", "evidence", "both")]
        while waiting:
            tried = waiting.pop()
            rest = [each for each in kept if each not in tried]
            if rest and (yield from self._ask(model, edit(rest))).is_clearly_right:
                kept = rest
            elif half := len(tried) // 2:
                waiting += tried[half:], tried[:half]
        return kept, (yield from self._ask(model, edit(kept)))

    def _blaming(self, needed: Sequence[Unit], experiment: Experiment, verdict: Verdict) -> Diagnosis | None:
        """Name the cause after the most frequent kind among a few deciding words. In a tie, names count least."""
        if not 0 < len(needed) <= MOST_DECIDING:
            return None
        kinds = Counter(unit.kind for unit in needed)
        cause = max(kinds, key=lambda kind: (kinds[kind], kind != "name"))
        return self._found(cause, experiment, self._case.wrong, verdict, needed)

    def _found(
        self,
        cause: Cause,
        experiment: Experiment,
        model: NLIModel,
        verdict: Verdict | None,
        deciding: Sequence[Unit] = (),
    ) -> Diagnosis:
        is_masked = not model.policy.masks_nothing
        return Diagnosis(cause, experiment, model.name, is_masked, verdict, self._read, (*deciding,))

    def _units(self, masked: MaskedPair) -> list[Unit]:
        return units_of(self._case.pair, masked, self._case.corrections)

    def _annotated(self, pair: Pair) -> AnnotatedPair:
        recognizers = [model.policy.recognizer for model in self._alignments]
        return next(each_pair(texts_of([pair]), self._work, "", recognizers))

    def _ask(
        self, model: NLIModel, masked: MaskedPair, edited: AnnotatedPair | None = None
    ) -> _Search[Verdict]:
        """The model's verdict on the pair, or on an `edited` one, with these masks."""
        tokenized, alignment = model.tokenize(edited or self._case.pair, masked), self._alignments[model]
        if (key := (model, tokenized.texts())) not in self._known:
            if len(self._known) == MOST_PASSES:
                raise _OutOfPassesError
            outputs = yield model, tokenized
            (place,), _, (probability,) = alignment.decide(outputs[None])
            label, (second, first) = alignment.labels[place], np.sort(model.by_label(outputs))[-2:]
            is_right = label == alignment.gold[self._case.label]
            self._known[key] = Verdict(label, float(probability), float(first - second), is_right)
        return self._known[key]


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
