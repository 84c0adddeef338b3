"""The entities of a pair: its mentions, linked and typed, with a user's corrections applied."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import regex

from delex.errors import DelexError
from delex.language.tokens import AnnotatedPair, AnnotatedText
from delex.masking.detection.mentions import Key, Mention, Name
from delex.masking.detection.names import describe
from delex.masking.detection.text_mentions import insert, mentions_in, mentions_of_pair, overlapping
from delex.masking.domains import domain_mentions
from delex.masking.linking import link
from delex.masking.policy import ENTITY_TYPES, Policy

Action = Literal["type", "drop", "link", "unlink"]


@dataclass(frozen=True, slots=True)
class Correction:
    """A user's word on an entity, which is named by its words so that it outlasts edits to the text.

    type:   `words` are an entity of type `target`; they are added if the recognizer missed them.
    drop:   the entity that `words` mention is no entity.
    link:   `words` and `target` mention one entity.
    unlink: `words` mention an entity of their own.
    """

    action: Action
    words: str
    target: str = ""

    def __post_init__(self) -> None:
        if self.action not in get_args(Action):
            raise DelexError(f"{self.action!r} is no correction. Use one of: {', '.join(get_args(Action))}.")
        if not self.words.strip():
            raise DelexError("Type the words to correct, as they stand in the claim or evidence.")
        if self.action == "type" and self.target not in ENTITY_TYPES:
            raise DelexError(f"{self.target!r} is no entity type. Use one of: {', '.join(ENTITY_TYPES)}.")


class Entity(NamedTuple):
    """The thing that one or more mentions refer to."""

    key: Key
    type: str
    supersense: str | None = None


Mentioned = list[tuple[Mention, Entity]]


def find_entities(
    pair: AnnotatedPair, policy: Policy, corrections: Sequence[Correction]
) -> tuple[Mentioned, Mentioned]:
    """The claim's and the evidence's mentions, in order, each with its entity."""
    texts = pair.claim, pair.evidence
    sides = mentions_of_pair(mentions_in(pair.claim), mentions_in(pair.evidence))
    if policy.recognizer or policy.terms:
        for text, mentions in zip(texts, sides, strict=True):
            for mention in domain_mentions(text, policy):
                under = mentions[slice(*overlapping(mentions, mention.start, mention.end))]
                if all(mention.start <= each.start and each.end <= mention.end for each in under):
                    insert(mentions, mention)  # a longer name stays whole: "Cancer Research UK"
    for correction in corrections:
        if correction.action == "type":
            _add(texts, sides, correction.words, correction.target)

    joins = link(*sides)
    surest: dict[Key, Mention] = {}
    for mention in (*sides[0], *sides[1]):
        key = joins.get(mention.key, mention.key)
        if key not in surest or _weight(mention) > _weight(surest[key]):
            surest[key] = mention
    entities = {key: _entity(key, mention) for key, mention in surest.items()}
    entities |= {key: entities[target] for key, target in joins.items()}

    for correction in corrections:
        named = {
            text.text[mention.start : mention.end].casefold(): mention
            for text, mentions in zip(texts, sides, strict=True)
            for mention in mentions
            if mention.key in entities or correction.action == "type"
        }
        if mention_ := named.get(correction.words.casefold()):
            entities = _corrected(entities, correction, mention_, named.get(correction.target.casefold()))
    claim, evidence = ([(m, entities[m.key]) for m in side if m.key in entities] for side in sides)
    return claim, evidence


def _weight(mention: Mention) -> tuple[int, int]:
    """A full name that the recognizer typed says most about an entity's type."""
    return (mention.certainty, len(mention.key)) if isinstance(mention, Name) else (0, 0)


def _entity(key: Key, mention: Mention) -> Entity:
    return Entity(key, mention.type, mention.supersense if isinstance(mention, Name) else None)


def _add(texts: Sequence[AnnotatedText], sides: Sequence[list[Mention]], words: str, type_: str) -> None:
    """Make the occurrences of the words mentions of one entity. If they are one already, longer ones stay."""
    pattern = regex.compile(
        rf"(?i)(?<!\w){regex.escape(words)}(?!\w)", cache_pattern=False
    )  # a visitor's words
    both = list(zip(texts, sides, strict=True))
    keys = [
        m.key for text, mentions in both for m in mentions if pattern.fullmatch(text.text[m.start : m.end])
    ]
    is_known = bool(keys)
    for text, mentions in both:
        for found in pattern.finditer(text.text):
            start, end = found.span()
            under = mentions_in(text).under(start, end)
            if under and not (is_known and any(m.start <= start and end <= m.end for m in mentions)):
                keys = keys or [describe(text.tokens, under[0], under[-1] + 1).key]
                insert(mentions, Mention(start, end, type_, keys[-1]))


def _corrected(
    entities: dict[Key, Entity], correction: Correction, mention: Mention, target: Mention | None
) -> dict[Key, Entity]:
    old = entities.get(mention.key, _entity(mention.key, mention))
    if correction.action == "drop":
        return {key: entity for key, entity in entities.items() if entity != old}
    if correction.action == "unlink":
        return entities | {mention.key: old._replace(key=("#unlinked", *mention.key))}
    if correction.action == "link":
        new = entities[target.key] if target else old
    else:
        new = Entity(old.key, correction.target)
    return {key: new if entity == old else entity for key, entity in entities.items()} | {mention.key: new}
