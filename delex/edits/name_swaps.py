"""Swap a name in each pair of a corpus, where that changes nothing but the name: to test a model, or to train one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from delex.corpora.draws import lot, random_order
from delex.corpora.labels import Meaning, meaning_of
from delex.corpora.pairs import Pair, texts_of
from delex.edits.interface import Edit, Expected
from delex.edits.replacement_names import REPLACEMENT_NAMES
from delex.edits.swap_targets import entities_of
from delex.edits.swappable import Doubt, Sides, Swappable
from delex.language.bulk import Work, map_pairs
from delex.language.tokens import AnnotatedPair
from delex.masking.policy import NAME_TYPES

EXPECTED: dict[Sides, Expected] = {"both": "same", "claim": "not supported"}

_TRIES = 10  # names that are drawn for one training swap


class Swap(NamedTuple):
    """The replacement of an entity's name by another, on both sides of a pair or in its claim alone."""

    source: int  # the pair's place in its corpus
    entity: Swappable
    name: str
    sides: Sides

    @property
    def edit(self) -> Edit:
        return Edit(self.source, EXPECTED[self.sides], self.entity.swapped(self.name, self.sides))


@dataclass(frozen=True)
class NameSwaps:
    """The perturbation that renames an entity found on both sides: once on both, and once in the claim alone."""

    type: str
    names: Sequence[str]

    def edits(self, pairs: Sequence[Pair], work: Work) -> list[Edit]:
        return [swap.edit for swap in self.swaps(pairs, work)[0]]

    def swaps(self, pairs: Sequence[Pair], work: Work) -> tuple[list[Swap], Counter[Doubt]]:
        """The swaps, and how many pairs with such an entity were skipped for each reason."""
        swaps, skipped = list[Swap](), Counter[Doubt]()
        shared = map_pairs(partial(entities_of, types=[self.type], shared=True), texts_of(pairs), work)
        for place, entities in enumerate(shared):
            if not entities:
                continue
            entity = next((other for other in entities if not other.doubt), entities[0])
            order = np.random.default_rng(lot(*entity.texts)).permutation(len(self.names))
            name = next(filter(entity.suits, (self.names[index] for index in order)), None)
            if entity.doubt or not name:
                skipped[entity.doubt or "no name fits"] += 1
            elif not entity.has_room_for(name):
                skipped["too long"] += 1
            else:
                swaps += [Swap(place, entity, name, sides) for sides in EXPECTED]
        return swaps, skipped


@dataclass(frozen=True)
class TrainingSwaps:
    """The perturbation that makes labelled name swaps for training, at most one of each kind for a pair.

    The new names are those of other rows, less the ones that tests swap in.
    """

    both_sides: int = 0  # the most of each kind
    claim_only: int = 0
    has_neither: bool = True  # whether the corpus has a label for "not enough info"

    def edits(self, pairs: Sequence[Pair], work: Work) -> list[Edit]:
        swapper = _Swapper(pairs, work)
        return [*swapper.on_both_sides(self.both_sides), *swapper.in_claim(self.claim_only, self.has_neither)]


class _Candidate(NamedTuple):
    entity: Swappable
    is_subject: bool  # a person whom both the claim and the evidence are about


class _Swapper:
    def __init__(self, pairs: Sequence[Pair], work: Work) -> None:
        self._pairs, self._found = pairs, map_pairs(_candidates, texts_of(pairs), work)
        reserved = {name for names in REPLACEMENT_NAMES.values() for name in names}
        self._names: dict[str, list[str]] = defaultdict(list)  # by label, so that a title stays a title
        for entity in (candidate.entity for index in random_order(pairs) for candidate in self._found[index]):
            if entity.name not in reserved:
                self._names[entity.label].append(entity.name)

    def in_claim(self, most: int, has_neither: bool) -> list[Edit]:
        """Make swaps in the claim alone, labelled "non-entailment".

        Where the name is the person whom both texts are about, the evidence is then about someone else, so up to half
        are labelled "not enough info", if the corpus `has_neither`.
        """
        random, most_neither = np.random.default_rng(0), most // 2 if has_neither else 0
        rows: dict[Meaning, list[Edit]] = {Meaning.NEITHER: [], Meaning.NOT_SUPPORTS: []}
        for index in random_order(self._pairs, 1).tolist():
            meaning, candidates = meaning_of(str(self._pairs[index].label)), self._found[index]
            subjects = [candidate for candidate in candidates if candidate.is_subject]
            if (
                subjects
                and meaning in (Meaning.SUPPORTS, Meaning.REFUTES)
                and len(rows[Meaning.NEITHER]) < most_neither
            ):
                entity, label = subjects[0].entity, Meaning.NEITHER
            elif candidates and meaning is Meaning.SUPPORTS:
                entity, label = candidates[random.integers(len(candidates))].entity, Meaning.NOT_SUPPORTS
            else:
                continue
            if pair := self._swapped(entity, "claim", label.value, random):
                rows[label].append(Edit(index, EXPECTED["claim"], pair))
        return [*rows[Meaning.NEITHER], *rows[Meaning.NOT_SUPPORTS]][:most]

    def on_both_sides(self, most: int) -> list[Edit]:
        """Make swaps on both sides, which keep their pair's label."""
        random, swaps = np.random.default_rng(1), list[Edit]()
        for index in random_order(self._pairs, 2).tolist():
            if (candidates := self._found[index]) and len(swaps) < most:
                entity = candidates[random.integers(len(candidates))].entity
                if pair := self._swapped(entity, "both", self._pairs[index].label, random):
                    swaps.append(Edit(index, EXPECTED["both"], pair))
        return swaps

    def _swapped(
        self, entity: Swappable, sides: Sides, label: str | None, random: np.random.Generator
    ) -> Pair | None:
        pool = self._names[entity.label]
        tried = (pool[place] for place in random.integers(len(pool), size=_TRIES)) if pool else ()
        name = next(filter(entity.is_new, tried), None)
        return (
            replace(entity.swapped(name, sides), label=label) if name and entity.has_room_for(name) else None
        )


def _candidates(pair: AnnotatedPair) -> list[_Candidate]:
    """The entities on both sides whose swap would change nothing but a name."""
    subjects = [
        [token.start for token in text.tokens if token.dep in ("nsubj", "nsubjpass")]
        for text in (pair.claim, pair.evidence)
    ]

    def is_subject_of_both(entity: Swappable) -> bool:
        return {m.side for m in entity.mentions for at in subjects[m.side] if m.start <= at < m.end} == {0, 1}

    return [
        _Candidate(entity, entity.tag.type == "person" and is_subject_of_both(entity))
        for entity in entities_of(pair, types=NAME_TYPES, shared=True)
        if not entity.doubt
    ]
