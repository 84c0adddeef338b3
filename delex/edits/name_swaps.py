"""Swap a name in each pair of a corpus, where that changes nothing but the name."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from delex.corpora.draws import lot
from delex.corpora.pairs import Pair, texts_of
from delex.edits.interface import Edit, Expected
from delex.edits.swap_targets import entities_of
from delex.edits.swappable import Doubt, Sides, Swappable
from delex.language.bulk import Work, map_pairs

EXPECTED: dict[Sides, Expected] = {"both": "same", "claim": "not supported"}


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
        found, skipped = list[Swap](), Counter[Doubt]()
        shared = map_pairs(partial(entities_of, types=[self.type], shared=True), texts_of(pairs), work)
        for place, entities in enumerate(shared):
            if not entities:
                continue
            entity = next((each for each in entities if not each.doubt), entities[0])
            order = np.random.default_rng(lot(*entity.texts)).permutation(len(self.names))
            name = next(filter(entity.suits, (self.names[index] for index in order)), None)
            if entity.doubt or not name:
                skipped[entity.doubt or "no name fits"] += 1
            elif not entity.has_room_for(name):
                skipped["too long"] += 1
            else:
                found += [Swap(place, entity, name, sides) for sides in EXPECTED]
        return found, skipped
