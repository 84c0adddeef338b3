"""Assessed resources as tables and sentences, alone and beside the paper's."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from delex.analysis.impact.differential import Contribution
from delex.render.estimates import p_text
from delex.results.published_impact import EXPERIMENTS, Figures


def table(found: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "resource": row["resource"],
            "RID": round(row["rid"], 1),
            "95% interval": "" if row["low"] is None else f"{row['low']:.1f} to {row['high']:.1f}",
            "p": p_text(row["p"]).lstrip("p ="),
            "edit distance": round(row["score"], 3),
            "coverage": round(row["coverage_score"], 3),
        }
        for row in found["rows"]
    )


def contributions_table(parts: Sequence[Contribution]) -> pd.DataFrame:
    columns = ["in evidence", "in claim", "part of RID", "positive pairs", "other pairs"]
    return pd.DataFrame(parts).drop(columns="rows").round(2).set_axis(columns, axis="columns")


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


def beside_paper(title: str, found: dict[str, Any]) -> pd.DataFrame:
    """The table of one of EXPERIMENTS, with the paper's figures beside ours."""
    paper = EXPERIMENTS[title]
    return table(found).assign(**{"paper's RID": paper.rids, "paper's score": paper.scores})


def overlap_table(figures: Figures) -> pd.DataFrame:
    rows = []
    for title, paper in EXPERIMENTS.items():
        ours = figures.get(title, {}).get("overlap", {})
        rows += [(title, label, ours.get(label), paper.overlap.get(label)) for label in ours or paper.overlap]
    return pd.DataFrame(rows, columns=["corpus", "label", "ours", "published"])
