"""Give each distinctive word of a pair's names an invented word.

Which one depends on the word's role, on the pair's pronouns and on how many such words came before it. It never
depends on the word itself, so two people in the same sentence give a model the same input.
"""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import chain, count, product

import regex

from delex.language.lexicon import lexicon
from delex.language.tokens import AnnotatedPair
from delex.masking.detection.mentions import fold
from delex.masking.distinctive_words import DistinctiveWord, Form
from delex.masking.masked import Span, Tag

# No two of these look alike, each begins with a consonant, and none is a word or a name that the lexicon or WordNet knows.
INVENTED = {
    "male": "Dorvan Kelric Bramon Tavish Jorund Wystan".split(),
    "female": "Marela Lisanne Tamsyn Corissa Zelvie Nerith".split(),
    "given name": "Rennick Sollan Peylor Yarden Wrenley Gadrel".split(),
    "surname": "Korwell Haskett Varley Mulgrave Stenby Lockridge Fenshaw Grimmock Tolhurst Quarles".split(),
    "location": "Harton Thorley Norbury Lundal Calmar Pellham Tirnov Reskon".split(),
    "country": "Kestonia Brenland Zamor Dravonia Halvan Wexland".split(),  # a place with a nationality
    "organization": "Baltrex Gantis Dyncor Jemtek Nuvico Pixolon".split(),
    "misc": "Silvermoor Cinderfall Brightvale Duskwater Foxglade Winterlock Ravenspire Moonhollow".split(),
}
_ONSETS = "Bal Cor Dun Fal Gar Hol Jas Kim Lor Mav Nol Pev Ril Sur Tam Tul Vos Wex Yar Zan".split()
_ENDINGS = "dric bury vane tosh mund quist ford ghan sted nup lick".split()  # so many that neighbours differ
_TYPES = {"given name": "person", "surname": "person"}


def pseudonym_spans(pair: AnnotatedPair, words: Sequence[DistinctiveWord]) -> tuple[list[Span], list[Span]]:
    """Assign the pseudonyms, and return the claim's spans and the evidence's, in order.

    All the uses of a word share a referent.
    """
    in_text = set(regex.findall(r"\w+", fold(f"{pair.claim.text} {pair.evidence.text}")))
    spare = _spare_words(in_text)
    supplies = {
        kind: chain((each for each in listed if each.lower() not in in_text), spare)
        for kind, listed in INVENTED.items()
    }
    sides: tuple[list[Span], list[Span]] = [], []
    counts = Counter[tuple[str, str]]()
    letters: dict[str, str] = {}  # for each initial that could stand for several words
    for word in words:
        invented = next(supplies[_kind(word)])
        if word.initial and invented[0] != (letter := letters.setdefault(word.initial, invented[0])):
            invented = next(new for each in spare if (new := letter + each[1:]).lower() not in in_text)
        in_text.add(invented.lower())
        first, type_ = word.uses[0], _TYPES.get(word.role, word.role)
        side, referent = "ce"[first.side], first.start + first.side * len(pair.claim.text)
        counts[type_, side] += 1
        for use in word.uses:
            tag = Tag(type_, side, counts[type_, side], _in_form(invented, use.form))
            entity_type = use.entity.type if use.entity else type_
            sides[use.side].append(Span(use.start, use.end, tag, referent, entity_type))
    return sorted(sides[0]), sorted(sides[1])


def _kind(word: DistinctiveWord) -> str:
    """The key of `INVENTED` that suits a word."""
    if word.role not in _TYPES and any(use.form in ("nationality", "people") for use in word.uses):
        return "country"
    return (word.role == "given name" and word.gender) or word.role


def _in_form(word: str, form: Form) -> str:
    """Put a pseudonym into the form of the word that it replaces, such as an initial or a nationality.

    Nationalities end in several ways: a model takes two that rhyme for the same one.
    """
    if form in ("plain", "initial"):
        return word if form == "plain" else word[0]
    if word.endswith("ia"):
        return f"{word}ns" if form == "people" else f"{word}n"
    return f"{word.removesuffix('land')}ish" if word.endswith("land") else f"{word.rstrip('aeiy')}ese"


def _spare_words(in_text: Set[str]) -> Iterator[str]:
    """Yield invented words without end, for a text with more names than the lists have.

    Successive ones begin and end differently.
    """
    for syllables in count():
        for middle in product([onset.lower() for onset in _ONSETS], repeat=syllables):
            for place in range(len(_ONSETS) * len(_ENDINGS)):
                word = _ONSETS[place % len(_ONSETS)] + "".join(middle) + _ENDINGS[place % len(_ENDINGS)]
                if word.lower() not in in_text and lexicon().usage(word) == "unknown":
                    yield word
