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
from delex.language.pipeline import PIPELINE
from delex.language.recognizer import recognizer
from delex.language.tokens import AnnotatedPair, AnnotatedText
from delex.language.wordnet import supersenses

# spaCy's memory zone crashes when two threads are inside it.
_LOCK = threading.Lock()


def annotate_texts(texts: Sequence[str]) -> list[AnnotatedText]:
    """Tag and parse texts. Other threads wait meanwhile, so pass a corpus in batches."""
    # The matrices are small: more threads would only spin, on cores that other work needs.
    with _LOCK, _thread_pools().limit(limits=1, user_api="blas"):
        tagger = supersenses.supersense_tagger()
        return [
            AnnotatedText(text, tuple(tagger.tag(tokens)))
            for text, tokens in zip(texts, recognizer().read(texts), strict=True)
        ]


def annotate(claim: str, evidence: str, recognizers: Iterable[str] = ()) -> AnnotatedPair:
    """Tag and parse one pair.

    `recognizers` are those of the policies that will mask the pair; "" stands for our own.
    """
    names = set(filter(None, recognizers))
    texts = annotate_texts([claim, evidence])
    return AnnotatedPair(*(replace(each, variants={n: recognized(each, n) for n in names}) for each in texts))


@cache
def annotator_fingerprint() -> str:
    """A digest of everything, beside the text, that an annotation depends on: code, tables and pipeline."""
    digest = hashlib.sha256(
        f"{paths.code_digest(Path(__file__).parent)} {PIPELINE} {spacy.about.__version__}".encode()
    )
    for file in (LEXICON_FILE, supersenses.SENSES_FILE, supersenses.WEIGHTS_FILE):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
