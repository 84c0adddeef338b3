"""The chart of a term's labels."""

import altair as alt
import pandas as pd

from delex.render import charts
from delex.render.charts import Chart
from delex.statistics import share_interval
from delex.terms.counts import EFFECTIVE_SIZE, Counts


def share_chart(counts: Counts, row: pd.DataFrame) -> Chart:
    """One term's share of each label with its interval, beside that label's share of all pairs."""
    pairs = counts.by_label(row)[0]
    low, high = share_interval(pairs / pairs.sum(), row[EFFECTIVE_SIZE])
    columns = {"pairs": pairs, "share": pairs / pairs.sum(), "low": low, "high": high}
    shares = pd.DataFrame({"label": list(counts.totals), **columns, "prior": list(counts.prior.values())})
    frame = shares.assign(written=[f"{s.label}  {s.share:.0%} ({s.pairs:,})" for s in shares.itertuples()])
    percent = [alt.Tooltip(name, format=".1%") for name in ("share", "low", "high", "prior")]
    base = alt.Chart(frame).encode(y=charts.rows("written"), tooltip=["label", "pairs", *percent])
    x = alt.X(
        "share:Q",
        title=["Share, with 95% interval", "◆ share of all pairs"],
        scale=alt.Scale(domain=[0, 1]),
        axis=alt.Axis(format="%", tickCount=5),
    )
    layers = (
        base.mark_bar(cornerRadiusEnd=3).encode(
            x=x, color=charts.label_colours(list(counts.totals), legend=False)
        )
        + charts.whiskers(base)
        + base.mark_point(shape="diamond", filled=True, size=110, opacity=1, color=charts.INK).encode(
            x="prior:Q"
        )
    )
    return charts.titled(layers.properties(height=alt.Step(30)), f"Label shares of {row['term'].iloc[0]}")
