"""Check whether an entity is surely of the type that the recognizer gave it. The recognizer alone is often wrong."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple, cast

from delex.language.lexicon import lexicon
from delex.language.tokens import AnnotatedPair, Token
from delex.language.wordnet.supersenses import senses
from delex.masking.detection.mentions import Certainty, Mention, Name, fold
from delex.masking.detection.names import BODIES
from delex.masking.detection.personhood import is_said_of_a_person
from delex.masking.detection.titles import is_rank
from delex.masking.entities import Entity
from delex.masking.pronouns import Gender, descriptions
from delex.perturbation.swappable import Stretch

# The supersenses of what a work, a product, a band or a place is said to be: "is a song", "the film Rocky".
_THINGS = frozenset("communication artifact group location event substance animal plant food object".split())
# Those of them that fit each type. A "country" is a group, and a "port" an artifact.
_FITTING = {"location": {"location", "object", "group", "artifact"}, "organization": {"group"}}
_ORGANIZATIONS = BODIES | frozenset(
    "band team network firm channel studio school label league airline".split()
)
_OPENING_QUOTES, _CLOSING_QUOTES = ('"', "“", "‘", "'", "``"), ('"', "”", "’", "'", "''")


class EntityMention(NamedTuple):
    """A mention with its entity, and its place among the tokens of its text."""

    side: int
    mention: Mention
    entity: Entity
    tokens: Sequence[Token]  # of the whole text
    own: range

    @classmethod
    def of(cls, pair: AnnotatedPair, side: int, mention: Mention, entity: Entity) -> "EntityMention":
        tokens = (pair.claim, pair.evidence)[side].tokens
        first, stop = (
            bisect_left(tokens, at, key=attrgetter("start")) for at in (mention.start, mention.end)
        )
        return cls(side, mention, entity, tokens, range(min(first, stop - 1), stop))

    @property
    def before(self) -> Token | None:
        return self.tokens[self.own.start - 1] if self.own.start else None

    @property
    def follows_the(self) -> bool:
        """Whether "the" belongs to this name, as in "the Beatles". In "the Obama years" it belongs to another noun."""
        return bool(self.before and self.before.text.lower() == "the" and self.before.head in self.own)

    @property
    def stretch(self) -> Stretch:
        loses_article = self.follows_the and self.entity.type in ("location", "organization")
        article = self.before.start if self.before and loses_article else None
        return Stretch(self.side, self.mention.start, self.mention.end, article)


def is_surely_of_its_type(named: Sequence[EntityMention], gender: Gender | None) -> bool:
    """Whether something beside the recognizer confirms a person, location or organization, and nothing contradicts it.

    Args:
        named: The mentions of one entity.
        gender: How the pair speaks of it, if as "he" or "she".
    """
    type_ = named[0].entity.type
    if any(not isinstance(each.mention, Name) for each in named):  # the user said what it is
        return True
    called = [noun for each in named for noun in _called(each)]
    things = {noun.supersense for noun in called if type_ != "person" or not _can_be_a_person(noun)} & _THINGS
    if any(map(_is_quoted, named)) or things - _FITTING.get(type_, set()):
        return False
    if type_ == "person":
        is_a_thing = any(each.follows_the or _follows_a_thing(each) for each in named)
        return not is_a_thing and any(_is_personal(each, gender) for each in named)
    names = [each.mention for each in named if isinstance(each.mention, Name)]
    if any(name.known_as == type_ for name in names):
        return True
    if type_ == "location":
        return bool(things & {"location", "object"}) or any(
            name.is_place and not name.plain[-1] for name in names
        )
    return any(noun.lemma in _ORGANIZATIONS for noun in called) or any(
        name.is_acronym or not BODIES.isdisjoint((name.key[0], name.key[-1])) for name in names
    )


def _is_personal(named: EntityMention, gender: Gender | None) -> bool:
    """Whether this mention is a full name or a known one, or its sentence says what is said only of people."""
    name, own = cast(Name, named.mention), [named.tokens[index] for index in named.own]
    is_ordinary = all(token.usage in ("common", "either") for token in own) and name.plain[-1]
    has_given_name = fold(own[0].text) in lexicon().given_names and not is_ordinary  # not "Pearl Jam"
    is_code = any(name.capitals) or any(map(str.isdigit, "".join(name.key)))
    return bool(
        (len(name.key) > 1 and not is_code and (has_given_name or not any(name.plain) or gender))
        or name.certainty is Certainty.SENTENCE
        or name.known_as == "person"
        or (has_given_name and not name.plain[0])
        or (named.before and is_rank(named.before))
        or (gender and any(token.dep in ("nsubj", "nsubjpass") for token in own))
        or is_said_of_a_person(named.tokens, named.own[-1])
    )


def _is_quoted(named: EntityMention) -> bool:
    """Whether the name stands in quotation marks, as a song's title does."""
    after = named.tokens[named.own.stop : named.own.stop + 2]
    closing = after[1:] if after and after[0].text in ",." else after[:1]
    opens = named.before is not None and named.before.text in _OPENING_QUOTES
    return opens and any(token.text in _CLOSING_QUOTES for token in closing)


def _called(named: EntityMention) -> list[Token]:
    """The nouns that the text uses to say what this entity is: "is a song", "the film Rocky", "Rocky (film)"."""
    tokens, own = named.tokens, named.own
    nouns = [t for t in descriptions(tokens, own) if t.dep != "attr" or tokens[t.head].lemma == "be"]
    after = [token.text for token in tokens[own.stop : own.stop + 5]]
    if after[:1] == ["("] and ")" in after:
        nouns.append(tokens[own.stop + after.index(")") - 1])
    return nouns


def _follows_a_thing(named: EntityMention) -> bool:
    """Whether the name's last modifier is a noun that is never a person: "the novel Jane Eyre".

    WordNet decides what is a noun, because the tagger takes "single" and "novel" for adjectives there.
    """
    word = named.before
    if not word or word.head not in named.own or word.dep not in ("compound", "amod", "nmod"):
        return False
    return word.cased.islower() and bool(_noun_classes(word)) and not _can_be_a_person(word)


def _can_be_a_person(noun: Token) -> bool:
    """Whether WordNet has a sense of this noun that is a person, as it has for "star" and "character"."""
    return "noun.person" in _noun_classes(noun)


def _noun_classes(word: Token) -> set[str]:
    return {senses().classes[sense[0]] for sense in senses().lemmas.get(f"noun {word.lemma.lower()}", ())}
