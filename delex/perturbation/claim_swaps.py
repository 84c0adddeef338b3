"""Claim-only swaps as training rows: with another name in the claim, the evidence no longer supports it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from delex.corpora.labels import Meaning, meaning_of
from delex.corpora.pairs import Pair, texts_of
from delex.language.bulk import Work, map_pairs
from delex.language.tokens import AnnotatedPair
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER
from delex.perturbation.name_swaps import Swappable, entities_of
from delex.perturbation.replacement_names import REPLACEMENT_NAMES

_TYPES = ("person", "location", "organization", "misc")
_TRIES = 10


class _Candidate(NamedTuple):
    entity: Swappable
    is_subject: bool  # a person whom both the claim and the evidence are about


def claim_swaps(pairs: Sequence[Pair], most: int, work: Work) -> list[Pair]:
    """Swapped pairs, labelled "non-entailment". Where the name is the person whom both texts are about,
    the evidence is then about someone else, so up to half are labelled "not enough info".

    The new names are those of other rows, less the ones that tests swap in.
    """
    random = np.random.default_rng(0)
    found = map_pairs(_candidates, texts_of(pairs), work)
    reserved = {name for names in REPLACEMENT_NAMES.values() for name in names}
    names: dict[str, list[str]] = defaultdict(list)
    for entity, _ in (
        each for candidates in found for each in candidates if each.entity.name not in reserved
    ):
        names[entity.tag.type].append(entity.name)

    rows: dict[Meaning, list[Pair]] = {Meaning.NEITHER: [], Meaning.NOT_SUPPORTS: []}
    for index in random.permutation(len(pairs)):
        meaning, candidates = meaning_of(str(pairs[index].label)), found[index]
        subjects = [each for each in candidates if each.is_subject]
        if (
            subjects
            and meaning in (Meaning.SUPPORTS, Meaning.REFUTES)
            and len(rows[Meaning.NEITHER]) < most // 2
        ):
            entity, label = subjects[0].entity, Meaning.NEITHER
        elif candidates and meaning is Meaning.SUPPORTS:
            entity, label = candidates[random.integers(len(candidates))].entity, Meaning.NOT_SUPPORTS
        else:
            continue
        pool = names[entity.tag.type]
        tried = (pool[place] for place in random.integers(len(pool), size=_TRIES)) if pool else ()
        if name := next(filter(entity.admits, tried), None):
            swapped = entity.swapped(name, "claim")
            rows[label].append(Pair(swapped.claim, swapped.evidence, label.value))
    return [*rows[Meaning.NEITHER], *rows[Meaning.NOT_SUPPORTS]][:most]


def _candidates(pair: AnnotatedPair) -> list[_Candidate]:
    masked = mask_pair(pair, OANER)
    subjects = [
        {
            span.tag
            for span in side.spans
            for token in text.tokens
            if span.start <= token.start < span.end and token.dep in ("nsubj", "nsubjpass")
        }
        for text, side in ((pair.claim, masked.claim), (pair.evidence, masked.evidence))
    ]
    return [
        _Candidate(entity, entity.tag.type == "person" and entity.tag in subjects[0] & subjects[1])
        for entity in entities_of(masked)
        if entity.is_on_both_sides and entity.tag.type in _TYPES
    ]
