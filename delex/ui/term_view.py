"""A ranked list of terms, in which one can be picked to see its labels and its pairs."""

import altair as alt
import pandas as pd
import streamlit as st

from delex.analysis import bias
from delex.analysis.counts import Counts
from delex.analysis.stand_ins import STAND_INS
from delex.analysis.terms import Side, Term
from delex.ui import charts, tables
from delex.ui.counted import Counted
from delex.ui.text import plain, shortened

SIDES: dict[Side, str] = {"claim": "in the claim", "evidence": "in the evidence", "both": "on either side"}
_LISTED = 200


def explore(counted: Counted, rows: pd.DataFrame, side: Side, title: str) -> None:
    """`rows` are ranked. `title` must change whenever they do, or an old selection would stay."""
    if rows.empty:
        st.info("No term matches. Change the search or the side, or lower the fewest pairs under Ranking.")
        return
    counts, detail = counted.counts, st.container(border=True)
    table = bias.shown(counts, rows[:_LISTED])
    picked = st.dataframe(
        table,
        hide_index=True,
        height=min(35 * len(table) + 38, 353),
        placeholder="",
        on_select="rerun",
        selection_mode="single-cell",
        key=title,
        alt=title,
    ).selection.cells
    tables.footer(lambda: bias.shown(counts, rows), title)
    st.caption(
        f"Click a term. {rows['significant'].sum():,} of {len(rows):,} lean to a label more than chance would "
        f"(*, at {bias.FALSE_DISCOVERIES:.0%} false discoveries)."
        + (f" The first {_LISTED} are listed; an export has all." if len(rows) > _LISTED else "")
    )
    row = rows.iloc[[max(picked[0][0] - 1, 0) if picked else 0]]  # the table opens with the prior
    term = Term(*row[["kind", "term", "type"]].iloc[0])
    with detail:
        words, chart = st.columns([2, 3], vertical_alignment="center")
        with chart:
            share_chart(counts, row)
        with words:
            st.subheader(plain(shortened(term.text)), anchor=False)
            st.write(plain(bias.sentence(row.iloc[0], SIDES[side])))
            with st.container(horizontal=True, vertical_alignment="center"):
                is_read = st.toggle("Read its pairs", key="reading")
                if term.type in STAND_INS and st.button("Swap it in", icon=":material/swap_horiz:"):
                    st.switch_page("pages/swaps.py", query_params={"names": term.text, "type": term.type})
        if is_read:
            counted.show_pairs(term, side)


def share_chart(counts: Counts, row: pd.DataFrame) -> None:
    shares = bias.shares(counts, row)
    frame = shares.assign(written=[f"{s.label}  {s.share:.0%} ({s.pairs:,})" for s in shares.itertuples()])
    percent = [alt.Tooltip(name, format=".1%") for name in ("share", "low", "high", "prior")]
    base = alt.Chart(frame).encode(
        y=alt.Y("written:N", sort=None, title=None, axis=charts.LABEL_AXIS),
        tooltip=["label", "pairs", *percent],
    )
    x = alt.X(
        "share:Q",
        title="Share of its pairs, with a 95% interval. ◆ is the share of all pairs.",
        scale=alt.Scale(domain=[0, 1]),
        axis=alt.Axis(format="%", tickCount=5),
    )
    layers = (
        base.mark_bar(cornerRadiusEnd=3).encode(
            x=x, color=charts.label_colours(list(counts.totals), legend=False)
        )
        + base.mark_rule(color=charts.INK, strokeWidth=1.5).encode(x="low:Q", x2="high:Q")
        + base.mark_point(shape="diamond", filled=True, size=110, opacity=1, color=charts.INK).encode(
            x="prior:Q"
        )
    )
    charts.show(layers.properties(height=alt.Step(30)), f"Label shares of {row['term'].iloc[0]}")


def listing(counts: Counts, rows: pd.DataFrame, title: str) -> None:
    table = bias.shown(counts, rows[:_LISTED])
    st.dataframe(table, hide_index=True, height=min(35 * len(table) + 38, 248), placeholder="", alt=title)
    tables.footer(lambda: bias.shown(counts, rows), title)
