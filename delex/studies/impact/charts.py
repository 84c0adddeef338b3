"""The charts of the Resource impact page."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd

from delex.display import charts
from delex.display.charts import Chart
from delex.display.colours import AGAINST, FOR, MASKINGS, NEUTRAL
from delex.display.text import shortened
from delex.studies.impact.content import Content
from delex.studies.impact.published import EXPERIMENTS
from delex.studies.impact.resources import PAPER_RESOURCES, WordLink
from delex.studies.impact.wording import has_interval, resource_title
from delex.vocabulary import IMPACT_PAPER, MASKING_TITLES

_MOST_WORDS = 30
_FIELDS = {"rid": "RID", "low": "interval from", "high": "interval to", "p": "p-value"}


def rid_by_masking(records: Mapping[str, dict[str, Any]]) -> Chart:
    """Each resource's RID with its interval, from a `record` for each masking."""
    rows = {MASKING_TITLES[masking]: record["rows"] for masking, record in records.items()}
    bars = _rid_bars(rows, [MASKINGS[masking] for masking in records], "RID (line: 95% interval)")
    return charts.titled(bars, "Each resource's RID")


def rid_beside_paper(title: str, record: dict[str, Any]) -> Chart:
    """Each resource's RID on one of EXPERIMENTS, as we find it and as it was published."""
    rids = {"Ours": [row["rid"] for row in record["rows"]], IMPACT_PAPER: EXPERIMENTS[title].rids}
    rows = {
        whose: [
            {"resource": name, "rid": rid, "low": None}
            for name, rid in zip(PAPER_RESOURCES, own, strict=True)
        ]
        for whose, own in rids.items()
    }
    return charts.titled(
        _rid_bars(rows, [FOR, NEUTRAL], "RID"), f"Our RIDs and the published ones, on {title}"
    )


def _rid_bars(rows: Mapping[str, Sequence[dict[str, Any]]], colours: Sequence[str], axis: str) -> Chart:
    """A bar for each resource in each series of `rows`. The first series' highest RID is on top."""
    frame = pd.DataFrame(
        {key: row[key] for key in (_FIELDS if has_interval(row) else ["rid"])}
        | {"resource": resource_title(row["resource"]), "series": series}
        for series in rows
        for row in sorted(rows[series], key=lambda row: -row["rid"])
    ).reindex(columns=[*_FIELDS, "resource", "series"])
    figures = (
        alt.Tooltip(f"{key}:Q", title=_FIELDS[key], format=".4~r") for key in _FIELDS if frame[key].count()
    )
    base = alt.Chart(frame).encode(
        y=charts.rows("resource"),
        yOffset=alt.YOffset("series:N", sort=list(rows)),
        tooltip=["resource", *figures],
    )
    legend = charts.STACKED_LEGEND if len(rows) > 1 else None
    bars = base.mark_bar().encode(
        x=alt.X("rid:Q", title=axis, axis=alt.Axis(tickCount=4)),
        color=charts.colours("series", dict(zip(rows, colours, strict=True)), legend),
    )
    layers: Chart = bars + charts.whiskers(base) if frame["low"].count() else bars
    return layers.properties(height=alt.Step(26 / len(rows)))


def rid_against_score(record: dict[str, Any], measure: str) -> Chart:
    """A point for each resource: its RID against the score by edit distance. `measure` is what that score is."""
    frame = pd.DataFrame(
        {"resource": resource_title(row["resource"]), "RID": row["rid"], "score": row["score"]}
        for row in record["rows"]
    )
    base = alt.Chart(frame).encode(
        x=alt.X("RID:Q", title="The resource's RID", scale=alt.Scale(padding=50), axis=alt.Axis(tickCount=4)),
        y=alt.Y(
            "score:Q",
            title=["Score of a classifier", f"that uses it ({measure})"],
            scale=alt.Scale(zero=False, padding=20),
        ),
        tooltip=["resource", alt.Tooltip("RID", format=".1f"), alt.Tooltip("score", format=".3f")],
    )
    # The others crowd around zero, where names would overlap.
    names = (
        base.transform_filter(abs(alt.datum.RID) > 0.15 * frame["RID"].abs().max())
        .mark_text(
            align=alt.expr("datum.RID > 0 ? 'right' : 'left'"),
            dx=alt.expr("datum.RID > 0 ? -10 : 10"),
            color=charts.INK,
        )
        .encode(text="resource")
    )
    points = base.mark_circle(size=90, color=FOR, opacity=1)
    return charts.titled((points + names).properties(height=320), "RID against score")


def alignments(pair: Content, links: Sequence[WordLink]) -> Chart:
    """Lines between a pair's aligned words. Of a long text, those words are drawn first."""
    words, places = [], []
    for x, side, name in ((0, pair.claim, "claim"), (1, pair.evidence, "evidence")):
        linked = {getattr(link, name) for link in links}
        kept = sorted(sorted(range(len(side)), key=lambda i: i not in linked)[:_MOST_WORDS])
        places.append({i: (rank + 0.5) / len(kept) for rank, i in enumerate(kept)})
        words += [(x, places[x][i], shortened(side[i].text, 24), i in linked) for i in kept]
    lines = [
        (0, 1, places[0][i], places[1][j], sign) for i, j, sign in links if i in places[0] and j in places[1]
    ]
    x_axis = alt.Axis(
        values=[0, 1],
        labelExpr="datum.value ? 'Evidence' : 'Claim'",
        orient="top",
        title=None,
        labelFontSize=13,
    )
    place = {
        "x": alt.X("x:Q", scale=alt.Scale(domain=[-0.9, 1.9], nice=False), axis=x_axis),
        "y": alt.Y("y:Q", scale=alt.Scale(domain=[1, 0]), axis=None),
    }
    texts = (
        alt.Chart(pd.DataFrame(words, columns=["x", "y", "text", "linked"]))
        .mark_text(
            align=alt.expr("datum.x ? 'left' : 'right'"),
            dx=alt.expr("datum.x ? 6 : -6"),
            fontWeight=alt.expr("datum.linked ? 'bold' : 'normal'"),
            fontSize=15,
            color=charts.INK,
        )
        .encode(text="text:N", **place)
    )
    is_positive = alt.when(alt.datum.sign > 0)
    rules = (
        alt.Chart(pd.DataFrame(lines, columns=["x", "x2", "y", "y2", "sign"]))
        .mark_rule(strokeWidth=2)
        .encode(
            x2="x2:Q",
            y2="y2:Q",
            color=is_positive.then(alt.value(FOR)).otherwise(alt.value(AGAINST)),
            strokeDash=is_positive.then(alt.value([1, 0])).otherwise(alt.value([5, 4])),
            **place,
        )
    )
    height = 60 + 22 * max(map(len, places))
    return charts.titled(
        (rules + texts).properties(height=height), f"{len(links)} matches between claim and evidence"
    )


def words_left_out(pair: Content) -> int:
    """How many words of a long pair `alignments` does not draw."""
    return sum(max(len(side) - _MOST_WORDS, 0) for side in (pair.claim, pair.evidence))
