"""A look-up table of which words are names, and of what, counted from corpora and WordNet."""

import json
import lzma
from dataclasses import dataclass
from functools import cache

import regex

from delex import paths
from delex.language.tokens import Usage

LEXICON_FILE = paths.SHIPPED / "language" / "lexicon.json.xz"

# A word, or an abbreviation with its full stops. "Obama's" and "Spider-Man" are two words each.
WORD = regex.compile(r"(?:\p{L}\.){2,}|[\p{L}\p{N}][\p{L}\p{M}\p{N}]*")
LONGEST_PHRASE = 5


@dataclass(frozen=True)
class Lexicon:
    """How English capitalises each word, and which names are known.

    Every key is in lower case, and a phrase's words are joined by one space.
    """

    common: frozenset[str]  # usually in lower case
    either: frozenset[str]  # often a name, often not: "bush", "china"
    names: dict[str, str]  # nearly always a name, with its usual spelling: "nato" -> "NATO"
    phrases: dict[str, str]  # names of several words: "white house" -> "White House"
    acronyms: frozenset[str]  # common words that are also written in capitals: "who", "us"
    given_names: frozenset[str]
    kinds: dict[str, str]  # a name -> "person", "location", "organization" or "nationality"

    def usage(self, word: str) -> Usage:
        word = word.lower()
        if word in self.common:
            return "common"
        if word in self.either:
            return "either"
        return "name" if word in self.names else "unknown"


@cache
def lexicon() -> Lexicon:
    stored = json.loads(lzma.decompress(LEXICON_FILE.read_bytes()))
    return Lexicon(**stored | {k: frozenset(v) for k, v in stored.items() if isinstance(v, list)})
