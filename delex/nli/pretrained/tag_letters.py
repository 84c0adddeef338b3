"""Spell tags for a pretrained encoder, whose tokenizer cuts `person-c1` into four pieces."""

from delex.masking.masked import Tag
from delex.masking.words import Word
from delex.nli.inputs import ModelInput

_LETTERS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"  # "I" is a word


def with_letters(read: ModelInput) -> ModelInput:
    """The input with its tags spelt for the encoder.

    Each tag becomes its type and a letter of its own: `Person A`, `motion B`. A noun or verb that only
    the evidence has becomes its bare class, so that letters mark what matters to the claim.
    """
    letters: dict[Tag, str] = {}

    def spelt(word: Word) -> Word:
        if word.span is None or word.span.tag.pseudonym:
            return word
        tag, type_ = word.span.tag, word.span.tag.type.replace("_", " ")
        if not word.span.entity_type and tag.side == "e":
            return word._replace(spelt=type_)
        rounds, place = divmod(len(letters), len(_LETTERS))
        letter = letters.setdefault(tag, _LETTERS[place] * (rounds + 1))
        return word._replace(spelt=f"{type_.capitalize() if word.span.entity_type else type_} {letter}")

    claim, evidence = ([spelt(word) for word in side] for side in read.words)
    return read._replace(words=(claim, evidence))
