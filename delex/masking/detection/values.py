"""Find dates, times and amounts.

Patterns find them, since they have rules. A recognizer's spans would take in qualifiers and units ("at least five
years"). What a pattern cannot tell, the part of speech does.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

import regex

from delex.language.spelling import plain_marks
from delex.language.tokens import AnnotatedText, Token
from delex.masking.detection.mentions import NEGATION, Value
from delex.masking.detection.numerals import (
    CARDINAL,
    DIGITS,
    NUMBER_WORDS,
    ORDINAL,
    SCORE,
    SHORT_SCALE,
    SPOKEN_DECADE,
    SPOKEN_YEAR,
    any_of,
    number_value,
)

_MONTHS = "january february march april may june july august september october november december".split()
_DAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_DAY_NAMES = [*_DAYS, *(day + "s" for day in _DAYS), "today", "yesterday", "tomorrow"]
_HOUR_NAMES = ["noon", "midnight", "tonight"]
_CURRENCIES = {
    **dict.fromkeys(["$", "us$", "usd", "dollar", "dollars", "bucks"], "$"),
    **dict.fromkeys(["€", "eur", "euro", "euros"], "€"),
    **dict.fromkeys(["£", "gbp", "pounds sterling"], "£"),
    **dict.fromkeys(["¥", "yen"], "¥"),
    **dict.fromkeys(["₹", "rupee", "rupees"], "₹"),
    **dict.fromkeys(["cent", "cents"], "¢"),
}

_SHORT_MONTH = any_of([month[:3] for month in _MONTHS] + ["sept"])
_MONTH = rf"(?P<month>{any_of(_MONTHS)}|{_SHORT_MONTH}(?:\.(?= [0-9]))?)"
_DAY = r"(?P<day>[12][0-9]|3[01]|0?[1-9])(?:st|nd|rd|th)?\b(?![.,:][0-9]{1,3}\b|%)"
_SPOKEN_DAY = rf"(?P<day>{ORDINAL})"
_YEAR_DIGITS = r"(?P<year>1[0-9]{3}|20[0-9]{2})"
_YEAR = rf"{_YEAR_DIGITS}\b(?![.,][0-9])"
_MERIDIEM = r"(?P<half>[ap])(?:\.m\.|\.?m\b)"
_UNIT = "(?!(?-i:G))" + any_of(
    "km m cm mm kg g mg ml l lb lbs oz ft in mph k x s h hr hrs min th".split()
)  # not 5G
_CURRENCY_WORD = any_of([word for word in _CURRENCIES if word[-1].isalpha()])

# At any one place the first pattern that fits wins.
_PATTERNS = {
    "timestamp": (
        rf"{_YEAR_DIGITS}(?P<mark>-?)(?P<month>0[1-9]|1[0-2])(?P=mark)(?P<day>[0-3][0-9])"
        r"(?:T| (?=[0-9]{2}:[0-9]{2}:))(?P<hour>[0-2][0-9]):?(?P<minute>[0-5][0-9])"
        r"(?::?(?P<second>[0-6][0-9](?:\.[0-9]++)?+))?+"
        rf"(?P<zone>Z| ?UTC| ?[+−-][01][0-9]:?[0-5][0-9]|[+−-][01][0-9])?(?![\w:][0-9]|\w| ?{_MERIDIEM})"
    ),
    "calendar": (
        rf"{_MONTH} (?:{_DAY}|{_SPOKEN_DAY})(?:(?: ?, ?| ){_YEAR})?"
        rf"|(?:{_DAY} (?:of )?|{_SPOKEN_DAY} of ){_MONTH}(?:,? {_YEAR})?"
        rf"|{_MONTH}(?:,| of)? {_YEAR}"
        rf"|{_YEAR}(?P<mark>[/-])(?P<month>0[1-9]|1[0-2])(?P=mark)(?P<day>[0-3][0-9])\b"
    ),
    "literal_date": (  # day and month cannot be told apart in 01/02/2024
        rf"[0-9]{{1,2}}(?P<mark>[/.-])[0-9]{{1,2}}(?P=mark)(?:{_YEAR}|[0-9]{{2}}\b)"
        r"|(?:1[0-9]|20)[0-9]{2}[-–/][0-9]{2}\b|(?:[0-9]{2})?[0-9]0['’]?s\b"
        r"|[0-9]{1,4} ?(?-i:BCE?\b|B\.C\.|CE\b|AD\b|A\.D\.|b\.c\.)|(?-i:AD|A\.D\.|a\.d\.) [0-9]{1,4}\b"
    ),
    "clock": (
        rf"(?P<hour>[0-9]{{1,2}})(?:[:.](?P<minute>[0-5][0-9](?::[0-5][0-9])?))? ?{_MERIDIEM}"
        r"|(?P<hour>[0-9]{1,2}):(?P<minute>[0-5][0-9](?::[0-5][0-9])?)\b"
        rf"|(?P<hour>{CARDINAL}) o['’]clock\b"
    ),
    "money": (
        rf"(?P<currency>(?-i:[A-Z]{{1,2}})?\p{{Sc}}|usd|eur|gbp) ?(?P<amount>{DIGITS}{SHORT_SCALE}|{CARDINAL})"
        rf"|(?P<amount>{CARDINAL})(?: ?(?P<currency>\p{{Sc}})(?! ?[0-9])| (?P<currency>{_CURRENCY_WORD}))"
    ),
    "percent": rf"{CARDINAL}(?: ?%|[- ]per ?cent\b|(?-i:pct?)\b)",
    "lone_month": rf"(?P<month>{any_of(_MONTHS)})",
    "day_name": any_of(_DAY_NAMES),
    "hour_name": any_of(_HOUR_NAMES),
    "spoken_year": SPOKEN_YEAR,
    "spoken_decade": SPOKEN_DECADE,
    "ordinal": ORDINAL,
    "literal_number": r"[0-9]+(?:\.[0-9]+){2,}|[0-9]{1,2}/[0-9]{1,3}\b",
    # Digits before other letters may be a code, as in "5G". With a point or a comma, as in "1.5C", they are an amount.
    "number": rf"(?>{CARDINAL})(?:(?!\w)|(?={_UNIT})|(?<=[0-9][.,][0-9]+))",
}
_ANY = "|".join(f"(?P<{name}>{pattern})" for name, pattern in _PATTERNS.items())
_VALUE = regex.compile(rf"(?i)(?<!\w|[0-9]\.|&(?:amp;)?#)(?=[\w\p{{Sc}}.−-])(?!(?<=\w|\.)\.)(?:{_ANY})")
# Where a value can start. Trying the full pattern only there is several times as fast.
_OPENINGS = sorted(
    {
        word[:3]
        for word in (*NUMBER_WORDS, *_MONTHS, *_DAY_NAMES, *_HOUR_NAMES, *_CURRENCIES)
        if word.isalpha()
    }
)
_OPENING = re.compile(rf"(?<!\w)(?=[^a-z\s]|[a-z]{{1,2}}[^a-z\s]|ad |{'|'.join(_OPENINGS)})", re.IGNORECASE)
_A_YEAR = regex.compile(_YEAR)
# The unit after a number, where it has a capital and so looks like a name. A lone letter may be an initial.
CAPITAL_UNIT = regex.compile(
    r"(?<=[0-9] ?)(?:[°º] ?[CFK]\b)|(?<=(?:[0-9]|degrees?|°) )(?:Celsius|Centigrade|Fahrenheit|Kelvin)\b"
    r"|(?<=century )(?:BCE?|CE|AD)\b"
    r"|(?<=[0-9] )(?:[kMGTmµ](?:Wh?|eV|B|J|Hz|Pa|Sv|t)|[km](?:V|Ah?|N|L)|Hz|Wh|eV|h?Pa|dB|Nm"
    r"|[KVWJL](?!\.? ?\p{Lu}))(?![\w-])"
)


def find_values(annotated: AnnotatedText) -> Iterator[Value]:
    tokens = annotated.tokens
    starts = [token.start for token in tokens]

    def read(found: regex.Match[str] | None) -> Value | None:
        return found and _read(found, tokens, bisect_right(starts, found.start()) - 1)

    text, position = plain_marks(annotated.text), 0
    for opening in _OPENING.finditer(text):
        if opening.start() < position or not (found := _VALUE.match(text, opening.start())):
            continue
        position = found.end()
        # In "all 5 may go" the number stands although the date does not.
        if value := read(found) or (found["day"] and read(_VALUE.match(found.string, *found.span("day")))):
            yield value


def _read(found: regex.Match[str], tokens: tuple[Token, ...], index: int) -> Value | None:
    """The value of a match that starts in `tokens[index]`, unless its context rules it out."""
    token, text = tokens[index], found[0].lower()

    def value(type_: str, *parts: str, firm: bool = True) -> Value:
        return Value(found.start(), found.end(), type_, (f"#{type_}", *parts), firm)

    if found["timestamp"]:
        return value("date", found["year"], str(int(found["month"])), str(int(found["day"])), _instant(found))
    if found["calendar"] or found["lone_month"]:
        month = found["month"].lower()
        if not found["year"] and not _is_month(found, tokens[index : index + 4]):
            return None
        if month.isalpha() or month.endswith("."):
            month = str([name[:3] for name in _MONTHS].index(month[:3]) + 1)
        day = number_value(found["day"]) if found["day"] else ""
        return value("date", found["year"] or "", month.lstrip("0"), day, firm=bool(found["calendar"]))
    if found["literal_date"]:
        return value(
            "date", found["year"] or "", regex.sub(r"[ '’]|\.(?![0-9])", "", text).replace("–", "-"), ""
        )
    if found["clock"]:
        hour = int(min(float(number_value(found["hour"])), 1e9))
        if found["half"]:
            hour = hour % 12 + 12 * (found["half"].lower() == "p")
        return value("time", str(hour), found["minute"] or "00")
    if found["money"]:
        currency = found["currency"].lower()
        return value("money", _CURRENCIES.get(currency, currency), number_value(found["amount"]))
    if found["percent"]:
        return value("percent", number_value(text))
    if found["day_name"]:
        return value("date", "", text.removesuffix("s"), "", firm=False)
    if found["hour_name"]:
        return value("time", text, firm=False)
    if found["spoken_year"]:
        return value("date", "".join(map(number_value, text.split(" ", 1))), "", "")
    if found["spoken_decade"]:
        return value("date", "", number_value(text.replace("ies", "y")) + "s", "")
    if found["ordinal"]:
        is_unit = text == "second" and token.pos == "NOUN"
        is_adverb = text == "first" and token.pos == "ADV"
        return None if is_unit or is_adverb else value("ordinal", number_value(text), firm=False)
    if found["literal_number"]:
        return value("number", text, firm=False)
    has_unit = CAPITAL_UNIT.match(found.string, found.end() + 1)
    if _A_YEAR.fullmatch(text) and not has_unit and not _counts_things(tokens, index):
        return value("date", text, "", "", firm=False)
    if text == "one" and not _is_numeral_one(tokens, index):
        return None
    is_score = SCORE.match(found.string, found.start()) and found.string[found.end()] != " "
    return value("number", number_value(text), firm=bool(is_score))


def _instant(found: regex.Match[str]) -> str:
    """A timestamp's time of day and zone, in one spelling."""
    zone = (found["zone"] or "").strip().upper().replace(":", "").replace("−", "-")
    offset = "+0000" if zone in ("Z", "UTC") else zone and zone.ljust(5, "0")
    return f"{found['hour']}:{found['minute']}:{float(found['second'] or 0)}{offset}"


def _is_month(found: regex.Match[str], tokens: tuple[Token, ...]) -> bool:
    """Whether a matched word is a month, and not the verb "may" or "march" or the adjective "august"."""
    word = next((token for token in tokens if token.end > found.start("month")), tokens[0])
    if word.usage == "name" or found["month"].isdigit():
        return True
    if not found["day"] and not word.cased.istitle():
        return False
    return word.pos == "PROPN" or (
        word.pos not in ("AUX", "VERB") and bool(found["day"] or not word.opens_sentence)
    )


def _counts_things(tokens: tuple[Token, ...], index: int) -> bool:
    """Whether a number counts things, as in "2000 soldiers", but not in "a 2000 film" or "the 2000 elections"."""
    token, head = tokens[index], tokens[tokens[index].head]
    is_plural = head.pos == "NOUN" and (head.lemma != head.text.lower() or head.lemma == "people")
    after_article = index > 0 and tokens[index - 1].pos in ("DET", "PRON", "PART")
    return token.dep == "nummod" and is_plural and token.head > index and not after_article


def _is_numeral_one(tokens: tuple[Token, ...], index: int) -> bool:
    """Whether "one" is a numeral, as in "one child", and not a pronoun, as in "no one" or "the one I saw"."""
    token, before = tokens[index], tokens[index - 1].cased.lower() if index else ""
    after = tokens[index + 1] if index + 1 < len(tokens) else token
    if before == "no" or (before == "-" and index > 1 and tokens[index - 2].text.lower() in NEGATION):
        return False
    return token.dep in ("nummod", "quantmod") or after.cased == "-" or before in ("number", "only")
