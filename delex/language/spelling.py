"""One spelling for what people type in several ways, so that the recognizer reads them all alike."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import regex

_TREEBANK = {"LRB": "(", "RRB": ")", "LSB": "[", "RSB": "]", "LCB": "{", "RCB": "}"}
_SAME_LENGTH = str.maketrans(dict.fromkeys("‐‑﹣－", "-") | dict.fromkeys("\xa0\u2007\u202f", " "))
_APOSTROPHE = regex.compile(r"(?<=[\w.])[’‘ʼ´`′](?=\p{L})|(?<=s)[ʼ´]")

# spaCy's tokenizer takes quadratic time over a stretch with no space, so a longer one is cut.
_LONGEST_STRETCH = 100
_STRETCH = regex.compile(rf"\S{{{_LONGEST_STRETCH}}}(?=\S)")

CITATION = r"\[[0-9]{1,3}(?:[,–-] ?[0-9]{1,3}){0,20}\]"
_RESPELT = regex.compile(
    rf"(?P<bracket>(?i:-(?:{'|'.join(_TREEBANK)})-))"
    r"|(?P<initials>(?<![\w.])\p{Lu}\.(?: ?\p{Lu}\.){1,4})"
    r"|(?P<accented>\p{L}\p{M}{1,4})"
    r"|(?P<repeated>(?P<mark>[^\w\s]|_)(?P=mark){5,})"
    rf"|(?P<citation>(?<=\S)(?={CITATION}))"
)


class Respelt(NamedTuple):
    """A text in plain spelling, with the way back to the original."""

    text: str
    offsets: Sequence[int]  # for each character, and for the end, its place in the original


def plain_marks(text: str) -> str:
    """The text with ASCII hyphens, apostrophes and spaces. Its length stays."""
    return str(_APOSTROPHE.sub("'", text.translate(_SAME_LENGTH)))


def respell(original: str) -> Respelt:
    """Plain marks, composed accents, brackets for Treebank's escapes, and initials with no spaces."""
    spelt = Respelt(plain_marks(original), range(len(original) + 1))
    spelt = _edited(
        spelt, [(found.start(), found.end(), _respelling(found)) for found in _RESPELT.finditer(spelt.text)]
    )
    return _edited(spelt, [(found.end(), found.end(), " ") for found in _STRETCH.finditer(spelt.text)])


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


def _edited(spelt: Respelt, edits: list[tuple[int, int, str]]) -> Respelt:
    if not edits:
        return spelt
    parts: list[str] = []
    offsets: list[int] = []
    position = 0
    for start, end, new in edits:
        parts += spelt.text[position:start], new
        offsets += spelt.offsets[position : start + len(new)]
        position = end
    return Respelt("".join(parts) + spelt.text[position:], [*offsets, *spelt.offsets[position:]])
