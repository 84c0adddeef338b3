"""The terms of a corpus that lean to a label, as one masking shows them."""

import logging
from typing import Literal

import pandas as pd

from delex.corpora.corpus import Corpus
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.masking.policy import Policy
from delex.studies.bias.sources import masked_pairs
from delex.terms.bias_significance import Order, ranked
from delex.terms.counts import Counts, count_terms
from delex.terms.extraction import KINDS, Side, index_terms, slot_of
from delex.terms.phrases import count_phrases

TermKind = Literal["entity", "word", "phrase", "tag", "supersense", "overlap"]


def counted_rows(whole: Corpus) -> Corpus:
    """A corpus's labelled rows, with a warning of any that are left out."""
    corpus = whole.labelled()
    if unlabelled := len(whole) - len(corpus):
        logging.getLogger(__name__).warning("Unlabelled rows left out: %s.", f"{unlabelled:,}")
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
