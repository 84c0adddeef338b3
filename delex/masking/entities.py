"""The entities of a pair: its mentions, linked and typed, with a user's corrections applied."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from delex.language.tokens import AnnotatedPair, AnnotatedText
from delex.masking.corrections import Correction, Place
from delex.masking.detection.mentions import Key, Mention, Name
from delex.masking.detection.names import describe
from delex.masking.detection.text_mentions import insert, mentions_in, mentions_of_pair, overlapping
from delex.masking.domains import domain_mentions
from delex.masking.linking import link
from delex.masking.policy import Policy


class Entity(NamedTuple):
    """The thing that one or more mentions refer to."""

    key: Key
    type: str
    supersense: str | None = None


LinkedMentions = list[tuple[Mention, Entity]]


def find_entities(
    pair: AnnotatedPair, policy: Policy, corrections: Sequence[Correction]
) -> tuple[LinkedMentions, LinkedMentions]:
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
            _add(texts, sides, correction)

    joins = link(*sides)
    surest: dict[Key, Mention] = {}
    for mention in (*sides[0], *sides[1]):
        key = joins.get(mention.key, mention.key)
        if key not in surest or _weight(mention) > _weight(surest[key]):
            surest[key] = mention
    entities = {key: _entity(key, mention) for key, mention in surest.items()}
    entities |= {key: entities[target] for key, target in joins.items()}
    claim, evidence = ([(mention, entities[mention.key]) for mention in side] for side in sides)
    if not corrections:
        return claim, evidence
    corrected = _CorrectedMentions(pair, (claim, evidence))
    for number, correction in enumerate(corrections):
        corrected.apply(correction, number)
    return corrected.by_side()


def shown_ranges(
    pair: AnnotatedPair, policy: Policy, corrections: Sequence[Correction]
) -> tuple[list[range], list[range]]:
    """The characters of the claim, and of the evidence, that the corrections ask to leave as typed."""
    shown: tuple[list[range], list[range]] = [], []
    if asked := [each for each in corrections if each.action == "show"]:
        sides = find_entities(pair, policy, corrections)
        mentions = _CorrectedMentions(pair, sides)
        for correction in asked:
            for place in mentions.reached_by(correction):
                shown[place.side].append(range(place.start, mentions.at[place].end))
            for side, start in correction.places_in(mentions.texts):
                end = start + len(correction.words)
                is_part_of_name = any(m.start <= start and end <= m.end for m, _ in sides[side])
                if not is_part_of_name:
                    shown[side].append(range(start, end))
    return shown


def broken_links(pair: AnnotatedPair, policy: Policy, corrections: Sequence[Correction]) -> list[Correction]:
    """The links among these corrections whose two ends are no longer one entity, once all have been made."""
    sides, texts = find_entities(pair, policy, corrections), (pair.claim.text, pair.evidence.text)

    def entities_spelt(words: str, place: Place | None) -> set[Key]:
        return {
            entity.key
            for side in (0, 1)
            for mention, entity in sides[side]
            if texts[side][mention.start : mention.end] == words and place in (None, (side, mention.start))
        }

    return [
        each
        for each in corrections
        if each.action == "link"
        and entities_spelt(each.words, each.place).isdisjoint(entities_spelt(each.target, each.target_place))
    ]


def _weight(mention: Mention) -> tuple[float, int]:
    """How much a mention counts in deciding its entity's type: the surest does, and of those the fullest."""
    return (mention.confidence, len(mention.key)) if isinstance(mention, Name) else (0, 0)


def _entity(key: Key, mention: Mention) -> Entity:
    return Entity(key, mention.type, mention.supersense if isinstance(mention, Name) else None)


def _add(texts: Sequence[AnnotatedText], sides: Sequence[list[Mention]], correction: Correction) -> None:
    """Make a correction's words mentions of one entity. If they are a mention already, longer ones stay whole."""
    keys = [
        mention.key
        for text, mentions in zip(texts, sides, strict=True)
        for mention in mentions
        if text.text[mention.start : mention.end] == correction.words
    ]
    is_known = bool(keys)
    for side, start in correction.places_in([text.text for text in texts]):
        text, mentions, end = texts[side], sides[side], start + len(correction.words)
        under = mentions_in(text).under(start, end)
        if under and not (is_known and any(m.start <= start and end <= m.end for m in mentions)):
            keys = keys or [describe(text.tokens, under[0], under[-1] + 1).key]
            insert(mentions, Mention(start, end, correction.target, keys[-1]))


class _CorrectedMentions:
    """The mentions of a pair by their places, each with an entity that corrections can change."""

    def __init__(self, pair: AnnotatedPair, sides: Sequence[LinkedMentions]) -> None:
        self.texts = pair.claim.text, pair.evidence.text
        placed = {Place(side, m.start): (m, entity) for side in (0, 1) for m, entity in sides[side]}
        self.at = {place: mention for place, (mention, _) in placed.items()}
        self._entities = {place: entity for place, (_, entity) in placed.items()}
        self._dropped: set[Place] = set()

    def reached_by(self, correction: Correction) -> list[Place]:
        """The mentions within a correction's scope."""
        spelt = self._spelt(correction.words)
        chosen = [place for place in spelt if place == correction.place]
        if correction.scope != "entity":
            return chosen if correction.scope == "mention" else spelt
        if correction.action == "unlink":  # an entity cannot leave itself, so one form of its name does
            keys = {self.at[place].key for place in spelt}
            return [place for place, mention in self.at.items() if mention.key in keys]
        entities = {self._identity(place) for place in chosen or spelt}
        return [
            p for p in self.at if self._identity(p) in entities and (p in spelt or p not in self._dropped)
        ]

    def apply(self, correction: Correction, number: int) -> None:
        """Make one correction. `number` tells it from the pair's others."""
        targets = [place for place in self._spelt(correction.target) if place not in self._dropped]
        target = correction.target_place if correction.target_place in targets else max(targets, default=None)
        for place in self.reached_by(correction):
            old = self._entities[place]
            if correction.action == "type":
                self._entities[place] = Entity(old.key, correction.target)
                self._dropped.discard(place)
            elif correction.action == "drop":
                self._dropped.add(place)
            elif correction.action == "unlink":
                self._entities[place] = old._replace(key=(*self.at[place].key, "#unlinked", str(number)))
            elif correction.action == "link" and target:
                self._entities[place] = self._entities[target]

    def by_side(self) -> tuple[LinkedMentions, LinkedMentions]:
        """The mentions that are left after the corrections, for the claim and for the evidence.

        Those of one entity that now differ in type are separate entities.
        """
        left = [place for place in self.at if place not in self._dropped]
        types = Counter(key for key, _ in set(map(self._identity, left)))
        sides: tuple[LinkedMentions, LinkedMentions] = [], []
        for place in left:
            entity = self._entities[place]
            if types[entity.key] > 1:
                entity = entity._replace(key=(*entity.key, "#type", entity.type))
            sides[place.side].append((self.at[place], entity))
        return sides

    def _identity(self, place: Place) -> tuple[Key, str]:
        return self._entities[place].key, self._entities[place].type

    def _spelt(self, words: str) -> list[Place]:
        return [p for p, mention in self.at.items() if self.texts[p.side][p.start : mention.end] == words]
