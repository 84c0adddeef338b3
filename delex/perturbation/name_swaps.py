"""Swap a name, and see whether the verdict follows it. Swapped text is annotated afresh."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from delex.corpora.pairs import Pair, texts_of
from delex.errors import DelexError
from delex.language.bulk import Work, map_pairs
from delex.language.tokens import AnnotatedPair
from delex.masking.corrections import Correction, after_edit
from delex.masking.masked import MaskedPair, MaskedText, Tag
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER
from delex.perturbation.edits import Edit, Expected, replaced
from delex.perturbation.replacement_names import REPLACEMENT_NAMES

Sides = Literal["both", "claim"]
EXPECTED: dict[Sides, Expected] = {"both": "same", "claim": "not supported"}


@dataclass(frozen=True)
class Swappable:
    """An entity of a pair, which another name can replace."""

    pair: MaskedPair  # under OA-NER, with the corrections
    tag: Tag
    corrections: Sequence[Correction] = ()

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
        ours = REPLACEMENT_NAMES.get(self.tag.type, []) if with_ours or not own else []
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

    def corrections_with(self, name: str, sides: Sides) -> list[Correction]:
        """For the swapped pair: what a correction said of the old name, it also says of the new one."""
        mentions = (*self._mentions(self.pair.claim), *self._mentions(self.pair.evidence))
        renamed = {mention: self._in_place_of(mention, name) for mention in mentions}
        swapped = self.swapped(name, sides)
        edit = (self.pair.claim.original, self.pair.evidence.original), (swapped.claim, swapped.evidence)
        both = zip(
            after_edit(self.corrections, *edit), after_edit(self.corrections, *edit, renamed), strict=True
        )
        return list(dict.fromkeys(each for old_and_new in both for each in old_and_new if each))

    def _mentions(self, text: MaskedText) -> list[str]:
        return [text.words(span) for span in text.spans if span.tag == self.tag]

    def _replaced(self, text: MaskedText, name: str) -> str:
        spans = (span for span in text.spans if span.tag == self.tag)
        return replaced(
            text.original, [(s.start, s.end, self._in_place_of(text.words(s), name)) for s in spans]
        )

    def _in_place_of(self, mention: str, name: str) -> str:
        """A person's bare given name or surname becomes the new one. Lower-case text stays so."""
        old = self.name.casefold().split()
        if self.tag.type == "person" and len(mention.split()) == 1 < len(old):
            name = name.split()[0 if mention.casefold() == old[0] else -1]
        return name.lower() if mention.islower() else name


@dataclass(frozen=True)
class NameSwaps:
    """Each pair with an entity of this type on both sides gets one of the names: on both sides, and in the claim alone."""

    type: str
    names: Sequence[str]

    def edits(self, pairs: Sequence[Pair], work: Work) -> list[Edit]:
        random, found = np.random.default_rng(0), []
        for place, entity in enumerate(map_pairs(partial(_shared_entity, self.type), texts_of(pairs), work)):
            if entity and (
                name := next(filter(entity.admits, random.permutation(self.names).tolist()), None)
            ):
                found += [Edit(place, EXPECTED[sides], entity.swapped(name, sides)) for sides in EXPECTED]
        return found


def entities_of(masked: MaskedPair, corrections: Sequence[Correction] = ()) -> list[Swappable]:
    """Those of a type that has replacement names first, and among them those on both sides."""
    tags = dict.fromkeys(span.tag for span in (*masked.claim.spans, *masked.evidence.spans))
    entities = [Swappable(masked, tag, corrections) for tag in tags]
    return sorted(
        entities, key=lambda entity: (entity.tag.type not in REPLACEMENT_NAMES, not entity.is_on_both_sides)
    )


def entity_named(masked: MaskedPair, words: str | None) -> Swappable:
    """A pair's entity, found by any words of its name or by its tag; or else the first."""
    entities, wanted = entities_of(masked), (words or "").casefold()
    if found := [e for e in entities if wanted in e.name.casefold() or wanted == str(e.tag)]:
        return found[0]
    raise DelexError(
        f"No such name was found in the pair. It has: {', '.join(e.name for e in entities) or 'none'}."
    )


def _shared_entity(type_: str, pair: AnnotatedPair) -> Swappable | None:
    entities = entities_of(mask_pair(pair, OANER))
    return next((entity for entity in entities if entity.tag.type == type_ and entity.is_on_both_sides), None)


def _name_words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold())) - {"the", "of", "and"}
