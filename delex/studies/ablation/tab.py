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
        key, label = (
            ("ablation", *models),
            f"Test {counted(len(ablated.places), 'claim')} with unrelated evidence",
        )
        if not long_job.may_start(opened, key, label, len(ablated.edited.pairs), models):
            return
        found = opened.result(key, partial(ablated.run, models), shared=True)
        with answer:
            heading.answer(wording.answer(found))
        draw(charts.areas_chart(found))
    subject = f"{opened.corpus.title}: {', '.join(model.name for model in models)}"
    tables.show(wording.table(found), f"{wording.TABLE_TITLE}. {subject}", found.conditions)
    conditions.warn([wording.coverage_sentence(ablated)])
    conditions.show(found.conditions, [*map(wording.conclusion, found.models), *wording.METHOD])
    if current_corpus.may_show_text(opened):
        _recalled(found, subject)


def _recalled(found: Ablation, subject: str) -> None:
    by_name = {each.model: each for each in found.models}
    title_place = st.empty()
    shown = by_name[controls.one_of(st.segmented_control, "Model", by_name, "recalled")]
    title_place.subheader(plain(wording.recalled_heading(shown)), anchor=False)
    st.markdown(plain(wording.recalled_sentence(shown)))
    for place in tables.page_of(len(shown.recalled), f"{shown.model} {subject}"):
        st.container(border=True).html(wording.recalled_html(shown.recalled[place]))
    if shown.recalled:
        title = f"{wording.RECALLED_TITLE}. {subject}"
        tables.footer(partial(wording.recalled_table, found), title, found.conditions)
