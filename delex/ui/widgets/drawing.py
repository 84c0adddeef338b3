"""Put a chart on the page, or the same section that a report shows."""

import streamlit as st

from delex.display.charts import Chart
from delex.display.document import Figure, Section, Table
from delex.display.text import plain
from delex.scoring.conditions import Conditions
from delex.ui.widgets import tables


def draw(chart: Chart) -> None:
    """Draw a chart. Its own menu saves it as PNG or SVG, and screen readers say its description."""
    st.altair_chart(chart, width="stretch")


def draw_section(section: Section, conditions: Conditions) -> None:
    """Draw a section's findings, figures and tables. Its notes and its pairs are left to the caller."""
    st.markdown("\n".join(f"- {plain(finding)}" for finding in section.findings))
    for block in section.blocks:
        if isinstance(block, Figure):
            draw(block.chart)
        elif isinstance(block, Table):
            tables.show(block.frame, block.title, conditions)
