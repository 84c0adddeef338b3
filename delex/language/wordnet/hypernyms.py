"""A word's WordNet hypernym at a chosen depth, from a compiled table."""

import json
import lzma
from functools import cache

from delex import paths
from delex.language.tokens import Token
from delex.language.wordnet.supersenses import TAGGED

HYPERNYMS_FILE = paths.SHIPPED / "language" / "hypernyms.json.xz"

# Verbs have no common root. Theirs ("move", "change") are as general as nouns at this depth ("artifact").
VERB_ROOT_DEPTH = 4


def hypernym_of(token: Token, depth: int) -> str:
    """A token's hypernym at this depth, following the most frequent sense within its supersense.

    A word that WordNet lacks gets its supersense.
    """
    path = (
        _paths()
        .get(f"{TAGGED[token.pos]}.{token.supersense} {token.lemma.lower()}", token.supersense)
        .split()
    )
    steps = depth if token.pos == "NOUN" else max(depth - VERB_ROOT_DEPTH, 0)
    return path[min(steps, len(path) - 1)]


@cache
def _paths() -> dict[str, str]:
    """Each word's path of hypernyms from the root, as in "noun.animal dog" -> "entity physical_entity … canine dog"."""
    return dict(json.loads(lzma.decompress(HYPERNYMS_FILE.read_bytes())))
