"""What a model reads: a masked text as a list of words and tags, cut to the model's length."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from delex.language.tokens import AnnotatedPair, AnnotatedText
from delex.masking.masked import MaskedPair, MaskedText, Span
from delex.masking.mentions import fold


class Word(NamedTuple):
    """One token of a model's input: characters `start` to `end` of the original text."""

    text: str  # as typed, or the tag
    start: int
    end: int
    form: str  # in the letter case that its vector is looked up by
    lemma: str
    span: Span | None = None  # set for a tag; text that only looks like one has none


class Cut(NamedTuple):
    side: str
    read: int  # tokens of the original
    total: int


class ReadPair(NamedTuple):
    masked: MaskedPair
    words: tuple[list[Word], list[Word]]  # of the claim and the evidence
    cuts: tuple[Cut, ...] = ()

    @property
    def all_words(self) -> list[Word]:
        return [*self.words[0], *self.words[1]]

    def keeping(self, kept: Iterable[object]) -> "ReadPair":
        """With only those of `all_words` whose flag is true."""
        flags = iter(kept)
        claim, evidence = ([word for word in side if next(flags)] for side in self.words)
        return self._replace(words=(claim, evidence))

    def texts(self) -> tuple[str, str]:
        """The words as running text, for a model that has its own tokenizer."""
        claim, evidence = map("".join, self.pieces())
        return claim, evidence

    def pieces(self) -> list[list[str]]:
        """For each side, each word with the space before it."""
        return [
            [
                _space(text.original[before.end : word.start]) + word.text
                for before, word in pairwise([*words[:1], *words])
            ]
            for text, words in zip((self.masked.claim, self.masked.evidence), self.words, strict=True)
        ]


def _space(gap: str) -> str:
    """What was typed between two words, or one space where words between them were deleted."""
    return " " if gap.strip() else gap


def read_pair(pair: AnnotatedPair, masked: MaskedPair, claim_tokens: int, evidence_tokens: int) -> ReadPair:
    claim = words_of(pair.claim, masked.claim, claim_tokens)
    evidence = words_of(pair.evidence, masked.evidence, evidence_tokens)
    lengths = (
        Cut("claim", claim_tokens, len(pair.claim.tokens)),
        Cut("evidence", evidence_tokens, len(pair.evidence.tokens)),
    )
    return ReadPair(masked, (claim, evidence), tuple(cut for cut in lengths if cut.read < cut.total))


def words_of(annotated: AnnotatedText, masked: MaskedText, limit: int) -> list[Word]:
    """The first `limit` tokens of the original, so every masking is cut at the same place."""
    words: list[Word] = []
    spans = iter(masked.spans)
    span, position = next(spans, None), 0

    def add_part(start: int, end: int) -> None:  # "km" of "5km", where "5" is masked
        if text := annotated.text[start:end]:
            words.append(Word(text, start, end, text, fold(text)))

    for token in annotated.tokens[:limit]:
        end = token.end
        if position <= token.start and (span is None or end <= span.start):
            words.append(Word(token.text, token.start, end, token.cased, fold(token.lemma)))
            continue
        position = max(position, token.start)
        while span is not None and span.start < end:
            add_part(position, span.start)
            tag = str(span.tag)
            words.append(Word(tag, span.start, span.end, "", f"<{tag}>", span))
            position, span = span.end, next(spans, None)
        add_part(position, end)
    return words
