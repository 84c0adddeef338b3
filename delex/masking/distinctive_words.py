"""The words that make a pair's names distinctive, each with every place where it stands.

Whoever replaces names word by word starts here: pseudonyms put invented words in those places, and name swaps
real ones. "Beethoven" and "Ludwig van Beethoven" then overlap as they did, whether or not they were linked.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise, product
from typing import Literal, NamedTuple

import regex

from delex.language.lexicon import lexicon
from delex.language.spelling import INVISIBLE, NormalizedText, respell
from delex.language.tokens import AnnotatedPair
from delex.masking.detection.mentions import NEGATION, SMALL_WORDS, Key, Mention, Name, fold
from delex.masking.detection.person_names import GENERATIONS, PARTICLES
from delex.masking.entities import Entity, LinkedMentions
from delex.masking.linking import merge
from delex.masking.nationalities import is_formed_from, meanings_of, places_of
from delex.masking.policy import NAME_TYPES
from delex.masking.pronouns import Gender, genders

Role = Literal["given name", "surname", "location", "organization", "misc"]
# How a word stands in one place: "Texas", "Texan", "Texans", or the "F" of "John F. Kennedy".
Form = Literal["plain", "nationality", "people", "initial"]

# Words that say what sort of thing a name belongs to, or which one of several. They stay in every name but a person's.
_GENERIC = frozenset(
    """university college school institute academy association agency council committee department ministry union
    party league club team company corporation inc corp co ltd llc plc fc group records pictures studios films
    entertainment productions airlines airways bank army navy force church museum library hospital court congress
    parliament senate government network news press award prize medal festival championship cup games war
    battle island islands isles river lake sea ocean bay mount mt mountain mountains valley desert city county
    state province republic empire park street avenue road bridge airport station tower hall stadium theatre
    theater center centre saint st north south east west northern southern eastern western central awards
    part volume season episode series film tv""".split()
)
_PERSONAL = ("given name", "surname")
_CUT_SHORT = 3  # letters that a short form of a given name has at least, and lacks at least
_FUNCTION_WORDS = SMALL_WORDS | NEGATION | {"s", "vs", "as", "is", "are"}
_ENCODED = regex.compile(rf"&(?:amp;)?#?\w{{1,10}};|&amp;|{INVISIBLE.pattern}")
# Capitals with an ampersand between them are one word: "AT&T".
_WORD = regex.compile(
    r"(?:\p{L}\.){2,}|\p{Lu}+&\p{Lu}+\b|\p{Lu} & \p{Lu}\b|[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:['’](?![sS]\b)[\p{L}\p{M}]+)*"
)
# In a person's name each initial is a word, and a hyphen before a small letter is within one: "Ki-moon".
_PERSONS_WORD = regex.compile(
    r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:['’](?![sS]\b)[\p{L}\p{M}]+|-[\p{Ll}\p{M}]+)*"
)
# An address, a pronunciation or a spelling in another script has no words of which some could stay.
_INDIVISIBLE = regex.compile(
    r"(?V1)^\S*(?:@|://|www\.|doi:)\S*$|^[^A-Za-z]*[\p{L}--\p{Latin}][^A-Za-z]*$|^\P{Lu}*\p{Block=IPA_Extensions}"
)


class WordOccurrence(NamedTuple):
    """One occurrence of a word, at characters `start` to `end` of the claim (side 0) or the evidence (side 1)."""

    side: int
    start: int
    end: int
    form: Form
    entity: Entity | None  # whose name it is a part of; None where the recognizer saw no name


@dataclass(frozen=True, slots=True)
class DistinctiveWord:
    """A distinctive word of one or more names, with all its occurrences.

    "Texas" and "Texan" are one, and so are "United States" and "U.S.".
    """

    role: Role
    gender: Gender | None  # of the person whose name it is, where the pair tells
    uses: tuple[WordOccurrence, ...]  # in the order of reading
    # Words with the same value here must begin alike, because one initial could stand for any of them.
    initial: str | None = None


class _Found(NamedTuple):
    """One word of a text, before it is joined with the others like it."""

    key: str  # folded
    use: WordOccurrence
    role: Role
    name_length: int = 0  # in distinctive words: the fullest name says most about a word's role
    surname: str = ""  # folded, of the person's name that the word stands in
    name: tuple[int, int] = (0, 0)  # the characters of that name, whatever its type


def distinctive_words(
    pair: AnnotatedPair, mentioned: Sequence[LinkedMentions], is_chosen: Callable[[Entity], bool]
) -> list[DistinctiveWord]:
    """The words to replace so that nothing distinctive is left of some names.

    Args:
        mentioned: the claim's and the evidence's mentions, from `find_entities`.
        is_chosen: whether an entity's name is to be replaced. Dates and amounts never are.

    Returns:
        The words in the order of their first uses. No two uses overlap. A word of a chosen name has all
        its uses, also those in other names, unless it is an ordinary word there: "West" in "West Virginia".
    """
    gender_of, decoded = genders(pair, mentioned), (_decoded(pair.claim.text), _decoded(pair.evidence.text))
    texts = [each.text for each in decoded]
    mentioned = [
        [(replace(m, start=bisect_left(at, m.start), end=bisect_left(at, m.end)), e) for m, e in mentions]
        for (_, at), mentions in zip(decoded, mentioned, strict=True)
    ]
    spelt = [set(_WORD.findall(text)) for text in texts]
    found = [
        word._replace(name=(mention.start, mention.end))
        for side, mentions in enumerate(mentioned)
        for mention, entity in mentions
        if entity.type in NAME_TYPES
        for word in _words_of_name(texts[side], side, mention, entity)
    ]
    found = [word for word in found if not _is_a_word_on_the_other_side(word, spelt[1 - word.use.side])]
    found += _other_occurrences(texts, mentioned, found)
    same = {each.key: each.key for each in found}  # each key, with the one that stands for all its forms
    spelt_out = dict(_abbreviations(texts, found))
    for key, other in chain(spelt_out.items(), _variants(found), _same_places(found, spelt_out)):
        merge(same, key, other)
    by_word: dict[str, list[_Found]] = defaultdict(list)
    for each in sorted(found, key=lambda each: each.use[:2]):
        by_word[same[each.key]].append(each)

    def as_typed(use: WordOccurrence) -> WordOccurrence:
        offsets = decoded[use.side].offsets
        return use._replace(start=offsets[use.start], end=offsets[use.end])

    initials = {same[key]: initial for key, initial in _open_initials(found, spelt_out)}
    words = []
    for key, group in by_word.items():
        if chosen := [each for each in group if each.use.entity and is_chosen(each.use.entity)]:
            fullest = max(chosen, key=lambda each: (each.role in _PERSONAL, each.name_length))
            gender = fullest.use.entity and gender_of.get(fullest.use.entity.key)
            uses = tuple(as_typed(each.use) for each in group)
            words.append(DistinctiveWord(fullest.role, gender, uses, initials.get(key)))
    return words


def _decoded(text: str) -> NormalizedText:
    """The text with a character in place of each HTML reference, such as "&eacute;", and no invisible ones.

    Its tags stay.
    """
    parts: list[str] = []
    offsets: list[int] = []
    position = 0
    for found in _ENCODED.finditer(text):
        character, places = respell(found[0])
        parts += text[position : found.start()], character
        offsets += *range(position, found.start()), *(found.start() + at for at in places[:-1])
        position = found.end()
    return NormalizedText("".join(parts) + text[position:], [*offsets, *range(position, len(text) + 1)])


def _words_of_name(text: str, side: int, mention: Mention, entity: Entity) -> Iterator[_Found]:
    name = text[mention.start : mention.end]
    role: Role = (
        "location"
        if entity.type == "location"
        else "organization"
        if entity.type == "organization"
        else "misc"
    )
    whole = WordOccurrence(side, mention.start, mention.end, "plain", entity)
    if entity.type == "person" and (words := list(_words_of_person(text, whole))):
        yield from words
        return
    if _INDIVISIBLE.search(name):
        yield _Found(fold(name), whole, role, 1)
        return

    matches = [m for m in _WORD.finditer(text, mention.start, mention.end) if _may_be_distinctive(fold(m[0]))]
    if isinstance(mention, Name) and not text.replace("I", "i").islower():  # "the due date" is not the film
        matches = [m for m in matches if not (m[0].islower() and _is_ordinary(m[0]))]
    has_place = False
    for first, second in pairwise(list(matches)):  # "United States" is one word, also within a longer name
        phrase = fold(text[first.start() : second.end()])
        is_plain = _is_ordinary(first[0]) and _is_ordinary(second[0])
        if (
            is_plain
            and first in matches
            and lexicon().kinds.get(phrase) == "location"
            and fold(first[0]) not in _GENERIC
        ):
            matches = [match for match in matches if match not in (first, second)]
            end = (first if fold(second[0]) in _GENERIC else second).end()  # the "Sea" of "Red Sea" stays
            yield _Found(
                fold(text[first.start() : end]), whole._replace(start=first.start(), end=end), "location", 1
            )
            has_place = True
    own = [m for m in matches if fold(m[0]) not in _GENERIC]
    rare = [m for m in own if not _is_ordinary(m[0]) or _is_often_a_name(m[0])]
    # A name of ordinary words alone, such as "Due Date" or "Academy Award", loses its first.
    hidden = rare or ([] if has_place else (own or matches[:-1])[:1])
    is_nationality = isinstance(mention, Name) and mention.is_nationality
    for match in hidden:
        ends_the_text = match[0].endswith(".") and not text[match.end() :].strip()  # "in the U.S."
        key, use = fold(match[0]), whole._replace(start=match.start(), end=match.end() - ends_the_text)
        if rare and (lexicon().kinds.get(key) == "nationality" or (is_nationality and match is rare[-1])):
            is_plural = key.endswith("s") and not key.endswith("ss")
            use = use._replace(form="people" if is_plural else "nationality")
            yield _Found(key.removesuffix("s") if is_plural else key, use, "location")
        else:
            is_place = lexicon().kinds.get(key) == "location" and not _is_ordinary(key) and len(matches) > 1
            yield _Found(key, use, "location" if is_place else role, len(hidden))


def _words_of_person(text: str, whole: WordOccurrence) -> Iterator[_Found]:
    """Yield the words of a person's name, except "van", "Jr." and their like.

    The last is the surname, or the first if a comma follows it. An initial's key includes the surname, so that
    the "J." of one family is not that of another.
    """
    matches = [
        match
        for match in _PERSONS_WORD.finditer(text, whole.start, whole.end)
        if match[0][0].isalpha()
        and not (match[0].islower() and match[0] in PARTICLES | _FUNCTION_WORDS)
        and match[0].lower() != "the"
    ]
    if len(matches) > 1 and fold(matches[-1][0]) in GENERATIONS:
        matches.pop()
    for match in matches:
        surname = matches[0 if text.startswith(",", matches[0].end()) else -1]
        is_double_barrelled = text[match.end() : matches[-1].start()] == "-"
        is_initial = len(match[0]) == 1
        use = whole._replace(start=match.start(), end=match.end(), form="initial" if is_initial else "plain")
        role: Role = "surname" if match is surname or is_double_barrelled else "given name"
        key = fold(f"{match[0]} {surname[0]}" if is_initial else match[0])
        yield _Found(key, use, role, len(matches), fold(surname[0]))


def _may_be_distinctive(key: str) -> bool:
    return len(key) > 1 and key[0].isalpha() and key not in _FUNCTION_WORDS and key not in GENERATIONS


def _is_ordinary(word: str) -> bool:
    """Whether English also writes this word in lower case. In capitals it is taken for an abbreviation: "WHO"."""
    is_abbreviation = word.isupper() and (word.lower() in lexicon().acronyms or "." in word)
    return lexicon().usage(fold(word)) in ("common", "either") and not is_abbreviation


def _is_often_a_name(word: str) -> bool:
    return lexicon().usage(fold(word)) == "either"


def _is_a_word_on_the_other_side(word: _Found, spelt: set[str]) -> bool:
    """Whether a name is one word that the other text has only in lower case, as in "a Floppy disk"."""
    is_plain = word.role not in _PERSONAL and _is_ordinary(word.key) and word.name == word.use[1:3]
    return is_plain and word.key in spelt and spelt.isdisjoint((word.key.title(), word.key.upper()))


def _other_occurrences(
    texts: Sequence[str], mentioned: Sequence[LinkedMentions], found: list[_Found]
) -> list[_Found]:
    """Find further capitalised occurrences of these words, outside the names in which they were found.

    An ordinary word counts only within another name. If it is a person's, it must be the whole of that name: "West"
    is, and the "King" of "King Kong" is not.
    """
    known = {w.key: w for w in sorted(found, key=lambda w: w.role not in _PERSONAL) if w.use.form == "plain"}
    taken = {(word.use.side, at) for word in found for at in range(word.use.start, word.use.end)}
    more = []
    for side, text in enumerate(texts):
        for match in _WORD.finditer(text):
            (start, end), like = match.span(), known.get(fold(match[0]))
            if like and not match[0].islower() and taken.isdisjoint((side, at) for at in range(start, end)):
                name, around = next(iter(_at(mentioned[side], start)), (None, None))
                is_ordinary = _is_ordinary(like.key)
                is_whole = name and (name.start, name.end) == (start, end)
                if is_ordinary and like.role in _PERSONAL and not is_whole:
                    continue
                if around.type in NAME_TYPES if around else not is_ordinary:
                    use = WordOccurrence(side, start, end, "plain", around)
                    more.append(
                        _Found(like.key, use, like.role, name=(name.start, name.end) if name else (0, 0))
                    )
    return more


def _at(mentioned: LinkedMentions, place: int) -> LinkedMentions:
    """The mention that holds a character, with its entity, as a list that may be empty."""
    after = bisect_right(mentioned, place, key=lambda each: each[0].start)
    return [each for each in mentioned[max(after - 1, 0) : after] if place < each[0].end]


def _variants(found: list[_Found]) -> Iterator[tuple[str, str]]:
    """Yield the keys of words that are variants of each other: "Tim" with "Timothy", and "Motors" with "Motor".

    A given name is short for another only where both can be one person's, so "Paul Novak" is not "Pauline Novak".
    """
    given: dict[str, list[_Found]] = defaultdict(list)
    for word in found:
        if word.role == "given name" and word.use.form == "plain":
            given[word.key].append(word)
    for key, shorts in given.items():
        longer = [
            each
            for each, longs in given.items()
            if each.startswith(key) and len(each) >= len(key) + _CUT_SHORT and _are_one_persons(shorts, longs)
        ]
        if len(longer) == 1 and len(key) >= _CUT_SHORT:
            yield key, longer[0]
    others = {word.key for word in found if word.role in ("organization", "misc")}
    yield from ((word.key, f"{word.key}s") for word in found if f"{word.key}s" in others)


def _are_one_persons(shorts: list[_Found], longs: list[_Found]) -> bool:
    """Whether two given names belong to one person, and tell no two people of one family apart.

    They belong to one if the mentions are linked, or if only the other text has the longer one, in a fuller name
    with the same surname: "Will Ferrell" and "John William Ferrell".
    """
    is_in_other_text = {each.use.side for each in shorts}.isdisjoint(each.use.side for each in longs)
    verdicts = {
        short.use.entity == long.use.entity or (is_in_other_text and short.name_length < long.name_length)
        for short, long in product(shorts, longs)
        if short.surname and (short.surname == long.surname or short.use.entity == long.use.entity)
    }
    return verdicts == {True}


def _abbreviations(texts: Sequence[str], found: list[_Found]) -> Iterator[tuple[str, str]]:
    """Yield the keys of abbreviations with their full forms: "F." with the same person's "Fitzgerald", or "NBA"."""
    by_entity: dict[Key, list[_Found]] = defaultdict(list)
    for each in found:
        if each.use.entity:
            by_entity[each.use.entity.key].append(each)

    def is_short(word: _Found) -> bool:
        spelt = texts[word.use.side][word.use.start : word.use.end]
        return word.use.form == "initial" or (spelt.isupper() and word.name_length == 1)

    joined = set()  # once each, or an abbreviation that two names share would make them one word
    for words in by_entity.values():
        full = [word for word in words if not is_short(word)]
        for short in filter(is_short, words):
            # What stands beside an abbreviation in one name is not its full form: "IUCN Red List".
            beside = {w.key for w in full if (w.use.side, w.name) == (short.use.side, short.name)}
            fitting = (
                word.key
                for word in full
                if (_has_initial(word, short) if short.use.form == "initial" else word.key not in beside)
            )
            is_new = short.key not in joined and all(word.key != short.key for word in full)
            if is_new and (key := next(fitting, None)):
                joined.add(short.key)
                yield short.key, key


def _has_initial(word: _Found, initial: _Found) -> bool:
    return word.role == initial.role and word.key[0] == initial.key[0]


def _open_initials(found: list[_Found], spelt_out: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yield the key of each word that an unresolved initial could stand for, with that initial's key.

    In "J. Smith", beside "John Smith" and "James Smith", those are "John", "James" and the initial itself.
    """
    for key, initial in {
        w.key: w for w in found if w.use.form == "initial" and w.key not in spelt_out
    }.items():
        yield from ((w.key, key) for w in found if w.surname == initial.surname and _has_initial(w, initial))


def _same_places(found: list[_Found], spelt_out: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yield the keys of two names of one place, such as "America" and "USA", or of a nationality and its place.

    No name joins two different places. So an abbreviation that the pair spells out has no further meaning, and a
    name that could mean two of the pair's places is taken for neither.
    """
    plain = dict.fromkeys(w.key for w in found if w.use.form == "plain")
    places = dict.fromkeys(w.key for w in found if w.use.form == "plain" and w.role == "location")
    senses = {key: set(known) for key in places if key not in spelt_out and (known := meanings_of(key))}
    meanings: dict[str, str] = {}
    for key, own in senses.items():
        if shared := own.intersection(*(other for other in senses.values() if other & own)):
            yield from ((key, meanings.setdefault(meaning, key)) for meaning in sorted(shared))
    for key in dict.fromkeys(w.key for w in found if w.use.form in ("nationality", "people")):
        known = places_of(key)
        related = chain(
            (place for place in known if place in plain),
            (meanings[meaning] for place in known for meaning in meanings_of(place) if meaning in meanings),
            (place for place in plain if not known and is_formed_from(key, place)),
        )
        if place := next(related, None):
            yield key, place
