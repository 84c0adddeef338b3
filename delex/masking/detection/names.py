"""Describe a name: its key, its type, and the facts that linking needs."""

from collections.abc import Sequence

import regex

from delex.language.tokens import Token
from delex.masking.detection.mentions import NAME_LABELS, PLACE_LABELS, SURE, Name, fold, type_of
from delex.masking.detection.person_names import PARTICLES

# Words that only say what sort of body a name belongs to: "Harvard University", "Apple Inc."
DESIGNATORS = frozenset(
    """incorporated corporation company limited llc llp plc gmbh ag se sa nv group holdings motor
    motors airlines airways records pictures studios university college institute bank party
    entertainment international fc cf sc club""".split()
)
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
# Letters outside the Latin script, and those that only phonetic spelling uses.
_FOREIGN = regex.compile(r"(?V1)[[\p{L}--\p{Latin}--[µºª]]\p{Block=IPA_Extensions}]")


def describe(tokens: Sequence[Token], start: int, stop: int) -> Name:
    """The name at tokens `start` to `stop`."""
    span = tokens[start:stop]
    ordered = (span[-1], span[0]) if is_inverted(tokens, start, stop) else span
    words = [token for token in ordered if _is_word(token)] or span
    before = tokens[start - 1] if start else None
    label, confidence = _label(words)
    type_, supersense = type_of(label)
    known = {word.known_as for word in words}
    is_nationality = label == "NORP" or (known == {"nationality"} and label != "PERSON")
    if label == "NORP" and span[-1].pos != "ADJ" and span[-1].text.endswith("s"):
        supersense = "person"
    after_locative = before is not None and before.text.lower() in _LOCATIVES and span[-1].dep == "pobj"
    is_sure_place = label in PLACE_LABELS and after_locative and confidence >= SURE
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
        label=label,
        confidence=confidence,
        supersense=supersense,
        is_definite=before is not None and before.text.lower() == "the",
        is_indefinite=before is not None and before.text.lower() in ("a", "an"),
        is_place=(known == {"location"} and label != "PERSON") or is_sure_place,
        is_nationality=is_nationality,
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
        and family.entity == "PERSON"
    )


def is_foreign(token: Token) -> bool:
    """Whether a word is in another script, or in phonetic spelling."""
    return not token.cased.isascii() and bool(_FOREIGN.search(token.cased))


def is_code(token: Token) -> bool:
    """Whether a token mixes letters and digits, like the model number "A380"."""
    return any(map(str.isdigit, token.cased)) and any(map(str.isalpha, token.cased))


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


def _label(words: Sequence[Token]) -> tuple[str, float]:
    """A name's label, and the recognizer's probability for it. A spelling in another script has none."""
    if is_foreign(words[-1]):
        return "", 0.0
    labelled = next((word for word in words if word.entity in NAME_LABELS), None)
    return (labelled.entity, labelled.confidence) if labelled else (words[-1].likeliest_entity, 0.0)
