"""A pair as two lists of content words: what is left without stop words and punctuation."""

from collections.abc import Container, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import simplemma
import spacy
from spacy.lang.en.stop_words import STOP_WORDS

from delex.corpora.pairs import Pair, texts_of
from delex.errors import DelexError
from delex.language.bulk import Work, map_pairs
from delex.language.tokens import AnnotatedPair, AnnotatedText
from delex.language.wordnet.relations import Language
from delex.masking.masked import MaskedText
from delex.masking.masker import mask_pair
from delex.masking.policy import LEX, OANER, Policy

_WORDNET_POS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
# Function words alone. spaCy's Italian list holds nouns such as "governo", and lacks articles such as "i".
_ITALIAN_STOP_WORDS = frozenset(
    """
    il lo la i gli le l' gl' un uno una un'
    di d' a ad da in con su per tra fra
    del dello della dei degli delle dell' al allo alla ai agli alle all' dal dallo dalla dai dagli dalle dall'
    nel nello nella nei negli nelle nell' sul sullo sulla sui sugli sulle sull' col coi
    contro dopo durante presso prima senza sopra sotto verso circa oltre fino
    e ed o od oppure ma però anche né se che perché poiché mentre quando come dove quindi dunque
    non no più meno molto già ancora sempre mai solo poi così qui là lì
    io tu lui lei egli ella esso essa noi voi loro essi esse mi ti si ci vi li ne me te sé ce ve c' m' t' s' v'
    mio mia miei mie tuo tua tuoi tue suo sua suoi sue nostro nostra nostri nostre vostro vostra vostri vostre
    questo questa questi queste quest' quel quello quella quei quegli quelli quelle quell' ciò
    chi cui quale quali quanto quanta quanti quante ogni tutto tutta tutti tutte alcuni alcune qualche
    altro altra altri altre stesso stessa stessi stesse
    essere essendo sono sei è siamo siete ero eri era eravamo eravate erano fui fu furono stato stata
    sarò sarai sarà saremo sarete saranno sarei sarebbe sarebbero sia siano fossi fosse fossero
    avere aver avendo avuto ho hai ha abbiamo avete hanno avevo avevi aveva avevamo avevate avevano ebbe ebbero
    avrò avrai avrà avremo avrete avranno avrei avrebbe avrebbero abbia abbiano avesse avessero
    """.split()
)


class ContentWord(NamedTuple):
    """A word that is no stop word, with its lemma."""

    text: str  # in lower case
    lemma: str
    pos: str = ""  # WordNet's letter, if it is known
    entity: str = ""  # the OA-NER tag of the entity that it is part of
    supersense: str = ""


class Content(NamedTuple):
    """The content words of a claim and its evidence."""

    claim: list[ContentWord]
    evidence: list[ContentWord]


_LEMMATIZER = simplemma.Lemmatizer(cache_max_size=0)  # its cache would keep visitors' words


def contents(pairs: Sequence[Pair], language: Language, policy: Policy, work: Work) -> list[Content]:
    if language == "en":
        return map_pairs(partial(_english_pair, policy, {}), texts_of(pairs), work, [policy.recognizer])
    if policy != LEX:
        raise DelexError("Only English text can be masked. Leave the masking at lex.")
    return [Content(_italian(pair.claim), _italian(pair.evidence)) for pair in pairs]


def _english_pair(policy: Policy, known: dict[ContentWord, ContentWord], pair: AnnotatedPair) -> Content:
    """The content words of an English pair. Under a masking, each tag is one word, which WordNet does not know.

    A corpus repeats its words millions of times, so equal ones share one record in `known`.
    """
    masked = mask_pair(pair, OANER if policy == LEX else policy)
    claim, evidence = (
        [known.setdefault(word, word) for word in _english(text, tagged, policy != LEX)]
        for text, tagged in ((pair.claim, masked.claim), (pair.evidence, masked.evidence))
    )
    return Content(claim, evidence)


def _english(text: AnnotatedText, masked: MaskedText, as_tags: bool) -> Iterator[ContentWord]:
    spans, last = iter(masked.spans), None
    span = next(spans, None)
    for token in text.tokens:
        while span and span.end <= token.start:
            span = next(spans, None)
        inside = span if span and span.start < token.end else None
        entity = str(inside.tag) if inside and inside.entity_type else ""
        if inside and as_tags:
            if inside is not last:
                yield ContentWord(
                    str(inside.tag), f"<{inside.tag}>", "", entity, "" if entity else inside.tag.type
                )
            last = inside
        elif _is_content(form := token.text.lower(), STOP_WORDS) or (entity and token.text.isupper()):
            pos = _WORDNET_POS.get(token.pos, "")
            yield ContentWord(form, token.lemma.lower(), pos, entity, "" if entity else token.supersense)


def _italian(text: str) -> list[ContentWord]:
    forms = [token.text.lower() for token in _italian_tokenizer().tokenizer(text)]
    return [
        ContentWord(form, _LEMMATIZER.lemmatize(form, "it").lower())
        for form in forms
        if _is_content(form.replace("’", "'"), _ITALIAN_STOP_WORDS)
    ]


@cache
def _italian_tokenizer() -> spacy.language.Language:
    return spacy.blank("it")


def _is_content(form: str, stop_words: Container[str]) -> bool:
    return form not in stop_words and any(map(str.isalnum, form))
