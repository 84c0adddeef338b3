"""The tab that tests what models can tell of a corpus's claims without their evidence."""

from functools import partial

import streamlit as st

from delex.display.text import counted, plain
from delex.studies.ablation import charts, wording
from delex.studies.ablation.reliance import Ablation, ablated_corpus
from delex.ui.state import controls
from delex.ui.widgets import conditions, current_corpus, heading, long_job, model_choice, tables
from delex.ui.widgets.drawing import draw


def show() -> None:
    """Run the test on the current corpus, and draw what it finds."""
    models = model_choice.choose_two()
    opened = current_corpus.current(models)
    with heading.result():
        answer = st.empty()
        st.markdown(wording.INTRODUCTION)
        ablated = opened.result("ablated", partial(ablated_corpus, opened.corpus), shared=True)
        key, claims = ("ablation", *models), counted(len(ablated.places), "claim")
        label = f"Test {claims} with unrelated evidence"
        if not long_job.may_start(opened, key, label, len(ablated.edited.pairs), models):
            return
        ablation = opened.result(key, partial(ablated.run, models), shared=True)
        result = wording.result(ablation)
        with answer:
            heading.answer(result.answer)
        draw(charts.areas_chart(ablation))
    tables.show(result.table, result.title, result.conditions)
    conditions.warn(result.notes)
    conditions.show(result.conditions, [*result.findings, *wording.METHOD])
    if current_corpus.may_show_text(opened):
        _recalled(ablation, f"{wording.RECALLED_TITLE}. {opened.corpus.title}")


def _recalled(ablation: Ablation, title: str) -> None:
    by_name, heading_place = {reliance.model: reliance for reliance in ablation.models}, st.empty()
    shown = by_name[controls.one_of(st.segmented_control, "Model", by_name, "recalled")]
    heading_place.subheader(plain(wording.recalled_heading(shown)), anchor=False)
    st.markdown(plain(wording.recalled_sentence(shown)))
    for place in tables.page_of(len(shown.recalled), f"{shown.model} {title}"):
        st.container(border=True).html(wording.recalled_html(shown.recalled[place]))
    if shown.recalled:
        tables.footer(partial(wording.recalled_table, ablation), title, ablation.conditions)
