"""Assessed resources as a record, a table and a sentence."""

from collections.abc import Sequence
from statistics import correlation
from typing import Any

import pandas as pd

from delex.analysis.impact.assessment import Assessed
from delex.analysis.impact.differential import Contribution
from delex.analysis.impact.edits import Costs


def record(rows: Sequence[Assessed]) -> dict[str, Any]:
    """What `delex impact --json` prints. A correlation is None where it is not defined."""
    others = [row for row in rows if "lemmas" not in row.resource.split("+")]
    return {
        "rows": [row._asdict() | {"costs": row.costs._asdict()} for row in rows],
        "pearson": _pearson(rows, "score"),
        "pearson_without_lemmas": _pearson(others, "score"),
        "coverage_pearson": _pearson(rows, "coverage_score"),
        "coverage_pearson_without_lemmas": _pearson(others, "coverage_score"),
    }


def table(found: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "resource": row["resource"],
            "RID": round(row["rid"], 1),
            "95% interval": "" if row["low"] is None else f"{row['low']:.1f} to {row['high']:.1f}",
            "p": round(row["p"], 4),
            "edit distance": round(row["score"], 3),
            "coverage": round(row["coverage_score"], 3),
        }
        for row in found["rows"]
    )


def contributions_table(parts: Sequence[Contribution]) -> pd.DataFrame:
    columns = ["in evidence", "in claim", "part of RID", "positive pairs", "other pairs"]
    return pd.DataFrame(parts).drop(columns="rows").round(2).set_axis(columns, axis="columns")


def costs_of(found: dict[str, Any], resource: str) -> Costs:
    return Costs(**next(row["costs"] for row in found["rows"] if row["resource"] == resource))


def correlations(found: dict[str, Any]) -> str:
    edits, edits_without, covered, covered_without = (
        "undefined" if (r := found[f"{algorithm}pearson{rows}"]) is None else f"{r:.2f}"
        for algorithm in ("", "coverage_")
        for rows in ("", "_without_lemmas")
    )
    return (
        f"Pearson's r between RID and the score of edit distance is {edits} ({edits_without} without lemmas). "
        f"For coverage it is {covered} ({covered_without} without lemmas)."
    )


def _pearson(rows: Sequence[Assessed], field: str) -> float | None:
    rids, scores = [row.rid for row in rows], [getattr(row, field) for row in rows]
    return correlation(rids, scores) if len(set(rids)) > 1 and len(set(scores)) > 1 else None
