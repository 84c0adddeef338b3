"""The tab that tests what models can tell of a corpus's claims without their evidence."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from delex.display.text import counted, plain
from delex.nli.interface import NLIModel
from delex.studies.ablation import wording
from delex.studies.ablation.reliance import Ablation, ablated_corpus
from delex.studies.ablation.section import summary
from delex.ui.state import controls
from delex.ui.widgets import conditions, current_corpus, long_job, tables
from delex.ui.widgets.drawing import draw_section


def show(models: Sequence[NLIModel]) -> None:
    """Run the test on the current corpus, and draw what it finds."""
    st.write(
        "We take each claim that the corpus supports or refutes, and give it the evidence of an unrelated pair. A model "
        "that still tells true claims from false ones must be using something else: the wording of the claim, or what it remembers of the names."
    )
    opened = current_corpus.current(models)
    ablated = opened.result("ablated", partial(ablated_corpus, opened.corpus), shared=True)
    key, label = (
        ("ablation", *models),
        f"Test {counted(len(ablated.places), 'claim')} with unrelated evidence",
    )
    if not long_job.may_start(opened, key, label, len(ablated.edited.pairs), models):
        return
    found = opened.result(key, partial(ablated.run, models), shared=True)
    subject = f"{opened.corpus.title}: {', '.join(model.name for model in models)}"
    draw_section(summary(found, subject), found.conditions)
    conditions.warn([wording.coverage_sentence(ablated)])
    conditions.show(found.conditions, wording.METHOD)
    if current_corpus.may_show_text(opened):
        _recalled(found, subject)


def _recalled(found: Ablation, subject: str) -> None:
    by_name = {each.model: each for each in found.models}
    heading = st.empty()
    shown = by_name[controls.one_of(st.segmented_control, "Model", by_name, "recalled")]
    heading.subheader(plain(wording.recalled_heading(shown)), anchor=False)
    st.markdown(plain(wording.recalled_sentence(shown)))
    for place in tables.page_of(len(shown.recalled), f"{shown.model} {subject}"):
        st.container(border=True).html(wording.recalled_html(shown.recalled[place]))
    if shown.recalled:
        title = f"{wording.RECALLED_TITLE}. {subject}"
        tables.footer(partial(wording.recalled_table, found), title, found.conditions)
