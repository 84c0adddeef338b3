"""`delex.compare`, and the step that it shares with the command."""

from collections.abc import Sequence

import pandas as pd

from delex.arguments import Model, Pairs, corpus_from, in_this_process, indexed_like, models_from
from delex.corpora.corpus import Corpus
from delex.display import conditions, scores
from delex.language.bulk import Work
from delex.nli.interface import NLIModel
from delex.nli.persistence import missing_counts
from delex.progress import warn
from delex.studies.errors.cause_finder import CauseFinder, find_causes


def compare(corpus: Pairs, models: Sequence[Model]) -> pd.DataFrame:
    """Find why the second of two models fixed or broke each pair that only one of them gets right.

    Args:
        corpus: labelled pairs, as a path, a public corpus's name, a DataFrame, or what `read_corpus` returned.
        models: the two models, each by name or loaded.

    Returns:
        A row for each such pair, with its index and the fields of `cases` in `delex errors --json`: its `id`, its `outcome`
        ("fixed" or "broken"), its `cause`, the `deciding` words, and the text that each model read.
    """
    from delex.studies.errors.display import causes  # Altair is slow to import

    read = corpus_from(corpus)
    with in_this_process() as work:
        finder = causes_of(read, models_from(models, read), work)
        frame = causes.table(finder, list(finder.changes)).infer_objects()
    frame.attrs["conditions"] = conditions.record(finder.board.conditions)
    return indexed_like(frame, read)


def causes_of(corpus: Corpus, models: Sequence[NLIModel], work: Work) -> CauseFinder:
    """Find the cause of every pair that only one of two models gets right, for `compare` and `delex errors`."""
    finder = find_causes(models, corpus, work)
    warn([*scores.cautions(finder.board), *missing_counts(models)])
    return finder
