"""One colour for each label and tag type, on every page. They suit light and dark backgrounds."""

import zlib

from delex.corpora.labels import Meaning, meaning_of

# From Okabe and Ito's palette for colour-blind readers.
FOR, AGAINST = "#2185c5", "#d55e00"
NEUTRAL = "#8b929c"
AWAY = "#c9b400"  # of a token that counts against a label. No label has this colour

_LABELS = {
    Meaning.SUPPORTS: "#009e73",
    Meaning.REFUTES: "#d55e00",
    Meaning.NEITHER: NEUTRAL,
    Meaning.DISCUSS: "#56b4e9",
    Meaning.UNRELATED: NEUTRAL,
    Meaning.NOT_SUPPORTS: "#cc79a7",
}
_TYPES = {
    "person": "#3b82f6",
    "location": "#16a34a",
    "organization": "#a855f7",
    "misc": "#ec4899",
    "date": "#e69f00",
    "time": "#ca8a04",
    "number": "#06b6d4",
    "ordinal": "#0d9488",
    "money": "#84cc16",
    "percent": "#f97316",
}
_OTHERS = ("#0072b2", "#e69f00", "#cc79a7", "#56b4e9", "#7e57c2", "#a1887f", "#9aa33a")
MASKINGS = {"lex": "#e69f00", "oaner": "#2185c5", "oaner-ss": "#a855f7", "pseudonyms": "#009e73"}
SERIES = [*MASKINGS.values(), "#cc79a7", "#a1887f"]  # for models, the lexicalized one first


def label_colour(label: str) -> str:
    meaning = meaning_of(label)
    return _LABELS[meaning] if meaning else _OTHERS[zlib.crc32(label.encode()) % len(_OTHERS)]


def tag_colour(type_: str) -> str:
    """The colour for a type of tag. Supersenses are too many to tell apart by colour, so they share a quiet one."""
    return _TYPES.get(type_, NEUTRAL)
