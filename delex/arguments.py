"""What the functions of the public API accept, and how they turn it into corpora and models.

A corpus is a file's path, a name from `delex data list`, a DataFrame, or what `read_corpus` returned. A model is
whatever `load_model` takes or returns. Where only its answers are needed, it may be a file or a DataFrame of them.

A result whose rows stand for the corpus's has their index: that of its DataFrame, or their places in its file from 0.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from delex.corpora.corpus import Corpus
from delex.corpora.io.frames import frame_source, index_of
from delex.corpora.io.pair_reader import ReadOptions, read_file, real_rows
from delex.corpora.io.sources import report_skipped
from delex.corpora.loading import load_corpus
from delex.errors import DelexError, require_text
from delex.language.annotation_cache import DiskStore
from delex.language.bulk import Work
from delex.nli.interface import NLIModel
from delex.nli.loading import load_model, load_models
from delex.progress import drawn, warn

Pairs: TypeAlias = str | Path | pd.DataFrame | Corpus
Model = str | Path | NLIModel
ModelOrPredictions: TypeAlias = Model | pd.DataFrame


def all_rows(source: Pairs, options: ReadOptions) -> Corpus:
    """Read every row of a corpus, a treated file's swaps among them, unless it has been read already."""
    if isinstance(source, Corpus):
        return source
    if not isinstance(source, str | Path | pd.DataFrame):
        raise DelexError(f"The corpus is a {type(source).__name__}. Give a path, a name or a DataFrame.")
    options = replace(options, keep_swaps=True)
    if isinstance(source, pd.DataFrame):
        corpus = read_file(frame_source(source, "DataFrame"), options, index=source.index)
    else:
        corpus = load_corpus(source, options)
    report_skipped(corpus.skipped)
    warn(corpus.notes)
    return corpus


def corpus_from(given: Pairs) -> Corpus:
    """Read a corpus for a study, without the swaps that `delex debias` may have added to it."""
    return real_rows(all_rows(given, ReadOptions()))


def indexed_like(frame: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    """Give each row of a result the index of the corpus's row that has its id.

    A level loses its name if a column has it too, since pandas could not tell the two apart.
    """
    rows = dict(zip(corpus.ids, corpus.rows, strict=True))
    index = index_of(corpus, [rows[id_] for id_ in frame.get("id", ())])
    return frame.set_axis(index.set_names([None if name in frame else name for name in index.names]))


def model_from(given: Model) -> NLIModel:
    return given if isinstance(given, NLIModel) else load_model(given)


def model_list(models: ModelOrPredictions | Sequence[ModelOrPredictions]) -> list[ModelOrPredictions]:
    return list(models) if isinstance(models, Sequence) and not isinstance(models, str) else [models]


def text_list(terms: str | Sequence[str]) -> list[str]:
    return [terms] if isinstance(terms, str) else list(terms)


def models_from(models: ModelOrPredictions | Sequence[ModelOrPredictions], corpus: Corpus) -> list[NLIModel]:
    if not (several := model_list(models)):
        raise DelexError("The list of models is empty. Give at least one.")
    return load_models(several, corpus)


def require_choice(what: str, given: str, choices: Sequence[str]) -> None:
    require_text(what, given)
    if given not in choices:
        raise DelexError(f"There is no {what} {given!r}. Use one of: {', '.join(choices)}.")


@contextmanager
def in_this_process() -> Iterator[Work]:
    """Yield a `Work` that runs in this process, since workers would run the caller's script again.

    A long step shows a bar.
    """
    with drawn(delay=2) as progress:
        yield Work(DiskStore(), None, progress)
