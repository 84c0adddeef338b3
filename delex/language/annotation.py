"""Annotate texts: the slow step, done once for each distinct text."""

import hashlib
import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import spacy
from threadpoolctl import ThreadpoolController

from delex import paths
from delex.language.lexicon import LEXICON_FILE
from delex.language.other_recognizers import recognized
from delex.language.pipeline import NAME, PIPELINE
from delex.language.recognizer import recognizer
from delex.language.tagger.tagging import WEIGHTS_FILE, tagger
from delex.language.tokens import AnnotatedPair, AnnotatedText
from delex.language.wordnet.supersenses import SENSES_FILE, with_supersenses

# spaCy's memory zone crashes when two threads are inside it.
_LOCK = threading.Lock()


def annotate_texts(texts: Sequence[str], is_quick: bool = False) -> list[AnnotatedText]:
    """Parse texts, and find their names and supersenses. Other threads wait for spaCy, so pass a corpus in batches.

    If `is_quick`, the tagger does not run: names are spaCy's, and each word takes WordNet's first sense.
    """
    # The matrices are small: more threads would only spin, on cores that other work needs.
    with _LOCK, _thread_pools().limit(limits=1, user_api="blas"):
        tag = (lambda _, tokens: with_supersenses(tokens)) if is_quick else tagger().tag
        parsed = recognizer().read(texts, with_entities=is_quick)
    return [AnnotatedText(text, tuple(tag(text, tokens))) for text, tokens in zip(texts, parsed, strict=True)]


def annotate(claim: str, evidence: str, recognizers: Iterable[str] = ()) -> AnnotatedPair:
    """Tag and parse one pair.

    `recognizers` are those of the policies that will mask the pair; "" stands for our own.
    """
    names = set(filter(None, recognizers))
    texts = annotate_texts([claim, evidence])
    return AnnotatedPair(*(replace(each, variants={n: variant(each, n) for n in names}) for each in texts))


def variant(annotated: AnnotatedText, name: str) -> AnnotatedText:
    """A text as the named recognizer reads it. Our own pipeline's reading owes nothing to the tagger."""
    return annotate_texts([annotated.text], is_quick=True)[0] if name == NAME else recognized(annotated, name)


@cache
def annotator_fingerprint() -> str:
    """A digest of everything, beside the text, that an annotation depends on: code, tables and pipeline."""
    digest = hashlib.sha256(
        f"{paths.code_digest(Path(__file__).parent)} {PIPELINE} {spacy.about.__version__}".encode()
    )
    for file in (LEXICON_FILE, SENSES_FILE, WEIGHTS_FILE):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
