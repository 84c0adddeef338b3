"""Tell from its sentence that a name is a person's. The recognizer goes mostly by the name, and so takes many
that it does not know, or that end as "Park" does, for places and organizations."""

from collections.abc import Iterator, Sequence

from delex.language.tokens import Token
from delex.language.wordnet.supersenses import senses
from delex.masking.detection.titles import is_rank

_LIFE_EVENTS = frozenset({"bear", "die", "marry"})
_BIRTH = frozenset({"born", "née", "nee"})
_REACH = 12  # tokens: of a bracket, or from a verb to what completes it


def is_said_of_a_person(tokens: Sequence[Token], index: int) -> bool:
    """Whether the word is the subject of what no place does: being born, or being president."""
    is_subject = tokens[index].dep in ("nsubj", "nsubjpass")
    return is_subject and (
        tokens[tokens[index].head].lemma in _LIFE_EVENTS or any(map(is_rank, _roles(tokens, index)))
    )


def is_introduced_as_a_person(tokens: Sequence[Token], index: int) -> bool:
    """Whether the word ends a name that has a birth in brackets, or is said to be what only people are."""
    return _has_birth(tokens[index + 1 : index + _REACH]) or any(map(_is_only_human, _roles(tokens, index)))


def _has_birth(after: Sequence[Token]) -> bool:
    words = [token.text.lower() for token in after]
    inside = words[: words.index(")")] if ")" in words else words
    return words[:1] == ["("] and not _BIRTH.isdisjoint(inside)


def _roles(tokens: Sequence[Token], index: int) -> Iterator[Token]:
    """The nouns for people that a subject is said to be: "singer" of "is a singer"."""
    verb = tokens[index].head
    if tokens[index].dep in ("nsubj", "nsubjpass"):
        for token in tokens[verb : verb + _REACH]:
            if token.head == verb and token.dep in ("attr", "oprd") and token.supersense == "person":
                yield token


def _is_only_human(role: Token) -> bool:
    """A "member" or a "publisher" may be a firm, and "singers" a band."""
    known = {senses().classes[sense[0]] for sense in senses().lemmas.get(f"noun {role.text.lower()}", ())}
    return "noun.person" in known and "noun.group" not in known
