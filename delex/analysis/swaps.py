"""Swap a name, and see whether the verdict follows it. Swapped text is annotated afresh."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from delex.analysis.resampling import share_by_group
from delex.analysis.stand_ins import STAND_INS
from delex.corpora.labels import Meaning, meaning_of
from delex.corpora.pairs import Pair, texts_of
from delex.corpora.splits import groups_of
from delex.errors import DelexError
from delex.language.annotation import annotate_texts
from delex.language.bulk import Work, map_pairs
from delex.language.store import MemoryStore
from delex.language.tokens import AnnotatedPair
from delex.masking.masked import MaskedPair, MaskedText, Tag
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER
from delex.nli.judge import Judge

Sides = Literal["both", "claim"]

MAX_NAMES, MAX_NAME_LENGTH = 100, 100
MAX_SWAPPED_CHARACTERS = 300_000  # over all the names for one pair
AS_TYPED = "(as typed)"


@dataclass(frozen=True)
class Swappable:
    pair: MaskedPair  # under OA-NER
    tag: Tag

    @property
    def name(self) -> str:
        """Its longest mention."""
        return max((*self._mentions(self.pair.claim), *self._mentions(self.pair.evidence)), key=len)

    @property
    def is_on_both_sides(self) -> bool:
        return self.tag.side == "c" and bool(self._mentions(self.pair.evidence))

    def admits(self, name: str) -> bool:
        """A name that shares a word with the pair could merge two entities, or change nothing."""
        present = _name_words(f"{self.pair.claim.original} {self.pair.evidence.original}")
        return present.isdisjoint(_name_words(name))

    def usable(self, own: Sequence[str], with_ours: bool = False) -> list[str]:
        """The user's names that it admits, and ours if asked for or if they gave none."""
        ours = STAND_INS.get(self.tag.type, []) if with_ours or not own else []
        if names := list(filter(self.admits, dict.fromkeys([*own, *ours]))):
            return names
        raise DelexError(
            f"There is nothing to put in place of this {self.tag.type}. Give names that are not in the pair."
        )

    def swapped(self, name: str, sides: Sides) -> Pair:
        evidence = self.pair.evidence
        return Pair(
            self._replaced(self.pair.claim, name),
            self._replaced(evidence, name) if sides == "both" else evidence.original,
        )

    def _mentions(self, text: MaskedText) -> list[str]:
        return [text.words(span) for span in text.spans if span.tag == self.tag]

    def _replaced(self, text: MaskedText, name: str) -> str:
        """A person's bare given name or surname becomes the new one. Lower-case text stays so."""
        result, old = text.original, self.name.casefold().split()
        for span in reversed([span for span in text.spans if span.tag == self.tag]):
            mention, new = text.words(span), name
            if self.tag.type == "person" and len(mention.split()) == 1 < len(old):
                new = name.split()[0 if mention.casefold() == old[0] else -1]
            result = result[: span.start] + (new.lower() if mention.islower() else new) + result[span.end :]
        return result


def entities_of(masked: MaskedPair) -> list[Swappable]:
    """Those on both sides first, and among them those of a type that has stand-ins."""
    tags = dict.fromkeys(span.tag for span in (*masked.claim.spans, *masked.evidence.spans))
    entities = [Swappable(masked, tag) for tag in tags]
    return sorted(
        entities, key=lambda entity: (entity.tag.type not in STAND_INS, not entity.is_on_both_sides)
    )


def entity_named(masked: MaskedPair, words: str | None) -> Swappable:
    """By any words of its name or by its tag; or else the first."""
    entities, wanted = entities_of(masked), (words or "").casefold()
    if found := [e for e in entities if wanted in e.name.casefold() or wanted == str(e.tag)]:
        return found[0]
    raise DelexError(
        f"No such name was found in the pair. It has: {', '.join(e.name for e in entities) or 'none'}."
    )


def swap_table(
    entity: Swappable, names: Sequence[str], sides: Sides, models: Sequence[Judge]
) -> pd.DataFrame:
    """A row for each model and name, after one for the pair as typed. `probability` is of the label that
    the model gave as typed. `masked alike` is false where OA-NER masks the swapped pair differently."""
    typed = Pair(entity.pair.claim.original, entity.pair.evidence.original)
    if len(names) > MAX_NAMES or any(len(name) > MAX_NAME_LENGTH for name in names):
        raise DelexError(f"Give at most {MAX_NAMES} names, of at most {MAX_NAME_LENGTH} characters each.")
    if len(names) * (len(typed.claim) + len(typed.evidence)) > MAX_SWAPPED_CHARACTERS:
        raise DelexError(
            f"So many copies of this pair pass the limit of {MAX_SWAPPED_CHARACTERS:,} characters. Shorten it, or use fewer names."
        )
    pairs = [typed, *(entity.swapped(name, sides) for name in names)]
    texts = list({text: None for pair in pairs for text in (pair.claim, pair.evidence)})
    found = dict(zip(texts, annotate_texts(texts), strict=True))
    annotated = [AnnotatedPair(found[pair.claim], found[pair.evidence]) for pair in pairs]
    masked = [mask_pair(pair, OANER) for pair in annotated]
    shown = [f"{each.claim} ‖ {each.evidence}" for each in masked]

    tables = []
    for model in models:
        reads = [
            model.read(a, m if model.policy == OANER else None)
            for a, m in zip(annotated, masked, strict=True)
        ]
        probabilities = model.by_label(model.judge(reads))
        verdicts = probabilities.argmax(1)
        columns = {
            "model": model.name,
            "name": [AS_TYPED, *names],
            "verdict": np.array(model.labels)[verdicts],
            "probability": probabilities[:, verdicts[0]].astype(float).round(3),
            "flipped": verdicts != verdicts[0],
            "masked alike": [text == shown[0] for text in shown],
            "claim": [pair.claim for pair in pairs],
            "under OA-NER": shown,
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)


class FlipRate(NamedTuple):
    model: str
    sides: Sides
    swaps: int
    rate: float | None
    low: float | None
    high: float | None


def flip_rates(
    pairs: Sequence[Pair],
    models: Sequence[Judge],
    type_: str,
    names: Sequence[str],
    work: Work,
    seed: int = 0,
) -> list[FlipRate]:
    """Each pair that has an entity of this type on both sides gets one name, drawn with the seed.

    One-sided swaps are counted where the model said "supports", the one verdict that must change.
    """
    random, chosen = np.random.default_rng(seed), []
    entities = map_pairs(partial(_shared_entity, type_), texts_of(pairs), work)
    for index, entity in enumerate(entities):
        if entity and (name := next(filter(entity.admits, random.permutation(names).tolist()), None)):
            chosen.append((index, entity, name))
    if not chosen:
        raise DelexError(
            f"No pair has a {type_} on both sides that these names could replace. Choose another type or corpus."
        )
    groups = groups_of(pairs)[[index for index, _, _ in chosen]]
    scratch, rates = replace(work, store=MemoryStore()), []  # swapped text is not worth keeping
    for model in models:
        before = model.by_label(model.probabilities([pairs[index] for index, _, _ in chosen], work)).argmax(1)
        supporting = [
            place for place, label in enumerate(model.labels) if meaning_of(label) is Meaning.SUPPORTS
        ]
        counted: dict[Sides, list[int]] = {
            "both": list(range(len(chosen))),
            "claim": [place for place, label in enumerate(before) if label in supporting or not supporting],
        }
        for sides, places in counted.items():
            if not places:
                rates.append(FlipRate(model.name, sides, 0, None, None, None))
                continue
            swapped = [chosen[place][1].swapped(chosen[place][2], sides) for place in places]
            flipped = model.by_label(model.probabilities(swapped, scratch)).argmax(1) != before[places]
            rates.append(FlipRate(model.name, sides, len(places), *share_by_group(flipped, groups[places])))
    return rates


def rates_table(rates: Sequence[FlipRate]) -> pd.DataFrame:
    kinds = {"both": "both sides: should not flip", "claim": "claim only: should flip"}
    rows = [
        {
            "model": rate.model,
            "swap": kinds[rate.sides],
            "swaps": rate.swaps,
            "flipped": "" if rate.rate is None else f"{rate.rate:.1%}",
            "95% interval": "" if rate.low is None else f"{rate.low:.1%} to {rate.high:.1%}",
        }
        for rate in rates
    ]
    return pd.DataFrame(rows)


def _shared_entity(type_: str, pair: AnnotatedPair) -> Swappable | None:
    entities = entities_of(mask_pair(pair, OANER))
    return next((entity for entity in entities if entity.tag.type == type_ and entity.is_on_both_sides), None)


def _name_words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold())) - {"the", "of", "and"}
