"""Give a claim the evidence of an unrelated pair, so that nothing in the pair decides it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import regex

from delex.corpora.draws import lot, random_order
from delex.corpora.pairs import MAX_CHARACTERS, Pair, texts_of
from delex.corpora.splits import groups_of
from delex.edits.interface import Edit
from delex.language.bulk import Texts, Work, map_pairs
from delex.language.tokens import AnnotatedPair
from delex.masking.detection.mentions import fold
from delex.masking.masker import mask_pair
from delex.masking.policy import PSEUDONYMS

_TRIES = 200  # texts that are considered for one claim
_CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "NUM"})
_WORD = regex.compile(r"\w+")


@dataclass(frozen=True)
class UnrelatedEvidence:
    """The perturbation that gives a claim another pair's evidence, once with real names and once with pseudonyms.

    The evidence is of another group, has none of the claim's names, and as few of its other words as can be found.
    Labels play no part in the choice. A pair gets no edit if there is no such evidence.
    """

    places: Sequence[int]  # of the pairs to edit. All the pairs offer their evidence.

    def edits(self, pairs: Sequence[Pair], work: Work) -> list[Edit]:
        moved = self._with_other_evidence(pairs, work)
        hidden = map_pairs(_with_pseudonyms, texts_of(moved.values()), work)
        return [
            Edit(place, "not supported", edited)
            for (place, pair), texts in zip(moved.items(), hidden, strict=True)
            for edited in (pair, Pair(*texts))
        ]

    def _with_other_evidence(self, pairs: Sequence[Pair], work: Work) -> dict[int, Pair]:
        groups = groups_of(pairs)
        used_by, claims_of = defaultdict[str, set[int]](set), defaultdict[str, set[str]](set)
        for pair, group in zip(pairs, groups.tolist(), strict=True):
            used_by[pair.evidence].add(group)
            claims_of[pair.evidence].add(pair.claim)
        texts = sorted(filter(str.strip, used_by), key=lot)
        words_in = cache(lambda text: frozenset(_WORD.findall(fold(text))))
        own = map_pairs(_telling_words, texts_of(pairs[place] for place in self.places), work)
        moved = {}
        # Each claim starts at a text of its own, so that few claims come to share one.
        starts = random_order(pairs[place] for place in self.places).argsort()
        for place, (names, words), start in zip(self.places, own, starts, strict=True):
            claim, first = pairs[place].claim, start * len(texts) // len(own)
            unrelated = [
                text
                for text in (texts[(first + step) % len(texts)] for step in range(min(_TRIES, len(texts))))
                if groups[place] not in used_by[text]
                and claim not in claims_of[text]
                and names.isdisjoint(words_in(text))
            ]
            if unrelated:
                shared = [len(words & words_in(text)) for text in unrelated]
                moved[place] = Pair(claim, unrelated[int(np.argmin(shared))])
        return moved


def _telling_words(pair: AnnotatedPair) -> tuple[set[str], set[str]]:
    """The distinctive words of the claim's names, and its content words, folded."""
    masked = mask_pair(pair, PSEUDONYMS).claim
    names = {
        word for span in masked.spans for word in _WORD.findall(fold(masked.words(span))) if len(word) > 1
    }
    return names, {fold(token.text) for token in pair.claim.tokens if token.pos in _CONTENT}


def _with_pseudonyms(pair: AnnotatedPair) -> Texts:
    masked = mask_pair(pair, PSEUDONYMS)
    return masked.claim.text[:MAX_CHARACTERS], masked.evidence.text[:MAX_CHARACTERS]
