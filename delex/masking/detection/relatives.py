"""Tell that a full name belongs to a relative of the person whom a text calls by the family name alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from delex.language.tokens import Token
from delex.masking.detection.mentions import Mention, Name

_KIN = frozenset(
    """mother father parent son daughter child brother sister sibling twin wife husband spouse widow widower uncle
    aunt nephew niece cousin grandmother grandfather grandparent grandson granddaughter grandchild stepmother
    stepfather stepson stepdaughter marry divorce""".split()
)
_REACH = 12  # tokens from a word of kinship to the name that it introduces
_BETWEEN = frozenset({"ADP", "ADJ", "AUX", "CCONJ", "DET", "NOUN", "PROPN", "PUNCT"})


def with_relatives(tokens: Sequence[Token], mentions: list[Mention]) -> list[Mention]:
    """The mentions, with `is_relative` set on names such as the last of "Halloran married Mary Halloran"."""
    bare = {m.key[0]: m.start for m in reversed(mentions) if isinstance(m, Name) and len(m.key) == 1}
    full = [m for m in mentions if isinstance(m, Name) and len(m.key) > 1 and m.key[-1] in bare]
    if not full:
        return mentions
    starts, ends = ({getattr(t, edge): i for i, t in enumerate(tokens)} for edge in ("start", "end"))
    relatives: dict[Mention, Mention] = {}
    for name in full:
        first, last = starts[name.start], ends[name.end]
        is_introduced = _reaches_kin(tokens, range(first - 1, -1, -1)) or _is_said_to_be_kin(tokens, last)
        if (bare[name.key[-1]] < name.start and is_introduced) or _is_kin_of(tokens, last):
            relatives[name] = replace(name, is_relative=True)
    return [relatives.get(mention, mention) for mention in mentions]


def _reaches_kin(tokens: Sequence[Token], indices: range) -> bool:
    """Whether a word of kinship comes before any other verb, or the edge of the sentence."""
    return any(_is_kin(tokens, index) for index in _phrase(tokens, indices))


def _phrase(tokens: Sequence[Token], indices: range) -> Iterator[int]:
    for index in indices[:_REACH]:
        yield index
        if tokens[index].pos not in _BETWEEN or tokens[index].text in (".", ";"):
            return


def _is_kin(tokens: Sequence[Token], index: int) -> bool:
    is_born_to = tokens[index].lemma == "bear" and any(t.text == "to" for t in tokens[index : index + _REACH])
    return tokens[index].lemma.lower() in _KIN or is_born_to


def _is_said_to_be_kin(tokens: Sequence[Token], last: int) -> bool:
    """Whether a phrase of kinship follows the name, as in "Mary Halloran, his mother"."""
    after = tokens[last + 1 : last + 5]
    return len(after) > 2 and after[1].dep == "poss" and any(token.lemma in _KIN for token in after[2:])


def _is_kin_of(tokens: Sequence[Token], last: int) -> bool:
    """Whether the text calls this person a relative of a namesake.

    Examples are "Mary Halloran is Halloran's mother" and "Mary Halloran, the mother of Halloran".
    """
    after = [token.lemma.lower() for token in tokens[last + 1 : last + 8]]
    family = tokens[last].lemma.lower()
    return any(
        ((a, b) == (family, "'s") and c in _KIN) or (a in _KIN and (b, c) == ("of", family))
        for a, b, c in zip(after, after[1:], after[2:], strict=False)
    ) and after[0] in (",", "be", "(")
