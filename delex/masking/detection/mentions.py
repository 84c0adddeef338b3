"""The records for mentions: stretches of text that name an entity or state a value."""

import unicodedata
from dataclasses import dataclass

import regex

from delex.language.spelling import plain_marks

# The labels of our tagger and of spaCy's recognizers, the paper's type for each, and the supersense that OA-NER+SS gives a `misc`.
_LABELS = {
    "PERSON": ("person", None),
    "GPE": ("location", None),
    "LOC": ("location", None),
    "FAC": ("location", None),
    "ORG": ("organization", None),
    "NORP": ("misc", None),
    "MISC": ("misc", None),
    "PRODUCT": ("misc", "artifact"),
    "EVENT": ("misc", "event"),
    "WORK_OF_ART": ("misc", "communication"),
    "LAW": ("misc", "communication"),
    "LANGUAGE": ("misc", "communication"),
}
NAME_LABELS = frozenset(_LABELS)
VALUE_LABELS = frozenset("DATE TIME PERCENT MONEY QUANTITY ORDINAL CARDINAL".split())
PLACE_LABELS = frozenset({"GPE", "LOC"})
SURE = 0.9  # the tagger's probability for a label, from which a rule trusts it

TAG_LOOKALIKE = regex.compile(r"(?i)(?<![a-z_])[a-z_]+-[cex]\d+\b")
NEGATION = frozenset(
    "no not n't nt never none nothing nobody noone nowhere neither nor without cannot non".split()
)
OWN_ARTICLES = frozenset({"The", "A", "An"})
FUNCTION_POS = frozenset({"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"})

ARTICLES = frozenset({"the", "a", "an"})
SMALL_WORDS = ARTICLES | frozenset("of in on at to for from with and or by upon".split())

# Letters that Unicode does not take for a plain one with an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"}
)

Key = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Mention:
    """The characters of a text that refer to an entity."""

    start: int
    end: int
    type: str
    key: Key  # mentions with equal keys are one entity


@dataclass(frozen=True, slots=True)
class Value(Mention):
    """A mention of a date, time or amount. A date's key is ("#date", year, month, day), with "" for a gap.

    A timestamp's key has its time of day after those.
    """

    # "July 15, 1973" is firm. "11" and "May" are not: they give way to "Apollo 11", "Brian May".
    is_firm: bool = True


@dataclass(frozen=True, slots=True)
class Name(Mention):
    """A mention that is a name. Its key is its words, folded."""

    forms: Key = ()  # its tokens, folded, punctuation included
    parts: Key = ()  # as a person's name has them: each initial apart, and hyphenated words together
    plain: tuple[bool, ...] = ()  # for each word of the key: is it an ordinary word?
    capitals: tuple[bool, ...] = ()  # for each word of the key: is it an abbreviation, such as "U.S."?
    known_as: str = ""  # the kind that the lexicon gives all its words
    label: str = ""  # the recognizer's, which is finer than the type
    confidence: float = 0.0  # the recognizer's probability for that label, or 0 if it passed the name over
    supersense: str | None = None
    is_definite: bool = False  # it follows "the"
    is_indefinite: bool = False  # it follows "a" or "an"
    is_place: bool = False  # surely a place, not just a name that the recognizer took for one
    is_nationality: bool = False
    is_relative: bool = False  # of the person whom its text calls by the family name alone

    @property
    def is_acronym(self) -> bool:
        return self.capitals == (True,)


def type_of(label: str) -> tuple[str, str | None]:
    """The type and supersense for a recognizer's label. A name with no label is `misc`."""
    return _LABELS.get(label, ("misc", None))


def fold(word: str) -> str:
    """A word without its letter case, accents and full stops."""
    if not word.isascii():
        letters = unicodedata.normalize("NFKD", plain_marks(word).casefold().translate(_PLAIN_LETTERS))
        word = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return word.casefold().replace(".", "") or word
