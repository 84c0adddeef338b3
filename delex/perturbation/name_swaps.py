"""Swap a name, and see whether the verdict follows it. Swapped text is annotated afresh."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from delex.corpora.pairs import Pair
from delex.errors import DelexError
from delex.masking.masked import MaskedPair, MaskedText, Tag
from delex.perturbation.replacement_names import REPLACEMENT_NAMES

Sides = Literal["both", "claim"]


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
        entities, key=lambda entity: (entity.tag.type not in REPLACEMENT_NAMES, not entity.is_on_both_sides)
    )


def entity_named(masked: MaskedPair, words: str | None) -> Swappable:
    """By any words of its name or by its tag; or else the first."""
    entities, wanted = entities_of(masked), (words or "").casefold()
    if found := [e for e in entities if wanted in e.name.casefold() or wanted == str(e.tag)]:
        return found[0]
    raise DelexError(
        f"No such name was found in the pair. It has: {', '.join(e.name for e in entities) or 'none'}."
    )


def _name_words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold())) - {"the", "of", "and"}
