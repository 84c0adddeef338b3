"""Decide, token by token, which words belong to a name."""

import regex

from delex.language.tokens import BLOCK_TAG, AnnotatedText, Token
from delex.masking.detection.mentions import FUNCTION_POS, NAME_LABELS, PLACE_LABELS
from delex.masking.detection.numerals import SCORE
from delex.masking.detection.titles import is_title

_EVERYDAY_ABBREVIATIONS = frozenset("tv tvs dvd dvds cd cds dna rna ok pc pcs dj iq phd fig km2 m2".split())

# Letters outside the Latin script, and those that only phonetic spelling uses.
_FOREIGN = regex.compile(r"(?V1)[[\p{L}--\p{Latin}--[µºª]]\p{Block=IPA_Extensions}]")
_LATIN = regex.compile(r"[A-Za-z]")
_DOMAIN = regex.compile(r"(?i)\S+\.(?:com|org|net|gov|edu)(?:/.*)?")
_INITIAL = regex.compile(r"\p{L}\.")
# Letters with digits: "a380", "covid-19", "49ers".
_CODE = regex.compile(
    r"(?!(?:mid|top|under|over|pre|post|early|late|sub|for|of|in|to)-)[a-z]+-?[0-9][a-z0-9]*|[0-9]+ers"
)
_WORKS = frozenset(
    """film movie album song single novel book series show sitcom drama comedy musical play band
    game episode magazine""".split()
)
_CONTESTS = frozenset("beat defeat thrash play host face".split())
_OPENING_MARKS = frozenset("\"“‘'([«*•")
_CLOSING_MARKS = frozenset("\"”’')]»")


def clause_openers(annotated: AnnotatedText, citations: set[int]) -> list[bool]:
    """Flag each token that would have a capital even if it were no name, such as a sentence's first word."""
    openers, opens, end = [], True, 0
    for index, token in enumerate(annotated.tokens):
        gap, before = annotated.text[end : token.start], annotated.tokens[index - 1].cased
        is_function_word = token.pos in FUNCTION_POS or token.pos in ("ADV", "INTJ")
        opens = opens or "\n" in gap or "\t" in gap
        # After "U.S.", a dash or a wide gap, only the word itself shows that a sentence begins.
        if is_function_word and token.entity not in NAME_LABELS:
            opens = opens or token.opens_sentence or len(gap) > 1 or before[-1] in '.;–—("“‘'
        openers.append(opens)
        if token.cased in _OPENING_MARKS or token.cased in _CLOSING_MARKS or index in citations:
            opens = opens or (before == "," and token.text in '"“‘' and bool(gap))
        else:
            is_dash = bool(gap) and not token.text.strip("-–—")
            is_stop = token.text == ":" or token.dep == BLOCK_TAG or not token.text.strip(".!?…")
            opens = is_dash or is_stop or (opens and not _has_word(token))
        end = token.end
    return openers


def name_words(annotated: AnnotatedText, openers: list[bool]) -> list[bool]:
    tokens = annotated.tokens
    is_english = len(_LATIN.findall(annotated.text)) >= len(_FOREIGN.findall(annotated.text))
    is_caseless = annotated.text.replace("I", "i").islower()

    def is_name(index: int, token: Token) -> bool:
        word = token.cased
        if not any(map(str.isalpha, word)):
            return False
        if word.lower().rstrip(".") in _EVERYDAY_ABBREVIATIONS:  # but "Apple TV" is not Apple
            return index > 0 and word.isupper() and tokens[index - 1].entity in ("ORG", "PRODUCT")
        if is_foreign(token):
            return is_english  # a name's own spelling; a text in another script is left alone
        if word == word.lower():
            is_generation = word.rstrip(".") in ("jr", "sr") and index > 0
            return is_generation or _is_lower_case_name(token, is_caseless)
        if is_title(tokens, index):
            return False
        if word == "I" or word.startswith("I'"):
            return token.entity in NAME_LABELS or (token.pos != "PRON" and word == "I")
        if openers[index] and word[1:] == word[1:].lower():
            return _is_opening_name(tokens, index)
        is_emphasis = word.isupper() and token.usage == "common" and len(word) > 1
        return (
            not is_emphasis
            or token.entity in NAME_LABELS
            or token.pos in ("NOUN", "PROPN")
            or bool(token.known_as)
        )

    return [is_name(index, token) for index, token in enumerate(tokens)]


def is_foreign(token: Token) -> bool:
    return not token.cased.isascii() and bool(_FOREIGN.search(token.cased))


def is_code(token: Token) -> bool:
    """Whether a token mixes letters and digits, like the model number "A380"."""
    return any(map(str.isdigit, token.cased)) and any(map(str.isalpha, token.cased))


def _has_word(token: Token) -> bool:
    return any(map(str.isalnum, token.cased))


def _is_opening_name(tokens: tuple[Token, ...], index: int) -> bool:
    token, after = tokens[index], tokens[min(index + 1, len(tokens) - 1)]
    is_recognized = token.entity in NAME_LABELS
    if token.usage == "name":
        return True
    leads_capital = after is not token and after.cased[0].isupper() and after.text != "I"
    if leads_capital and token.usage == "common" and after.pos in ("VERB", "AUX") and after.cased.istitle():
        return token.pos == "PRON"  # "You Belong with Me"
    if token.pos in FUNCTION_POS and token.usage != "unknown":
        return is_recognized and leads_capital and not after.opens_entity
    if is_recognized or token.pos == "PROPN" or is_named_work(tokens, index, index + 1):
        return True
    if _is_side_in_a_contest(tokens, index):
        return True
    if (leads_capital and token.dep == "csubj" and tokens[token.head].pos == "AUX") or (
        leads_capital and token.dep == "csubjpass"
    ):
        return True  # "Finding Dory was directed"
    if token.usage == "common":  # "New" in a known "New Delhi"
        return bool(token.known_as) and token.known_as == after.known_as and after is not token
    if token.usage == "unknown":
        return token.pos in ("NOUN", "ADJ", "X", "NUM") or token.dep == "nsubj"
    return bool(token.known_as) and token.pos != "INTJ" and token.dep != "ROOT"


def _is_side_in_a_contest(tokens: tuple[Token, ...], index: int) -> bool:
    """Whether a bare noun beats or plays a named team, and so is one itself: "Arsenal beat Chelsea"."""
    token, rest = tokens[index], tokens[index + 1 : index + 7]
    if token.dep != "nsubj" or token.head != index + 1 or token.supersense in ("person", "time"):
        return False
    has_opponent = any(
        each.head == token.head and each.dep == "dobj" and each.entity in ("ORG", "PERSON", *PLACE_LABELS)
        for each in rest
    )
    has_score = bool(SCORE.search(" ".join(each.cased for each in rest)))
    is_singular = token.lemma.lower() == token.cased.lower()
    return has_opponent and (has_score or (is_singular and rest[0].lemma in _CONTESTS))


def is_named_work(tokens: tuple[Token, ...], start: int, stop: int) -> bool:
    """Whether what follows says these words are a title: "(film)", "(2011)", "is a 2005 film"."""
    after = tokens[stop : stop + 9]
    words = [token.cased.lower() for token in after]
    if words[:1] == ["("] and ")" in words:
        last = words[words.index(")") - 1]
        return last in _WORKS or (words.index(")") == 2 and last.isdigit() and len(last) == 4)
    is_defined = words[:1] in (["is"], ["was"]) and words[1:2] in (["a"], ["an"], ["the"])
    is_work = any(token.head == stop and token.dep == "attr" and token.text in _WORKS for token in after)
    return is_defined and is_work and tokens[start].text.lower() not in _WORKS


def _is_lower_case_name(token: Token, is_caseless: bool) -> bool:
    if token.usage == "unknown" and (_DOMAIN.fullmatch(token.cased) or _CODE.fullmatch(token.cased)):
        return True
    if _INITIAL.fullmatch(token.cased):
        return token.entity == "PERSON"
    if len(token.cased) < 3 or not token.cased.isalpha() or token.pos in FUNCTION_POS:
        return False
    is_recognized, is_proper = token.entity in NAME_LABELS, token.pos == "PROPN"
    if token.usage == "unknown":
        return is_proper or (is_recognized and (is_caseless or token.pos == "NOUN"))
    if token.usage == "either" and is_caseless:
        is_bare_subject = token.start == 0 and token.dep == "nsubj"
        return is_recognized or (bool(token.known_as) and (is_proper or is_bare_subject))
    return is_caseless and is_recognized and is_proper
