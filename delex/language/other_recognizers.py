"""Entities from another spaCy pipeline, laid over our own tokens. Word vectors never come from it."""

import importlib.util
import threading
from bisect import bisect_left, bisect_right
from functools import cache
from pathlib import Path

import spacy
from spacy.language import Language

from delex.errors import DelexError
from delex.language.tokens import AnnotatedText

_LOCK = threading.Lock()


def recognized(annotated: AnnotatedText, name: str) -> AnnotatedText:
    """The text with the pipeline's entities. The pipeline decides every label that it has. Ours stand for
    the rest, so a medical one loses no names."""
    with _LOCK, _pipeline(name).memory_zone():
        return _overlaid(annotated, name)


def recognizer_fingerprint(name: str) -> str:
    """A key for a pipeline's annotations, which changes when its files do."""
    files = sorted(_folder(name).rglob("*"))
    return f"{name} {[(file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()]}"


@cache
def labels_of(name: str) -> frozenset[str]:
    nlp = _pipeline(name)
    finders = (pipe for each, pipe in nlp.pipeline if "doc.ents" in nlp.get_pipe_meta(each).assigns)
    labels = frozenset(label for pipe in finders for label in getattr(pipe, "labels", ()))
    if not labels:
        raise DelexError(f"The pipeline {name} finds no entities. Give one that has a recognizer.")
    return labels


def is_folder(name: str) -> bool:
    return not name.isidentifier()


def _overlaid(annotated: AnnotatedText, name: str) -> AnnotatedText:
    labels, letters = labels_of(name), list(annotated.text)
    tokens = [
        t._replace(entity="", opens_entity=False) if t.entity in labels else t for t in annotated.tokens
    ]
    for token in tokens:
        letters[token.start : token.end] = token.cased.ljust(len(token.text))
    for entity in _pipeline(name)("".join(letters)).ents:
        first = bisect_right(tokens, entity.start_char, key=lambda token: token.end)
        for index in range(first, bisect_left(tokens, entity.end_char, key=lambda token: token.start)):
            tokens[index] = tokens[index]._replace(entity=entity.label_, opens_entity=index == first)
    return AnnotatedText(annotated.text, tuple(tokens))


def _folder(name: str) -> Path:
    """An installed package is found without importing it, since a model's card may name any."""
    spec = None if is_folder(name) else importlib.util.find_spec(name)
    root = Path(spec.origin).parent if spec and spec.origin else Path(name).expanduser()
    configs = (
        [*root.glob("config.cfg"), *root.glob(f"{root.name}-*/config.cfg")] if spec or is_folder(name) else []
    )
    if not configs:
        raise DelexError(f"There is no spaCy pipeline {name!r}. Install it, or give its folder's path.")
    return configs[0].parent


@cache
def _pipeline(name: str) -> Language:
    try:
        return spacy.load(_folder(name), exclude=["parser", "lemmatizer"])
    except (OSError, ValueError, ImportError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise DelexError(
            f"Cannot load the pipeline {name} ({cause}). Install the packages that it needs."
        ) from error
