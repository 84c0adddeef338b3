"""The words that make a pair's names distinctive, each with every place where it stands.

Whoever replaces names word by word starts here: pseudonyms put invented words in those places, and name swaps
real ones. "Beethoven" and "Ludwig van Beethoven" then overlap as they did, whether or not they were linked.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal, NamedTuple

import regex

from delex.language.lexicon import lexicon
from delex.language.tokens import AnnotatedPair
from delex.masking.detection.mentions import NEGATION, SMALL_WORDS, Key, Mention, Name, fold
from delex.masking.detection.person_names import GENERATIONS, PARTICLES
from delex.masking.entities import Entity, Mentioned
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
_FUNCTION_WORDS = SMALL_WORDS | NEGATION | {"s", "vs", "as", "is", "are"}
_WORD = regex.compile(r"(?:\p{L}\.){2,}|[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:['’](?![sS]\b)\p{L}+)*")
# In a person's name each initial is a word, and a hyphen before a small letter is within one: "Ki-moon".
_PERSONS_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:['’](?![sS]\b)\p{L}+|-\p{Ll}+)*")
# An address, a pronunciation or a spelling in another script has no words of which some could stay.
_INDIVISIBLE = regex.compile(
    r"(?V1)^\S*(?:@|://|www\.|doi:)\S*$|[[\p{L}--\p{Latin}]\p{Block=IPA_Extensions}]"
)


class Use(NamedTuple):
    """Characters `start` to `end` of the claim (side 0) or the evidence (side 1), where a word stands."""

    side: int
    start: int
    end: int
    form: Form
    entity: Entity | None  # whose name it is a part of; None where the recognizer saw no name


@dataclass(frozen=True, slots=True)
class DistinctiveWord:
    """A word of one or more names. "Texas" and "Texan" are one, and so are "United States" and "U.S."."""

    role: Role
    gender: Gender | None  # of the person whose name it is, where the pair tells
    uses: tuple[Use, ...]  # in the order of reading


class _Found(NamedTuple):
    """One word of a text, before it is joined with the others like it."""

    key: str  # folded
    use: Use
    role: Role
    name_length: int = 0  # in distinctive words: the fullest name says most about a word's role


def distinctive_words(
    pair: AnnotatedPair, mentioned: Sequence[Mentioned], is_chosen: Callable[[Entity], bool]
) -> list[DistinctiveWord]:
    """The words to replace so that nothing distinctive is left of some names.

    Args:
        mentioned: the claim's and the evidence's mentions, from `find_entities`.
        is_chosen: whether an entity's name is to be replaced. Dates and amounts never are.

    Returns:
        The words in the order of their first uses. No two uses overlap. A word of a chosen name has all
        its uses, also those in other names, unless it is an ordinary word there: "West" in "West Virginia".
    """
    texts = pair.claim.text, pair.evidence.text
    names = [
        list(_words_of_name(texts[side], side, mention, entity))
        for side, mentions in enumerate(mentioned)
        for mention, entity in mentions
        if entity.type in NAME_TYPES
    ]
    found = [word for name in names for word in name]
    found += _elsewhere(texts, mentioned, names)
    same = {each.key: each.key for each in found}  # each key, with the one that stands for all its forms
    for key, other in chain(_abbreviations(texts, found), _same_places(found)):
        if (old := same[key]) != (new := same[other]):
            same = {each: new if first == old else first for each, first in same.items()}
    by_word: dict[str, list[_Found]] = defaultdict(list)
    for each in sorted(found, key=lambda each: each.use[:2]):
        by_word[same[each.key]].append(each)

    gender_of, words = genders(pair, mentioned), []
    for group in by_word.values():
        if chosen := [each for each in group if each.use.entity and is_chosen(each.use.entity)]:
            fullest = max(chosen, key=lambda each: (each.role in ("given name", "surname"), each.name_length))
            gender = fullest.use.entity and gender_of.get(fullest.use.entity.key)
            words.append(DistinctiveWord(fullest.role, gender, tuple(each.use for each in group)))
    return words


def _words_of_name(text: str, side: int, mention: Mention, entity: Entity) -> Iterator[_Found]:
    name = text[mention.start : mention.end]
    role: Role = (
        "location"
        if entity.type == "location"
        else "organization"
        if entity.type == "organization"
        else "misc"
    )
    whole = Use(side, mention.start, mention.end, "plain", entity)
    if entity.type == "person" and (words := list(_words_of_person(text, whole))):
        yield from words
        return
    if _INDIVISIBLE.search(name):
        yield _Found(fold(name), whole, role, 1)
        return

    matches = [m for m in _WORD.finditer(text, mention.start, mention.end) if _may_be_distinctive(fold(m[0]))]
    if isinstance(mention, Name) and not text.replace("I", "i").islower():  # "the due date" is not the film
        matches = [m for m in matches if not (m[0].islower() and _is_ordinary(m[0]))]
    own = [m for m in matches if fold(m[0]) not in _GENERIC] or matches[:-1][
        :1
    ]  # "Academy" of "Academy Award"
    rare = [m for m in own if not _is_ordinary(m[0]) or _is_often_a_name(m[0])]
    phrase = " ".join(fold(m[0]) for m in matches)
    if not rare and own and lexicon().kinds.get(phrase) == "location":  # "United States" is one word
        yield _Found(phrase, whole._replace(start=matches[0].start(), end=matches[-1].end()), "location", 1)
        return
    is_nationality = isinstance(mention, Name) and mention.is_nationality
    for match in rare or own:  # a title of ordinary words, such as "Due Date", has only those
        ends_the_text = match[0].endswith(".") and not text[match.end() :].strip()  # "in the U.S."
        key, use = fold(match[0]), whole._replace(start=match.start(), end=match.end() - ends_the_text)
        if rare and (lexicon().kinds.get(key) == "nationality" or (is_nationality and match is rare[-1])):
            is_plural = key.endswith("s") and not key.endswith("ss")
            use = use._replace(form="people" if is_plural else "nationality")
            yield _Found(key.removesuffix("s") if is_plural else key, use, "location")
        else:
            yield _Found(key, use, role, len(rare or own))


def _words_of_person(text: str, whole: Use) -> Iterator[_Found]:
    """Every word but "van", "Jr." and their like. The last is the surname, or the first if a comma follows it."""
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
        is_surname = match is matches[0 if text.startswith(",", matches[0].end()) else -1]
        is_double_barrelled = text[match.end() : matches[-1].start()] == "-"
        is_initial = len(match[0]) == 1
        use = whole._replace(start=match.start(), end=match.end(), form="initial" if is_initial else "plain")
        role: Role = "surname" if is_surname or is_double_barrelled else "given name"
        yield _Found(fold(match[0]), use, role, len(matches))


def _may_be_distinctive(key: str) -> bool:
    return len(key) > 1 and key[0].isalpha() and key not in _FUNCTION_WORDS and key not in GENERATIONS


def _is_ordinary(word: str) -> bool:
    """Whether English also writes it in lower case. In capitals it is taken for an abbreviation: "WHO"."""
    is_abbreviation = word.isupper() and (word.lower() in lexicon().acronyms or "." in word)
    return lexicon().usage(fold(word)) in ("common", "either") and not is_abbreviation


def _is_often_a_name(word: str) -> bool:
    return lexicon().usage(fold(word)) == "either"


def _elsewhere(
    texts: Sequence[str], mentioned: Sequence[Mentioned], names: list[list[_Found]]
) -> list[_Found]:
    """The uses of these names' words that no name has claimed.

    A word that is never anything but a name counts wherever it has a capital. Ordinary words count only
    where a whole name of several recurs: "Star Wars" in "Star Wars: Yoda".
    """
    rare: dict[str, _Found] = {}
    phrases: dict[str, list[_Found]] = {}
    for name in filter(None, names):
        text = texts[name[0].use.side]
        rare |= {w.key: w for w in name if w.use.form == "plain" and not _is_ordinary(w.key)}
        if len(_WORD.findall(phrase := text[name[0].use.start : name[-1].use.end])) > 1:
            phrases[phrase] = name
    taken = {(w.use.side, at) for name in names for w in name for at in range(w.use.start, w.use.end)}
    found = []

    def add(like: _Found, side: int, start: int, end: int) -> None:
        if taken.isdisjoint(characters := [(side, at) for at in range(start, end)]):
            taken.update(characters)
            around = next((e for m, e in mentioned[side] if m.start <= start and end <= m.end), None)
            if around is None or around.type in NAME_TYPES:
                found.append(like._replace(use=Use(side, start, end, like.use.form, around), name_length=0))

    for side, text in enumerate(texts):
        matches = list(_WORD.finditer(text))
        starts, ends = {match.start() for match in matches}, {match.end() for match in matches}
        for phrase, name in phrases.items():
            at = -1
            while (at := text.find(phrase, at + 1)) >= 0:
                if at in starts and at + len(phrase) in ends:
                    shift = at - name[0].use.start
                    for word in name:
                        add(word, side, word.use.start + shift, word.use.end + shift)
        for match in matches:
            if not match[0].islower() and (like := rare.get(fold(match[0]))):
                add(like, side, *match.span())
    return found


def _abbreviations(texts: Sequence[str], found: list[_Found]) -> Iterator[tuple[str, str]]:
    """Pairs of keys: "F." with the "Fitzgerald" of the same person, and "NBA" with the name that it shortens."""
    by_entity: dict[Key, list[_Found]] = defaultdict(list)
    for each in found:
        if each.use.entity:
            by_entity[each.use.entity.key].append(each)

    def is_short(word: _Found) -> bool:
        spelt = texts[word.use.side][word.use.start : word.use.end]
        return word.use.form == "initial" or (spelt.isupper() and word.name_length == 1)

    joined = set()  # once each, or the "J." of two people would make John and James one word
    for words in by_entity.values():
        full = [word.key for word in words if not is_short(word)]
        for short in filter(is_short, words):
            fitting = (key for key in full if short.use.form != "initial" or key[0] == short.key)
            if short.key not in joined and short.key not in full and (key := next(fitting, None)):
                joined.add(short.key)
                yield short.key, key


def _same_places(found: list[_Found]) -> Iterator[tuple[str, str]]:
    """Pairs of keys: two names of one place, such as "America" and "USA", or a nationality and its place."""
    plain = dict.fromkeys(w.key for w in found if w.use.form == "plain")
    meanings: dict[str, str] = {}
    for key in dict.fromkeys(w.key for w in found if w.use.form == "plain" and w.role == "location"):
        for meaning in meanings_of(key):
            yield key, meanings.setdefault(meaning, key)
    for key in dict.fromkeys(w.key for w in found if w.use.form in ("nationality", "people")):
        known = places_of(key)
        related = chain(
            (place for place in known if place in plain),
            (meanings[meaning] for place in known for meaning in meanings_of(place) if meaning in meanings),
            (place for place in plain if not known and is_formed_from(key, place)),
        )
        if place := next(related, None):
            yield key, place
