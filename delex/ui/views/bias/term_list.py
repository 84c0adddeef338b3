"""A ranked list of terms, in which one can be picked to see its labels and its pairs."""

import pandas as pd
import streamlit as st

from delex.analysis.bias import summaries
from delex.perturbation.replacement_names import REPLACEMENT_NAMES
from delex.render.bias_charts import share_chart
from delex.render.text import plain, shortened
from delex.terms import leans
from delex.terms.counts import Counts
from delex.terms.extraction import Side, Term
from delex.ui.views.bias.source import Counted
from delex.ui.widgets import tables
from delex.ui.widgets.drawing import draw

SIDES: dict[Side, str] = {"claim": "in the claim", "evidence": "in the evidence", "both": "on either side"}
_LISTED = 200


def explore(counted: Counted, rows: pd.DataFrame, side: Side, title: str) -> None:
    """`rows` are ranked. `title` must change whenever they do, or an old selection would stay."""
    if rows.empty:
        st.info("No term matches. Change the search or the side, or lower the fewest pairs under Ranking.")
        return
    counts, detail = counted.counts, st.container(border=True)
    table = summaries.shown(counts, rows[:_LISTED])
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
    tables.footer(lambda: summaries.shown(counts, rows), title)
    st.caption(
        f"Click a term. {rows['significant'].sum():,} of {len(rows):,} lean to a label more than chance would "
        f"(*, at {leans.FALSE_DISCOVERIES:.0%} false discoveries)."
        + (f" The first {_LISTED} are listed; an export has all." if len(rows) > _LISTED else "")
    )
    row = rows.iloc[[max(picked[0][0] - 1, 0) if picked else 0]]  # the table opens with the prior
    term = Term(*row[["kind", "term", "type"]].iloc[0])
    with detail:
        words, chart = st.columns([2, 3], vertical_alignment="center")
        with chart:
            draw(share_chart(counts, row))
        with words:
            st.subheader(plain(shortened(term.text)), anchor=False)
            st.write(plain(summaries.sentence(row.iloc[0], SIDES[side])))
            with st.container(horizontal=True, vertical_alignment="center"):
                is_read = st.toggle("Read its pairs", key="reading")
                if term.type in REPLACEMENT_NAMES and st.button("Swap it in", icon=":material/swap_horiz:"):
                    st.switch_page("pages/swaps.py", query_params={"names": term.text, "type": term.type})
        if is_read:
            counted.show_pairs(term, side)


def listing(counts: Counts, rows: pd.DataFrame, title: str) -> None:
    table = summaries.shown(counts, rows[:_LISTED])
    st.dataframe(table, hide_index=True, height=min(35 * len(table) + 38, 248), placeholder="", alt=title)
    tables.footer(lambda: summaries.shown(counts, rows), title)
