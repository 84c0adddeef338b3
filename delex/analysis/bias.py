"""Which terms lean to a label, how far, and whether chance could explain it."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.special import betainc, rel_entr
from scipy.stats import false_discovery_control

from delex.analysis.counts import Counts
from delex.analysis.resampling import wilson
from delex.analysis.terms import Side

Order = Literal["lmi", "significance"]

FALSE_DISCOVERIES = 0.05
MIN_PAIRS = 5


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


def ranked(
    counts: Counts,
    kinds: Sequence[str],
    side: Side,
    min_pairs: int = MIN_PAIRS,
    order: Order = "lmi",
    search: str = "",
) -> pd.DataFrame:
    """`q` is corrected for all terms with `min_pairs`. A search also finds rarer ones, which have none."""
    rows, search = counts.rows(kinds, side), " ".join(search.lower().split())
    is_tested = counts.by_label(rows).sum(1) >= min_pairs
    is_found = rows["term"].str.lower().str.contains(search, regex=False) if search else is_tested
    table = leanings(counts, rows[is_tested | is_found])
    tested = table["pairs"] >= min_pairs
    table["q"] = pd.Series(false_discovery_control(table["p"][tested]), table.index[tested], float)
    table["significant"] = table["q"] <= FALSE_DISCOVERIES
    keys = ["lmi", "p"] if order == "lmi" else ["p", "lmi"]
    table = table.sort_values(keys, ascending=[key == "p" for key in keys], kind="stable")
    if not search:
        return table[~_repeats_full_name(table)]
    is_exact = table["term"].str.lower() == search
    return pd.concat([table[is_exact], table[is_found[table.index] & ~is_exact]])


def shares(counts: Counts, row: pd.DataFrame) -> pd.DataFrame:
    """For one row: each label's pairs and share, with a 95% Wilson interval, beside the prior."""
    pairs = counts.by_label(row)[0]
    low, high = wilson(pairs / pairs.sum(), np.full(len(pairs), float(row["worth"].iloc[0])))
    columns = {"pairs": pairs, "share": pairs / pairs.sum(), "low": low, "high": high}
    return pd.DataFrame({"label": list(counts.totals), **columns, "prior": list(counts.prior.values())})


def shares_text(counts: Counts, rows: pd.DataFrame) -> list[str]:
    """Every label, always, with its count."""
    return [
        ", ".join(f"{label} {n / sum(row):.0%} ({n:,})" for label, n in zip(counts.totals, row, strict=True))
        for row in counts.by_label(rows).tolist()
    ]


def sentence(row: pd.Series, where: str) -> str:
    """For one ranked row."""
    chance = "More than chance would give." if row["significant"] else "That could be chance."
    return (
        f"It is {where} of {row['pairs']:,} pairs, with {row['claims']:,} distinct claims. "
        f"{row['share']:.0%} are {row['lean']}, against {row['prior']:.0%} of all pairs. {chance}"
    )


def shown(counts: Counts, rows: pd.DataFrame) -> pd.DataFrame:
    """Ranked rows as people read them. The first row is the prior."""
    by_label = np.vstack([list(counts.totals.values()), counts.by_label(rows)])
    low, high = wilson(rows["share"].to_numpy(), rows["worth"].to_numpy(float))
    intervals = (f"{lean} ({a:.0%} to {b:.0%})" for lean, a, b in zip(rows["lean"], low, high, strict=True))
    return pd.DataFrame(
        {
            "term": ["(all pairs)", *rows["term"]],
            "pairs": by_label.sum(1),
            "distinct claims": pd.array([None, *rows["claims"]], "Int64"),
            **{
                f"{label} % (pairs)": [
                    f"{100 * row[place] / row.sum():.1f} ({row[place]:,})" for row in by_label
                ]
                for place, label in enumerate(counts.totals)
            },
            "leans to (95% interval)": ["", *intervals],
            "LMI × 10⁴": [None, *(1e4 * rows["lmi"]).round(1)],
            "q": ["", *(_q_text(q) for q in rows["q"])],
        }
    )


def record(counts: Counts, rows: pd.DataFrame) -> dict[str, Any]:
    """What `delex bias --json` prints."""
    low, high = wilson(rows["share"].to_numpy(), rows["worth"].to_numpy(float))
    listed = rows.assign(
        kind=rows["kind"].astype(str).str.removeprefix("ss "),
        counts=[dict(zip(counts.totals, row, strict=True)) for row in counts.by_label(rows).tolist()],
        low=low,
        high=high,
        q=rows["q"].astype(object).where(rows["q"].notna(), None),
    )
    fields = "term kind pairs claims counts lean share low high lmi p q significant".split()
    return {"corpus": counts.corpus, "prior": counts.prior, "rows": listed[fields].to_dict("records")}


def most_biased_names(counts: Counts, type_: str, count: int) -> list[str]:
    """Of those in claims, by significance."""
    rows = ranked(counts, ["entity"], "claim", order="significance")
    return list(rows["term"][rows["type"] == type_][:count])


def _repeats_full_name(table: pd.DataFrame) -> pd.Series:
    """A surname that has no pairs beyond those of one full name."""
    people = table[table["type"] == "person"]
    last = list(zip(people["term"].str.split().str[-1], people["pairs"], strict=True))
    is_full = people["term"].str.contains(" ").tolist()
    full = {key for key, flag in zip(last, is_full, strict=True) if flag}
    flags = [key in full and not flag for key, flag in zip(last, is_full, strict=True)]
    return pd.Series(flags, people.index, bool).reindex(table.index, fill_value=False)


def _q_text(q: float) -> str:
    if np.isnan(q):
        return "too rare"
    text = "< 0.001" if q < 0.001 else f"{q:.3f}"
    return f"{text} *" if q <= FALSE_DISCOVERIES else text
