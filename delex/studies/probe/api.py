"""`delex.probe`, and the step that it shares with the command."""

from collections.abc import Sequence

import pandas as pd

from delex.arguments import (
    ExternalModels,
    ModelOrPredictions,
    Pairs,
    corpus_from,
    in_this_process,
    models_from,
    require_choice,
    text_list,
)
from delex.corpora.corpus import Corpus
from delex.display import conditions
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.nli.interface import NLIModel
from delex.nli.persistence import missing_counts
from delex.progress import warn
from delex.statistics import FEWEST_GROUPS
from delex.studies.probe import wording
from delex.studies.probe.findings import Probe, run_probe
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
        found = probe_of(
            read, models_from(models, read), work, trained, text_list(terms), side, pairs_per_term
        )
    limits = wording.limits(found) if found.plan.trials else wording.conclusions(found)
    warn([wording.source_sentence(found), *limits])
    return wording.frame(found)


def probe_of(
    corpus: Corpus,
    models: Sequence[NLIModel],
    work: Work,
    train: Corpus | None,
    terms: Sequence[str],
    side: Side | None,
    pairs_per_term: int,
    external: ExternalModels = lambda _: (),
) -> Probe:
    """Plan a probe and run it, for `probe` and `delex probe`."""
    if train is None:
        warn(missing_counts(models))
    plan = plan_probe(corpus, models, work, train, terms, side, pairs_per_term)
    found = run_probe(plan, [*models, *external(plan.pairs)], work)
    warn(conditions.cautions(found.conditions))
    return found
