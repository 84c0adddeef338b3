"""What a model reads: a masked text as a list of words and tags, cut to the model's length."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from delex.language.tokens import AnnotatedPair
from delex.masking.masked import MaskedPair
from delex.masking.words import Word, words_of


class Cut(NamedTuple):
    """A record that a model read only part of one side, because it was too long."""

    side: str
    read: int  # tokens of the original
    total: int
    passages: tuple[tuple[int, int], ...] = ()  # the characters read, if they were chosen and not the first
    has_part: bool = False  # it also read the start of the next token

    def __str__(self) -> str:
        if self.passages:
            return f"the sentences of the {self.side} that are nearest the claim: {self.read} of {self.total:,} tokens"
        if self.has_part:
            return f"the {self.side} up to a point inside its token {self.read + 1} of {self.total:,}"
        return f"the first {self.read} of the {self.side}'s {self.total:,} tokens"


class ModelInput(NamedTuple):
    """A pair as one model reads it."""

    masked: MaskedPair
    words: tuple[list[Word], list[Word]]  # of the claim and the evidence
    cuts: tuple[Cut, ...] = ()

    @property
    def all_words(self) -> list[Word]:
        return [*self.words[0], *self.words[1]]

    def keeping(self, kept: Iterable[object]) -> "ModelInput":
        """This input with only those of `all_words` whose flag is true."""
        flags = iter(kept)
        claim, evidence = ([word for word in side if next(flags)] for side in self.words)
        return self._replace(words=(claim, evidence))

    def texts(self) -> tuple[str, str]:
        """The words as running text, for a model that has its own tokenizer."""
        claim, evidence = map("".join, self.pieces())
        return claim, evidence

    def pieces(self) -> list[list[str]]:
        """Each side's words, each with the space before it."""
        return [
            [
                _space(text.original[before.end : word.start]) + (word.spelt or word.text)
                for before, word in pairwise([*words[:1], *words])
            ]
            for text, words in zip((self.masked.claim, self.masked.evidence), self.words, strict=True)
        ]


def _space(gap: str) -> str:
    """What was typed between two words, or one space where words between them were deleted."""
    return " " if gap.strip() else gap


def model_input(
    pair: AnnotatedPair, masked: MaskedPair, claim_tokens: int, evidence_tokens: int | Sequence[range]
) -> ModelInput:
    """The words of a masked pair that a model reads.

    `evidence_tokens` is how many to read from the start, or which ranges of them.
    """
    words, cuts = [], []
    for side, text, tagged, wanted in (
        ("claim", pair.claim, masked.claim, claim_tokens),
        ("evidence", pair.evidence, masked.evidence, evidence_tokens),
    ):
        ranges = [range(min(wanted, len(text.tokens)))] if isinstance(wanted, int) else wanted
        passages = tuple((text.tokens[each[0]].start, text.tokens[each[-1]].end) for each in ranges if each)
        found = words_of(text, tagged, max(each.stop for each in ranges))
        if not isinstance(wanted, int):
            found = [word for word in found if any(start <= word.start < end for start, end in passages)]
        words.append(found)
        if (read := sum(map(len, ranges))) < len(text.tokens):
            cuts.append(Cut(side, read, len(text.tokens), () if isinstance(wanted, int) else passages))
    return ModelInput(masked, (words[0], words[1]), tuple(cuts))
