"""Normalize what people type in several ways to one spelling, so that the recognizer reads them all alike."""

import html
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from delex.language.markup import find_markup

_TREEBANK = {"LRB": "(", "RRB": ")", "LSB": "[", "RSB": "]", "LCB": "{", "RCB": "}"}
_SAME_LENGTH = str.maketrans(dict.fromkeys("‐‑﹣－", "-") | dict.fromkeys("\xa0\u2007\u202f", " "))
_APOSTROPHE = regex.compile(r"(?<=[\w.])[’‘ʼ´`′](?=\p{L})|(?<=s)[ʼ´]")

# spaCy's tokenizer takes quadratic time over a stretch with no space, so a longer one is cut.
_LONGEST_STRETCH = 100
_STRETCH = regex.compile(rf"\S{{{_LONGEST_STRETCH}}}(?=\S)")

# Soft hyphens, zero-width characters and marks of direction, which no reader sees.
INVISIBLE = regex.compile(r"[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]+")
# The spaces that a tokenizer left in a contraction: "don ' t".
_SPACES_IN_CONTRACTION = regex.compile(
    r"(?i)(?<=\p{L})(?P<gap> )?['’](?P<gap> )(?:t|s|re|ve|ll|d|m)\b(?! ?['’-])|(?<=n)(?P<gap> )['’]t\b"
)

_CHARACTER_REFERENCE = regex.compile(r"&(?:amp;)?#?\w{1,10};")

CITATION = r"\[[0-9]{1,3}(?:[,–-] ?[0-9]{1,3}){0,20}\]"
_RESPELT = regex.compile(
    rf"(?P<bracket>(?i:-(?:{'|'.join(_TREEBANK)})-))"
    r"|(?P<initials>(?<![\w.])\p{Lu}\.(?: ?\p{Lu}\.){1,4})"
    r"|(?P<accented>\p{L}\p{M}{1,4})"
    r"|(?P<repeated>(?P<mark>[^\w\s]|_)(?P=mark){5,})"
    rf"|(?P<citation>(?<=\S)(?={CITATION}))"
)


class NormalizedText(NamedTuple):
    """A text in normalized spelling, with the offsets that lead back to the original."""

    text: str
    offsets: Sequence[int]  # for each character, and for the end, its place in the original


def plain_marks(text: str) -> str:
    """The text with ASCII hyphens, apostrophes and spaces. Its length stays."""
    return str(_APOSTROPHE.sub("'", text.translate(_SAME_LENGTH)))


def respell(original: str) -> NormalizedText:
    """Normalize a text's spelling and markup into the form that the recognizer reads.

    It has no markup or invisible characters, plain marks, composed accents, brackets for Treebank's escapes,
    initials and contractions with no spaces, and a line for each cell of a table.
    """
    spelt = _edited(NormalizedText(original, range(len(original) + 1)), _spaces_for_markup(original))
    spelt = _edited(spelt, list(_referenced_characters(spelt.text)))
    spelt = _edited(spelt, [(found.start(), found.end(), "") for found in INVISIBLE.finditer(spelt.text)])
    gaps = (gap for found in _SPACES_IN_CONTRACTION.finditer(spelt.text) for gap in found.spans("gap"))
    spelt = _edited(spelt, [(start, end, "") for start, end in gaps])
    spelt = spelt._replace(text=plain_marks(spelt.text).replace("\t", "\n"))
    spelt = _edited(
        spelt, [(found.start(), found.end(), _respelling(found)) for found in _RESPELT.finditer(spelt.text)]
    )
    return _edited(spelt, [(found.end(), found.end(), " ") for found in _STRETCH.finditer(spelt.text)])


def _spaces_for_markup(text: str) -> list[tuple[int, int, str]]:
    """Edits that replace each run of tags and its white space with a space, or a line break if it parts the text."""
    edits: list[tuple[int, int, str]] = []
    for start, end, is_inline in find_markup(text):
        floor = edits[-1][1] if edits else 0
        while start > floor and text[start - 1].isspace():
            start -= 1
        while end < len(text) and text[end].isspace():
            end += 1
        space = " " if is_inline and {"\n", "\t"}.isdisjoint(text[start:end]) else "\n"
        if edits and start == floor:
            start, _, earlier = edits.pop()
            space = "\n" if earlier == "\n" else space
        edits.append((start, end, space if start else ""))
    return edits


def _referenced_characters(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield an edit that decodes each HTML reference, such as "&amp;", even if it was escaped twice."""
    for found in _CHARACTER_REFERENCE.finditer(text):
        if len(character := html.unescape(html.unescape(found[0]))) == 1:
            yield found.start(), found.end(), character
        elif found[0].startswith("&amp;"):
            yield found.start(), found.start() + len("&amp;"), "&"


def _respelling(found: regex.Match[str]) -> str:
    text: str = found[0]
    match found.lastgroup:
        case "bracket":
            return _TREEBANK[text.strip("-").upper()]
        case "initials":
            return text.replace(" ", "")
        case "accented":
            return min(text, unicodedata.normalize("NFC", text), key=len)
        case "repeated":
            return text[0]
    return " "  # parts a citation from the full stop before it


def _edited(spelt: NormalizedText, edits: list[tuple[int, int, str]]) -> NormalizedText:
    if not edits:
        return spelt
    parts: list[str] = []
    offsets: list[int] = []
    position = 0
    for start, end, new in edits:
        parts += spelt.text[position:start], new
        offsets += spelt.offsets[position : start + len(new)]
        position = end
    return NormalizedText("".join(parts) + spelt.text[position:], [*offsets, *spelt.offsets[position:]])
