"""Titles, such as "President" and "Dr.", which stay text beside a masked name."""

from collections.abc import Sequence

from delex.language.tokens import Token
from delex.language.wordnet.supersenses import senses
from delex.masking.detection.mentions import NAME_LABELS

# An office is always a title. A rank is one only before a person: "King Kong" is a name.
_OFFICES = frozenset(
    """mr mrs ms miss dr prof professor president senator sen governor gov mayor minister premier
    secretary chancellor congressman congresswoman rep representative ambassador chairman chair
    spokesman ceo gen lt col sgt capt adm rev""".split()
)
_RANKS = _OFFICES | frozenset(
    """king queen prince princess emperor empress pope sir dame lord lady general captain colonel
    major admiral lieutenant sergeant judge justice chief director agent detective officer sheriff
    doctor father sister uncle aunt saint sheikh attorney""".split()
)
_TITLE_STARTS = frozenset({"vice", "prime", "deputy", "foreign", "former", "crown"})
_LONGEST_TITLE = 4


def is_rank(token: Token) -> bool:
    return _word(token) in _RANKS


def is_title(tokens: Sequence[Token], index: int, depth: int = 0) -> bool:
    """Whether the word, which has a capital, is a title or part of one."""
    token, word = tokens[index], _word(tokens[index])
    is_compound = index + 2 < len(tokens) and tokens[index + 1].cased == "-" and is_rank(tokens[index + 2])
    following = index + 1 + is_compound  # "Director-General"
    after = tokens[min(following, len(tokens) - 1)]
    if token.text.isupper() and word not in ("ceo", "gen"):
        return False
    leads_title = after is not token and depth < _LONGEST_TITLE and is_rank(after)
    if leads_title and (word in _TITLE_STARTS or word in _RANKS) and is_title(tokens, following, depth + 1):
        return True
    if word not in _RANKS:
        is_plural_office = word.endswith("s") and word[:-1] in _OFFICES and not _ends_a_name(tokens, index)
        return is_plural_office or _is_job_before_person(tokens, index)
    if token.entity == "PERSON" and not token.opens_entity and not is_rank(tokens[index - 1]):
        return word in _OFFICES and after.known_as == "person"  # else a surname: "Stephen King"
    if token.entity in NAME_LABELS - {"PERSON"} and after.entity and not after.opens_entity:
        return False  # "General Motors"
    is_before_person = after is not token and (after.entity == "PERSON" or after.known_as == "person")
    return word in _OFFICES or (is_before_person and not (token.known_as and token.entity))


def _word(token: Token) -> str:
    return token.cased.lower().rstrip(".")


def _ends_a_name(tokens: Sequence[Token], index: int) -> bool:
    """Whether a word like a title ends a name instead, as in "Ottawa Senators" and "House of Representatives"."""
    before = tokens[index - 1]
    return index > 0 and (before.entity in NAME_LABELS - {"NORP"} or before.cased == "of")


def _is_job_before_person(tokens: Sequence[Token], index: int) -> bool:
    """Whether a noun that WordNet first knows as a person stands before a full name: "Administrator Ann Lee"."""
    token, name = tokens[index], tokens[index + 1 : index + 3]
    if token.entity == "PERSON" or token.known_as or token.usage not in ("common", "either"):
        return False
    if [(each.entity, each.opens_entity) for each in name] != [("PERSON", True), ("PERSON", False)]:
        return False
    known = senses().lemmas.get(f"noun {_word(token)}")
    return bool(known and senses().classes[known[0][0]] == "noun.person")
