"""The tab that shows how well the claim, the evidence and each other column tell the label, and by which terms."""

import streamlit as st

from delex.studies.bias import tables as bias_tables
from delex.studies.bias import wording
from delex.studies.bias.charts import sources_chart
from delex.studies.bias.sources import Leaks, rows_behind
from delex.studies.bias.tabs import term_list
from delex.studies.bias.tabs.source import CountsSource, browse
from delex.terms.bias_significance import MIN_CLAIMS
from delex.ui.state import controls
from delex.ui.widgets import conditions, heading, tables
from delex.ui.widgets.drawing import draw

TAB = "Sources"


def show(counted: CountsSource) -> None:
    """Draw the tab for one corpus."""
    leaks = counted.leaks()
    heading.answer(wording.leaks_answer(leaks))
    if len(scores := bias_tables.sources_table(leaks)):
        with heading.result():
            draw(sources_chart(leaks))
    if bias_tables.leak_terms(leaks):
        _terms(leaks, counted)
    conditions.warn(wording.leaks_notes(leaks))
    if len(scores):
        with st.expander("The scores as a table"):
            tables.show(scores, f"How well each part of a row alone tells the label, in {leaks.title}")
    conditions.explain_method(wording.LEAKS_METHOD, wording.SHORTCUT_METHOD, *wording.lean_method(MIN_CLAIMS))


def _terms(leaks: Leaks, counted: CountsSource) -> None:
    terms, table = bias_tables.leak_terms(leaks), bias_tables.leak_terms_table(leaks)
    names = [f"{source.name}: {row['term'].iloc[0]}" for source, row in terms]
    listing, detail = st.columns([4, 3])
    with listing:
        title = f"The terms that give the label away, in {leaks.title}"
        source, row = terms[term_list.pick(table, names, title, lambda: table)]
    term, where = row["term"].iloc[0], f"in {bias_tables.source_title(source)}"
    with detail, term_list.describe(source.counts, row, where):
        is_read = controls.toggle("Read its pairs", "reading")
    if is_read and (opened := counted.rows()):
        key = "rows behind", source.name, term
        rows = opened.result(key, lambda _: rows_behind(opened.corpus, source.name, term), shared=True)
        browse(opened.narrowed(rows), range(len(rows)), term, where)
