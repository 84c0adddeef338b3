"""Choose the sentences of long evidence that are nearest the claim."""

from bisect import bisect_left
from collections import Counter
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from delex.language.tokens import AnnotatedPair, AnnotatedText
from delex.masking.detection.mentions import FUNCTION_POS
from delex.masking.masked import MaskedText
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER
from delex.masking.words import words_of


class _Unit(NamedTuple):
    """The unit in which the length of evidence is counted: a word, or a whole entity."""

    token: int  # the place of its first
    content: str  # a lemma or a tag; empty for a function word or a mark


def nearest_sentences(pair: AnnotatedPair, budget: int) -> list[range]:
    """Choose the evidence's sentences nearest the claim, as ordered token ranges that hold at most `budget` words.

    They are the same for every masking.

    Each pick is the sentence that adds most of the claim's content words, a word counting for less the
    more sentences have it. If the first pick is longer than the budget, its start is read.

    An entity is one word, so that the choice hangs on neither the length nor the spelling of a name.
    """
    tokens = pair.evidence.tokens
    if len(tokens) <= budget:
        return [range(len(tokens))]
    masked = mask_pair(pair, OANER)
    units, claimed = _units(pair.evidence, masked.evidence), _content(_units(pair.claim, masked.claim))
    starts = [place for place, unit in enumerate(units) if tokens[unit.token].opens_sentence or not place]
    shared = {
        range(*ends): claimed & _content(units[slice(*ends)]) for ends in pairwise([*starts, len(units)])
    }
    spread = Counter(word for words in shared.values() for word in words)

    def nearness(sentence: range) -> tuple[float, ...]:
        words = sorted(shared[sentence])
        return sum(1 / spread[w] for w in words if w in claimed), sum(1 / spread[w] for w in words)

    chosen, fitting = [], list(shared)
    while fitting:
        best = max(fitting, key=nearness)
        chosen.append(best[:budget])
        budget, claimed = budget - len(best), claimed - shared[best]
        fitting = [sentence for sentence in fitting if sentence != best and len(sentence) <= budget]
    edges = [*(unit.token for unit in units), len(tokens)]
    return [range(edges[each.start], edges[each.stop]) for each in sorted(chosen, key=attrgetter("start"))]


def _units(text: AnnotatedText, masked: MaskedText) -> list[_Unit]:
    """Split a text into units. A token that a tag covers in part, as in "5km", is one unit with it."""
    units: dict[int, _Unit] = {}
    for word in words_of(text, masked, len(text.tokens)):
        place = bisect_left(text.tokens, word.start + 1, key=attrgetter("end"))
        is_content = word.span or text.tokens[place].pos not in (*FUNCTION_POS, "PUNCT")
        units.setdefault(place, _Unit(place, word.lemma if is_content else ""))
    return list(units.values())


def _content(units: list[_Unit]) -> set[str]:
    return {unit.content for unit in units if unit.content}
