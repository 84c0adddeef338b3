"""A user's corrections to the masking of a pair, and how they follow their words through an edit."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Literal, NamedTuple, get_args

import regex

from delex.errors import DelexError
from delex.masking.policy import ENTITY_TYPES

Action = Literal["type", "drop", "link", "unlink", "show"]
Scope = Literal["mention", "spelling", "entity"]
PairTexts = Sequence[str]  # a claim and its evidence

# Anywhere but between two letters or two digits.
_EDGE = r"(?!(?<=\p{L})[\p{L}\p{M}]|(?<=\d)\d)"
_TOKEN = regex.compile(r"\w+|\S")


class Place(NamedTuple):
    """Where a mention begins in a pair."""

    side: int  # 0 for the claim, 1 for the evidence
    start: int


@dataclass(frozen=True, slots=True)
class Correction:
    """A change that a user made to the masking of some words.

    `Correction("type", "Zendaya", "person")` says that these words, wherever they are spelt so, are a person.

    Attributes:
        action: "type" makes the words an entity of the type `target`, even if the recognizer missed them.
            "drop" says that they are no entity. "link" makes them the same entity as the words `target`, and
            "unlink" an entity of their own. "show" leaves them as typed under every masking, and changes no
            other tag.
        words: The words as the pair spells them. Letter case counts.
        scope: How far it reaches. "mention" is the one at `place` alone, "spelling" is all that are spelt as
            `words`, and "entity" is also the other mentions of their entity, such as a longer form of a name.
        place: The mention that was chosen, if one was.
        target_place: The mention that was chosen as the target of a link, if one was.
    """

    action: Action
    words: str
    target: str = ""
    scope: Scope = "entity"
    place: Place | None = None
    target_place: Place | None = None

    def __post_init__(self) -> None:
        if self.action not in get_args(Action):
            raise DelexError(f"{self.action!r} is no correction. Use one of: {', '.join(get_args(Action))}.")
        if self.scope not in get_args(Scope):
            raise DelexError(f"{self.scope!r} is no scope. Use one of: {', '.join(get_args(Scope))}.")
        if not self.words.strip():
            raise DelexError("Type the words to correct, as they stand in the claim or evidence.")
        if self.action == "type" and self.target not in ENTITY_TYPES:
            raise DelexError(f"{self.target!r} is no entity type. Use one of: {', '.join(ENTITY_TYPES)}.")
        if self.scope == "mention" and not self.place:
            raise DelexError("A correction of one mention needs the place of that mention.")
        if any(place and place.side not in (0, 1) for place in (self.place, self.target_place)):
            raise DelexError("A mention is in the claim (side 0) or in the evidence (side 1).")

    def places_in(self, texts: PairTexts) -> list[Place]:
        """The places in the pair that this correction applies to: where its words stand, within its scope."""
        place = self.place
        chosen = [place] if place and texts[place.side].startswith(self.words, place.start) else []
        return chosen if self.scope == "mention" else sorted({*chosen, *places_of(self.words, texts)})


def places_of(words: str, texts: PairTexts) -> list[Place]:
    """Each place where the pair has these whole words, in this letter case."""
    pattern = _pattern(words)
    return [Place(side, found.start()) for side, text in enumerate(texts) for found in pattern.finditer(text)]


def spellings_of(words: str, texts: PairTexts) -> list[str]:
    """The ways in which the pair spells these whole words, whatever their letter case."""
    pattern = _pattern(words, regex.IGNORECASE)
    return list(dict.fromkeys(found[0] for text in texts for found in pattern.finditer(text)))


def after_edit(
    corrections: Iterable[Correction],
    before: PairTexts,
    after: PairTexts,
    renamed: Mapping[str, str] | None = None,
) -> list[Correction | None]:
    """Carry corrections over to an edited pair.

    Args:
        corrections: Those of the pair before the edit.
        before: Its claim and evidence before the edit.
        after: Its claim and evidence after the edit.
        renamed: Words that the edit replaced, each with the words that now stand for them.

    Returns:
        Each correction as it applies to the edited pair, or None for one whose words are gone.
    """
    new_words = renamed or {}

    def follow(old: str, place: Place | None) -> tuple[str, Place | None]:
        words = new_words.get(old, old)
        return words, place and _moved(place, old, words, before, after)

    def carried(correction: Correction) -> Correction | None:
        words, place = follow(correction.words, correction.place)
        if not place and (correction.scope == "mention" or not places_of(words, after)):
            return None
        if correction.action != "link":
            return replace(correction, words=words, place=place)
        target, target_place = follow(correction.target, correction.target_place)
        if not target_place and not places_of(target, after):
            return None
        return replace(correction, words=words, place=place, target=target, target_place=target_place)

    return [carried(each) for each in corrections]


def _moved(place: Place, old_words: str, words: str, before: PairTexts, after: PairTexts) -> Place | None:
    """Where a mention stands after an edit, found by aligning the two texts word by word."""
    old, new = before[place.side], after[place.side]
    if old == new and old_words == words:
        return place
    starts = [found.start for found in places_of(words, [new])]
    if len(starts) == len(places_of(old_words, [old])) == 1:
        return Place(place.side, starts[0])

    old_tokens, new_tokens = list(_TOKEN.finditer(old)), list(_TOKEN.finditer(new))
    index = bisect_right([token.start() for token in old_tokens], place.start) - 1
    matcher = SequenceMatcher(None, [token[0] for token in old_tokens], [token[0] for token in new_tokens])
    for kind, old_first, old_stop, first, stop in matcher.get_opcodes():
        if old_first <= index < old_stop:
            in_its_place = (
                [new_tokens[first + index - old_first]] if kind == "equal" else new_tokens[first:stop]
            )
            inside = (
                start for token in in_its_place for start in starts if token.start() <= start < token.end()
            )
            return next((Place(place.side, start) for start in inside), None)
    return None


def _pattern(words: str, flags: int = 0) -> regex.Pattern[str]:
    # The cache of patterns is shared, and must not keep a visitor's words.
    return regex.compile(f"{_EDGE}{regex.escape(words)}{_EDGE}", flags, cache_pattern=False)
