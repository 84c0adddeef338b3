"""Find the entities of a pair that a name could replace, and say where a swap would change more than a name."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from delex.edits.replacement_names import REPLACEMENT_NAMES
from delex.edits.swappable import Doubt, Stretch, Swappable, folded, name_words
from delex.errors import DelexError
from delex.language.tokens import AnnotatedPair, Token
from delex.masking.corrections import Correction
from delex.masking.detection.mentions import SURE, Key, Mention, Name
from delex.masking.detection.person_names import PARTICLES
from delex.masking.detection.text_mentions import mentions_in
from delex.masking.distinctive_words import DistinctiveWord, WordOccurrence, distinctive_words
from delex.masking.entities import Entity, find_entities
from delex.masking.masked import Tag
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER
from delex.masking.pronouns import PRONOUNS, Gender, genders

_LIKELY = 0.5  # the tagger's probability for a type, above which it outweighs all the others
_STEM = 5  # letters: a word that begins with so long a name is formed from it, as "Kennedys" is
_MOST_ENTITIES = 50  # of one pair. Each is checked against the whole pair, so all would take quadratic time


class EntityMention(NamedTuple):
    """A mention with its entity, and its place among the tokens of its text."""

    side: int
    mention: Mention
    entity: Entity
    words: str
    tokens: Sequence[Token]  # of the whole text
    own: range

    @classmethod
    def of(cls, pair: AnnotatedPair, side: int, mention: Mention, entity: Entity) -> "EntityMention":
        text = (pair.claim, pair.evidence)[side]
        tokens, words = text.tokens, text.text[mention.start : mention.end]
        first, stop = (
            bisect_left(tokens, at, key=attrgetter("start")) for at in (mention.start, mention.end)
        )
        return cls(side, mention, entity, words, tokens, range(min(first, stop - 1), stop))

    @property
    def stretch(self) -> Stretch:
        """The mention's characters. The "the" of "the Hague" goes with them, but not that of "the Obama years"."""
        before = self.tokens[self.own.start - 1]
        is_own = self.own.start > 0 and before.text.lower() == "the" and before.head in self.own
        article = before.start if is_own and self.entity.type in ("location", "organization") else None
        return Stretch(self.side, self.mention.start, self.mention.end, article)


def entities_of(
    pair: AnnotatedPair,
    corrections: Sequence[Correction] = (),
    types: Collection[str] = (),
    shared: bool = False,
    called: str = "",
) -> list[Swappable]:
    """Up to 50 of the pair's entities: first those of a type that has replacement names, and those on both sides.

    Args:
        corrections: The user's, which decide what is an entity.
        types: If there are any, only entities of these types are returned.
        shared: Whether to return only those that both sides name.
        called: If given, only the entities with this tag, or with these words in their name, are returned.
    """
    corrections = [fix for fix in corrections if fix.action != "show"]
    masked, mentioned = mask_pair(pair, OANER, corrections), find_entities(pair, OANER, corrections)
    by_tag: dict[Tag, list[EntityMention]] = defaultdict(list)
    for side, text in enumerate((masked.claim, masked.evidence)):
        tags = {span.start: span.tag for span in text.spans}
        for mention, entity in mentioned[side]:
            if mention.start in tags:
                by_tag[tags[mention.start]].append(EntityMention.of(pair, side, mention, entity))

    def is_on_both_sides(tag: Tag) -> bool:
        return by_tag[tag][0].side != by_tag[tag][-1].side

    def is_called(tag: Tag) -> bool:
        name = max((located.words for located in by_tag[tag]), key=len)
        return called.casefold() == str(tag) or called.casefold() in name.casefold()

    ranked = sorted(by_tag, key=lambda tag: (tag.type not in REPLACEMENT_NAMES, not is_on_both_sides(tag)))
    wanted = [
        tag
        for tag in ranked
        if (not types or tag.type in types) and (not shared or is_on_both_sides(tag)) and is_called(tag)
    ]
    if not wanted:
        return []
    words, gender_of = distinctive_words(pair, mentioned, lambda _: True), genders(pair, mentioned)
    names = _Names(pair, by_tag, words, corrections)
    return [names.swappable(tag, gender_of) for tag in wanted[:_MOST_ENTITIES]]


def entity_named(pair: AnnotatedPair, words: str | None) -> Swappable:
    """Find a pair's entity by any words of its name or by its tag. With no `words`, it is the first entity."""
    if entities := entities_of(pair, called=words or ""):
        return entities[0]
    names = ", ".join(entity.name for entity in entities_of(pair))
    raise DelexError(f"No such name was found in the pair. It has: {names or 'none'}.")


def _is_surely_of_its_type(named: Sequence[EntityMention]) -> bool:
    """Whether the tagger is sure of the entity's type at one mention, and leans to another type at none."""
    names = [located.mention for located in named if isinstance(located.mention, Name)]
    is_corrected = len(names) < len(named)  # the user said what it is
    is_agreed = {name.type for name in names if name.confidence > _LIKELY} == {named[0].entity.type}
    return is_corrected or (is_agreed and any(name.confidence >= SURE for name in names))


class _Names:
    """All the names of one pair, word by word."""

    def __init__(
        self,
        pair: AnnotatedPair,
        by_tag: dict[Tag, list[EntityMention]],
        words: Sequence[DistinctiveWord],
        corrections: Sequence[Correction],
    ) -> None:
        self._texts, self._by_tag = (pair.claim.text, pair.evidence.text), by_tag
        self._corrections = corrections
        self._stops = mentions_in(pair.claim).shared_stops, mentions_in(pair.evidence).shared_stops
        self._all = [located for named in by_tag.values() for located in named]
        self._words: dict[Entity, list[DistinctiveWord]] = defaultdict(list)
        for word in words:
            for entity in dict.fromkeys(use.entity for use in word.uses if use.entity):
                self._words[entity].append(word)
        tokens = [
            (side, token) for side, text in enumerate((pair.claim, pair.evidence)) for token in text.tokens
        ]
        self._namelike = [
            (side, token, folded(token.text))
            for side, token in tokens
            if token.text[0].isupper() or (token.usage == "name" and token.text[0].isalpha())
        ]
        in_mentions = (located.words for located in self._all)
        rare = (token.text for _, token, _ in self._namelike if token.usage != "common")
        self._taken = frozenset(name_words(" ".join([*in_mentions, *rare])))
        pronouns = {PRONOUNS[said] for _, token in tokens if (said := token.text.lower()) in PRONOUNS}
        self._only_gender = pronouns.pop() if len(pronouns) == 1 else None
        self._set_apart = {place for fix in corrections for place in fix.places_in(self._texts)}

    def swappable(self, tag: Tag, gender_of: Mapping[Key, Gender | None]) -> Swappable:
        """The entity with this tag. `gender_of` is what `genders` found in the pair."""
        named = self._by_tag[tag]
        entity, mentions = named[0].entity, [located.stretch for located in named]
        all_words, gender = self._words[entity], gender_of.get(entity.key)
        # In "University of Warsaw" the name is the whole, so "Warsaw" elsewhere is no part of it.
        is_its_words = tag.type == "person" or any(
            use[:3] == mention[:3] for word in all_words for use in word.uses for mention in mentions
        )

        def is_replaced(use: WordOccurrence) -> bool:
            if any(mention.holds(use) for mention in mentions):
                return True
            if use.form == "initial" or (use.side, use.start) in self._set_apart:
                return False
            return is_its_words and (tag.type == "location" or use.form == "plain")

        words = [replace(word, uses=tuple(filter(is_replaced, word.uses))) for word in all_words]
        words = [word for word in words if word.uses]
        doubt = next(self._doubts(named, words), None) if tag.type in REPLACEMENT_NAMES else None
        if entity.key in gender_of and not gender:  # the pair speaks of this name as both "he" and "she"
            doubt = doubt or "no name fits"
        gender = (gender or self._only_gender) if tag.type == "person" else None
        names = [located.mention for located in named if isinstance(located.mention, Name)]
        label = max(names, key=attrgetter("confidence")).label if names and tag.type == "misc" else tag.type
        return Swappable(
            self._texts,
            tag,
            mentions,
            words,
            self._taken,
            gender,
            doubt,
            self._corrections,
            label,
            self._stops,
        )

    def _doubts(self, named: Sequence[EntityMention], words: Sequence[DistinctiveWord]) -> Iterator[Doubt]:
        entity, uses = named[0].entity, [use for word in words for use in word.uses]
        if not _is_surely_of_its_type(named):
            yield "type"
        strays = {(use.side, use.start, use.end): use for use in uses if use.entity not in (None, entity)}
        for other in self._all:
            is_a_whole_name = strays.get((other.side, other.mention.start, other.mention.end))
            if is_a_whole_name and is_a_whole_name.form == "plain" and other.entity.type != entity.type:
                yield "type"  # "Michael Jordan" and "Jordan", which may be the country
        if entity.type != "person" and any(use.entity and use.entity.type == "person" for use in uses):
            yield "type"  # "Paris", beside "Paris Hilton"
        if self._leaves_a_word([located.stretch for located in named], self._words[entity], uses):
            yield "word left"
        if entity.type == "person" and self._has_other_given_name(words):
            yield "other given name"

    def _leaves_a_word(
        self,
        mentions: Sequence[Stretch],
        words: Sequence[DistinctiveWord],
        replaced: Sequence[WordOccurrence],
    ) -> bool:
        """Whether a word of the name would still stand in the pair, or a word that is formed from one."""
        own = {
            folded(self._texts[p.side][p.start : p.end]) for w in words for p in w.uses if p.form != "initial"
        }
        stems = tuple(word for word in own if len(word) >= _STEM)
        stretches = [*mentions, *(Stretch(*use[:3]) for use in replaced)]
        gone = {(stretch.side, at) for stretch in stretches for at in range(stretch.start, stretch.end)}
        return any(
            gone.isdisjoint((side, at) for at in range(token.start, token.end))
            for side, token, word in self._namelike
            if word in own or (word.startswith(stems) and token.usage != "common")
        )

    def _has_other_given_name(self, words: Sequence[DistinctiveWord]) -> bool:
        """Whether only the claim has a given name, and the evidence puts another before the surname.

        A reader knows that "Bill Clinton" is "William Jefferson Clinton". With other names, nobody could.
        """
        given = [word for word in words if word.role == "given name"]
        if not any(all(use.side == 0 for use in word.uses) for word in given):
            return False
        in_claim = [word for word in words if not word.uses[0].side]
        surnames = [use for word in in_claim if word.role == "surname" for use in word.uses if use.side]
        starts = {use[:2] for word in in_claim for use in word.uses}
        return any(
            other.stretch[:2] not in starts and any(map(other.stretch.holds, surnames))
            for other in self._all
            if other.entity.type == "person" and other.tokens[other.own.start].text not in PARTICLES
        )
