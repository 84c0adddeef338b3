"""A DataFrame as a source of rows, so that it is read by the same rules as a file."""

import io
import logging
from pathlib import Path

import pandas as pd
import pyarrow as pa

from delex.corpora.corpus import Corpus
from delex.corpora.io.sources import Source
from delex.corpora.io.writers import Layout, writer_for
from delex.errors import DelexError


class _FrameSource(Source):
    suffix = ".parquet"  # which keeps the columns' types


def frame_source(frame: pd.DataFrame, name: str) -> Source:
    """Wrap a DataFrame as a source of rows. A named index becomes a column, and any other is dropped."""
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
    return _FrameSource(Path(name), stream.getvalue())


def in_corpus_order(predictions: pd.DataFrame, corpus: Corpus, name: str) -> pd.DataFrame:
    """Put predictions that have no ids into the order of the corpus's rows, by their index.

    Raises if that is ambiguous.

    A DataFrame that was sorted or shuffled still has its index, which says where each row was. The corpus's
    index is that of its own DataFrame, or else counts its rows from 0.
    """
    index, own = predictions.index, corpus.frame_index
    if tuple(index) == own or index.equals(pd.RangeIndex(len(index))):
        return predictions
    if own is None or pd.Index(own).is_monotonic_increasing:
        if index.is_monotonic_increasing:
            return predictions
        if index.is_unique and set(index) == set(own or range(len(index))):
            logging.getLogger(__name__).warning("%s was put back in the order of its index.", name)
            return predictions.sort_index()
    raise DelexError(
        f"{name} has no ids, and its index is in another order than the corpus's, so its rows cannot be matched. "
        "Add an id column. Or put its rows in the corpus's order, and give it the corpus's index."
    )


def order_doubts(predictions: pd.DataFrame, corpus: Corpus, name: str) -> list[str]:
    """A warning if predictions without ids are matched by position to a DataFrame that was sorted or shuffled."""
    own = pd.Index(corpus.frame_index or ())
    if own.dtype.kind not in "iu" or own.is_monotonic_increasing or predictions.index.equals(own):
        return []
    return [
        f"{name} may be matched to the wrong rows. It has no ids and its index counts from 0, while the corpus's "
        "DataFrame was sorted or shuffled, so it is taken to be in the corpus's present order. If it is, say so with "
        "predictions.set_axis(corpus.index). If it is in the original order, these figures are wrong: pass "
        "corpus.sort_index(), or give both an id column."
    ]
