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
from delex.studies.impact.resources import WordLink
from delex.studies.impact.wording import has_interval, resource_title
from delex.vocabulary import IMPACT_PAPER, MASKING_TITLES

_MOST_WORDS = 30
_FIELDS = {"rid": "RID", "low": "interval from", "high": "interval to", "p": "p-value"}


def rid_bars(by_masking: Mapping[str, dict[str, Any]]) -> Chart:
    """Each resource's RID with its interval, from a `record` for each masking. The first one's highest is on top."""
    frame = pd.DataFrame(
        {key: row[key] for key in (_FIELDS if has_interval(row) else ["rid"])}
        | {"resource": resource_title(row["resource"]), "text": MASKING_TITLES[masking]}
        for masking, found in by_masking.items()
        for row in sorted(found["rows"], key=lambda row: -row["rid"])
    ).reindex(columns=[*_FIELDS, "resource", "text"])
    titles = [MASKING_TITLES[masking] for masking in by_masking]
    base = alt.Chart(frame).encode(
        y=charts.rows("resource"),
        yOffset=alt.YOffset("text:N", sort=titles),
        tooltip=[
            "resource",
            "text",
            *(alt.Tooltip(f"{field}:Q", title=title, format=".4~r") for field, title in _FIELDS.items()),
        ],
    )
    by_title = {MASKING_TITLES[masking]: MASKINGS[masking] for masking in by_masking}
    colour = charts.colours("text", by_title, charts.STACKED_LEGEND if len(titles) > 1 else None)
    title = ["Extra matches in the label's pairs (RID)", "Line: 95% interval"]
    layers = base.mark_bar().encode(x=alt.X("rid:Q", title=title), color=colour) + charts.whiskers(base)
    return charts.titled(
        layers.properties(height=max(300, 36 * frame["resource"].nunique() + 60)), "Each resource's RID"
    )


def rid_beside_paper(title: str, found: dict[str, Any]) -> Chart:
    """Each resource's RID on one of EXPERIMENTS, as we find it and as it was published."""
    both = sorted(zip(found["rows"], EXPERIMENTS[title].rids, strict=True), key=lambda each: -each[0]["rid"])
    colours = {"Ours": FOR, IMPACT_PAPER: NEUTRAL}
    frame = pd.DataFrame(
        {"resource": resource_title(row["resource"]), "whose": whose, "RID": round(rid, 1)}
        for row, theirs in both
        for whose, rid in zip(colours, (row["rid"], theirs), strict=True)
    )
    bars = (
        alt.Chart(frame)
        .mark_bar()
        .encode(
            x=alt.X("RID:Q", axis=alt.Axis(tickCount=4)),
            y=charts.rows("resource"),
            yOffset=alt.YOffset("whose:N", sort=list(colours)),
            color=charts.colours("whose", colours, charts.STACKED_LEGEND),
            tooltip=["resource", "whose", "RID"],
        )
    )
    return charts.titled(bars.properties(height=alt.Step(13)), f"Our RIDs and the published ones, on {title}")


def rid_against_score(found: dict[str, Any], measure: str) -> Chart:
    """Each resource's RID against the scores of its two classifiers. `measure` is what the scores are."""
    algorithms = {"Classifier by edit distance": "score", "By coverage": "coverage_score"}
    frame = pd.DataFrame(
        {"resource": resource_title(row["resource"]), "RID": row["rid"], "algorithm": name, "score": row[key]}
        for row in found["rows"]
        for name, key in algorithms.items()
    )
    base = alt.Chart(frame).encode(
        x=alt.X("RID:Q", title="RID", scale=alt.Scale(padding=50)),
        y=alt.Y("score:Q", title=f"The classifier's {measure}", scale=alt.Scale(zero=False, padding=20)),
        tooltip=[
            "resource",
            "algorithm",
            alt.Tooltip("RID", format=".1f"),
            alt.Tooltip("score", format=".3f"),
        ],
    )
    shape = alt.Shape("algorithm:N", sort=list(algorithms), legend=charts.LEGEND)
    points = base.mark_point(size=80, color=FOR, opacity=1).encode(shape=shape)
    # The others crowd around zero, where names would overlap.
    apart = (alt.datum.algorithm == next(iter(algorithms))) & (
        abs(alt.datum.RID) > 0.15 * frame["RID"].abs().max()
    )
    names = (
        base.transform_filter(apart)
        .mark_text(
            align=alt.expr("datum.RID > 0 ? 'right' : 'left'"),
            dx=alt.expr("datum.RID > 0 ? -10 : 10"),
            color=charts.INK,
        )
        .encode(text="resource")
    )
    return charts.titled((points + names).properties(height=300), "RID against score")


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
