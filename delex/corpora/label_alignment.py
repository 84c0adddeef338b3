"""The one place where a model's labels are aligned with a corpus's. docs/results.md has the table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from delex.corpora.labels import Meaning, in_order, meaning_of
from delex.errors import DelexError

_STANCES = frozenset({Meaning.DISCUSS, Meaning.UNRELATED})


@dataclass(frozen=True)
class Alignment:
    """Outputs with one choice are summed, the likeliest choice wins, and it counts as its label."""

    gold: Mapping[str, str]  # each label of the corpus -> the label that it is scored as
    choices: Sequence[str | None]  # for each of the model's outputs; None sets it aside
    counts_as: Mapping[str, str]  # choice -> label
    note: str = ""

    @property
    def labels(self) -> tuple[str, ...]:
        return in_order([*self.gold.values(), *self.counts_as.values()])

    def decide(self, probabilities: NDArray[np.float32]) -> NDArray[np.uint8]:
        """(pairs, outputs) -> each pair's place in `labels`."""
        places = np.array([self.labels.index(label) for label in self.counts_as.values()], np.uint8)
        return np.asarray(places[self._summed(probabilities).argmax(1)])

    def confidence(self, probabilities: NDArray[np.float32]) -> NDArray[np.float32]:
        """The probability of each pair's winning choice."""
        return np.asarray(self._summed(probabilities).max(1))

    def _summed(self, probabilities: NDArray[np.float32]) -> NDArray[np.float32]:
        sums = np.array([[choice == name for name in self.counts_as] for choice in self.choices])
        return np.asarray(probabilities @ sums)


def align(outputs: Mapping[str, str], corpus_labels: Sequence[str]) -> Alignment:
    """Decide how a model's outputs are scored against a corpus's labels.

    `outputs` are the classes that a model learnt, each with the label that it is shown as.
    """
    shown = list(outputs.values())
    unchanged = {label: label for label in corpus_labels}
    theirs = {label: meaning for label in corpus_labels if (meaning := meaning_of(label))}
    ours = [meaning for label in shown if (meaning := meaning_of(label))]
    if len(theirs) < len(corpus_labels) or len(ours) < len(shown):
        if strange := [label for label in corpus_labels if label not in shown]:
            unknown = [label for label in strange if not meaning_of(label)] or strange
            raise DelexError(
                f"The model's labels are {', '.join(dict.fromkeys(shown))}, and it is not known which of them "
                f"these labels of the corpus mean: {', '.join(unknown[:20])}. Say what each means "
                f'(--label-map "{",".join(f"{label}=…" for label in unknown[:20])}").'
            )
        return Alignment(unchanged, shown, {label: label for label in shown})

    finer = [meaning_of(name) for name in outputs]
    if _STANCES & set(theirs.values()) and set(finer) >= _STANCES:
        ours = [fine or coarse for fine, coarse in zip(finer, ours, strict=True)]
        return _by_meaning(theirs, theirs, ours, {}, "")
    return _without_stances(theirs, ours)


def _without_stances(theirs: dict[str, Meaning], ours: list[Meaning]) -> Alignment:
    notes = []
    if _STANCES & set(theirs.values()):
        notes.append("The model cannot tell discuss from unrelated, so both are scored as one label.")
    elif _STANCES & set(ours):
        notes.append("The model's discuss and unrelated are summed.")
    scored = {label: Meaning.NEITHER if m in _STANCES else m for label, m in theirs.items()}
    ours = [Meaning.NEITHER if m in _STANCES else m for m in ours]
    present, merged = set(scored.values()), {}

    if Meaning.NOT_SUPPORTS in {*present, *ours}:
        merged = dict.fromkeys((Meaning.REFUTES, Meaning.NEITHER), Meaning.NOT_SUPPORTS)
        if not merged.keys().isdisjoint({*present, *ours}):
            notes.append("Two-way: a refutation and not enough info both count as non-entailment.")
    elif present == {Meaning.SUPPORTS, Meaning.NEITHER} and Meaning.REFUTES in ours:
        merged = {Meaning.REFUTES: Meaning.NEITHER}
        notes.append("Two-way: the corpus has no refutations, so one from the model counts as neutral.")
    elif present == {Meaning.SUPPORTS, Meaning.REFUTES} and present < set(ours):
        notes.append("Two-way: not enough info is set aside, and the likelier of the other two is taken.")
        return _by_meaning(theirs, scored, [m if m in present else None for m in ours], {}, " ".join(notes))
    scored = {label: merged.get(meaning, meaning) for label, meaning in scored.items()}
    return _by_meaning(theirs, scored, ours, merged, " ".join(notes))


def _by_meaning(
    theirs: dict[str, Meaning],
    scored: dict[str, Meaning],
    ours: Sequence[Meaning | None],
    merged: dict[Meaning, Meaning],
    note: str,
) -> Alignment:
    """Labels keep the corpus's own words where it has one for their meaning."""
    words = {meaning: meaning.value for meaning in Meaning} | {
        m: label for label, m in reversed(theirs.items())
    }
    return Alignment(
        {label: words[meaning] for label, meaning in scored.items()},
        [meaning.value if meaning else None for meaning in ours],
        {meaning.value: words[merged.get(meaning, meaning)] for meaning in ours if meaning},
        note,
    )
