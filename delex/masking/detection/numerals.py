"""Patterns for numbers in digits and in words, and their values."""

from decimal import Decimal

import regex

_UNITS = "zero one two three four five six seven eight nine".split()
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_FIRSTS = "first second third fourth fifth sixth seventh eighth ninth".split()
_TENTHS = ["tenth", "eleventh", "twelfth", *(word + "th" for word in _TEENS[3:])]
_TWENTIETHS = [word[:-1] + "ieth" for word in _TENS]

_SMALL = {
    word: start + step * index
    for words, start, step in (
        (_UNITS + _TEENS, 0, 1),
        (_FIRSTS + _TENTHS, 1, 1),
        (_TENS, 20, 10),
        (_TWENTIETHS, 20, 10),
    )
    for index, word in enumerate(words)
}
_MULTIPLES = {"dozen": 12, "hundred": 100}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}

NUMBER_WORDS = [*_SMALL, *_MULTIPLES, *_SCALES]


def any_of(words: list[str]) -> str:
    return f"(?:{'|'.join(sorted(words, key=len, reverse=True))})\\b"


_TENS_AND_UNITS = rf"{any_of(_TENS)}(?:[- ]{any_of(_UNITS[1:])})?"
_BELOW_100 = rf"(?:{_TENS_AND_UNITS}|{any_of(_UNITS + _TEENS)})"
_BELOW_1000 = (
    rf"(?:(?:{_BELOW_100}[- ])?hundred\b(?: (?:and )?{_BELOW_100})?|(?:{_BELOW_100} )?dozen\b|{_BELOW_100})"
)
_SCALE = any_of(list(_SCALES))
_IN_WORDS = rf"(?:(?:{_BELOW_1000}[- ])?{_SCALE}(?: {_BELOW_1000} {_SCALE})*(?: (?:and )?{_BELOW_1000})?|{_BELOW_1000})"

DIGITS = r"(?:(?<!\S)[-−])?(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?|[0-9]*\.[0-9]+|[0-9]+)"
# "5bn" is always five billion, but "5m" may be metres, and so needs a currency.
CARDINAL = rf"(?:{DIGITS}(?:[- ]?(?:{any_of([*_MULTIPLES, *_SCALES])}|(?-i:[bmt]n)\b))*|{_IN_WORDS})"
SHORT_SCALE = any_of(list(_SHORT_SCALES))
ORDINAL = (
    rf"(?:[0-9]+(?:st|nd|rd|th)\b|(?:{any_of(_TENS)}[- ])?{any_of(_FIRSTS)}|{any_of(_TENTHS + _TWENTIETHS)})"
)
SPOKEN_DECADE = any_of([word[:-1] + "ies" for word in _TENS])
SPOKEN_YEAR = rf"(?:eighteen|nineteen) {_TENS_AND_UNITS}"  # "nineteen ninety five"
SCORE = regex.compile(r"(?<![\w.,–-])1?[0-9]{1,2} ?[–-] ?1?[0-9]{1,2}(?![\w–-]|[.,][0-9])")  # "3-1"

_PIECE = regex.compile(rf"{DIGITS}|[a-z]+")


def number_value(text: str) -> str:
    """A number's value, in one spelling: "five", "5.0" and "5th" all give "5"."""
    total = current = Decimal(0)
    for piece in _PIECE.findall(text.lower()):
        if piece[-1].isdigit():
            current = Decimal(piece.replace(",", "").replace("−", "-"))
        elif piece in _SMALL:
            current += _SMALL[piece]
        elif piece in _MULTIPLES:
            current = (current or Decimal(1)) * _MULTIPLES[piece]
        elif scale := _SCALES.get(piece) or _SHORT_SCALES.get(piece):
            total, current = total + (current or 1) * scale, Decimal(0)
    digits = f"{total + current if total else current:f}"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits
