"""Have a large recognizer label the names in a sample of our training corpora."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache

import regex
import spacy
from spacy.language import Language

from delex import paths
from delex.corpora.loading import load_corpus
from delex.corpora.pairs import Pair
from delex.errors import DelexError
from delex.language.casing import recase
from delex.language.lexicon import lexicon
from delex.language.spelling import respell
from rebuild.tagger.examples import ANY_LABEL, Example, NameSpan, names_in

TEACHER = "en_core_web_trf"
Entities = list[
    tuple[int, int, str]
]  # each with its first character, one past its last, and the teacher's label

_OURS = {"GPE": "LOC", "FAC": "LOC", "LAW": "WORK_OF_ART"} | {label: label for label in ANY_LABEL}
# How many texts of each source are labelled, among those that are likely to hold a name.
_TEXTS = {
    "FEVER evidence": 4000,
    "FNC-1 claims": 1600,
    "FNC-1 evidence": 2500,
    "MNLI evidence": 4000,
    "MNLI claims": 4000,
    "FEVER claims": 4000,
}
_CLAIMS_OF_ONE_EVIDENCE = 3
_OPENINGS = "The ", "There ", "In ", "'s "
_BATCH = 100
_LONGEST = 500  # characters
_INNER_CAPITAL = regex.compile(r"[\p{Ll},] \p{Lu}\p{L}")
_SPACED_MARK = regex.compile(r" (?=[,.;:!?)\]]|'s\b|'')|(?<=[(\[]|``) ")

logger = logging.getLogger(__name__)


def as_read(text: str) -> str:
    """A corpus's text as people would type it, in the spelling and letter case that the tagger reads."""
    text = _SPACED_MARK.sub("", respell(text).text).replace("``", '"').replace("''", '"')
    return recase(" ".join(text.split()), lexicon())


@cache
def training_texts() -> dict[str, set[str]]:
    """The claims and the evidence of our three training corpora. FNC-1's articles come in paragraphs."""
    texts = {}
    for title, name in (("FEVER", "fever"), ("FNC-1", "fnc1"), ("MNLI", "mnli")):
        pairs = load_corpus(f"{name}:train").pairs
        texts[f"{title} claims"] = {pair.claim for pair in pairs}
        texts[f"{title} evidence"] = {pair.evidence for pair in pairs}
    texts["FNC-1 evidence"] = {line for body in texts["FNC-1 evidence"] for line in body.splitlines()}
    return texts


def sample(texts: Iterable[str], size: int) -> list[str]:
    """So many of the short texts, chosen by their digests, as the tagger would read them."""
    short = (text for text in texts if len(text) <= _LONGEST)
    return list(map(as_read, sorted(short, key=_digest)[:size]))


def taught_names() -> list[Example]:
    """Sentences of FEVER, FNC-1 and MultiNLI, all from their training splits, with the teacher's names."""
    fever, by_source = load_corpus("fever:train").pairs, training_texts()
    sources = (sample(filter(_INNER_CAPITAL.search, by_source[name]), size) for name, size in _TEXTS.items())
    taught = {text: _example(text, entities) for texts in sources for text, entities in _labelled(texts)}
    return list((taught | _claims_by_their_evidence(fever, taught)).values())


def _example(text: str, entities: Entities) -> Example:
    names = (
        NameSpan(start, end, frozenset({_OURS[label]})) for start, end, label in entities if label in _OURS
    )
    return Example(text, names_in(text, names))


def _claims_by_their_evidence(pairs: Iterable[Pair], taught: dict[str, Example]) -> dict[str, Example]:
    """Label FEVER's claims with the names of their evidence, which says what a bare title is.

    A claim is left out if it has a capital that those names do not explain.
    """
    read, claims, counts = cache(as_read), {}, Counter[str]()
    for pair in pairs:
        if len(pair.evidence) > _LONGEST or counts[pair.evidence] == _CLAIMS_OF_ONE_EVIDENCE:
            continue
        if evidence := taught.get(read(pair.evidence)):
            known = {evidence.text[n.start : n.end]: n.labels for n in reversed(evidence.names)}
            pattern, text = regex.compile(r"(?<!\w)\L<names>(?!\w)", names=known), as_read(pair.claim)
            rest = pattern.sub("", text)
            is_explained = rest[1:].islower() and (rest[0] == " " or rest.startswith(_OPENINGS))
            if known and is_explained:
                names = tuple(
                    NameSpan(found.start(), found.end(), known[found[0]]) for found in pattern.finditer(text)
                )
                claims[text] = Example(text, names)
                counts[pair.evidence] += 1
    return claims


def _labelled(texts: list[str]) -> Iterator[tuple[str, Entities]]:
    """Each batch's labels are kept in DELEX_HOME, so that a killed run resumes."""
    for start in range(0, len(texts), _BATCH):
        batch = texts[start : start + _BATCH]
        file = paths.home() / "taught" / _digest(repr(batch))
        if not file.exists():
            logger.info("Labelling names with %s: %d of %d texts.", TEACHER, start, len(texts))
            with paths.staged(file) as draft:
                draft.write_text(json.dumps(_teacher()(batch)))
        yield from zip(batch, json.loads(file.read_text()), strict=True)


@cache
def _teacher() -> Callable[[list[str]], list[Entities]]:
    try:
        nlp: Language = spacy.load(TEACHER, enable=["transformer", "ner"])
    except OSError as error:
        raise DelexError(
            f"The tagger learns from spaCy's {TEACHER}. Install it with: python -m spacy download {TEACHER}"
        ) from error

    def label(texts: list[str]) -> list[Entities]:
        by_length = sorted(texts, key=len)  # less padding
        found = dict(zip(by_length, nlp.pipe(by_length, batch_size=16), strict=True))
        return [
            [(each.start_char, each.end_char, each.label_) for each in found[text].ents] for text in texts
        ]

    return label


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
