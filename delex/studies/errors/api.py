"""`delex.compare`, and the steps that it shares with the command."""

from collections.abc import Sequence

import pandas as pd

from delex.arguments import ModelOrPredictions, Pairs, corpus_from, in_this_process, indexed_like, models_from
from delex.corpora.corpus import Corpus
from delex.display import conditions, scores
from delex.language.bulk import Work
from delex.nli.interface import NLIModel
from delex.nli.persistence import missing_counts
from delex.progress import warn
from delex.scoring.evaluation import score_models
from delex.studies.errors.cause_finder import CauseFinder, find_causes
from delex.studies.errors.model_errors import ModelErrors
from delex.studies.errors.paired_predictions import PairedPredictions


def compare(corpus: Pairs, models: ModelOrPredictions | Sequence[ModelOrPredictions]) -> pd.DataFrame:
    """Compare one model with the right answers, or find why the second of two fixed or broke each pair.

    Args:
        corpus: labelled pairs, as a path, a public corpus's name, a DataFrame, or what `read_corpus` returned.
        models: one or two, each by name or loaded. One alone may also be a file or a DataFrame of predictions.

    Returns:
        The `cases` of `delex errors --json`, each with its index in the corpus. Of one model, those are all its errors,
        and `attrs` has the other keys, such as `findings`, `labels` and `slices`. Of two, they are the pairs that only one
        gets right, each with its `outcome` ("fixed" or "broken"), its `cause` and the `deciding` words.
    """
    from delex.studies.errors.display import causes, model_errors  # Altair is slow to import

    read = corpus_from(corpus)
    with in_this_process() as work:
        if len(loaded := models_from(models, read)) == 1:
            errors = errors_of(read, loaded[0], work)
            frame, record = model_errors.cases_table(errors, work), model_errors.record(errors)
        else:
            finder = causes_of(read, loaded, work)
            frame = causes.table(finder, list(finder.changes))
            record = {"conditions": conditions.record(finder.board.conditions)}
    frame.attrs = record
    return indexed_like(frame.infer_objects(), read)


def errors_of(corpus: Corpus, model: NLIModel, work: Work) -> ModelErrors:
    """Score one model and analyse its errors, for `compare` and `delex errors`."""
    board = score_models([model], corpus, work)
    warn(scores.cautions(board))
    return ModelErrors(PairedPredictions.of(board, work), model)


def causes_of(corpus: Corpus, models: Sequence[NLIModel], work: Work) -> CauseFinder:
    """Find the cause of every pair that only one of two models gets right, for `compare` and `delex errors`."""
    finder = find_causes(models, corpus, work)
    warn([*scores.cautions(finder.board), *missing_counts(models)])
    return finder
