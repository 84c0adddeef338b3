"""Describe a name: its key, its type, and the facts that linking needs."""

from collections.abc import Sequence

from delex.language.tokens import Token
from delex.masking.mentions import NAME_LABELS, PLACE_LABELS, Certainty, Name, fold, type_of
from delex.masking.name_spans import GENERATIONS, is_code
from delex.masking.name_words import is_foreign, is_rank

# Words that only say what sort of body a name belongs to: "Harvard University", "Apple Inc."
DESIGNATORS = frozenset(
    """incorporated corporation company limited llc plc group holdings motor
    motors airlines airways records pictures studios university college institute bank party
    fc club""".split()
)
_BODIES = DESIGNATORS | frozenset(
    "association agency council committee department ministry organization organisation union".split()
)
_KNOWN_LABELS = {"person": "PERSON", "location": "GPE", "organization": "ORG", "nationality": "NORP"}
_IN_FULL = {
    "&": "and",
    "co": "company",
    "corp": "corporation",
    "inc": "incorporated",
    "ltd": "limited",
    "mt": "mount",
    "st": "saint",
}
_LOCATIVES = frozenset({"in", "at", "near", "across"})


def describe(tokens: Sequence[Token], start: int, stop: int, opens_clause: bool = False) -> Name:
    span = tokens[start:stop]
    words = [token for token in span if token.text == "&" or any(map(str.isalnum, token.text))] or span
    before = tokens[start - 1] if start else None
    label, certainty = _label(words, before)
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
        forms=tuple(fold(token.text) for token in span),
        plain=tuple(word.usage == "common" for word in words),
        certainty=certainty,
        supersense=supersense,
        is_acronym=len(words) == 1 and words[0].cased.isupper() and 1 < len(fold(words[0].text)) <= 7,
        is_place=(known == {"location"} and label != "PERSON") or (label in PLACE_LABELS and after_locative),
        is_nationality=is_nationality,
        is_doubtful=opens_clause and len(words) == 1 and words[0].usage == "common",
    )


def _key_word(token: Token) -> str:
    word = fold(token.text)
    return _IN_FULL.get(word, word)


def _label(words: Sequence[Token], before: Token | None) -> tuple[str, Certainty]:
    """A label in the recognizer's terms: its own where it has one, or else by rule."""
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
    if is_whole:
        return labels[0], Certainty.RECOGNIZER
    if any(_key_word(word) in _BODIES for word in (words[0], words[-1])) and len(words) > 1:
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
