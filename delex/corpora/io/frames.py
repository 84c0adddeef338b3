"""A DataFrame as a source of rows, so that it is read by the same rules as a file."""

import io
import logging
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
import pyarrow as pa

from delex.corpora.corpus import Corpus, Row
from delex.corpora.io.pair_reader import lined_up
from delex.corpora.io.sources import Source
from delex.corpora.io.writers import Layout, writer_for
from delex.errors import DelexError


@dataclass(frozen=True)
class FrameSource(Source):
    """A DataFrame's rows, with the index that they had."""

    index: pd.Index = field(default=None, compare=False, repr=False)

    suffix = ".parquet"  # which keeps the columns' types


def frame_source(frame: pd.DataFrame, name: str) -> Source:
    """Wrap a DataFrame as a source of rows. A named index also becomes a column."""
    index = frame.index
    named = [level for level in frame.index.names if level is not None and level not in frame.columns]
    frame = frame.reset_index(named) if named else frame
    frame = frame.set_axis(list(map(str, frame.columns)), axis=1)
    if frame.empty or frame.columns.has_duplicates:
        raise DelexError(f"{name} has no rows, or two columns with one name. Give a table of pairs.")
    rows = frame.astype(object).where(frame.notna(), None).itertuples(index=False)
    records = [dict(zip(frame.columns, row, strict=True)) for row in rows]
    stream = io.BytesIO()
    try:
        writer_for("rows.parquet")(records, Layout.of(records, {}), stream)
    except (pa.ArrowException, UnicodeError) as error:
        raise DelexError(f"{name} holds a value that cannot be read ({error}). Mend or drop it.") from error
    return FrameSource(Path(name), stream.getvalue(), index=index)


def index_of(corpus: Corpus, rows: Iterable[Row]) -> pd.Index:
    """The index that these rows of a corpus have in its DataFrame. A file's rows count from 0, as pandas reads them."""
    whole = corpus.whole or corpus
    places = {id(row): place for place, row in enumerate(lined_up(whole))}
    index = pd.RangeIndex(len(places)) if whole.frame_index is None else whole.frame_index
    wanted = [places[id(row)] for row in rows]
    return index if len(wanted) == len(index) and wanted == sorted(wanted) else index.take(wanted)


def in_corpus_order(predictions: pd.DataFrame, corpus: Corpus, name: str) -> pd.DataFrame:
    """Put predictions that have no ids into the order of the corpus's rows, by their index.

    Raises if that is ambiguous.

    A DataFrame that was sorted or shuffled still has its index, which says where each row was. The corpus's
    index is that of its own DataFrame, or else counts its rows from 0.
    """
    index, own = predictions.index, corpus.frame_index
    if index.equals(own) or index.equals(pd.RangeIndex(len(index))):
        return predictions
    if own is None or own.is_monotonic_increasing:
        if index.is_monotonic_increasing:
            return predictions
        if index.is_unique and set(index) == set(range(len(index)) if own is None else own):
            logging.getLogger(__name__).warning("%s was put back in the order of its index.", name)
            return predictions.sort_index()
    raise DelexError(
        f"{name} has no ids, and its index is in another order than the corpus's, so its rows cannot be matched. "
        "Add an id column. Or put its rows in the corpus's order, and give it the corpus's index."
    )
