"""Give each distinct thing its tag: its type, its side, and the next free number."""

from collections import Counter
from collections.abc import Iterable, Set
from typing import NamedTuple

from delex.masking.detection.mentions import Key
from delex.masking.masked import NO_SIDE, Span, Tag
from delex.masking.policy import Policy


class Occurrence(NamedTuple):
    """Something to be tagged: an entity's mention, or a noun or verb that is replaced by its class.

    Those with equal keys get one tag.
    """

    start: int
    end: int
    key: Key
    type: str
    entity_type: str  # "" for a lifted word


def number_tags(
    sides: Iterable[Iterable[Occurrence]], claim_length: int, policy: Policy, taken: Set[str]
) -> list[tuple[Span, ...]]:
    """Give each occurrence its numbered tag, and return the claim's spans and the evidence's.

    A tag in `taken`, which the text already spells, is skipped.
    """
    tags: dict[Key, tuple[Tag, int]] = {}
    counts = Counter[tuple[str, str]]()
    numbered = []
    letters = "ce" if policy.keeps_side else NO_SIDE * 2
    for side, offset, occurrences in zip(letters, (0, claim_length), sides, strict=True):
        spans = []
        for start, end, key, type_, entity_type in occurrences:
            type_ = type_ if policy.keeps_type else "entity" if entity_type else "word"
            while key not in tags:
                counts[type_, side] += 1
                tag = Tag(type_, side, counts[type_, side] * policy.keeps_number)
                if not (taken and tag.number and str(tag) in taken):
                    tags[key] = tag, offset + start
            spans.append(Span(start, end, *tags[key], entity_type))
        numbered.append(tuple(spans))
    return numbered
