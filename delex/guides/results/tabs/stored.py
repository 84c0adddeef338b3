"""Draw the stored sentences, tables and charts of the Results page."""

from collections.abc import Iterable
from typing import assert_never

import pandas as pd
import streamlit as st

from delex.display.text import plain
from delex.guides.results import charts
from delex.shipped.wording import PageBlock, read_wording
from delex.studies.errors.display import causes
from delex.ui.widgets import heading, tables
from delex.ui.widgets.drawing import draw


def show(blocks: Iterable[PageBlock]) -> None:
    """Draw blocks, one below another."""
    for block in blocks:
        text, data = block["text"], block.get("data", {})
        match kind := block["kind"]:
            case "answer":
                heading.answer(text)
            case "heading":
                st.subheader(text, anchor=False)
            case "text":
                st.markdown(plain(text))
            case "markdown":
                st.markdown(text)
            case "caption":
                st.caption(plain(text))
            case "table":
                tables.show(pd.DataFrame(data), text)
            case "footer":
                tables.footer(pd.DataFrame(data), text)
            case "folded":
                with st.expander(text):
                    show(block["blocks"])
            case "causes":
                draw(causes.chart(data))
            case "accuracy grid":
                with st.container(key="wide-plain"):
                    draw(charts.accuracy_grid(pd.DataFrame(data), text))
            case "gain grid":
                with st.container(key="wide"):
                    draw(charts.gain_grid(pd.DataFrame(data), text))
            case "losses against flips":
                draw(charts.losses_against_flips(pd.DataFrame(data), text))
            case "scores by step":
                draw(charts.scores_by_step(pd.DataFrame(data), text))
            case _:
                assert_never(kind)


def masking_gain() -> None:
    """Draw the answer to “When does masking help?” with its chart, for Results and the Lesson."""
    show(read_wording()["masking gain"])
