"""Assessed resources as tables, alone and beside the figures of Magnolini and Magnini."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from delex.display.estimates import p_text
from delex.studies.impact.differential import Contribution
from delex.studies.impact.edits import EditOperation
from delex.studies.impact.published import EXPERIMENTS, Figures
from delex.studies.impact.wording import has_interval, resource_title

_STEPS = {
    "align": "keep a matched word",
    "substitute": "replace a word",
    "delete": "drop a word",
    "insert": "add a word",
    "move": "add a matched word that was out of order",
    "opposite": "pay for an opposite",
}


def table(found: dict[str, Any], measure: str = "score") -> pd.DataFrame:
    """A row for each resource of a `record`, the highest RID first. `measure` is what the scores are."""
    rows = pd.DataFrame(
        {
            "resource": row["resource"],
            "RID": row["rid"],
            "95% interval": f"{row['low']:.1f} to {row['high']:.1f}" if has_interval(row) else "",
            "p-value": p_text(row["p"]).lstrip("p ="),
            f"{measure} by edit distance": round(row["score"], 3),
            f"{measure} by coverage": round(row["coverage_score"], 3),
        }
        for row in found["rows"]
    )
    return rows.sort_values("RID", ascending=False, kind="stable").round({"RID": 1})


def titled(resources: pd.DataFrame) -> pd.DataFrame:
    """A table of resources as a page shows it, with their titles in place of the names that commands take."""
    return resources.assign(resource=resources["resource"].map(resource_title))


def contributions_table(parts: Sequence[Contribution], positive: str) -> pd.DataFrame:
    """A row for each pair of words. `positive` is the label that is set against the others."""
    columns = [
        "word in the evidence",
        "word in the claim",
        "adds to the RID",
        f"“{positive}” pairs",
        "other pairs",
    ]
    return pd.DataFrame(parts).drop(columns="rows").round(2).set_axis(columns, axis="columns")


def script_table(script: Sequence[EditOperation]) -> pd.DataFrame:
    """A row for each step that turns the evidence into the claim."""
    steps = [(_STEPS[edit.operation], *edit[1:]) for edit in script]
    return pd.DataFrame(steps, columns=["step", "in the evidence", "in the claim", "cost"])


def beside_paper(title: str, found: dict[str, Any]) -> pd.DataFrame:
    """The `table` of one of EXPERIMENTS, with each published figure after ours."""
    paper, rows = EXPERIMENTS[title], table(found, "our score").rename(columns={"RID": "our RID"})
    # The published figures are in the order of the record, which the rows keep as their index.
    rows.insert(4, "their RID", pd.Series(paper.rids))
    return rows.assign(**{"their score": pd.Series(paper.scores)})


def overlap_table(figures: Figures) -> pd.DataFrame:
    """For each corpus and label, the percentage of a claim's words that its evidence has."""
    rows = []
    for title, paper in EXPERIMENTS.items():
        ours = figures.get(title, {}).get("overlap", {})
        rows += [(title, label, ours.get(label), paper.overlap.get(label)) for label in ours or paper.overlap]
    return pd.DataFrame(rows, columns=["corpus", "label", "ours", "published"])
