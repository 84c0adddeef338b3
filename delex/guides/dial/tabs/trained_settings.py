"""The Dial's tab that compares the settings for which a model was trained."""

import streamlit as st

from delex.display.text import plain
from delex.guides.dial import masking_sweep, wording
from delex.guides.dial.charts import trade_off
from delex.masking.policy import Policy
from delex.ui.widgets import conditions, heading, tables
from delex.ui.widgets.drawing import draw


def show(policy: Policy) -> None:
    """Draw what each trained setting costs and gains, and mark the one that the dial is on."""
    table, current = masking_sweep.trade_offs(), masking_sweep.stop_of(policy)
    heading.answer(wording.trade_off_answer(table))
    st.caption(plain(wording.trade_off_winners(table)))
    for against, column in zip(wording.AXES, heading.result().columns(2, border=True), strict=True):
        with column:
            draw(trade_off(table, against, current))
    st.caption(
        "Each mark is the tiny network DA, trained once with one setting, so a small gap could be chance. A setting is "
        "beaten if another does better in one of the three measures, and no worse in the other two. Each chart shows "
        "only two of the three. "
        + ("The large mark is the dial's setting." if current else "The dial's setting is not among them.")
    )
    tables.show(wording.trade_off_table(table), "The three measures for each trained setting, in percent")
    conditions.explain_method(*wording.TRADE_OFF_METHOD)
