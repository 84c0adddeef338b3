"""The one place where a model's labels are aligned with a corpus's. docs/results.md has the table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from delex.corpora.labels import (
    NO_LABEL,
    Meaning,
    are_scores,
    in_order,
    meaning_of,
    require_few_labels,
    require_single_labels,
)
from delex.errors import DelexError, setting

_STANCES = frozenset({Meaning.DISCUSS, Meaning.UNRELATED})


class LabelRule(StrEnum):
    """A way in which labels were read or merged, which a reader of the scores must be told."""

    YES_NO = "yes and no"
    STANCES_JOINED = "discuss and unrelated joined"  # the corpus's, for a model that lacks them
    STANCES_SUMMED = "discuss and unrelated summed"  # the model's, for a corpus that lacks them
    NON_ENTAILMENT = "two-way, with non-entailment"
    REFUTES_AS_NEUTRAL = "refutes counts as neutral"
    SET_ASIDE = "not enough info set aside"
    SHARED = "compared on shared labels"  # where another model has fewer


class Decisions(NamedTuple):
    """A model's chosen label for each pair, as an index into `Alignment.labels`, with its confidence."""

    answered: NDArray[np.uint8]  # its own verdict
    predicted: NDArray[np.uint8]  # the same, unless that label is set aside: then the likelier of the others
    confidence: NDArray[np.float32]  # the probability of its own verdict; NaN where it is not known


@dataclass(frozen=True)
class Alignment:
    """How a model's outputs are scored against a corpus's labels.

    Outputs with one choice are summed, the likeliest choice wins, and it counts as its label.
    """

    gold: Mapping[str, str]  # each label of the corpus -> the label that it is scored as
    choices: Sequence[str]  # for each of the model's outputs
    counts_as: Mapping[str, str]  # choice -> label
    rules: tuple[LabelRule, ...] = ()

    @property
    def labels(self) -> tuple[str, ...]:
        """The gold labels and those that the model can answer. One that is set aside comes next to last, before NO_LABEL."""
        labels = in_order([*self.gold.values(), *self.counts_as.values()])
        return tuple(sorted(labels, key=NO_LABEL.__eq__))

    @property
    def scored_labels(self) -> tuple[str, ...]:
        """The labels that count in scores: all but NO_LABEL and one that is set aside."""
        named = tuple(label for label in self.labels if label != NO_LABEL)
        return named[:-1] if LabelRule.SET_ASIDE in self.rules else named

    def decide(self, probabilities: NDArray[np.float32], stated: NDArray[np.intp] | None = None) -> Decisions:
        """Turn a model's answers into labels.

        A verdict that is set aside stands where the probabilities do not choose between the other labels.

        Args:
            probabilities: (pairs, outputs), with NaN for one that is not known.
            stated: each pair's output, where a file names it. It stands, whatever the probabilities.
        """
        names, summed = list(self.counts_as), self._by_choice(probabilities)
        chosen = (
            summed.argmax(1) if stated is None else np.array(list(map(names.index, self.choices)))[stated]
        )
        places = np.array([self.labels.index(label) for label in self.counts_as.values()], np.uint8)
        predicted = answered = places[chosen]
        if LabelRule.SET_ASIDE in self.rules:
            first, second = (summed[:, places == place][:, 0] for place in (0, 1))
            is_forced = (answered == 2) & (abs(first - second) > 0)
            predicted = np.where(is_forced, second > first, answered)
        return Decisions(answered, predicted, summed[np.arange(len(chosen)), chosen])

    def by_label(self, probabilities: NDArray[np.float32]) -> NDArray[np.float32]:
        """From (pairs, outputs), the probability of the likeliest choice that counts as each of `labels`."""
        summed, counts_as = self._by_choice(probabilities), np.array(list(self.counts_as.values()))
        return np.stack([summed[:, counts_as == label].max(1, initial=0) for label in self.labels], 1)

    def _by_choice(self, probabilities: NDArray[np.float32]) -> NDArray[np.float32]:
        choices = np.array(self.choices)
        return np.stack([probabilities[:, choices == name].sum(1) for name in self.counts_as], 1)


def align(outputs: Mapping[str, str], corpus_labels: Sequence[str]) -> Alignment:
    """Decide how a model's outputs are scored against a corpus's labels.

    `outputs` are the classes that a model learnt, each with the label that it is shown as.
    """
    if NO_LABEL in outputs:
        rest = {name: label for name, label in outputs.items() if name != NO_LABEL}
        named = align(rest, [label for label in corpus_labels if label != NO_LABEL])
        choices = dict(zip(rest, named.choices, strict=True))
        return replace(
            named,
            choices=[choices.get(name, NO_LABEL) for name in outputs],
            counts_as={**named.counts_as, NO_LABEL: NO_LABEL},
        )
    shown = list(outputs.values())
    require_few_labels("The model", set(shown), "Give a model that checks claims.")
    theirs = {label: meaning for label in corpus_labels if (meaning := meaning_of(label))}
    ours = [meaning for label in shown if (meaning := meaning_of(label))]
    if len(theirs) < len(corpus_labels) or len(ours) < len(shown):
        if strange := [label for label in corpus_labels if label not in shown]:
            _refuse_labels(shown, strange)
        return Alignment({label: label for label in corpus_labels}, shown, {label: label for label in shown})

    rules = [LabelRule.YES_NO] if {"yes", "no"} & {*shown, *corpus_labels} else []
    finer = [meaning_of(name) or coarse for name, coarse in zip(outputs, ours, strict=True)]
    if _STANCES & set(theirs.values()) and set(finer) >= _STANCES:
        return _by_meaning(theirs, theirs, finer, {}, rules)
    return _without_stances(theirs, ours, rules)


def _refuse_labels(shown: Sequence[str], strange: Sequence[str]) -> NoReturn:
    """Say which side's labels have no known meaning, where a corpus has `strange` ones that the model lacks."""
    if not (unknown := [label for label in strange if not meaning_of(label)]):
        unclear = dict.fromkeys(label for label in shown if not meaning_of(label))
        raise DelexError(
            f"It is not known what these outputs of the model mean: {', '.join(unclear)}. "
            f"Say what each means with {setting('outputs')}."
        )
    remedy = f"Choose a column of labels with {setting('label_column')}."
    require_single_labels("The corpus", unknown, remedy)
    if are_scores(unknown):
        remedy += f" Or, if there are only a few, say what each means with {setting('label_map')}."
        raise DelexError(f"The corpus has scores in place of labels: {', '.join(unknown[:5])}. {remedy}")
    separator = "; " if any("," in label for label in unknown) else ", "
    raise DelexError(
        f"The model's labels are {', '.join(dict.fromkeys(shown))}, and it is not known which of them "
        f"these labels of the corpus mean: {separator.join(unknown[:20])}. Say what each means "
        f'with {setting("label_map")}, as in "{",".join(f"{label}=…" for label in unknown[:20])}".'
    )


def _without_stances(theirs: dict[str, Meaning], ours: list[Meaning], rules: list[LabelRule]) -> Alignment:
    if _STANCES & set(theirs.values()):
        rules.append(LabelRule.STANCES_JOINED)
    elif _STANCES & set(ours):
        rules.append(LabelRule.STANCES_SUMMED)
    scored = {label: Meaning.NEITHER if m in _STANCES else m for label, m in theirs.items()}
    ours = [Meaning.NEITHER if m in _STANCES else m for m in ours]
    present, merged = set(scored.values()), {}

    if Meaning.NOT_SUPPORTS in {*present, *ours}:
        merged = dict.fromkeys((Meaning.REFUTES, Meaning.NEITHER), Meaning.NOT_SUPPORTS)
        if not merged.keys().isdisjoint({*present, *ours}):
            rules.append(LabelRule.NON_ENTAILMENT)
    elif present == {Meaning.SUPPORTS, Meaning.NEITHER} and Meaning.REFUTES in ours:
        merged = {Meaning.REFUTES: Meaning.NEITHER}
        rules.append(LabelRule.REFUTES_AS_NEUTRAL)
    elif present == {Meaning.SUPPORTS, Meaning.REFUTES} and present < set(ours):
        rules.append(LabelRule.SET_ASIDE)
    scored = {label: merged.get(meaning, meaning) for label, meaning in scored.items()}
    return _by_meaning(theirs, scored, ours, merged, rules)


def _by_meaning(
    theirs: dict[str, Meaning],
    scored: dict[str, Meaning],
    ours: Sequence[Meaning],
    merged: dict[Meaning, Meaning],
    rules: Sequence[LabelRule],
) -> Alignment:
    """Build an alignment from the meanings of both sides' labels.

    Labels keep the corpus's own words where it has one for their meaning.
    """
    words = {meaning: meaning.value for meaning in Meaning}
    words |= {meaning: label for label, meaning in reversed(theirs.items())}
    return Alignment(
        {label: words[meaning] for label, meaning in scored.items()},
        [meaning.value for meaning in ours],
        {meaning.value: words[merged.get(meaning, meaning)] for meaning in ours},
        tuple(rules),
    )
