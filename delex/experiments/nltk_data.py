"""WordNet and SemCor through NLTK. Only the recipes need them; the app never does."""

from typing import Any

from nltk import corpus

from delex.errors import DelexError


def wordnet() -> Any:
    return _loaded(corpus.wordnet)


def semcor() -> Any:
    return _loaded(corpus.semcor)


def _loaded(reader: Any) -> Any:
    try:
        reader.ensure_loaded()
    except LookupError as error:
        raise DelexError(
            "This step needs NLTK's data. Get it with: python -m nltk.downloader wordnet omw-1.4 semcor"
        ) from error
    return reader
