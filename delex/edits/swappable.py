"""An entity of a pair, and how another name takes the place of its own.

A person's name is replaced word by word, so that its forms overlap as they did: where "Ludwig van Beethoven"
becomes "Wei Zhang", "Beethoven" becomes "Zhang", whether or not the masker linked the two.
"""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import cycle, pairwise
from typing import Literal, NamedTuple

import regex

from delex.corpora.pairs import MAX_CHARACTERS, Pair
from delex.edits.interface import Replacement, replaced
from delex.edits.replacement_names import GENDERS, NATIONALITIES, REPLACEMENT_NAMES
from delex.errors import DelexError
from delex.language.spelling import INVISIBLE, respell
from delex.masking import corrections as fixes
from delex.masking.corrections import Correction
from delex.masking.detection.mentions import SMALL_WORDS, fold
from delex.masking.detection.person_names import GENERATIONS, PARTICLES
from delex.masking.distinctive_words import DistinctiveWord, WordOccurrence
from delex.masking.masked import Tag
from delex.masking.pronouns import Gender

Sides = Literal["both", "claim"]
Changes = tuple[list[Replacement], list[Replacement]]  # to the claim, and to the evidence
# Why a test across a corpus leaves a pair alone.
Doubt = Literal["type", "word left", "other given name", "no name fits", "too long"]

_INDEFINITE = regex.compile(r"(?r)(?<!\S)(?:an?|An?)(?= $)")
_VOWEL_SOUND = regex.compile(r"(?i)[aeio]|u(?![kn])")


class Stretch(NamedTuple):
    """One mention of an entity, at characters `start` to `end` of the claim (side 0) or the evidence (side 1)."""

    side: int
    start: int
    end: int
    article: int | None = None  # where the "the" starts that is said only with this name: "the Hague"

    def holds(self, use: WordOccurrence) -> bool:
        return use.side == self.side and self.start <= use.start and use.end <= self.end


@dataclass(frozen=True)
class Swappable:
    """An entity of a pair, which another name can replace."""

    texts: tuple[str, str]
    tag: Tag  # under OA-NER, with the corrections
    mentions: Sequence[Stretch]
    words: Sequence[DistinctiveWord]  # of its name, each with the uses that a swap replaces
    taken: frozenset[str]  # the folded words of all the pair's names and values, its own included
    gender: Gender | None = None  # that the pair's pronouns ask for
    doubt: Doubt | None = None  # why a swap might change more than a name
    corrections: Sequence[Correction] = ()
    label: str = ""  # the recognizer's, which tells a title from a product or a nationality
    shared_stops: Sequence[Set[int]] = (frozenset(), frozenset())  # by side, as `TextMentions` has them

    @property
    def name(self) -> str:
        """The entity's name, which is its longest mention."""
        return max(map(self._text, self.mentions), key=len)

    @property
    def is_on_both_sides(self) -> bool:
        return {mention.side for mention in self.mentions} == {0, 1}

    def admits(self, name: str) -> bool:
        """Whether a name differs from the entity's own, and shares no word with the pair's other names."""
        own = name_words(" ".join(map(self._text, self.mentions)))
        is_same = folded(name) in {folded(self._text(mention)) for mention in self.mentions}
        return not is_same and name_words(name).isdisjoint(self.taken - own)

    def is_new(self, name: str) -> bool:
        """Whether the name shares no word with any name in the pair, the old one included."""
        return name_words(name).isdisjoint(self.taken)

    def suits(self, name: str) -> bool:
        """Whether the name is another entity's, agrees with the pronouns, and has every form that the old one takes.

        One of our names must be new. A user's may share a word with the old one, as "Will Smith" does with "Will
        Ferrell", unless it could then be taken for a form of the old one.
        """
        words, old = name_words(name), [name_words(self._text(mention)) for mention in self.mentions]
        is_own = name not in REPLACEMENT_NAMES.get(self.tag.type, ())
        is_a_form = any(form <= words or words <= form for form in old)
        is_another = is_own and self.admits(name) and not is_a_form
        forms = {use.form for word in self.words for use in word.uses}
        has_forms = name in NATIONALITIES or forms.isdisjoint(("nationality", "people"))
        agrees = self.gender in (None, GENDERS.get(name, self.gender))
        return agrees and (has_forms or self.tag.type != "location") and (is_another or self.is_new(name))

    def has_room_for(self, name: str) -> bool:
        """Whether both texts stay within the limit of length."""
        return all(len(text) <= MAX_CHARACTERS for text in self._edited(name, "both"))

    def usable(self, own: Sequence[str], with_ours: bool = False) -> list[str]:
        """The names to try: the user's that it admits, and ours that suit it if asked for or if they gave none."""
        ours = REPLACEMENT_NAMES.get(self.tag.type, []) if with_ours or not own else []
        names = dict.fromkeys([*filter(self.admits, own), *filter(self.suits, ours)])
        if short := list(filter(self.has_room_for, names)):
            return short
        if names:
            raise DelexError(
                f"Each name takes this pair past the limit of {MAX_CHARACTERS:,} characters. Shorten the text."
            )
        raise DelexError(
            f"There is nothing to put in place of this {self.tag.type}. Give names that are not in the pair."
        )

    def swapped(self, name: str, sides: Sides) -> Pair:
        """The pair with this name in place of the entity's."""
        return Pair(*self._edited(name, sides))

    def changes(self, name: str, sides: Sides) -> Changes:
        """The replacements that `swapped` makes in each text, in order."""
        is_word_by_word = (
            self.tag.type == "person" and self.words and (len(name.split()) > 1 or self._has_namesake())
        )
        changes: Changes = [], []
        for side, start, end, new in self._by_word(name) if is_word_by_word else self._whole(name):
            if sides == "both" or not side:
                text = self.texts[side]
                is_shouted = text.isupper() and self.tag.type == "person"
                new = new.lower() if text[start:end].islower() else new.upper() if is_shouted else new
                changes[side].extend([*_agreeing_article(text, start, new), (start, end, new)])
                if end in self.shared_stops[side] and not new.endswith("."):
                    changes[side].append((end, end, "."))
        return sorted(changes[0]), sorted(changes[1])

    def corrections_with(self, name: str, sides: Sides, is_typed: bool = False) -> list[Correction]:
        """The corrections of the swapped pair. What one said of the old name, it also says of the new one.

        A name that `is_typed` has the entity's type on the user's word, whatever the recognizer makes of it.
        """
        after, changes = self._edited(name, sides), self.changes(name, sides)
        moved = {old: _moved(old, changes[old.side]) for old in self.mentions if changes[old.side]}
        spelt = {new: after[new.side][new.start : new.end] for new in moved.values()}
        renamed = {self._text(old): spelt[new] for old, new in moved.items()}
        both = zip(
            fixes.after_edit(self.corrections, self.texts, after),
            fixes.after_edit(self.corrections, self.texts, after, renamed),
            strict=True,
        )
        carried = [fix for old_and_new in both for fix in old_and_new if fix]
        return list(dict.fromkeys([*carried, *(_as_one_entity(spelt, self.tag.type) if is_typed else ())]))

    def _text(self, stretch: Stretch | WordOccurrence) -> str:
        return self.texts[stretch.side][stretch.start : stretch.end]

    def _mention_with(self, use: WordOccurrence) -> Stretch | None:
        """The mention of this entity that holds a word, unless the word stands elsewhere."""
        return next((mention for mention in self.mentions if mention.holds(use)), None)

    def _edited(self, name: str, sides: Sides) -> tuple[str, str]:
        claim, evidence = map(replaced, self.texts, self.changes(name, sides))
        return claim, evidence

    def _whole(self, name: str) -> Iterator[tuple[int, int, int, str]]:
        """Yield the replacements that put in a name as a whole.

        Each mention becomes the whole name, and so does each word of the old one that stands elsewhere.
        """
        for mention in self.mentions:
            start = mention.start if mention.article is None else mention.article
            yield mention.side, start, mention.end, name
        people = NATIONALITIES.get(name)
        forms = {"plain": name, "nationality": people, "people": people and f"{people}s"}
        for use in (use for word in self.words for use in word.uses):
            if (new := forms.get(use.form)) and not self._mention_with(use):
                yield use.side, use.start, use.end, new

    def _by_word(self, name: str) -> Iterator[tuple[int, int, int, str]]:
        """Yield the replacements that put in a person's name word by word.

        The first mention of several words becomes the name as given, and the other forms follow from it. Its middle
        names are replaced instead of dropped where they may be all that tells two people apart. There, a name of
        one word serves as the surname.
        """
        uses = self._uses()
        in_mentions = ([number for use, number in uses if mention.holds(use)] for mention in self.mentions)
        lead = next((numbers for numbers in in_mentions if len(set(numbers)) > 1), None)
        given, surname, generation = _parts(name)
        if lead is None:  # it is only ever called by one word
            for use, _ in uses:
                is_alone = self._mention_with(use) or not use.entity
                yield use.side, use.start, use.end, name if is_alone else surname
            return

        is_inverted = [self.words[lead[end]].role for end in (0, -1)] == ["surname", "given name"]
        first, last = (lead[-1], lead[0]) if is_inverted else (lead[0], lead[-1])
        new = self._spare_words(name) | ({first: given.split()[0]} if given else {}) | {last: surname}
        middle = set(lead) - {first, last}
        is_as_given = given and not (middle and (self._has_namesake() or self._is_in_a_relatives_name(last)))
        for run in self._runs(uses):
            numbers, side = [number for _, number in run], run[0][0].side
            if is_as_given and numbers == lead and not is_inverted and run[0][0].form != "initial":
                has_own = _GENERATION.match(self.texts[side], run[-1][0].end)
                whole = f"{given} {surname}{'' if has_own else generation}"
                yield side, run[0][0].start, run[-1][0].end, whole
                continue
            before = None
            for (use, number), (after, _) in zip(run, [*run[1:], (None, 0)], strict=True):
                start, before = self._particle_before(use, before), use
                if after and is_as_given and number in middle:  # "Berners" of "Berners-Lee"
                    yield side, start, self._particle_before(after, use), ""
                else:
                    yield side, start, use.end, new[number][0] if use.form == "initial" else new[number]

    def _uses(self) -> list[tuple[WordOccurrence, int]]:
        """The occurrences of the name's words in the order of reading, each with the number of its word."""
        numbered = ((use, number) for number, word in enumerate(self.words) for use in word.uses)
        return sorted(numbered, key=lambda each: each[0][:2])

    def _has_namesake(self) -> bool:
        """Whether one text has two forms of the name, each with a given name and a surname, which may be two people.

        The masker links "George W. Bush" and "George Bush", even where one is called the other's son.
        """
        forms = {
            (run[0][0].side, frozenset(number for _, number in run))
            for run in self._runs(self._uses())
            if len({self.words[number].role for _, number in run}) > 1
        }
        return len(forms) > len({side for side, _ in forms})

    def _is_in_a_relatives_name(self, number: int) -> bool:
        """Whether a word of the name also stands in the name of another person."""
        uses = self.words[number].uses
        return any(use.entity and use.entity.type == "person" and not self._mention_with(use) for use in uses)

    def _runs(self, uses: Sequence[tuple[WordOccurrence, int]]) -> list[list[tuple[WordOccurrence, int]]]:
        """Group a name's word occurrences into runs, each of which spells one form of the name."""
        runs = [[uses[0]]]
        for (before, _), (use, number) in pairwise(uses):
            gap = self.texts[use.side][before.end : use.start]
            is_one_mention = any(mention.holds(before) and mention.holds(use) for mention in self.mentions)
            if is_one_mention or (before.side == use.side and gap == " "):
                runs[-1].append((use, number))
            else:
                runs.append([(use, number)])
        return runs

    def _particle_before(self, use: WordOccurrence, before: WordOccurrence | None) -> int:
        """Where a word starts, with the "van" or "de la" that goes with it."""
        mention = self._mention_with(use)
        start = before.end if before else mention.start if mention else use.start
        particles = _PARTICLES_BEFORE.search(self.texts[use.side], start, use.start)
        return particles.start() if particles else use.start

    def _spare_words(self, name: str) -> dict[int, str]:
        """Choose for each word one of our given names or surnames that is new to the pair: a middle name needs one."""
        gender, taken = GENDERS.get(name, self.gender), self.taken | name_words(name)
        ours = [person for person in GENDERS if gender in (None, GENDERS[person])]
        free = [person.split() for person in ours if taken.isdisjoint(name_words(person))] or [name.split()]
        pairs = zip(self.words, cycle(free), strict=False)
        return {
            number: spare[-1 if word.role == "surname" else 0] for number, (word, spare) in enumerate(pairs)
        }


_PARTICLES_BEFORE = regex.compile(rf"\b(?:(?:{'|'.join(sorted(PARTICLES))})[ -])+$")
_GENERATION = regex.compile(rf"(?i),? (?:{'|'.join(sorted(GENERATIONS - {'i'}))})\b\.?")


def folded(text: str) -> str:
    """A text as `fold` gives it, without invisible characters, and with HTML references such as "&eacute;" read."""
    return fold(respell(text).text if "&" in text else INVISIBLE.sub("", text))


def name_words(text: str) -> set[str]:
    """The folded words by which two names could be taken for one."""
    return {word for word in regex.findall(r"\w+", folded(text)) if word not in SMALL_WORDS | GENERATIONS}


def split_names(typed: str) -> list[str]:
    """Split typed names at commas and semicolons. "Martin Luther King, Jr." is one."""
    ending = "|".join(sorted(GENERATIONS | {"inc", "ltd", "llc", "plc", "co", r"d\.c"}))
    parts = regex.split(rf"(?i);|(?<!\d),(?!\s*(?:{ending})\.?\s*(?:[,;]|$))|(?<=\d),(?!\d)", typed)
    return [name for part in parts if (name := " ".join(part.split()))]


def _parts(name: str) -> tuple[str, str, str]:
    """A person's name as its given names, its surname with any particles, and an ending such as ", Jr."."""
    ending = next((match[0] for match in _GENERATION.finditer(name) if match.end() == len(name)), "")
    words = name.removesuffix(ending).split()
    if len(words) < 2:  # "Elizabeth II"
        words, ending = name.split(), ""
    split = len(words) - 1
    while split > 1 and words[split - 1].lower() in PARTICLES:
        split -= 1
    return " ".join(words[:split]), " ".join(words[split:]), ending


def _agreeing_article(text: str, start: int, new: str) -> list[Replacement]:
    """The change of "a" to "an", or back, that the new words call for."""
    if before := _INDEFINITE.search(text, max(start - 4, 0), start):
        article = before[0][0] + ("n" if _VOWEL_SOUND.match(new) else "")
        if article != before[0]:
            return [(before.start(), before.end(), article)]
    return []


def _moved(mention: Stretch, changes: Sequence[Replacement]) -> Stretch:
    """Where a mention stands once the changes to its text are made."""
    growth = [(start, end, len(new) - (end - start)) for start, end, new in changes]
    start = min([mention.start, *(start for start, end, _ in growth if start < mention.start < end)])
    return Stretch(
        mention.side,
        start + sum(more for _, end, more in growth if end <= start),
        mention.end + sum(more for start, end, more in growth if start < end <= mention.end),
    )


def _as_one_entity(spelt: dict[Stretch, str], type_: str) -> Iterator[Correction]:
    """The corrections that make these mentions one entity of a type."""
    placed = [(words, fixes.Place(mention.side, mention.start)) for mention, words in spelt.items()]
    for words, place in placed:
        yield Correction("type", words, type_, "mention", place)
    for words, place in placed[1:]:
        yield Correction("link", words, placed[0][0], "mention", place, placed[0][1])
