"""Terms' leans as tables, sentences and records."""

from typing import Any

import numpy as np
import pandas as pd

from delex.statistics import share_interval
from delex.terms.bias_significance import FALSE_DISCOVERIES
from delex.terms.counts import Counts


def shares(counts: Counts, row: pd.DataFrame) -> pd.DataFrame:
    """One term's pairs and share for each label, with a 95% Wilson interval, beside the prior."""
    pairs = counts.by_label(row)[0]
    low, high = share_interval(pairs / pairs.sum(), np.full(len(pairs), float(row["worth"].iloc[0])))
    columns = {"pairs": pairs, "share": pairs / pairs.sum(), "low": low, "high": high}
    return pd.DataFrame({"label": list(counts.totals), **columns, "prior": list(counts.prior.values())})


def shares_text(counts: Counts, rows: pd.DataFrame) -> list[str]:
    """Each term's label shares in words: every label, with its count."""
    return [
        ", ".join(f"{label} {n / sum(row):.0%} ({n:,})" for label, n in zip(counts.totals, row, strict=True))
        for row in counts.by_label(rows).tolist()
    ]


def sentence(row: pd.Series, where: str) -> str:
    """One ranked term's lean, in plain sentences."""
    chance = "More than chance would give." if row["significant"] else "That could be chance."
    return (
        f"It is {where} of {row['pairs']:,} pairs, with {row['claims']:,} distinct claims. "
        f"{row['share']:.0%} are {row['lean']}, against {row['prior']:.0%} of all pairs. {chance}"
    )


def shown(counts: Counts, rows: pd.DataFrame) -> pd.DataFrame:
    """Ranked rows as people read them. The first row is the prior."""
    by_label = np.vstack([list(counts.totals.values()), counts.by_label(rows)])
    low, high = share_interval(rows["share"].to_numpy(), rows["worth"].to_numpy(float))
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


def fields(counts: Counts, rows: pd.DataFrame) -> pd.DataFrame:
    """Ranked rows as programs read them. `counts` holds each term's pairs by label."""
    low, high = share_interval(rows["share"].to_numpy(), rows["worth"].to_numpy(float))
    listed = rows.assign(
        kind=rows["kind"].astype(str).str.removeprefix("ss "),
        counts=[dict(zip(counts.totals, row, strict=True)) for row in counts.by_label(rows).tolist()],
        low=low,
        high=high,
    )
    names = "term kind pairs claims counts lean share low high lmi p q significant".split()
    return listed[names].reset_index(drop=True)


def record(counts: Counts, rows: pd.DataFrame) -> dict[str, Any]:
    """What `delex bias --json` prints."""
    listed = fields(counts, rows)
    listed["q"] = listed["q"].astype(object).where(listed["q"].notna(), None)
    return {"corpus": counts.corpus, "prior": counts.prior, "rows": listed.to_dict("records")}


def _q_text(q: float) -> str:
    if np.isnan(q):
        return "too rare"
    text = "< 0.001" if q < 0.001 else f"{q:.3f}"
    return f"{text} *" if q <= FALSE_DISCOVERIES else text
