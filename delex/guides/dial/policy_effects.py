"""What a policy does to a corpus: how far it shrinks the vocabulary, and which pairs it makes identical."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from delex.corpora.pairs import MAX_CHARACTERS, Pair, texts_of
from delex.language.bulk import Work, map_pairs
from delex.language.tokens import AnnotatedPair
from delex.masking.masker import mask_pair
from delex.masking.policy import Policy
from delex.nli.inputs import model_input

_Read = tuple[tuple[str, ...], ...]


class PolicyEffects(NamedTuple):
    """A corpus's vocabulary and collisions under one policy."""

    vocabulary: int  # distinct words and tags, without letter case
    collisions: list[list[int]]  # sets of rows that differ in text and in label, and are masked alike


def policy_effects(pairs: Sequence[Pair], policy: Policy, work: Work) -> PolicyEffects:
    read = map_pairs(partial(_read, policy), texts_of(pairs), work, [policy.recognizer])
    alike = defaultdict(list)
    for row, (pair, sides) in enumerate(zip(pairs, read, strict=True)):
        if pair.label:
            alike[sides].append(row)
    collisions = [
        rows
        for rows in alike.values()
        if len({pairs[row].label for row in rows}) > 1
        and len({"".join(f"{pairs[row].claim}|{pairs[row].evidence}".lower().split()) for row in rows}) > 1
    ]
    return PolicyEffects(len({word for sides in read for side in sides for word in side}), collisions)


def _read(policy: Policy, pair: AnnotatedPair) -> _Read:
    words = model_input(pair, mask_pair(pair, policy), MAX_CHARACTERS, MAX_CHARACTERS).words
    return tuple(tuple(sys.intern(word.text.lower()) for word in side) for side in words)
