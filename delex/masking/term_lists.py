"""Lists of terms to mask, each with its type: a user's own, and a medical one drawn from WordNet."""

import json
import logging
import lzma
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import regex

from delex import paths
from delex.corpora.io.grids import two_columns
from delex.corpora.io.sources import Source
from delex.errors import DelexError
from delex.language.tokens import AnnotatedText
from delex.masking.detection.mentions import NEGATION, Key, Mention, fold

MEDICAL_FILE = paths.SHIPPED / "language" / "medical.json.xz"

_PIECE = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_HEADERS = {"type", "types", "label", "tag", "category", "class", "kind"}
_TERM_HEADERS = {"term", "terms", "word", "phrase", "name", "text"}


@dataclass(frozen=True)
class TermList:
    """Terms to mask, each with its type."""

    medical: bool = False
    own: tuple[tuple[str, str], ...] = ()  # each term with its type

    def __post_init__(self) -> None:
        for term, type_ in self.own:
            if not (_key(term) and type_ and type_ == type_name(type_)):
                raise DelexError(
                    f"Cannot mask {term!r} as {type_!r}. Give a term, and a type in lower-case letters."
                )

    def __bool__(self) -> bool:
        return self.medical or bool(self.own)

    @property
    def types(self) -> list[str]:
        return sorted(set(self._index[0].values()))

    def mentions(self, text: AnnotatedText) -> Iterator[Mention]:
        """Yield the longest term at each place, in any letter case and with its last word in any inflection."""
        types, longest = self._index
        pieces = list(_PIECE.finditer(text.text))
        words, start = [fold(piece[0]) for piece in pieces], 0
        tokens = {token.end: token for token in text.tokens}
        while start < len(words):
            for stop in range(min(start + longest, len(words)), start, -1):
                span, last = (
                    (pieces[start].start(), pieces[stop - 1].end()),
                    tokens.get(pieces[stop - 1].end()),
                )
                keys = [
                    tuple(words[start:stop]),
                    (*words[start : stop - 1], fold(last.lemma) if last else ""),
                ]
                key = next((key for key in reversed(keys) if key in types), None)
                if (
                    key is None
                    or not NEGATION.isdisjoint(key)
                    or re.search(r"[.,;!?]\s", text.text[slice(*span)])
                ):
                    continue
                # WordNet lists nouns, and many of its words are also verbs: "back", "face".
                if len(key) > 1 or key in self._own or (last and last.pos in ("NOUN", "PROPN")):
                    yield Mention(*span, types[key], ("#term", *key))
                    start = stop - 1
                    break
            start += 1

    @cached_property
    def _own(self) -> dict[Key, str]:
        return {_key(term): type_ for term, type_ in self.own}

    @cached_property
    def _index(self) -> tuple[dict[Key, str], int]:
        types = (_medical() if self.medical else {}) | self._own
        return types, max(map(len, types), default=0)

    def __getstate__(self) -> dict[str, object]:  # workers build their own index
        return {"medical": self.medical, "own": self.own}


def type_name(label: str) -> str:
    """A user's or a recognizer's label as a tag's type: "Body part" is body_part."""
    return "_".join(_PIECE.findall(label.lower()))


def read_terms(source: Source) -> tuple[tuple[str, str], ...]:
    """Read a user's list of terms: two columns, term and type, with or without a header."""
    rows = two_columns(source, _TERM_HEADERS, _HEADERS)
    for note in source.notes:
        logging.getLogger(__name__).warning(note)
    if rows[0][1].lower() in _HEADERS:
        rows = [(place, term, type_) for place, type_, term in rows[1:]]
    elif rows[0][2].lower() in _HEADERS:
        rows = rows[1:]
    if not rows:
        raise DelexError(f"{source.name} has a header and no terms. Add a row for each term and its type.")
    terms: dict[Key, tuple[str, str]] = {}
    for place, term, typed in rows:
        label = unicodedata.normalize("NFKC", typed)
        if (first := terms.setdefault(_key(term), (term, type_name(label)))[1]) != type_name(label):
            raise DelexError(
                f"{source.name}, {place}: {term!r} is already of type {first}. Give each term one type."
            )
    return tuple(terms.values())


def _key(term: str) -> Key:
    return tuple(map(fold, _PIECE.findall(term)))


@cache
def _medical() -> dict[Key, str]:
    stored = json.loads(lzma.decompress(MEDICAL_FILE.read_bytes()))
    return {_key(term): type_ for type_, terms in stored.items() for term in terms}
