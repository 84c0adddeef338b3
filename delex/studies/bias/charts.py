"""The charts of the Bias page: a term's labels, and what masking does to the terms that lean."""

from collections.abc import Mapping

import altair as alt
import pandas as pd

from delex.corpora.io.columns import steps_of
from delex.display import charts
from delex.display.charts import Chart
from delex.display.colours import AGAINST, FOR, NEUTRAL, label_colour
from delex.display.text import shortened
from delex.statistics import share_interval
from delex.studies.bias.sources import Leaks
from delex.studies.bias.wording import FATES
from delex.terms.counts import EFFECTIVE_SIZE, Counts

_MOST_SOURCES, _LONGEST_NAME = 8, 24
_LEAKS, _NO_LEAK = "gives the label away", "could be chance"


def sources_chart(leaks: Leaks) -> Chart:
    """A bar for each of the first few sources, with its interval and a line at guessing. They must have scores."""
    rows = [
        {
            # Spaces of no width tell apart two rows that read alike.
            "written": f"{_short_name(name)}  {score.accuracy.value:.0%}" + "\u200b" * place,
            "source": name,
            "finding": _LEAKS if score.is_clear else _NO_LEAK,
            "chance": score.chance,
            **score.accuracy._asdict(),
        }
        for place, (name, score, _) in enumerate(leaks.sources[:_MOST_SOURCES])
        if score
    ]
    percent = _percent(value="balanced accuracy")
    frame = pd.DataFrame(rows).drop(columns="p")
    base = alt.Chart(frame).encode(y=charts.rows("written"), tooltip=["source", "finding", *percent])
    title = "Balanced accuracy (dashed: guessing)"
    bars = base.mark_bar(cornerRadiusEnd=3).encode(
        x=_share_axis("value", title), color=charts.colours("finding", {_LEAKS: FOR, _NO_LEAK: NEUTRAL})
    )
    guessing = alt.Chart(frame[:1]).mark_rule(color=charts.INK, strokeDash=[4, 3]).encode(x="chance:Q")
    layers = bars + charts.whiskers(base) + guessing
    return charts.titled(layers.properties(height=alt.Step(26)), title)


def share_chart(counts: Counts, row: pd.DataFrame) -> Chart:
    """One term's share of each label with its interval, beside that label's share of all pairs."""
    pairs = counts.by_label(row)[0]
    low, high = share_interval(pairs / pairs.sum(), row[EFFECTIVE_SIZE])
    columns = {"pairs": pairs, "share": pairs / pairs.sum(), "low": low, "high": high}
    shares = pd.DataFrame({"label": list(counts.totals), **columns, "prior": list(counts.prior.values())})
    shares["key"] = "share of all pairs"
    frame = shares.assign(written=[f"{s.label}  {s.share:.0%} ({s.pairs:,})" for s in shares.itertuples()])
    percent = _percent(prior="all pairs", share="this term's pairs")
    base = alt.Chart(frame).encode(y=charts.rows("written"), tooltip=["label", "pairs", *percent])
    bars = base.mark_bar(cornerRadiusEnd=3).encode(
        x=_share_axis("share", None),
        color=charts.colours("label", {label: label_colour(label) for label in counts.totals}, None),
    )
    key = alt.Shape("key:N", scale=alt.Scale(range=["diamond"]), legend=charts.LEGEND)
    diamonds = base.mark_point(filled=True, size=110, opacity=1, color=charts.INK).encode(
        x="prior:Q", shape=key
    )
    layers = bars + charts.whiskers(base) + diamonds
    return charts.titled(layers.properties(height=alt.Step(30)), f"Label shares of {row['term'].iloc[0]}")


def ledger_chart(fates: Mapping[str, pd.DataFrame]) -> Chart:
    """A bar for the leans that a masking removes, one for those that it leaves, and one for those that it creates."""
    written = [f"{FATES[fate][0]}: {len(rows):,}" for fate, rows in fates.items()]
    frame = pd.DataFrame({"fate": list(fates), "terms": list(map(len, fates.values())), "written": written})
    bars = (
        alt.Chart(frame)
        .mark_bar(cornerRadiusEnd=3)
        .encode(
            x=alt.X("terms:Q", axis=None),
            y=charts.rows("written"),
            color=charts.colours("fate", {"removed": FOR, "left": NEUTRAL, "created": AGAINST}, None),
            tooltip=["terms"],
        )
    )
    return charts.titled(bars.properties(height=alt.Step(30)), ". ".join(written))


def _share_axis(field: str, title: str | None) -> alt.X:
    return alt.X(
        f"{field}:Q", title=title, scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%", tickCount=5)
    )


def _percent(**titles: str) -> list[alt.Tooltip]:
    """Tooltips for these fields, which are shares, and for the ends of the last one's interval."""
    titles |= {"low": "95% interval from", "high": "to"}
    return [alt.Tooltip(field, title=title, format=".1%") for field, title in titles.items()]


def _short_name(name: str) -> str:
    """A column's name for an axis. Of a long path, that is its last field."""
    return shortened(steps_of(name)[-1] if len(name) > _LONGEST_NAME else name, _LONGEST_NAME)
