"""Mask an annotated pair under a policy: choose the entities and words to replace, and tag them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import partial
from heapq import merge
from typing import NamedTuple

from delex.corpora.pairs import Pair
from delex.language.annotation import annotate
from delex.language.tokens import AnnotatedPair, AnnotatedText
from delex.language.wordnet.hypernyms import hypernym_of
from delex.masking.corrections import Correction
from delex.masking.detection.mentions import Key, Mention, fold
from delex.masking.detection.text_mentions import mentions_in
from delex.masking.distinctive_words import distinctive_words
from delex.masking.entities import Entity, LinkedMentions, find_entities, shown_ranges
from delex.masking.masked import NO_SIDE, MaskedPair, MaskedText, Span, Tag
from delex.masking.policy import NAME_TYPES, PRESETS, Policy, policy_named
from delex.masking.pseudonyms import pseudonym_spans

# Cards and manifests record this. Raise it with a change that gives many texts other masks.
MASKER_VERSION = 2


class _Occurrence(NamedTuple):
    """Something to be tagged: an entity's mention, or a noun or verb that is replaced by its class.

    Those with equal keys get one tag.
    """

    start: int
    end: int
    key: Key
    type: str
    entity_type: str  # "" for a lifted word
    stop: str = ""


def mask(claim: str, evidence: str, masking: str = "oaner") -> MaskedPair:
    """Mask a claim and its evidence. `masking` is "lex", "oaner", "oaner-ss", "pseudonyms" or a policy file's path."""
    policy, pair = policy_named(masking), Pair(claim, evidence)
    return mask_pair(annotate(pair.claim, pair.evidence, [policy.recognizer]), policy)


def mask_all(pair: AnnotatedPair, corrections: Sequence[Correction] = ()) -> dict[str, MaskedPair]:
    """A pair under each of the paper's three maskings, by the preset's name."""
    return {name: mask_pair(pair, policy, corrections) for name, policy in PRESETS.items()}


def mask_pair(pair: AnnotatedPair, policy: Policy, corrections: Sequence[Correction] = ()) -> MaskedPair:
    """Mask an annotated pair under a policy.

    It must have been annotated with the policy's recognizer, if there is one.
    """
    if policy.masks_nothing:
        return MaskedPair(MaskedText(pair.claim.text, ()), MaskedText(pair.evidence.text, ()))

    pair = pair.as_seen_by(policy.recognizer)
    masked = _masked(pair, policy, corrections)
    claim, evidence = shown_ranges(pair, policy, corrections)
    return MaskedPair(masked.claim.showing(claim), masked.evidence.showing(evidence))


def _masked(pair: AnnotatedPair, policy: Policy, corrections: Sequence[Correction]) -> MaskedPair:
    """The pair with all that the policy hides replaced, before any words are shown again."""
    texts, mentioned = (pair.claim, pair.evidence), find_entities(pair, policy, corrections)
    sides = map(partial(_occurrences, policy), texts, mentioned)
    taken = mentions_in(pair.claim).lookalikes | mentions_in(pair.evidence).lookalikes
    claim, evidence = _numbered(sides, len(pair.claim.text), policy, taken)
    if policy.pseudonyms:
        words = distinctive_words(pair, mentioned, partial(_has_pseudonyms, policy))
        uncorrected = find_entities(pair, policy, ()) if corrections else mentioned
        dropped = map(_dropped, uncorrected, mentioned)
        claim, evidence = map(_merged, (claim, evidence), pseudonym_spans(pair, words), dropped)
    return MaskedPair(MaskedText(pair.claim.text, claim), MaskedText(pair.evidence.text, evidence))


def _numbered(
    sides: Iterable[Iterable[_Occurrence]], claim_length: int, policy: Policy, taken: Set[str]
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
        for start, end, key, type_, entity_type, stop in occurrences:
            type_ = type_ if policy.keeps_type else "entity" if entity_type else "word"
            while key not in tags:
                counts[type_, side] += 1
                tag = Tag(type_, side, counts[type_, side] * policy.keeps_number)
                if not (taken and tag.number and str(tag) in taken):
                    tags[key] = tag, offset + start
            spans.append(Span(start, end, *tags[key], entity_type, stop))
        numbered.append(tuple(spans))
    return numbered


def _has_pseudonyms(policy: Policy, entity: Entity) -> bool:
    return policy.pseudonyms and entity.type in NAME_TYPES and _is_masked(policy, entity)


def _is_masked(policy: Policy, entity: Entity) -> bool:
    return entity.type in policy.entity_types or entity.key[0] == "#term"


def _dropped(before: LinkedMentions, after: LinkedMentions) -> set[int]:
    """The characters that a user's corrections took out of every mention."""
    return _characters(m for m, _ in before) - _characters(m for m, _ in after)


def _characters(stretches: Iterable[Span | Mention]) -> set[int]:
    return {place for each in stretches for place in range(each.start, each.end)}


def _merged(tags: Sequence[Span], pseudonyms: Sequence[Span], dropped: set[int]) -> tuple[Span, ...]:
    """Merge one side's tags and pseudonyms into its spans, in order.

    A word gets no pseudonym where a tag hides it, or where a user said that it is no name.
    """
    spared = dropped | _characters(tags)
    return tuple(merge(tags, (span for span in pseudonyms if spared.isdisjoint(range(span.start, span.end)))))


def _occurrences(policy: Policy, text: AnnotatedText, mentioned: LinkedMentions) -> Iterator[_Occurrence]:
    lifts, stops = policy.lift == "supersense", mentions_in(text).shared_stops
    entities = (
        _Occurrence(
            mention.start,
            mention.end,
            entity.key,
            (lifts and entity.supersense) or entity.type,
            entity.type,
            "." if mention.end in stops else "",
        )
        for mention, entity in mentioned
        if _is_masked(policy, entity) and not _has_pseudonyms(policy, entity)
    )
    return merge(entities, _words(text, mentioned, policy)) if policy.lift != "none" else entities


def _words(text: AnnotatedText, mentioned: LinkedMentions, policy: Policy) -> Iterator[_Occurrence]:
    """Yield the common nouns and main verbs to be replaced.

    A lemma's first occurrence decides its class on both sides.
    """
    reading = mentions_in(text)
    skipped = reading.kept.union(*(reading.under(m.start, m.end) for m, _ in mentioned))
    for index, token in enumerate(text.tokens):
        if token.supersense and index not in skipped and _is_word(token.text):
            type_ = hypernym_of(token, policy.depth) if policy.lift == "hypernym" else token.supersense
            yield _Occurrence(token.start, token.end, ("#word", fold(token.lemma)), type_, "")


def _is_word(text: str) -> bool:
    """Whether a token is a real word. That rules out "%", "'s" and emoji, which the tagger may call nouns or verbs."""
    return len(text) > 1 and text[0].isascii() and text[0].isalpha()
