"""Which terms lean to a label, how far, and whether chance could explain it."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from delex.statistics import FALSE_DISCOVERIES, lean_p_values, leaning_labels, q_values
from delex.terms.counts import EFFECTIVE_SIZE, Counts
from delex.terms.extraction import Side, lowered

Order = Literal["lmi", "significance"]

MIN_CLAIMS = 5  # a claim that is repeated is no more evidence of a lean
PHRASE_LENGTHS = (2, 3)  # in words


def leanings(counts: Counts, rows: pd.DataFrame, min_claims: int = MIN_CLAIMS) -> pd.DataFrame:
    """Rows of `counts`, with the label that each leans to and whether chance could explain it.

    Args:
        counts: A corpus's counts.
        rows: Some of its rows. Of each kind among them, they must hold every term in `min_claims` claims,
            because those are corrected for false discoveries together.
        min_claims: Rarer terms are not tested, and have no q.

    Returns:
        The rows, with their `pairs`, `lean`, its `share` and `prior`, `lmi`, `p`, `q` and `significant`.
        Where the claim's length gives the label away, a term must also lean among claims of the same length, and `p`
        is the larger of the two tests'. `by_length` marks a term that does not, and owes most of its lean to length.
    """
    by_label, prior = counts.by_label(rows), np.array(list(counts.prior.values()))
    pairs = by_label.sum(1)
    lean = leaning_labels(by_label / pairs[:, None], prior)
    share = by_label[np.arange(len(rows)), lean] / pairs
    table = rows.assign(
        pairs=pairs,
        lean=np.array(list(counts.totals))[lean],
        share=share,
        prior=prior[lean],
        lmi=rel_entr(share, prior[lean]) * pairs / sum(counts.totals.values()),
        p=lean_p_values(share, rows[EFFECTIVE_SIZE].to_numpy(float), prior[lean], len(prior)),
    )
    is_explained = np.zeros(len(table), bool)
    if "length_p" in rows and telling_length(counts) is not None:
        is_explained = (table["p"] <= FALSE_DISCOVERIES) & (rows["length_share"] >= (share + prior[lean]) / 2)
        table["p"] = np.fmax(table["p"], rows["length_p"])
    table["q"] = _corrected(table[table["claims"] >= min_claims])
    is_significant = table["q"] <= FALSE_DISCOVERIES
    return table.assign(significant=is_significant, by_length=is_explained & ~is_significant)


def telling_length(counts: Counts) -> pd.DataFrame | None:
    """The quarter of the claims by length that leans most, as one row of `leanings`.

    None if no quarter leans beyond chance, or the counts hold no lengths.
    """
    if not counts.lengths:
        return None
    telling = leanings(counts, pd.DataFrame(counts.lengths)).query("significant")
    return telling.nlargest(1, "lmi") if len(telling) else None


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
    The clear leans come first, and those that only go with the length of their claims come last.
    """
    rows, search = counts.rows(kinds, side), " ".join(search.lower().split())
    is_common = rows["claims"] >= min_claims
    is_found = lowered(rows["term"]).str.contains(search, regex=False) if search else is_common
    table = leanings(counts, rows[is_common | is_found], min_claims)
    table = table[~_is_part_of_longer_phrase(table) | (table["term"] == search)]
    keys = ["lmi", "p"] if order == "lmi" else ["p", "lmi"]
    table = table.sort_values(
        ["significant", "by_length", *keys],
        ascending=[False, True, *(key == "p" for key in keys)],
        kind="stable",
    )
    if not search:
        return table[~_repeats_full_name(table)]
    is_exact = lowered(table["term"]) == search
    return pd.concat([table[is_exact], table[is_found[table.index] & ~is_exact]])


def most_biased_names(counts: Counts, type_: str, count: int) -> list[str]:
    """The names in claims that lean to a label most significantly."""
    rows = ranked(counts, ["entity"], "claim", order="significance")
    return list(rows["term"][rows["type"] == type_][:count])


def _corrected(tested: pd.DataFrame) -> pd.Series:
    """The q-values of the tested terms. Each kind is corrected by itself, so a term's q is the same in every list.

    A phrase that only occurs inside a longer one is no further test, and has that one's p and q.
    Nor is a phrase that was joined from overlapping ones.
    """
    counted = tested[(tested["kind"] != "phrase") | (tested["term"].str.count(" ") < max(PHRASE_LENGTHS))]
    distinct, keys = counted[~_is_part_of_longer_phrase(counted)], ["kind", "p"]
    q = distinct.groupby("kind", observed=True)["p"].transform(q_values).astype(float)
    return tested[keys].join(distinct.assign(q=q).groupby(keys, observed=True)["q"].first(), on=keys)["q"]


def _is_part_of_longer_phrase(table: pd.DataFrame) -> pd.Series:
    """Flag each phrase that has no pairs beyond those of a longer phrase that contains it."""
    phrases = table[table["kind"] == "phrase"]
    keys = list(zip(phrases["term"], phrases["pairs"], strict=True))
    parts = {(part, pairs) for text, pairs in keys for part in _parts(text.split())}
    flags = pd.Series([key in parts for key in keys], phrases.index, bool)
    return flags.reindex(table.index, fill_value=False)


def _parts(words: list[str]) -> Iterator[str]:
    """Yield the shorter phrases inside a phrase."""
    for length in range(2, len(words)):
        yield from (" ".join(words[start : start + length]) for start in range(len(words) - length + 1))


def _repeats_full_name(table: pd.DataFrame) -> pd.Series:
    """Flag each surname that has no pairs beyond those of one full name."""
    people = table[table["type"] == "person"]
    last = list(zip(people["term"].str.split().str[-1], people["pairs"], strict=True))
    is_full = people["term"].str.contains(" ").tolist()
    full = {key for key, flag in zip(last, is_full, strict=True) if flag}
    flags = [key in full and not flag for key, flag in zip(last, is_full, strict=True)]
    return pd.Series(flags, people.index, bool).reindex(table.index, fill_value=False)
