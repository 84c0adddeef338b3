"""`delex.count_bias`, and the steps that it shares with the commands."""

from typing import Literal

import pandas as pd

from delex.arguments import Pairs, corpus_from, in_this_process, require_choice
from delex.corpora.corpus import Corpus
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.masking.policy import Policy, policy_named
from delex.progress import warn
from delex.studies.bias import tables, wording
from delex.studies.bias.sources import find_leaks, masked_pairs
from delex.terms.bias_significance import MIN_CLAIMS, Order, ranked
from delex.terms.counts import Counts, count_terms
from delex.terms.extraction import KINDS, SIDES, Side, index_terms, slot_of
from delex.terms.phrases import count_phrases

TermKind = Literal["entity", "word", "phrase", "tag", "supersense", "overlap"]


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
    warn([wording.leaks_finding(leaks), *wording.leaks_notes(leaks)])
    by_label = pd.DataFrame(counts.by_label(rows), columns=[f"pairs: {label}" for label in counts.totals])
    frame = tables.fields(counts, rows).drop(columns="counts").join(by_label)
    frame.attrs["sources"] = tables.sources_record(leaks)
    return frame


def counted_rows(whole: Corpus) -> Corpus:
    """A corpus's labelled rows, with a warning of any that are left out."""
    corpus = whole.labelled()
    if unlabelled := len(whole) - len(corpus):
        warn([f"Unlabelled rows left out: {unlabelled:,}."])
    return corpus


def leaning_terms(
    corpus: Corpus,
    policy: Policy,
    work: Work,
    side: Side,
    kind: TermKind | None,
    min_claims: int,
    order: Order,
    search: str,
) -> tuple[Counts, pd.DataFrame]:
    """Count the terms of a labelled corpus, and return the counts with the ranked terms.

    With no `kind`, phrases are left out.
    """
    slot, indexed = slot_of(policy)
    if kind == "phrase":
        kinds, counts = ["phrase"], count_phrases(corpus, side, masked_pairs(corpus, policy, work))
    elif kinds := [each for each in KINDS[slot] if kind in (None, each.removeprefix("ss "))]:
        counts = count_terms(corpus, index_terms(corpus.pairs, work, indexed), [side])
    else:
        raise DelexError(f"Under {policy.name} there is no {kind}. Choose another masking or kind.")
    return counts, ranked(counts, kinds, side, min_claims, order, search)
