"""Which terms lean to a label, how far, and whether chance could explain it."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import betainc, rel_entr
from scipy.stats import false_discovery_control

from delex.terms.counts import Counts
from delex.terms.extraction import Side

Order = Literal["lmi", "significance"]

FALSE_DISCOVERIES = 0.05
MIN_CLAIMS = 5  # a claim that is repeated is no more evidence of a lean


def leanings(counts: Counts, rows: pd.DataFrame) -> pd.DataFrame:
    """Adds to rows of `counts` the label that each leans to, its share, its LMI and a p-value.

    A term leans to the label with the highest local mutual information. The test is the binomial one against
    the prior, on the pairs that the term is worth, and is corrected for the choice among labels.
    """
    by_label, prior = counts.by_label(rows), np.array(list(counts.prior.values()))
    pairs, worth = by_label.sum(1), rows["worth"].to_numpy(float)
    shares = by_label / pairs[:, None]
    lmi = rel_entr(shares, prior) * pairs[:, None] / sum(counts.totals.values())
    lean = np.where(by_label > 0, lmi, -np.inf).argmax(1)
    share = shares[np.arange(len(rows)), lean]
    tail = betainc(share * worth, (1 - share) * worth + 1, prior[lean])
    return rows.assign(
        pairs=pairs,
        lean=np.array(list(counts.totals))[lean],
        share=share,
        prior=prior[lean],
        lmi=lmi[np.arange(len(rows)), lean],
        p=(tail * len(prior)).clip(0, 1),
    )


def corrected(table: pd.DataFrame, min_claims: int) -> pd.Series:
    """The p-values of `leanings`, corrected for false discoveries. Rarer terms are not tested, and have none.

    Each kind of term is corrected by itself, so that a term has one q whichever kinds are listed with it. A phrase
    that only occurs inside a longer one is no further test, and has that one's p and q.
    """
    tested = table[table["claims"] >= min_claims]
    distinct, keys = tested[~_is_part_of_longer_phrase(tested)], ["kind", "p"]
    q = distinct.groupby("kind", observed=True)["p"].transform(false_discovery_control).astype(float)
    return tested[keys].join(distinct.assign(q=q).groupby(keys, observed=True)["q"].first(), on=keys)["q"]


def ranked(
    counts: Counts,
    kinds: Sequence[str],
    side: Side,
    min_claims: int = MIN_CLAIMS,
    order: Order = "lmi",
    search: str = "",
) -> pd.DataFrame:
    """Terms ranked by their bias, with a correction for false discoveries.

    `q` is corrected for its kind's terms in `min_claims` distinct claims. A search also finds rarer ones, which have none.
    """
    rows, search = counts.rows(kinds, side), " ".join(search.lower().split())
    is_common = rows["claims"] >= min_claims
    is_found = rows["term"].str.lower().str.contains(search, regex=False) if search else is_common
    table = leanings(counts, rows[is_common | is_found])
    table["q"] = corrected(table, min_claims)
    table["significant"] = table["q"] <= FALSE_DISCOVERIES
    table = table[~_is_part_of_longer_phrase(table) | (table["term"] == search)]
    keys = ["lmi", "p"] if order == "lmi" else ["p", "lmi"]
    table = table.sort_values(keys, ascending=[key == "p" for key in keys], kind="stable")
    if not search:
        return table[~_repeats_full_name(table)]
    is_exact = table["term"].str.lower() == search
    return pd.concat([table[is_exact], table[is_found[table.index] & ~is_exact]])


def most_biased_names(counts: Counts, type_: str, count: int) -> list[str]:
    """The names in claims that lean to a label most significantly."""
    rows = ranked(counts, ["entity"], "claim", order="significance")
    return list(rows["term"][rows["type"] == type_][:count])


def _is_part_of_longer_phrase(table: pd.DataFrame) -> pd.Series:
    """A phrase that has no pairs beyond those of a longer one."""
    phrases = table[table["kind"] == "phrase"]
    keys = list(zip(phrases["term"], phrases["pairs"], strict=True))
    parts = {
        (part, pairs) for text, pairs in keys for part in (text.partition(" ")[2], text.rpartition(" ")[0])
    }
    return pd.Series([key in parts for key in keys], phrases.index, bool).reindex(
        table.index, fill_value=False
    )


def _repeats_full_name(table: pd.DataFrame) -> pd.Series:
    """A surname that has no pairs beyond those of one full name."""
    people = table[table["type"] == "person"]
    last = list(zip(people["term"].str.split().str[-1], people["pairs"], strict=True))
    is_full = people["term"].str.contains(" ").tolist()
    full = {key for key, flag in zip(last, is_full, strict=True) if flag}
    flags = [key in full and not flag for key, flag in zip(last, is_full, strict=True)]
    return pd.Series(flags, people.index, bool).reindex(table.index, fill_value=False)
