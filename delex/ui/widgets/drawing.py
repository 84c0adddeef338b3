"""Put a chart on the page."""

import streamlit as st

from delex.display.charts import Chart


def draw(chart: Chart) -> None:
    """Draw a chart. Its own menu saves it as PNG or SVG, and screen readers say its description."""
    st.altair_chart(chart, width="stretch")
