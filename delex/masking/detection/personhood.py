"""Tell from its sentence whether a name is a person's. The recognizer goes mostly by the name, and so takes many
people whom it does not know for places and organizations, and many towns for people."""

from collections.abc import Sequence

from delex.language.tokens import Token
from delex.masking.detection.titles import is_rank

_LIFE_EVENTS = frozenset({"bear", "die", "marry"})
_BIRTH = frozenset({"born", "née", "nee"})
_REACH = 12  # tokens: of a bracket, or from a verb to what completes it
_SETTLEMENTS = frozenset(
    "city town village suburb capital port borough county province region island".split()
)
_OF_A_PLACE = _SETTLEMENTS | frozenset(
    "mayor population resident inhabitant outskirt north south east west".split()
)
_SAID_OF_A_PLACE = frozenset("locate situate found twin border".split())
_IN_A_PERSON = frozenset("believe belief faith trust confidence confide interest interested".split())


def is_said_of_a_person(tokens: Sequence[Token], index: int) -> bool:
    """Whether the word is the subject of what no place does: being born, or being president."""
    return _is_subject(tokens[index]) and (
        tokens[tokens[index].head].lemma in _LIFE_EVENTS or any(map(is_rank, _predicates(tokens, index)))
    )


def has_birth(tokens: Sequence[Token], index: int) -> bool:
    """Whether the word ends a name that has a birth in brackets."""
    words = [token.text.lower() for token in tokens[index + 1 : index + _REACH]]
    inside = words[: words.index(")")] if ")" in words else words
    return words[:1] == ["("] and not _BIRTH.isdisjoint(inside)


def is_said_of_a_place(tokens: Sequence[Token], index: int) -> bool:
    """Whether the word stands where no person does: "lives in X", "the mayor of X", "X is a town"."""
    token, head = tokens[index], tokens[tokens[index].head]
    if token.dep == "pobj":
        above = tokens[head.head].lemma.lower()
        return (
            above not in _IN_A_PERSON if head.lemma == "in" else head.lemma == "of" and above in _OF_A_PLACE
        )
    if token.dep == "nsubjpass" and head.lemma in _SAID_OF_A_PLACE and head.text.lower() != "found":
        return True
    return _is_subject(token) and any(noun.lemma in _SETTLEMENTS for noun in _predicates(tokens, index))


def _is_subject(token: Token) -> bool:
    return token.dep in ("nsubj", "nsubjpass")


def _predicates(tokens: Sequence[Token], index: int) -> list[Token]:
    """The nouns that a subject is said to be: "president" of "is the president"."""
    verb = tokens[index].head
    return [t for t in tokens[verb : verb + _REACH] if t.head == verb and t.dep in ("attr", "oprd")]
