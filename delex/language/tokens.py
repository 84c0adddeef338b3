"""Annotations as plain records, with no spaCy object in them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

# How English writes a word inside a sentence: "table", "Bush" or "bush", "Obama", or not known.
Usage = Literal["common", "either", "name", "unknown"]
# What stands in the `dep` of an HTML or XML tag: <b> is within a sentence, and <td> parts two.
INLINE_TAG, BLOCK_TAG = "inline tag", "block tag"


class Token(NamedTuple):
    """One token. A tuple, because a corpus has millions of them."""

    text: str
    start: int
    cased: str  # the text as the recognizer saw it: in ordinary letter case and spelling
    lemma: str
    pos: str  # Universal Dependencies part of speech
    dep: str = ""
    head: int = 0  # index of the syntactic head
    opens_sentence: bool = False
    entity: str = ""  # the recognizer's label
    opens_entity: bool = False
    usage: Usage = "unknown"
    known_as: str = ""  # the kind of the name that it is part of, if the lexicon has it
    supersense: str = ""
    confidence: float = 0.0  # the tagger's probability for `entity`. Another recognizer's word counts as 1
    likeliest_entity: str = (
        ""  # for a capitalised word outside every name: the tagger's label, were it a name
    )

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_markup(self) -> bool:
        return self.dep in (INLINE_TAG, BLOCK_TAG)


@dataclass(frozen=True)
class AnnotatedText:
    """A text and its tokens. White space is not a token."""

    text: str
    tokens: tuple[Token, ...]
    # By the name of another recognizer: the same tokens, with that one's entities laid over ours.
    variants: Mapping[str, "AnnotatedText"] = field(default_factory=dict)

    def __hash__(self) -> int:
        return hash(self.text)


@dataclass(frozen=True, slots=True)
class AnnotatedPair:
    """A claim and its evidence, each with its tokens."""

    claim: AnnotatedText
    evidence: AnnotatedText

    def as_seen_by(self, recognizer: str) -> "AnnotatedPair":
        """This pair with the entities that the named recognizer found. "" names our own."""
        if not recognizer:
            return self
        return AnnotatedPair(self.claim.variants[recognizer], self.evidence.variants[recognizer])
