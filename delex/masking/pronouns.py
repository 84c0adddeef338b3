"""Whether a pair speaks of a person as "he" or as "she". The person's name is never consulted."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Literal

from delex.language.tokens import AnnotatedPair, Token
from delex.masking.detection.mentions import Key, Name, fold
from delex.masking.entities import LinkedMentions

Gender = Literal["male", "female"]


def _by_word(male: str, female: str) -> dict[str, Gender]:
    genders: dict[Gender, str] = {"male": male, "female": female}
    return {word: gender for gender, words in genders.items() for word in words.split()}


PRONOUNS = _by_word("he him his himself", "she her hers herself")
_NOUNS = _by_word(
    "mr sir lord king prince emperor duke pope man boy father son brother husband uncle businessman "
    "nephew grandson grandfather widower",
    "mrs ms miss dame lady queen princess empress duchess woman girl mother daughter sister wife aunt "
    "businesswoman actress niece granddaughter grandmother widow waitress chairwoman",
)
_SUBJECTS = ("nsubj", "nsubjpass")
_REACH = 12  # tokens from a word to what completes it


def genders(pair: AnnotatedPair, mentioned: Sequence[LinkedMentions]) -> dict[Key, Gender | None]:
    """How the pair speaks of each person, by the entity's key. People of whom it does not tell are left out.

    A title ("Mrs") or a description ("is an actress", "the daughter of") decides. Otherwise the pronouns do. A
    pronoun is taken for the last person who was a subject, or else the last who was named, unless that person is
    known to be of the other gender. The claim is read first, because evidence often opens with a pronoun for the
    claim's subject.

    A title before a lone surname may be a relative's, as in "Tom Baker lives with Mrs Baker". If only such a title
    tells, and another title or a pronoun that fits nobody else contradicts it, the person's value is None.
    """
    said: dict[Key, Gender] = {}
    titled: dict[Key, set[Gender]] = defaultdict(set)
    events: list[tuple[int, int, Key | Gender, bool]] = []
    for side, (text, mentions) in enumerate(zip((pair.claim, pair.evidence), mentioned, strict=True)):
        tokens = text.tokens
        for mention, entity in mentions:
            if entity.type == "person":
                first, stop = (
                    bisect_left(tokens, at, key=attrgetter("start")) for at in (mention.start, mention.end)
                )
                is_lone = isinstance(mention, Name) and len(mention.parts) == 1 and mention.key != entity.key
                before = tokens[max(first - 1, 0) : first]
                for word in (*before, *_descriptions(tokens, range(first, stop))):
                    if gender := _NOUNS.get(fold(word.text)):
                        if is_lone and word in before:
                            titled[entity.key].add(gender)
                        else:
                            said.setdefault(entity.key, gender)
                is_subject = any(token.dep in _SUBJECTS for token in tokens[first:stop])
                events.append((side, mention.start, entity.key, is_subject))
        events += [(side, t.start, PRONOUNS[w], False) for t in tokens if (w := t.text.lower()) in PRONOUNS]

    votes: dict[Key, Counter[Gender]] = defaultdict(Counter)
    people: dict[Key, int] = {}  # in the order of their last mentions, with when each was last a subject
    known = {key: next(iter(titles)) for key, titles in titled.items() if len(titles) == 1} | said
    for time, (_, _, what, is_subject) in enumerate(sorted(events, key=lambda event: event[:2]), 1):
        if isinstance(what, tuple):
            people[what] = max(people.pop(what, 0), time * is_subject)
        elif fitting := [key for key in reversed(people) if known.get(key, what) == what]:
            person = max(fitting, key=lambda key: (what in votes[key] or not votes[key], people[key]))
            votes[person][what] += 1
        else:
            for key in titled.keys() & people:
                titled[key].add(what)
    voted = {key: counted.most_common(1)[0][0] for key, counted in votes.items() if counted}
    return voted | {key: known[key] if len(titles) == 1 else None for key, titles in titled.items()} | said


def _descriptions(tokens: Sequence[Token], own: range) -> Iterator[Token]:
    """Yield the nouns that say what the name at these tokens is: "is an actress", "the film Rocky", "Rocky, a film"."""
    after = tokens[own.stop : own.stop + 2]
    # A word with a capital after the comma is still the name: "Diana, Princess of Wales".
    is_set_off = len(after) == 2 and after[0].text == "," and not after[1].text.istitle()
    for index in own:
        token = tokens[index]
        if token.dep in _SUBJECTS:
            yield from (noun for _, noun in _dependents(tokens, token.head, "attr"))
        elif token.dep == "appos" and token.head == own.start - 1:
            yield tokens[token.head]
        for place, noun in _dependents(tokens, index, "appos"):
            # In "Tom Reed, his wife and their son", the parser mistakes a list for a description.
            if is_set_off and noun.pos == "NOUN" and not _dependents(tokens, place, "conj"):
                yield noun


def _dependents(tokens: Sequence[Token], head: int, dep: str) -> list[tuple[int, Token]]:
    """The tokens soon after a head that depend on it in this way, each with its index."""
    near = enumerate(tokens[head : head + _REACH], head)
    return [(index, token) for index, token in near if token.head == head and token.dep == dep]
