"""The names of a text as runs of tokens: the recognizer's, with a net under them, and the edges that linking needs."""

from collections.abc import Iterator, Sequence, Set

import regex

from delex.language.casing import is_caseless
from delex.language.lexicon import lexicon
from delex.language.tokens import AnnotatedText, Token
from delex.masking.detection.mentions import (
    ARTICLES,
    NAME_LABELS,
    SMALL_WORDS,
    SURE,
    fold,
)
from delex.masking.detection.names import is_code, is_foreign, is_inverted
from delex.masking.detection.person_names import GENERATIONS

_EVERYDAY_ABBREVIATIONS = frozenset("tv tvs dvd dvds cd cds dna rna ok pc pcs dj iq phd fig km2 m2".split())
# Titles, which stay text beside a masked name.
_OFFICES = frozenset(
    """mr mrs ms miss dr prof professor president senator sen governor gov mayor minister premier
    secretary chancellor congressman congresswoman rep representative ambassador chairman chair
    emperor empress judge justice rabbi imam speaker reverend spokesman ceo gen lt col sgt capt adm rev""".split()
)
# Titles that can also be a name or a part of one, as in "Alexander Pope" and "King Kong".
_RANKS = frozenset(
    """king queen prince princess duke duchess lord lady sultan emir sheikh pope cardinal bishop saint
    general colonel major captain admiral""".split()
)
_SEPARATORS = frozenset("|;•()[]")
_PRIZES = frozenset({"award", "awards", "prize", "medal"})
_OTHER_SCRIPT = regex.compile(r"(?V1)[\p{L}--\p{Latin}]")
_HONOUR = regex.compile(r"[A-Z]{2,4}")
_ORDINAL = regex.compile(r"\d+(?:st|nd|rd|th)")
_NUMBERED = regex.compile(r"(?P<word>\p{L}{4,})-\d+")
_LETTER = regex.compile(r"[A-Z]\.?")
_LATIN = regex.compile(r"[A-Za-z]")


def line_starts(annotated: AnnotatedText) -> set[int]:
    """The tokens that start a line or a table's cell. No name runs across one."""
    text, tokens = annotated.text, annotated.tokens
    gaps = ((index, text[tokens[index - 1].end : tokens[index].start]) for index in range(1, len(tokens)))
    return {index for index, gap in gaps if "\n" in gap or "\t" in gap}


def name_spans(annotated: AnnotatedText, blocked: Set[int], in_values: Set[int]) -> Iterator[range]:
    """Yield the tokens of each name.

    Args:
        blocked: The tokens that no name may hold.
        in_values: Those of dates and amounts, which are in a name only if the recognizer says so.
    """
    tokens, breaks, spans = annotated.tokens, line_starts(annotated), list[range]()
    is_english = len(_LATIN.findall(annotated.text)) >= len(_OTHER_SCRIPT.findall(annotated.text))
    for index, token in enumerate(tokens):
        if index in blocked or _is_separator(token) or (is_foreign(token) and not is_english):
            continue
        is_name = token.entity in NAME_LABELS or _is_passed_over(token, index in in_values)
        last = spans[-1] if spans and breaks.isdisjoint(range(spans[-1].stop, index + 1)[:2]) else None
        if last and _continues(tokens, last, index, is_name):
            spans[-1] = range(last.start, index + 1)
        elif is_name:
            starts_late = index - 1 not in blocked and _is_glued(tokens, index)
            spans.append(range(index - starts_late, index + 1))
    has_capitals = not is_caseless(annotated.text)
    for span in spans:
        if _is_rank(tokens, span, breaks):
            continue
        for part in filter(None, (_trimmed(tokens, each) for each in _parted(tokens, span))):
            name = tokens[part.start : part.stop]
            if not _is_doubtful_letter(name) and not (has_capitals and _is_ordinary_word(name)):
                yield range(part.start - _starts_earlier(tokens, part), part.stop)


def _is_separator(token: Token) -> bool:
    """Whether a mark parts two names. A slash parts people and places, but "AC/DC" and "Face/Off" are one each."""
    return token.cased in _SEPARATORS or (token.cased == "/" and token.entity in ("PERSON", "LOC"))


def _is_rank(tokens: Sequence[Token], name: range, breaks: Set[int]) -> bool:
    """Whether a name is only a rank, which stands before a person's own name: "Pope" of "Pope Francis"."""
    is_before_a_person = any(token.entity == "PERSON" for token in tokens[name.stop : name.stop + 1])
    is_rank = len(name) == 1 and tokens[name.start].cased.lower() in _RANKS
    return is_rank and is_before_a_person and name.stop not in breaks


def _is_doubtful_letter(name: Sequence[Token]) -> bool:
    """Whether a name is only lone letters, of which the tagger is unsure: "K-pop", or "it ended in a T"."""
    return name[0].confidence < SURE and all(_LETTER.fullmatch(token.cased) for token in name)


def _is_ordinary_word(name: Sequence[Token]) -> bool:
    """Whether a name is one everyday word in lower case, which someone who uses capitals did not mean as a name."""
    first, *others = name
    return not others and first.usage == "common" and first.text.islower() and first.cased.islower()


def _is_passed_over(token: Token, is_in_value: bool) -> bool:
    """Whether a word that the recognizer left out is a name all the same: a rare proper noun, or a code.

    Where the tagger has not read the text, any proper noun is, since spaCy's recognizer passes over many.
    """
    is_proper = token.pos == "PROPN" and token.cased != token.cased.lower()
    if token.usage not in ("name", "unknown"):
        return is_proper and not (token.likeliest_entity or is_in_value)
    if is_in_value:  # "covid-19" is a name, and "mid-2010" is not
        numbered = _NUMBERED.fullmatch(token.cased)
        return numbered is not None and lexicon().usage(numbered["word"]) == "unknown"
    return is_proper or is_foreign(token) or (is_code(token) and token.cased[0].isalpha())


def _is_glued(tokens: Sequence[Token], index: int) -> bool:
    """Whether a token and the one before it are one word of digits and letters, as "5" and "G" are."""
    before, token = tokens[index - 1], tokens[index]
    return index > 0 and before.end == token.start and before.text.isdigit() and token.text.isalpha()


def _continues(tokens: Sequence[Token], name: range, index: int, is_name: bool) -> bool:
    """Whether a token belongs to the name before it.

    What tells a son from his father, or "K2-18b" from "K2-141b", always does, since they would otherwise share a tag.
    """
    token, last, word = tokens[index], tokens[name[-1]], fold(tokens[index].cased)
    is_generation = word in ("jr", "sr") or (word in GENERATIONS and word != "i" and token.cased.isupper())
    if index == name.stop:
        if is_generation or _is_glued(tokens, index):
            return True
        if not is_name or is_foreign(token) != is_foreign(last):
            return False
        return is_foreign(token) or (not token.opens_entity if token.entity else not last.entity)
    if index != name.stop + 1:
        return False
    if tokens[name.stop].cased == "of":  # "Philip II of Macedon"
        return last.entity == "PERSON" and fold(last.cased) in GENERATIONS and token.entity == "LOC"
    if tokens[name.stop].cased != ",":
        is_hyphenated = tokens[name.stop].cased == "-" and last.end + 1 == token.start
        return is_hyphenated and is_code(last) and token.cased[0].isdigit()
    return (is_generation and last.entity == "PERSON") or is_inverted(tokens, name.start, index + 1)


def _starts_earlier(tokens: Sequence[Token], name: range) -> bool:
    """Whether the word before a name can only be its first: "No Country for Old Men", "the 92nd Division".

    It is not if the name modifies a noun, as in "No Harry Potter film".
    """
    before, first, after = tokens[name.start - 1], tokens[name.start], tokens[name.stop : name.stop + 1]
    if not name.start or any(each.pos in ("NOUN", "PROPN", "ADJ") for each in after):
        return False
    if first.entity == "WORK_OF_ART":
        return before.text == "No" and len(name) > 1
    return first.entity == "ORG" and bool(_ORDINAL.fullmatch(before.text))


def _parted(tokens: Sequence[Token], name: range) -> tuple[range, ...]:
    """Part a name from what texts often leave out of it.

    That is a person's honours, "Bruce Shand MC", or a prize's category, "Academy Award for Best Actor".
    """
    last = tokens[name[-1]]
    if len(name) > 2 and last.entity == "PERSON" and _HONOUR.fullmatch(last.cased):
        is_honour = fold(last.cased) not in GENERATIONS and not tokens[name[-2]].cased.isupper()
        return (name[:-1], name[-1:]) if is_honour else (name,)
    for index in name[1:]:
        if tokens[index].cased == "for" and fold(tokens[index - 1].cased) in _PRIZES:
            return range(name.start, index), range(index + 1, name.stop)
    return (name,)


def _trimmed(tokens: Sequence[Token], name: range) -> range:
    """A name without what stays as text around it: an article, an office, a possessive and punctuation."""

    def is_loose(token: Token) -> bool:
        is_small = token.cased in SMALL_WORDS or token.cased.lower() == "'s"
        return is_small or _is_plural_office(token) or not any(map(str.isalnum, token.cased))

    def leads(token: Token) -> bool:
        is_title = _is_office(token) and (token.entity == "PERSON" or len(name) == 1)
        return is_loose(token) or token.cased.lower() in ARTICLES or is_title

    while name and leads(tokens[name[0]]):
        name = name[1:]
    while name and is_loose(tokens[name[-1]]):
        name = name[:-1]
    is_everyday = len(name) == 1 and fold(tokens[name[0]].cased) in _EVERYDAY_ABBREVIATIONS
    return name[:0] if is_everyday else name


def _is_office(token: Token) -> bool:
    """Whether a word is a title wherever it stands."""
    return token.cased.lower().rstrip(".") in _OFFICES and (not token.text.isupper() or token.text == "CEO")


def _is_plural_office(token: Token) -> bool:
    """Whether a word means the holders of an office, as in "Republican Senators", and not a team or a work."""
    word = token.cased.lower()
    return (
        token.entity in ("NORP", "PERSON")
        and token.usage == "common"
        and word.endswith("s")
        and word[:-1] in _OFFICES
    )
