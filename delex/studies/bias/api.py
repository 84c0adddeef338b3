"""`delex.count_bias`, this study's function in the public API."""

from typing import Literal

import pandas as pd

from delex.arguments import Pairs, corpus_from, in_this_process, require_choice
from delex.masking.policy import policy_named
from delex.progress import warn
from delex.studies.bias import tables
from delex.studies.bias.leaning_terms import TermKind, leaning_terms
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
    """List the terms of a corpus that occur with one label more often than that label's share would suggest.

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
        number of pairs with each label, as "pairs: LABEL".
    """
    require_choice("side", side, SIDES)
    require_choice("rank", rank, ("lmi", "significance"))
    policy, read = policy_named(masking), corpus_from(corpus)
    with in_this_process() as work:
        counts, rows = leaning_terms(read, policy, work, side, kind, min_claims, rank, search)
    if length := tables.length_sentence(counts):
        warn([length])
    by_label = pd.DataFrame(counts.by_label(rows), columns=[f"pairs: {label}" for label in counts.totals])
    return tables.fields(counts, rows).drop(columns="counts").join(by_label)
