"""Entities from another spaCy pipeline or a token classifier, laid over our own tokens.

Word vectors never come from it.
"""

import importlib.util
import threading
from bisect import bisect_left, bisect_right
from functools import cache, lru_cache
from pathlib import Path

import spacy
from spacy.language import Language

from delex.errors import DelexError
from delex.language.pipeline import NAME, PIPELINE, pipeline_folder
from delex.language.token_classifier import TokenClassifier
from delex.language.tokens import AnnotatedText

HUGGING_FACE = "hf:"  # what the name of a token classifier starts with
_LOCK = threading.Lock()


def recognized(annotated: AnnotatedText, name: str) -> AnnotatedText:
    """Return the annotated text with the entities of the named recognizer.

    A pipeline decides every label that it has. Ours stand for the rest, so a medical one loses no names.
    """
    with _LOCK:
        if name.startswith(HUGGING_FACE):
            tokens = _classifier(name).overlay(_as_read(annotated), annotated.tokens)
            return AnnotatedText(annotated.text, tuple(tokens))
        with _pipeline(name).memory_zone():
            return _overlaid(annotated, name)


def recognizer_fingerprint(name: str) -> str:
    """A key for a recognizer's annotations, which changes when its files do."""
    if name == NAME:
        return PIPELINE
    folder = _classifier(name).folder if name.startswith(HUGGING_FACE) else _folder(name)
    files = sorted(folder.rglob("*"))
    return f"{name} {[(file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()]}"


@cache
def labels_of(name: str) -> frozenset[str]:
    """The labels that a recognizer gives. Raises if it cannot be loaded."""
    if name.startswith(HUGGING_FACE):
        return _classifier(name).labels
    nlp = _pipeline(name)
    finders = (pipe for each, pipe in nlp.pipeline if "doc.ents" in nlp.get_pipe_meta(each).assigns)
    labels = frozenset(label for pipe in finders for label in getattr(pipe, "labels", ()))
    if not labels:
        raise DelexError(f"The pipeline {name} finds no entities. Give one that has a recognizer.")
    return labels


def is_folder(name: str) -> bool:
    """Whether the name is the folder of a spaCy pipeline, which can hold code."""
    return not (name.isidentifier() or name.startswith(HUGGING_FACE))


def portable_name(name: str) -> str:
    """A recognizer's name in a form that works from any directory: a folder gets its full path."""
    source = name.removeprefix(HUGGING_FACE)
    folder = Path(source).expanduser()
    return name.removesuffix(source) + str(folder.resolve()) if source and folder.is_dir() else name


def _as_read(annotated: AnnotatedText) -> str:
    """The text in ordinary letter case and spelling, without its markup, and with each token in its place."""
    letters = [letter if letter.isspace() else " " for letter in annotated.text]
    for token in annotated.tokens:
        letters[token.start : token.end] = ("" if token.is_markup else token.cased).ljust(len(token.text))
    return "".join(letters)


def _overlaid(annotated: AnnotatedText, name: str) -> AnnotatedText:
    labels = labels_of(name)
    tokens = [
        t._replace(entity="", opens_entity=False) if t.entity in labels else t for t in annotated.tokens
    ]
    for entity in _pipeline(name)(_as_read(annotated)).ents:
        first = bisect_right(tokens, entity.start_char, key=lambda token: token.end)
        for index in range(first, bisect_left(tokens, entity.end_char, key=lambda token: token.start)):
            tokens[index] = tokens[index]._replace(
                entity=entity.label_, opens_entity=index == first, confidence=1.0
            )
    return AnnotatedText(annotated.text, tuple(tokens))


def _folder(name: str) -> Path:
    """The folder of a spaCy pipeline, given its path or its package's name.

    An installed package is found without importing it, since a model's card may name any.
    """
    if name == NAME:
        return pipeline_folder()
    spec = None if is_folder(name) else importlib.util.find_spec(name)
    root = Path(spec.origin).parent if spec and spec.origin else Path(name).expanduser()
    configs = (
        [*root.glob("config.cfg"), *root.glob(f"{root.name}-*/config.cfg")] if spec or is_folder(name) else []
    )
    if not configs:
        raise DelexError(f"There is no spaCy pipeline {name!r}. Install it, or give its folder's path.")
    return configs[0].parent


@lru_cache(maxsize=2)
def _classifier(name: str) -> TokenClassifier:
    return TokenClassifier(name.removeprefix(HUGGING_FACE))


@cache
def _pipeline(name: str) -> Language:
    try:
        return spacy.load(_folder(name), exclude=["parser", "lemmatizer"])
    except (OSError, ValueError, ImportError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise DelexError(
            f"Cannot load the pipeline {name} ({cause}). Install the packages that it needs."
        ) from error
