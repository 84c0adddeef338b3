"""`delex.probe`."""

from collections.abc import Sequence

import pandas as pd

from delex.arguments import (
    ModelOrPredictions,
    Pairs,
    corpus_from,
    in_this_process,
    models_from,
    require_choice,
    text_list,
)
from delex.errors import DelexError
from delex.nli.persistence import missing_counts
from delex.progress import warn
from delex.statistics import FEWEST_GROUPS
from delex.studies.probe import wording
from delex.studies.probe.findings import run_probe
from delex.studies.probe.plan import MOST_PAIRS, plan_probe
from delex.terms.extraction import SIDES, Side


def probe(
    corpus: Pairs,
    models: ModelOrPredictions | Sequence[ModelOrPredictions],
    *,
    train: Pairs | None = None,
    terms: str | Sequence[str] = (),
    side: Side | None = None,
    pairs_per_term: int = MOST_PAIRS,
) -> pd.DataFrame:
    """Test whether models use the terms that lean to a label, by inserting each term into pairs that lack it.

    Where the leans come from, and what the test cannot tell, are logged as warnings.

    Args:
        corpus: the pairs to test on, as a path, a public corpus's name, a DataFrame, or what `read_corpus` returned.
        models: one or a list. Each is a model's name, a loaded model, or a file or DataFrame of predictions.
        train: the corpus that the models learnt from, in which the leans are counted. Without it they come from a
            model's own training counts, or else from `corpus`.
        terms: the terms to test. By default they are those that lean most strongly.
        side: where a term is counted and inserted: "claim", "evidence" or "both". By default it is the claim,
            or both if one of `terms` occurs only in evidence.
        pairs_per_term: the most pairs that one term is tested on.

    Returns:
        A row for each model and term, and no row if no term leans beyond chance. The columns are the fields of
        `delex probe --json`, with nested ones joined, as in `effect_low`.
    """
    if side is not None:
        require_choice("side", side, SIDES)
    if pairs_per_term < FEWEST_GROUPS:
        raise DelexError(f"Give `pairs_per_term` as {FEWEST_GROUPS} or more.")
    read, trained = corpus_from(corpus), None if train is None else corpus_from(train)
    with in_this_process() as work:
        loaded = models_from(models, read)
        warn(missing_counts(loaded) if trained is None else [])
        plan = plan_probe(read, loaded, work, trained, text_list(terms), side, pairs_per_term)
        probed = run_probe(plan, loaded, work)
    record = wording.record(probed)
    warn([record["leans"], *record["notes"]])
    return wording.frame(probed)
