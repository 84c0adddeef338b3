"""Describe a name: its key, its type, and the facts that linking needs."""

from collections.abc import Sequence

import regex

from delex.language.tokens import Token
from delex.masking.detection.head_words import has_place_head
from delex.masking.detection.mentions import NAME_LABELS, PLACE_LABELS, Certainty, Name, fold, type_of
from delex.masking.detection.name_words import is_code, is_foreign
from delex.masking.detection.person_names import GENERATIONS, PARTICLES
from delex.masking.detection.personhood import has_birth, is_said_of_a_person
from delex.masking.detection.titles import is_rank

# Words that only say what sort of body a name belongs to: "Harvard University", "Apple Inc."
DESIGNATORS = frozenset(
    """incorporated corporation company limited llc plc group holdings motor
    motors airlines airways records pictures studios university college institute bank party
    fc club""".split()
)
BODIES = DESIGNATORS | frozenset(
    "association agency council committee department ministry organization organisation union".split()
)
_KNOWN_LABELS = {"person": "PERSON", "location": "GPE", "organization": "ORG", "nationality": "NORP"}
_IN_FULL = {
    "&": "and",
    "co": "company",
    "corp": "corporation",
    "inc": "incorporated",
    "junior": "jr",
    "senior": "sr",
    "ltd": "limited",
    "mt": "mount",
    "st": "saint",
}
_LOCATIVES = frozenset({"in", "at", "near", "across"})
_INITIALS = regex.compile(r"(?:\p{L}\.)+")


def describe(tokens: Sequence[Token], start: int, stop: int, opens_clause: bool = False) -> Name:
    span = tokens[start:stop]
    ordered = (span[-1], span[0]) if is_inverted(tokens, start, stop) else span
    words = [token for token in ordered if _is_word(token)] or span
    before = tokens[start - 1] if start else None
    label, certainty = _label(words, before)
    has_syllable = (
        len(span) > 3 and span[-2].cased == "-" and span[-1].cased.isalpha() and span[-1].cased.islower()
    )
    if (
        ordered is not span
        or has_syllable
        or (label in PLACE_LABELS and is_said_of_a_person(tokens, stop - 1))
    ):
        label, certainty = "PERSON", Certainty.RULE
    if _may_be_personal(words, before) and has_birth(tokens, stop - 1):
        label, certainty = "PERSON", Certainty.SENTENCE
    type_, supersense = type_of(label)
    known = {word.known_as for word in words}
    is_nationality = (label == "NORP" or known == {"nationality"}) and label != "PERSON"
    if is_nationality and label == "NORP" and span[-1].pos != "ADJ" and span[-1].text.endswith("s"):
        supersense = "person"
    after_locative = before is not None and before.text.lower() in _LOCATIVES and span[-1].dep == "pobj"
    return Name(
        span[0].start,
        span[-1].end,
        type_,
        key=tuple(map(_key_word, words)),
        forms=tuple(fold(token.cased) for token in span),
        parts=_parts(ordered),
        plain=tuple(word.usage == "common" for word in words),
        capitals=tuple(word.cased.isupper() and 1 < len(fold(word.cased)) <= 7 for word in words),
        known_as=min(known) if len(known) == 1 else "",
        certainty=certainty,
        supersense=supersense,
        is_definite=before is not None and before.text.lower() == "the",
        is_indefinite=before is not None and before.text.lower() in ("a", "an"),
        is_place=(known == {"location"} and label != "PERSON") or (label in PLACE_LABELS and after_locative),
        is_nationality=is_nationality,
        is_doubtful=opens_clause and len(words) == 1 and words[0].usage == "common",
    )


def is_inverted(tokens: Sequence[Token], start: int, stop: int) -> bool:
    """Whether the tokens are a surname, a comma and a given name, as in "Okafor, Peter", and no list."""
    if stop - start != 3 or tokens[start + 1].cased != ",":
        return False
    family, given, after = tokens[start], tokens[stop - 1], tokens[stop : stop + 2]
    is_listed = any(t.cased in ("and", "or", "&") for t in after) or (
        len(after) == 2 and after[0].cased == "," and after[1].entity == "PERSON"
    )
    is_given = given.entity == "PERSON" and given.dep == "appos" and given.head == start
    return (
        (is_given or bool(_INITIALS.fullmatch(given.cased) and given.usage == "unknown"))
        and not is_listed
        and not (after and after[0].entity and not after[0].opens_entity)
        and family.entity not in PLACE_LABELS
        and (family.usage != "common" or family.entity == "PERSON")
        and family.known_as in ("", "person")
        and not family.cased.isupper()
    )


def _is_word(token: Token) -> bool:
    return token.cased == "&" or any(map(str.isalnum, token.cased))


def _key_word(token: Token) -> str:
    word = fold(token.cased)
    return _IN_FULL.get(word, word)


def _parts(span: Sequence[Token]) -> tuple[str, ...]:
    parts: list[str] = []
    for before, token in zip((span[0], *span), span, strict=False):
        if _INITIALS.fullmatch(token.cased) and len(span) > 1:
            parts += fold(token.cased)
        elif before.cased == "-" and parts and parts[-1] not in PARTICLES:
            parts[-1] += f"-{_key_word(token)}"
        elif _is_word(token):
            parts.append(_key_word(token))
    return tuple(parts) or (span[0].cased,)


def _may_be_personal(words: Sequence[Token], before: Token | None) -> bool:
    """Whether these words have the shape of a person's full name, and nothing marks them as another kind of name."""
    return (
        len(words) > 1
        and not (before and before.text.lower() == "the")
        and all(
            word.known_as in ("", "person") and _key_word(word) not in BODIES
            for word in (words[0], words[-1])
        )
        and all(word.cased[0].isupper() or word.cased in PARTICLES for word in words)
        and any(word.usage != "common" for word in words)
    )


def _label(words: Sequence[Token], before: Token | None) -> tuple[str, Certainty]:
    """A name's entity label and its certainty: the recognizer's label where it gave one, or else one found by rule."""
    labels = [word.entity for word in words if word.entity in NAME_LABELS]
    known = {word.known_as for word in words if fold(word.text) not in GENERATIONS}
    is_whole = len(labels) == len(words) and not any(word.opens_entity for word in words[1:])
    last = words[-2] if len(words) > 1 and fold(words[-1].text) in GENERATIONS else words[-1]
    if is_foreign(last):
        return "", Certainty.UNTYPED
    if is_code(words[-1]) and "PERSON" not in labels[:-1] and not is_whole:
        return "PRODUCT", Certainty.RULE
    if before and is_rank(before) and before.cased.istitle() and not {*labels} & {"NORP", "EVENT"}:
        return "PERSON", Certainty.RECOGNIZER
    if known == {"nationality"} and len(words) == 1 and labels not in (["LANGUAGE"], ["PERSON"]):
        return "NORP", Certainty.RECOGNIZER
    if known == {"person"} and len(words) > 1:
        return "PERSON", Certainty.RECOGNIZER
    is_settled = not {*labels}.isdisjoint({*PLACE_LABELS, "WORK_OF_ART"})
    if has_place_head(tuple(map(_key_word, words))) and not is_settled and words[0].known_as != "person":
        return "LOC", Certainty.RECOGNIZER
    if is_whole:
        return labels[0], Certainty.RECOGNIZER
    if any(_key_word(word) in BODIES for word in (words[0], words[-1])) and len(words) > 1:
        return "ORG", Certainty.RULE
    if labels and (last.entity in NAME_LABELS or labels[-1] not in ("NORP", "PERSON", *PLACE_LABELS)):
        has_small_word = any(word.cased.islower() for word in words)
        if not (has_small_word and labels[-1] in ("PERSON", *PLACE_LABELS)):
            return labels[-1], Certainty.RULE
    is_plain = all(word.usage == "common" for word in words)
    if len(known) == 1 and (kind := known.pop()) and not is_plain and not words[0].cased.isupper():
        return _KNOWN_LABELS[kind], Certainty.RULE
    if (words[0].known_as == "person" or labels[:1] == ["PERSON"]) and last.usage != "common":
        return ("PERSON", Certainty.RULE) if len(words) in (2, 3) else ("", Certainty.UNTYPED)
    return "", Certainty.UNTYPED
