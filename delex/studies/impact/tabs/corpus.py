"""The tabs that assess resources on the current corpus. Each adds its own controls to the page's `toolbar`."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from delex.display.text import plain
from delex.studies.impact import charts, wording
from delex.studies.impact import tables as impact_tables
from delex.studies.impact.tabs.settings import ImpactSettings, choose_resource
from delex.studies.impact.wording import resource_title
from delex.ui.state import controls
from delex.ui.widgets import conditions, heading, pair_list, tables
from delex.ui.widgets.drawing import draw
from delex.vocabulary import masking_title

_MOST_LISTED = 100


def ranking(choice: ImpactSettings, toolbar: DeltaGenerator) -> None:
    """Draw each resource's RID, and the scores of the classifiers that use it."""
    after = []
    if choice.language == "en":
        with toolbar:
            after = controls.some_of(
                st.pills,
                "Also measure it after masking",
                ["oaner", "oaner-ss"],
                "after",
                format_func=masking_title,
            )
    with st.container():
        task, assessed = choice.task, {masking: choice.assessed(masking) for masking in ("lex", *after)}
    heading.answer(wording.ranking_answer(assessed["lex"], task.positive))
    st.caption(plain(wording.ranking_details(assessed["lex"], task.positive)))
    left, right = heading.result().columns(2, border=True)
    st.caption(plain(wording.meanings(resource.name for resource in choice.resources)))
    with left:
        st.markdown("How well does each resource separate the labels?")
        draw(charts.rid_bars(assessed))
    with right:
        st.markdown("Does a resource that separates them better also give a better classifier?")
        draw(charts.rid_against_score(assessed["lex"], task.measure))
        st.caption(
            "We give each resource to two simple classifiers that count matched words, so it has two marks. If the "
            "marks rise to the right, the answer is yes."
        )
    for masking, found in assessed.items():
        if after:
            st.subheader(plain(masking_title(masking)), anchor=False)
        tables.show(
            impact_tables.titled(impact_tables.table(found, task.measure)),
            f"{masking_title(masking)} text of {task.title}. For the RID, matches are divided by "
            f"{wording.NORMALIZATIONS[choice.normalization]}, and multiplied by 10,000",
        )
    conditions.explain_method(
        wording.rid_method(choice.normalization),
        wording.CLASSIFIER_METHOD,
        *(f"{masking_title(masking)}: {wording.correlations(found)}" for masking, found in assessed.items()),
    )


def word_pairs(choice: ImpactSettings, toolbar: DeltaGenerator) -> None:
    """Draw the pairs of words that make up one resource's RID, and the pairs of the corpus that hold one of them."""
    with toolbar:
        resource = choose_resource(choice)
    parts, positive = choice.contributions(resource)[:_MOST_LISTED], choice.task.positive
    heading.answer(wording.word_pairs_answer(resource.name, parts, positive))
    if not parts:
        return
    title = (
        f"The matches of “{resource_title(resource.name)}” that count most, in {choice.opened.corpus.title}"
    )
    table = impact_tables.contributions_table(parts, positive)
    by_words = {f"{each.evidence} {each.claim}": each for each in parts}
    words = [f"{each.evidence} {each.claim}" for each in parts]
    picking = controls.on_select(
        title, lambda picked: controls.put("corpus.words", *(words[row] for row in picked["rows"]))
    )
    st.caption(
        "Below the table are the pairs that have the first row's match. Tick another row to read its pairs."
    )
    heading.result().dataframe(
        table, hide_index=True, height=250, selection_mode="single-row", alt=title, **picking
    )
    tables.footer(table, title)
    part = by_words[controls.chosen("corpus.words", words, words[0])]
    st.subheader(
        plain(f"Pairs with “{part.evidence}” in the evidence and “{part.claim}” in the claim"), anchor=False
    )
    listed = f"aligned {part.evidence} {part.claim}"
    pair_list.browse(choice.opened, part.rows, listed, is_english=choice.language == "en")
    conditions.explain_method(
        wording.meanings([resource.name]),
        wording.rid_method(choice.normalization),
        "Each pair of words adds its own part to the RID, and all the parts sum to it. The table has at most the "
        f"{_MOST_LISTED} parts that are furthest from zero. A part that rests on a few pairs may well be chance.",
    )
