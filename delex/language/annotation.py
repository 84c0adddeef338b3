"""Annotate texts: the slow step, done once for each distinct text."""

import hashlib
import threading
from collections.abc import Sequence
from functools import cache

import spacy
from threadpoolctl import ThreadpoolController

from delex.language import supersenses
from delex.language.lexicon import LEXICON_FILE
from delex.language.pipeline import PIPELINE
from delex.language.recognizer import recognizer
from delex.language.tokens import AnnotatedPair, AnnotatedText

# Raise this with any change to the code in this package that changes a token.
ANNOTATOR_VERSION = 2

# spaCy's memory zone crashes when two threads are inside it.
_LOCK = threading.Lock()


def annotate_texts(texts: Sequence[str]) -> list[AnnotatedText]:
    """Other threads wait meanwhile, so pass a corpus in batches."""
    # The matrices are small: more threads would only spin, on cores that other work needs.
    with _LOCK, _thread_pools().limit(limits=1, user_api="blas"):
        tagger = supersenses.supersense_tagger()
        return [
            AnnotatedText(text, tuple(tagger.tag(tokens)))
            for text, tokens in zip(texts, recognizer().read(texts), strict=True)
        ]


def annotate(claim: str, evidence: str) -> AnnotatedPair:
    return AnnotatedPair(*annotate_texts([claim, evidence]))


@cache
def annotator_fingerprint() -> str:
    """A digest of everything, beside the text, that an annotation depends on."""
    digest = hashlib.sha256(f"{ANNOTATOR_VERSION} {PIPELINE} {spacy.about.__version__}".encode())
    for file in (LEXICON_FILE, supersenses.SENSES_FILE, supersenses.WEIGHTS_FILE):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
