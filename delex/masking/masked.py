"""The result of masking. Spans keep their offsets, so a tag always leads back to its words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

NO_SIDE = "x"  # under a policy that keeps none
_AN = re.compile(r"\b([Aa])[Nn](?= \Z)")


class Tag(NamedTuple):
    """What stands in for an entity or a word, such as `person-c1`, or a pseudonym for one word of a name."""

    type: str
    side: str  # "c" if the thing occurs in the claim, "e" if only in the evidence
    number: int  # 0 under a policy that keeps none
    pseudonym: str = ""  # an invented word, which is then all that is shown

    def __str__(self) -> str:
        return self.pseudonym or f"{self.type}-{self.side}{self.number or ''}"


class Span(NamedTuple):
    """Characters `start` to `end` of the original text, and the tag that replaces them."""

    start: int
    end: int
    tag: Tag
    # Where the thing first occurs, counting through claim and evidence. Unlike the tag, this is
    # the same under every masking.
    referent: int
    entity_type: str = ""  # kept where the tag is a supersense; "" for a lifted noun or verb
    # A full stop that follows the tag, where the sentence shared it with an abbreviation: "U.S."
    stop: str = ""


@dataclass(frozen=True, slots=True)
class MaskedText:
    """A text, and the spans of it that tags replace."""

    original: str
    spans: tuple[Span, ...]

    @property
    def text(self) -> str:
        """The original with a tag in place of each span."""
        parts: list[str] = []
        position = 0
        for span in self.spans:
            parts += self.before(span, position), str(span.tag), span.stop
            position = span.end
        return "".join(parts) + self.original[position:]

    def before(self, span: Span, start: int) -> str:
        """Return the text from `start` up to `span`.

        Every pseudonym begins with a consonant, so "an" before it is "a".
        """
        text = self.original[start : span.start]
        return _AN.sub(r"\1", text) if span.tag.pseudonym else text

    def words(self, span: Span) -> str:
        """Return the original words that the tag of `span` stands for."""
        return self.original[span.start : span.end]

    def showing(self, shown: Sequence[range]) -> "MaskedText":
        """Return this text with the characters in `shown` left as typed, and every other span as it was."""
        if not shown:
            return self
        hidden = (
            s for s in self.spans if not any(s.start < each.stop and each.start < s.end for each in shown)
        )
        return replace(self, spans=tuple(hidden))

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class MaskedPair:
    """A masked claim with its masked evidence."""

    claim: MaskedText
    evidence: MaskedText
