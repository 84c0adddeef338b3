"""Group name words into names: where one ends, and which small words and numbers it holds."""

from collections.abc import Iterator

import regex

from delex.language.tokens import Token
from delex.masking.detection.mentions import (
    ARTICLES,
    FUNCTION_POS,
    NAME_LABELS,
    PLACE_LABELS,
    SMALL_WORDS,
    fold,
)
from delex.masking.detection.name_words import is_code, is_foreign, is_named_work
from delex.masking.detection.names import is_inverted
from delex.masking.detection.person_names import GENERATIONS, PARTICLES
from delex.masking.detection.titles import is_rank

_HONOURS = frozenset("obe mbe cbe kbe dbe mc frs qc mp phd md".split())
# What makes an adjective of a name, and is no syllable of it: "Obama-era", against "Lee Ji-won".
_ENDINGS = frozenset(
    "era led run born like made type wing held only free less ish esque style based owned".split()
)
_QUOTES = frozenset("\"“”'‘’")
_SERIAL_NUMBER = regex.compile(r"[0-9]{1,3}(?:\.[0-9])?")

Range = tuple[int, int]  # first token, and one past the last


class NameSpans:
    """The token ranges of the names in one text."""

    def __init__(
        self,
        tokens: tuple[Token, ...],
        is_name: list[bool],
        openers: list[bool],
        blocked: set[int],
        cells: set[int],
    ) -> None:
        self._tokens = tokens
        self._is_name = is_name
        self._openers = openers
        self._blocked = blocked
        self._cells = cells  # tokens that follow a tab

    def __iter__(self) -> Iterator[Range]:
        ranges: list[Range] = []
        for index in (index for index, is_name in enumerate(self._is_name) if is_name):
            if ranges and index < ranges[-1][1]:
                continue
            if ranges and self._in_one_cell(ranges[-1][0], index) and self._continues(ranges[-1], index):
                start = ranges.pop()[0]
            else:
                start = self._first_token(index, ranges[-1][1] if ranges else 0)
            last = index
            while (further := self._last_token(start, last)) > last:
                last = further
            ranges.append((start, last + 1))
        for start, stop in ranges:
            while start < stop and self._tokens[start].cased.lower() in ARTICLES:
                start += 1
            start += start < stop and not self._tokens[start].cased[0].isalnum() and not self._is_name[start]
            if start < stop:
                yield start, stop

    def _word(self, index: int) -> str:
        return fold(self._tokens[index].cased)

    def _touches(self, index: int) -> bool:
        """Whether the token follows the one before it with no space."""
        return self._tokens[index].start == self._tokens[index - 1].end

    def _in_one_cell(self, left: int, right: int) -> bool:
        return self._cells.isdisjoint(range(left + 1, right + 1))

    def _same_entity(self, left: int, right: int) -> bool:
        between = self._tokens[left + 1 : right + 1]
        return self._tokens[left].entity in NAME_LABELS and all(
            t.entity and not t.opens_entity for t in between
        )

    def _first_token(self, index: int, floor: int) -> int:
        """The index where a name starts, with what leads it without a capital: "al-Qaeda", "20th Century Fox"."""
        token = self._tokens[index]
        floor = max([floor, *self._cells.intersection((index - 1, index))])
        if index - 2 >= floor and self._word(index - 1) == "-" and self._word(index - 2) in PARTICLES:
            return index - 2
        if index > floor and index - 1 not in self._blocked:
            before = self._tokens[index - 1]
            if self._word(index - 1) in PARTICLES - {"do", "ad", "van", "den"} and before.pos in (
                "PROPN",
                "X",
            ):
                return index - 1
            is_digits = before.text[0].isdigit() and not (before.text.isdigit() and len(before.text) == 4)
            if is_digits and token.entity in ("ORG", "PERSON") and self._same_entity(index - 1, index):
                return index - 1
        if index - 2 >= floor and self._opens_title(index):
            return index - 2
        return index

    def _opens_title(self, index: int) -> bool:
        """Whether a sentence's first word, no name by itself, starts one: "Men in Black II is"."""
        first, token = self._tokens[index - 2], self._tokens[index]
        return (
            self._openers[index - 2]
            and index - 2 not in self._blocked
            and first.cased.istitle()
            and first.pos in ("NOUN", "VERB")
            and self._word(index - 1) in ("in", "of", "on")
            and token.usage in ("common", "either")
            and token.entity not in (*PLACE_LABELS, "FAC", "ORG", "PERSON", "NORP")
            and not token.known_as.startswith(("location", "organization"))
            and first.dep == "nsubj"
            and self._tokens[first.head].text.endswith("s")  # singular, as a title is
        )

    def _last_token(self, start: int, index: int) -> int:
        """The index where a name ends, with what trails it without a capital: "Ban Ki-moon", "Apollo 11"."""
        tokens, after = self._tokens, index + 1
        if after >= len(tokens) or after in self._blocked:
            return index
        if self._word(after) == "-" and after + 1 < len(tokens) and after + 1 not in self._blocked:
            is_joined = self._touches(after) and self._touches(after + 1)
            return after + 1 if is_joined and self._is_hyphenated_part(start, after + 1) else index
        if self._word(index) in ("jr", "sr") and self._word(after) == "." and after + 1 < len(tokens):
            return index if tokens[after + 1].cased[0].isupper() else after
        number = tokens[after]
        if (
            number.text[0].isdigit()
            and not tokens[index].text.isdigit()
            and not self._openers[after]
            and tokens[index].entity not in (*PLACE_LABELS, "NORP")
        ):
            is_serial = bool(_SERIAL_NUMBER.fullmatch(number.text))
            if is_serial and (start <= number.head <= index or self._same_entity(index, after)):
                return after
            if number.text.isdigit() and number.entity != "EVENT" and self._same_entity(index, after):
                return after
        return index

    def _is_hyphenated_part(self, start: int, index: int) -> bool:
        """Whether what follows a name's hyphen is a code ("K2-18b") or a syllable ("Lee Ji-won")."""
        head, tail = self._tokens[index - 2], self._tokens[index]
        if tail.cased[0].isdigit():
            return len(tail.cased) < 4 or (is_code(tail) and not tail.cased.endswith("0s"))
        is_given_name = (head.entity == "PERSON" or head.usage == "unknown") and len(head.cased) <= 6
        is_syllable = tail.cased.islower() and len(tail.cased) <= 5 and tail.cased not in _ENDINGS
        return is_given_name and is_syllable and (start < index - 2 or tail.entity == "PERSON")

    def _continues(self, name: Range, index: int) -> bool:
        """Whether the name word at `index` belongs to the name before it."""
        start, stop = name
        if index - stop > 3 or not self._blocked.isdisjoint(range(stop, index)):
            return False
        between = [self._word(i) for i in range(stop, index)]
        left, right = self._tokens[stop - 1], self._tokens[index]
        together = self._same_entity(stop - 1, index)
        if self._openers[index] and not (together and between == ['"']):
            return False
        if not between:
            return self._are_one(stop - 1, index)
        if between == ["-"] and self._touches(stop) and self._touches(index):
            return not (_is_people_or_place(left) and _is_people_or_place(right) and stop - start == 1)
        if len(between) == 3 and between[0] == between[2] == "-":  # "Stratford-upon-Avon"
            return together or between[1] not in ("to", "and")
        if between == ["&"]:
            return together or (self._touches(stop) and self._touches(index))
        if between == ["/"]:
            return together and left.text.isupper() and right.text.isupper()
        if between == [","]:
            is_whole = index + 1 == len(self._tokens) or not self._is_name[index + 1]
            return (
                self._word(index) in ("jr", "sr", "inc", "ltd")
                or (self._word(index) in ("ii", "iii", "iv") and left.entity == "PERSON" and stop - start > 1)
                or (self._is_quoted(start, index) and self._touches(stop))
                or (is_whole and is_inverted(self._tokens, start, index + 1))
            )
        if between == ["'s"]:
            if left.usage == "common" and not left.known_as and stop - start == 1:
                return right.usage == "common"  # "Winter's Tale"
            is_title = left.usage == "common" or left.entity not in ("PERSON", *PLACE_LABELS, "ORG")
            return self._is_quoted(start, index) or (together and (is_title or self._word(start) == "st"))
        if len(between) == 1 and between[0] in _QUOTES:
            return self._is_nickname(index) or (index - start > 3 and self._is_nickname(stop - 1))
        if all(word in PARTICLES or word == "-" for word in between) and between[0] != "-":
            # "Rio Grande do Sul", but not "Why do Spain do Italy a favour?"
            return (
                between != ["do"] or right.usage == "unknown" or self._tokens[stop].pos not in ("AUX", "VERB")
            )
        return all(word in SMALL_WORDS for word in between) and self._is_one_title(name, index, between)

    def _are_one(self, before: int, index: int) -> bool:
        """Whether two name words, side by side, are in one name."""
        left, right = self._tokens[before], self._tokens[index]
        if left.entity == "PERSON" and self._word(index) in _HONOURS:
            return False
        if left.entity == "PERSON" and is_foreign(right) and not is_foreign(left):
            return False  # the name again, in its own script
        if self._word(index) in GENERATIONS or is_code(right):
            return True
        if self._same_entity(before, index):
            return (
                not (_is_nationality(left) and _is_nationality(right) and left.entity == "NORP")
                or left.known_as == right.known_as
            )
        if _is_nationality(left):
            return right.usage == "common" and not right.entity and not is_rank(right)
        if right.entity == "PERSON":
            return left.entity == "PERSON" or (
                not left.entity and not is_rank(left) and not left.text.isupper()
            )
        if right.pos in FUNCTION_POS and left.entity in NAME_LABELS:
            return False
        if left.entity in NAME_LABELS and right.entity in NAME_LABELS:
            return left.dep == "compound" and left.head >= index and self._same_entity(index, left.head)
        return True

    def _is_nickname(self, index: int) -> bool:
        """Whether the word stands in quotes between two name words: Stanley "Tookie" Williams."""
        return (
            1 < index < len(self._tokens) - 2
            and all(self._word(i) in _QUOTES for i in (index - 1, index + 1))
            and all(self._is_name[i] for i in (index - 2, index + 2))
            and self._tokens[index - 2].entity in ("PERSON", "")
        )

    def _is_one_title(self, name: Range, index: int, between: list[str]) -> bool:
        """Whether small words join two parts of one name: "Lord of the Rings"."""
        start, stop = name
        tokens = self._tokens
        left, right = tokens[stop - 1], tokens[index]
        if self._is_quoted(start, index):
            return True
        if left.known_as and left.known_as == right.known_as == tokens[stop].known_as:
            return True
        together = self._same_entity(stop - 1, index)
        is_plain = left.usage in ("common", "either") and left.entity not in ("PERSON", *PLACE_LABELS)
        if between[0] == "of":
            if stop - start == 1:
                return together or is_plain or right.usage == "common"
            # "Eastern Conference of the NBA" is two names; "Rock and Roll Hall of Fame" is one.
            return len(between) == 1 and (together or (is_plain and not right.entity))
        if between[0] == "for" and self._word(stop - 1) in ("award", "awards", "prize", "medal"):
            return False  # the award and its category are named apart as often as together
        if between[0] in ARTICLES:  # "Alexander the Great", "On the Town"
            return together or (right.usage == "common" and (left.pos == "ADP" or not right.opens_entity))
        if between[0] != "and" and self._is_listed_work(start, stop, index):
            return True
        both_plain = (
            is_plain and right.usage in ("common", "either") and right.entity not in ("PERSON", *PLACE_LABELS)
        )
        if together:
            return both_plain or (between[0] != "and" and left.entity in ("WORK_OF_ART", "LAW"))
        if between in (["on"], ["for"]) and left.entity == "ORG" and not right.entity:
            return both_plain  # "Intergovernmental Panel on Climate Change"
        return both_plain and between != ["and"] and stop - start == 1 and not (left.entity and right.entity)

    def _is_listed_work(self, start: int, stop: int, index: int) -> bool:
        """Whether one word, small words and a name make a title: "Puss in Boots (2011)"."""
        end = index
        while end < len(self._tokens) and self._is_name[end]:
            end += 1
        is_set_off = self._openers[start] or self._word(start - 1) in (",", "and", "in", "film")
        return (
            stop - start <= 1 + (self._word(start) == "the")
            and is_set_off
            and is_named_work(self._tokens, start, end)
        )

    def _is_quoted(self, start: int, index: int) -> bool:
        """Whether quotes hold this name, the word at `index`, and only more such words."""
        if start == 0 or self._word(start - 1) not in _QUOTES or not self._touches(start):
            return False
        for after in range(index + 1, min(index + 10, len(self._tokens))):
            if self._word(after) in _QUOTES:
                return True
            if not self._is_name[after] and self._word(after) not in (*SMALL_WORDS, ",", "."):
                break
        return False


def _is_nationality(token: Token) -> bool:
    return token.entity == "NORP" or token.known_as == "nationality"


def _is_people_or_place(token: Token) -> bool:
    return _is_nationality(token) or token.known_as == "location"
