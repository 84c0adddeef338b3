"""`delex.count_bias`, this study's function in the public API."""

from typing import Literal

import pandas as pd

from delex.arguments import Pairs, corpus_from, in_this_process, require_choice
from delex.masking.policy import policy_named
from delex.progress import warn
from delex.studies.bias import tables, wording
from delex.studies.bias.leaning_terms import TermKind, counted_rows, leaning_terms
from delex.studies.bias.sources import find_leaks
from delex.terms.bias_significance import MIN_CLAIMS
from delex.terms.extraction import SIDES, Side


def count_bias(
    corpus: Pairs,
    masking: str = "lex",
    *,
    side: Side = "claim",
    kind: TermKind | None = None,
    min_claims: int = MIN_CLAIMS,
    rank: Literal["lmi", "significance"] = "lmi",
    search: str = "",
) -> pd.DataFrame:
    """Find what gives a corpus's label away, and list the terms that occur with one label more often than others do.

    Args:
        corpus: labelled pairs, as a path, a public corpus's name, a DataFrame, or what `read_corpus` returned.
        masking: the masking to apply before counting, as for `mask`.
        side: where a term is counted: in the "claim", in the "evidence", or with "both" anywhere in the pair.
        kind: the one kind of term to list: "entity", "word", "phrase", "tag", "supersense" or "overlap". Phrases are
            listed only when asked for.
        min_claims: the fewest distinct claims in whose pairs a term must occur.
        rank: whether to order the terms by "lmi" (local mutual information) or by "significance".
        search: text that a listed term must contain.

    Returns:
        A row for each term, the strongest first. The columns are the fields of `delex bias --json`, and the term's
        number of pairs with each label, as "pairs: LABEL". `attrs["sources"]` has how well the claim alone, the
        evidence alone and each other column tell the label, with the terms behind each leak. That is also logged.
    """
    require_choice("side", side, SIDES)
    require_choice("rank", rank, ("lmi", "significance"))
    policy, read = policy_named(masking), counted_rows(corpus_from(corpus))
    with in_this_process() as work:
        counts, rows = leaning_terms(read, policy, work, side, kind, min_claims, rank, search)
        leaks = find_leaks(read, work, policy)
    warn(
        [f"{wording.leaks_answer(leaks)} {wording.clearest_term(leaks)}".strip(), *wording.leaks_notes(leaks)]
    )
    by_label = pd.DataFrame(counts.by_label(rows), columns=[f"pairs: {label}" for label in counts.totals])
    frame = tables.fields(counts, rows).drop(columns="counts").join(by_label)
    frame.attrs["sources"] = tables.sources_record(leaks)
    return frame
