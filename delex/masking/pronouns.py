"""Whether a pair speaks of a person as "he" or as "she". The person's name is never consulted."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Literal

from delex.language.tokens import AnnotatedPair, Token
from delex.masking.detection.mentions import Key, fold
from delex.masking.entities import LinkedMentions

Gender = Literal["male", "female"]


def _by_word(male: str, female: str) -> dict[str, Gender]:
    genders: dict[Gender, str] = {"male": male, "female": female}
    return {word: gender for gender, words in genders.items() for word in words.split()}


PRONOUNS = _by_word("he him his himself", "she her hers herself")
_NOUNS = _by_word(
    "mr sir lord king prince emperor duke pope man boy father son brother husband uncle businessman",
    "mrs ms miss dame lady queen princess empress duchess woman girl mother daughter sister wife aunt "
    "businesswoman actress",
)
_REACH = 12  # tokens from a verb to what completes it


def genders(pair: AnnotatedPair, mentioned: Sequence[LinkedMentions]) -> dict[Key, Gender]:
    """How the pair speaks of each person, by the entity's key. People of whom it does not tell are left out.

    A title ("Mrs") or a predicate ("is an actress") decides. Otherwise the pronouns do. A pronoun is taken for
    the last person who was a subject, or else the last who was named, unless that person is known to be of the
    other gender. The claim is read first, because evidence often opens with a pronoun for the claim's subject.
    """
    said: dict[Key, Gender] = {}
    events: list[tuple[int, int, Key | Gender, bool]] = []
    for side, (text, mentions) in enumerate(zip((pair.claim, pair.evidence), mentioned, strict=True)):
        tokens = text.tokens
        for mention, entity in mentions:
            if entity.type == "person":
                first, stop = (
                    bisect_left(tokens, at, key=attrgetter("start")) for at in (mention.start, mention.end)
                )
                subjects = [t for t in tokens[first:stop] if t.dep in ("nsubj", "nsubjpass")]
                for word in (*tokens[max(first - 1, 0) : first], *_predicates(tokens, subjects)):
                    if gender := _NOUNS.get(fold(word.text)):
                        said.setdefault(entity.key, gender)
                events.append((side, mention.start, entity.key, bool(subjects)))
        events += [(side, t.start, PRONOUNS[w], False) for t in tokens if (w := t.text.lower()) in PRONOUNS]

    votes: dict[Key, Counter[Gender]] = defaultdict(Counter)
    people: dict[Key, bool] = {}  # in the order of their last mentions, with whether that was a subject
    for _, _, what, is_subject in sorted(events, key=lambda event: event[:2]):
        if isinstance(what, tuple):
            people[what] = people.pop(what, False) or is_subject
            continue
        fitting = [key for key in reversed(people) if said.get(key, what) == what]
        if fitting:
            person = max(fitting, key=lambda key: (what in votes[key] or not votes[key], people[key]))
            votes[person][what] += 1
    return {key: counted.most_common(1)[0][0] for key, counted in votes.items() if counted} | said


def _predicates(tokens: Sequence[Token], subjects: Sequence[Token]) -> Iterator[Token]:
    """What the subjects are said to be: "actress" of "is an actress"."""
    for verb in (subject.head for subject in subjects):
        yield from (t for t in tokens[verb : verb + _REACH] if t.head == verb and t.dep == "attr")
