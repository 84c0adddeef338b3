"""Give each entity, and under OA-NER+SS each noun and verb, its numbered tag."""

from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import merge
from typing import NamedTuple

from delex.corpora.pairs import Pair
from delex.language.annotation import annotate
from delex.language.hypernyms import hypernym_of
from delex.language.other_recognizers import recognized
from delex.language.tokens import AnnotatedPair, AnnotatedText
from delex.masking.entities import Correction, Mentioned, find_entities
from delex.masking.masked import NO_SIDE, MaskedPair, MaskedText, Span, Tag
from delex.masking.mentions import Key, fold
from delex.masking.policy import PRESETS, Policy, policy_named
from delex.masking.reading import read

# Cards record this. Raise it with a change to the rules that makes shipped models need retraining.
MASKER_VERSION = 1


class _Thing(NamedTuple):
    """One occurrence of something that gets a tag."""

    start: int
    end: int
    key: Key
    type: str
    entity_type: str


def mask(claim: str, evidence: str, masking: str = "oaner") -> MaskedPair:
    """Mask a claim and its evidence. `masking` is "lex", "oaner", "oaner-ss" or a policy file's path."""
    policy, pair = policy_named(masking), Pair(claim, evidence)
    return mask_pair(annotate(pair.claim, pair.evidence), policy)


def mask_all(pair: AnnotatedPair, corrections: Sequence[Correction] = ()) -> dict[str, MaskedPair]:
    """By the name of each preset."""
    return {name: mask_pair(pair, policy, corrections) for name, policy in PRESETS.items()}


def mask_pair(pair: AnnotatedPair, policy: Policy, corrections: Sequence[Correction] = ()) -> MaskedPair:
    if policy.masks_nothing:
        return MaskedPair(MaskedText(pair.claim.text, ()), MaskedText(pair.evidence.text, ()))

    if name := policy.recognizer:
        pair = AnnotatedPair(recognized(pair.claim, name), recognized(pair.evidence, name))

    # A tag that the user's own text already spells is never given out.
    taken = read(pair.claim).lookalikes | read(pair.evidence).lookalikes
    tags: dict[Key, tuple[Tag, int]] = {}
    counts = Counter[tuple[str, str]]()
    masked, offset = [], 0
    for side, text, mentioned in zip(
        "ce" if policy.keeps_side else NO_SIDE * 2,
        (pair.claim, pair.evidence),
        find_entities(pair, policy, corrections),
        strict=True,
    ):
        spans = []
        for start, end, key, type_, entity_type in _things(text, mentioned, policy):
            type_ = type_ if policy.keeps_type else "entity" if entity_type else "word"
            while key not in tags:
                counts[type_, side] += 1
                tag = Tag(type_, side, counts[type_, side] * policy.keeps_number)
                if not (taken and tag.number and str(tag) in taken):
                    tags[key] = tag, offset + start
            spans.append(Span(start, end, *tags[key], entity_type))
        masked.append(MaskedText(text.text, tuple(spans)))
        offset += len(text.text)
    return MaskedPair(*masked)


def _things(text: AnnotatedText, mentioned: Mentioned, policy: Policy) -> Iterator[_Thing]:
    lifts = policy.lift == "supersense"
    entities = (
        _Thing(
            mention.start, mention.end, entity.key, (lifts and entity.supersense) or entity.type, entity.type
        )
        for mention, entity in mentioned
        if entity.type in policy.entity_types or entity.key[0] == "#term"
    )
    return merge(entities, _words(text, mentioned, policy)) if policy.lift != "none" else entities


def _words(text: AnnotatedText, mentioned: Mentioned, policy: Policy) -> Iterator[_Thing]:
    """Common nouns and main verbs. A lemma's first occurrence decides its class on both sides."""
    reading = read(text)
    skipped = reading.kept.union(*(reading.under(m.start, m.end) for m, _ in mentioned))
    for index, token in enumerate(text.tokens):
        if token.supersense and index not in skipped and _is_word(token.text):
            type_ = hypernym_of(token, policy.depth) if policy.lift == "hypernym" else token.supersense
            yield _Thing(token.start, token.end, ("#word", fold(token.lemma)), type_, "")


def _is_word(text: str) -> bool:
    """Rules out what the tagger calls a noun or verb for want of better: "%", "'s", emoji."""
    return len(text) > 1 and text[0].isascii() and text[0].isalpha()
