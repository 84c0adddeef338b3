"""Draw the paper's Tables 6 and 7, for any confusion matrix."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from delex.corpora.corpus import corpus_title
from delex.display.text import plain
from delex.scoring.conditions import Conditions
from delex.shipped import published
from delex.shipped.figures import read_figures
from delex.shipped.recipes import Recipe
from delex.studies.errors.confusion_tables import table6, table7
from delex.studies.errors.display.charts import commonest_confusion, confusion_matrix
from delex.ui.offers import offered
from delex.ui.state import controls
from delex.ui.widgets import corpus_picker, current_corpus, tables
from delex.vocabulary import GLOSSARY

_PAPERS_CASE = "da-fever-oaner", "fnc1:test"


def show(
    confusion: NDArray[np.intp],
    labels: Sequence[str],
    title: str,
    setting: str,
    conditions: Conditions | None = None,
) -> tuple[str, str] | None:
    """Draw a confusion matrix, and each label's share of the errors.

    `confusion` is (gold, predicted). Returns the gold and predicted labels of the cell that was clicked.
    `setting` names the setting that holds that cell.
    """
    cell = next((each for each in product(labels, labels) if each == controls.get(setting)), None)

    def pick(selection: Any) -> None:
        clicked = selection.get("cell") or []
        controls.put(setting, *(each[field] for each in clicked[:1] for field in ("gold", "predicted")))

    st.markdown(f"**{plain(commonest_confusion(confusion, labels))}**")
    six, seven = st.columns([2, 3], border=True)
    with six:
        st.subheader("What the model said when it was wrong", anchor=False)
        tables.show(table6(confusion, labels), f"Wrong answers by label, for {title}", conditions)
    with seven:
        st.subheader("What it should have said", anchor=False)
        # Above the toggle, which the chart's toolbar would cover.
        matrix = st.container(key="scrolling-matrix")
        st.caption(
            "A cell gives its share of the row, and its number of pairs. More pairs have a stronger colour."
        )
        errors_only = controls.toggle("Errors only", "errors only", True)
        title = f"{'Wrong' if errors_only else 'All'} answers, as shares of each row, for {title}"
        chart = confusion_matrix(confusion, labels, errors_only, cell)
        matrix.altair_chart(chart, width="stretch", alt=title, **controls.on_select(f"{cell} {title}", pick))
        tables.footer(table7(confusion, labels, errors_only), title, conditions)
    return cell


def on_test_sets() -> None:
    """Draw the shipped models' confusions on a test set, beside the paper's."""
    records = {
        (Recipe(r["network"], r["corpus"], r["masking"]).name, r["test"]): r
        for r in read_figures("scores")
        if "confusion" in r
    }
    st.write(
        "This tab has the stored results of the models that come with the app, on public test sets. It does not use "
        "the two models above, or the current corpus."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model = controls.one_of(
            st.selectbox,
            "Model",
            dict.fromkeys(name for name, _ in records),
            "model",
            _PAPERS_CASE[0],
            offered().title,
            width=290,
        )
        tests = [test for name, test in records if name == model]
        usual = _PAPERS_CASE[1] if _PAPERS_CASE[1] in tests else None
        test = controls.one_of(st.selectbox, "Test set", tests, "test", usual, corpus_title, width=220)
        if st.button(
            "Read real cases from FNC-1", icon=":material/download:", help="Downloads it if need be."
        ):
            corpus_picker.download("fnc1:test")
            current_corpus.choose_public("fnc1:test")
            controls.put("errors", "Cases")
            st.rerun()
    record = records[model, test]
    if test == _PAPERS_CASE[1]:
        st.caption(GLOSSARY["FNC-1"][1])
    if show(
        np.array(record["confusion"]),
        record["labels"],
        f"{record['rows']:,} pairs in {corpus_title(test)}: {offered().title(model)}",
        "cell",
    ):
        st.info("These are counts alone. To read the pairs, make the test set the current corpus.")
    st.write(
        f"{published.PAPER}, the paper that proposed these tags, gives the same two tables for its own DA, trained on "
        "FEVER with names masked and tested on FNC-1. Ours is a separate build, so its errors need not be the same."
    )
    six, seven = st.columns([2, 3], border=True)
    with six:
        st.subheader("What their model said when it was wrong", anchor=False)
        paper = {label: {"% of errors": share} for label, share in published.ERROR_SHARES.items()}
        tables.show(published.table(paper, "predicted"), f"Table 6 of {published.PAPER}")
    with seven:
        st.subheader("What it should have said", anchor=False)
        tables.show(
            published.table(published.ERROR_MATRIX, "predicted"),
            f"Table 7 of {published.PAPER}. Each column is a right answer, in percent of the row",
        )
