"""A ranked list of terms, in which one can be picked to see its labels and its pairs."""

from typing import Any

import pandas as pd
import streamlit as st

from delex.analysis.probing.leans import KINDS as PROBED_KINDS
from delex.perturbation.replacement_names import REPLACEMENT_NAMES
from delex.render import bias_tables
from delex.render.bias_charts import share_chart
from delex.render.text import plain, shortened
from delex.statistics import FALSE_DISCOVERIES
from delex.terms.counts import Counts
from delex.terms.extraction import Side, Term
from delex.ui.state import controls
from delex.ui.views.bias import probe
from delex.ui.views.bias.source import SIDES, CountsSource
from delex.ui.widgets import tables
from delex.ui.widgets.drawing import draw

_LISTED = 200


def explore(source: CountsSource, counts: Counts, rows: pd.DataFrame, side: Side, title: str) -> None:
    """Draw a list of terms, and the picked term's labels and pairs.

    `rows` are ranked. `title` must change whenever they do, or an old selection would stay.
    """
    if rows.empty:
        st.info("No term matches. Change the search or the side, or lower the fewest claims under Ranking.")
        return
    detail = st.container(border=True)
    table = bias_tables.shown(counts, rows[:_LISTED])
    listed = rows[:_LISTED]

    def pick(selection: Any) -> None:  # the table opens with the prior
        controls.put("picked", *(listed["term"].iloc[max(row - 1, 0)] for row, _ in selection["cells"]))

    st.dataframe(
        table,
        hide_index=True,
        height=min(35 * len(table) + 38, 353),
        placeholder="",
        selection_mode="single-cell",
        alt=title,
        **controls.on_select(title, pick),
    )
    tables.footer(lambda: bias_tables.shown(counts, rows), title)
    st.caption(
        f"Click a term. {rows['significant'].sum():,} of {len(rows):,} lean to a label more than chance would "
        f"(*, at {FALSE_DISCOVERIES:.0%} false discoveries)."
        + (f" The first {_LISTED} are listed; an export has all." if len(rows) > _LISTED else "")
    )
    row = listed.iloc[[int((listed["term"] == controls.get_one("picked")).argmax())]]
    term = Term(*row[["kind", "term", "type"]].iloc[0])
    with detail:
        words, chart = st.columns([2, 3], vertical_alignment="center")
        with chart:
            draw(share_chart(counts, row))
        with words:
            st.subheader(plain(shortened(term.text)), anchor=False)
            st.write(plain(bias_tables.sentence(row.iloc[0], SIDES[side])))
            with st.container(horizontal=True, vertical_alignment="center"):
                is_read = controls.toggle("Read its pairs", "reading")
                if term.type in REPLACEMENT_NAMES:
                    controls.page_link(
                        "swaps", "Swap it in", ":material/swap_horiz:", names=term.text, type=term.type
                    )
                if term.kind in PROBED_KINDS:
                    st.button(
                        "Does a model use it?",
                        on_click=probe.open_on,
                        args=(term, side, source),
                        type="tertiary",
                        icon=":material/science:",
                    )
        if is_read:
            source.show_pairs(term, side)


def listing(counts: Counts, rows: pd.DataFrame, title: str) -> None:
    """The list alone, with nothing to pick."""
    table = bias_tables.shown(counts, rows[:_LISTED])
    st.dataframe(table, hide_index=True, height=min(35 * len(table) + 38, 248), placeholder="", alt=title)
    tables.footer(lambda: bias_tables.shown(counts, rows), title)
