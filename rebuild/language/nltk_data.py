"""WordNet and SemCor through NLTK. Only the recipes need them; the app never does."""

from typing import Any

from nltk import corpus
from nltk.corpus.util import LazyCorpusLoader

from delex.errors import DelexError

_REMEDY = "This step needs NLTK's data. Get it with: python -m nltk.downloader wordnet omw-1.4 semcor"


def wordnet() -> Any:
    return _loaded(corpus.wordnet)


def italian_lemmas() -> dict[Any, list[str]]:
    """MultiWordNet's words for each English synset that has any."""
    omw = LazyCorpusLoader("omw-1.4", corpus.CorpusReader, r".*/wn-data-.*\.tab", encoding="utf8")
    try:
        # NLTK's own reader takes whichever release is newest.
        reader = corpus.WordNetCorpusReader(wordnet().root, omw)
        return {synset: names for synset in reader.all_synsets() if (names := synset.lemma_names("ita"))}
    except LookupError as error:
        raise DelexError(_REMEDY) from error


def semcor() -> Any:
    return _loaded(corpus.semcor)


def _loaded(reader: Any) -> Any:
    try:
        reader.ensure_loaded()
    except LookupError as error:
        raise DelexError(_REMEDY) from error
    return reader
