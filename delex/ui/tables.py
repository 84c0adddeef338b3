"""A table with its title and its export buttons."""

import re
from functools import partial

import pandas as pd
import streamlit as st

from delex.analysis.exports import FORMATS
from delex.ui.text import plain

_NAMES = {"csv": "CSV", "md": "Markdown", "tex": "LaTeX"}


def show(table: pd.DataFrame, title: str) -> None:
    """`title` names the corpus, split, row count and models behind the table."""
    st.dataframe(
        table, hide_index=True, height="content" if len(table) <= 16 else "auto", placeholder="", alt=title
    )
    footer(table, title)


def footer(table: pd.DataFrame, title: str) -> None:
    with st.container(horizontal=True, vertical_alignment="top"):
        st.caption(plain(title))
        with st.popover("Export", icon=":material/download:", type="tertiary", key=f"export {title}"):
            for ending, write in FORMATS.items():
                name = f"{file_stem(title)}.{ending}"
                st.download_button(
                    _NAMES[ending],
                    partial(write, table, title),
                    name,
                    key=f"{ending} {title}",
                    on_click="ignore",
                )


def file_stem(title: str) -> str:
    return re.sub(r"\W+", "-", re.sub(r"(?<=\d),(?=\d)", "", title.lower())).strip("-")[:120]
