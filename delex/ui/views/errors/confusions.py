"""The paper's Tables 6 and 7, for any confusion matrix."""

from collections.abc import Sequence

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from delex.analysis.errors.error_tables import table6, table7
from delex.render.error_charts import confusion_matrix
from delex.results import published
from delex.results.figures import read_figures
from delex.results.recipes import Recipe
from delex.ui.widgets import corpus_picker, tables

_PAPERS_CASE = "da-fever-oaner", "fnc1:test"


def show(confusion: NDArray[np.intp], labels: Sequence[str], title: str, key: str) -> tuple[str, str] | None:
    """`confusion` is (gold, predicted). Returns the gold and predicted labels of a cell that was clicked."""
    six, seven = st.columns([2, 3], border=True)
    with six:
        st.subheader("What the errors say", anchor=False)
        tables.show(table6(confusion, labels), f"Table 6. {title}")
    with seven:
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            st.subheader("What they should have said", anchor=False, width="content")
            errors_only = st.toggle("Errors only", True, key=f"errors only {key}")
        title = f"Table 7, {'errors only' if errors_only else 'all pairs'}; each row sums to 100%. {title}"
        chart = confusion_matrix(confusion, labels, errors_only)
        picked = st.altair_chart(chart, width="stretch", on_select="rerun", key=f"{key} {title}", alt=title)
        tables.footer(table7(confusion, labels, errors_only), title)
    return next(((cell["gold"], cell["predicted"]) for cell in picked.selection.get("cell", [])), None)


def on_test_sets() -> None:
    """From shipped counts, beside the paper's."""
    records = {
        (Recipe(r["network"], r["corpus"], r["masking"]).name, r["test"]): r
        for r in read_figures("scores")
        if "confusion" in r
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        options = [list(dict.fromkeys(each)) for each in zip(*records, strict=True)]
        model, test = (
            st.selectbox(name, choices, choices.index(usual), width=220)
            for name, choices, usual in zip(("Model", "Test set"), options, _PAPERS_CASE, strict=True)
        )
        if st.button(
            "Read real cases from FNC-1", icon=":material/download:", help="Downloads it if need be."
        ):
            corpus_picker.download("fnc1:test")
            corpus_picker.choose_public("fnc1:test")
            st.switch_page("pages/errors.py")
    record = records[model, test]
    if show(
        np.array(record["confusion"]),
        record["labels"],
        f"{test}, {record['rows']:,} rows: {model}",
        "shipped",
    ):
        st.info("These are counts alone. To read the pairs, make the test set the current corpus.")
    six, seven = st.columns([2, 3], border=True)
    with six:
        paper = {label: {"% of errors": share} for label, share in published.ERROR_SHARES.items()}
        tables.show(published.table(paper, "predicted"), f"Table 6 of {published.PAPER}")
    with seven:
        tables.show(
            published.table(published.ERROR_MATRIX, "predicted"), f"Table 7 of {published.PAPER}, percent"
        )
