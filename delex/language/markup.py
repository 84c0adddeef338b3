"""HTML and XML tags in a text. The recognizer reads past them, and they come back as tokens of their own."""

from collections.abc import Iterator
from heapq import merge
from typing import NamedTuple

import regex

from delex.language.tokens import BLOCK_TAG, INLINE_TAG, Token

_INLINE = frozenset(
    "a abbr b big cite code del em font i ins mark q s small span strong sub sup time u".split()
)
_BLOCKS = frozenset("br div h1 h2 h3 h4 h5 h6 hr img li ol p table td th tr ul".split())
# Each attribute needs a value, so that "<Nora Quill>" and "a <b and c> d" are no tags.
_TAG = regex.compile(
    r"(?i)(?:<|&lt;)(?P<closes>/)?(?P<name>[a-z][\w:-]{0,40}+)"
    r"(?:\s++(?:(?:alt|title)=\"(?P<prose>[^\"<>]++)\"|[\w:-]++=(?:\"[^\"<>]*+\"|'[^'<>]*+'|[^\s\"'<>]++)))*+"
    r"\s*+/?(?:>|&gt;)"
)


class Markup(NamedTuple):
    """One HTML or XML tag, at characters `start` to `end` of a text."""

    start: int
    end: int
    is_inline: bool  # it stands within a sentence, as <b> does and <td> does not


def find_markup(text: str) -> Iterator[Markup]:
    """The tags of a text, in order. The prose of an `alt` or `title` attribute is left out of its tag."""
    tags = list(_TAG.finditer(text))
    closed = {tag["name"] for tag in tags if tag["closes"]}
    for tag in tags:
        name = tag["name"]
        if name.islower() or name in closed or name.lower() in _INLINE | _BLOCKS:
            edges = [tag.start(), *(edge for span in tag.spans("prose") for edge in span), tag.end()]
            is_inline = name.lower() in _INLINE and len(edges) == 2
            yield from (Markup(*span, is_inline) for span in zip(edges[::2], edges[1::2], strict=True))


def with_markup(text: str, words: list[Token]) -> list[Token]:
    """The tokens of the text's words, with a token for each of its tags in place among them."""
    tags = [
        Token(text[start:end], start, "<>", "<>", "PUNCT", INLINE_TAG if is_inline else BLOCK_TAG)
        for start, end, is_inline in find_markup(text)
    ]
    if not tags:
        return words
    tokens = list(merge(words, tags, key=lambda token: token.start))
    places = [index for index, token in enumerate(tokens) if not token.is_markup]
    return [
        token._replace(head=index if token.is_markup else places[token.head])
        for index, token in enumerate(tokens)
    ]
