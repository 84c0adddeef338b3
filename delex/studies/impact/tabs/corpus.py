"""The tabs that use the resources and settings of the current corpus. Each adds its own controls to the page's `toolbar`."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from delex.corpora.pairs import Pair
from delex.display.text import counted, plain
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.language.wordnet.relations import LANGUAGES
from delex.masking.policy import LEX
from delex.studies.impact import charts, edits, wording
from delex.studies.impact.content import contents
from delex.studies.impact.tabs.settings import ImpactSettings, choose_resource
from delex.ui.state import controls
from delex.ui.widgets import conditions, heading, pair_input, pair_list, tables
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
    left, right = heading.result().columns(2, border=True)
    with left:
        st.markdown(plain(wording.rid_key(task.positive)))
        draw(charts.rid_by_masking(assessed))
        st.caption(plain(wording.ranking_details(assessed["lex"], task.positive)))
    with right:
        st.markdown(
            "Each point is a resource. If the points rise to the right, a higher RID makes a better classifier."
        )
        draw(charts.rid_against_score(assessed["lex"], task.measure))
    st.caption(plain(wording.meanings(resource.name for resource in choice.resources)))
    for masking, record in assessed.items():
        if after:
            st.subheader(plain(masking_title(masking)), anchor=False)
        tables.show(
            wording.titled(wording.table(record, task.measure)),
            f"{masking_title(masking)} text of {task.title}. For the RID, matches are divided by "
            f"{wording.NORMALIZATIONS[choice.normalization]}, and multiplied by 10,000",
        )
    conditions.explain_method(
        wording.rid_method(choice.normalization),
        wording.CLASSIFIER_METHOD,
        *(
            f"{masking_title(masking)}: {wording.correlations(record)}"
            for masking, record in assessed.items()
        ),
    )


def word_pairs(choice: ImpactSettings, toolbar: DeltaGenerator) -> None:
    """Draw the pairs of words that make up one resource's RID, and the pairs of the corpus that hold one of them."""
    with toolbar:
        resource = choose_resource(choice)
    parts, positive = choice.contributions(resource)[:_MOST_LISTED], choice.task.positive
    heading.answer(wording.word_pairs_answer(resource.name, parts, positive))
    if not parts:
        return
    title = f"The matches of “{wording.resource_title(resource.name)}” that count most, in {choice.opened.corpus.title}"
    table, words = (
        wording.contributions_table(parts, positive),
        [f"{each.evidence} {each.claim}" for each in parts],
    )
    picking = controls.on_select(
        title, lambda picked: controls.put("corpus.words", *(words[row] for row in picked["rows"]))
    )
    st.caption(plain(f"{wording.rid_key(positive)} Tick a row to read its pairs below."))
    heading.result().dataframe(
        table, hide_index=True, height=250, selection_mode="single-row", alt=title, **picking
    )
    tables.footer(table, title)
    part = parts[words.index(controls.chosen("corpus.words", words, words[0]))]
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


def one_pair(choice: ImpactSettings, toolbar: DeltaGenerator) -> None:
    """Draw the matches and the edits that turn the evidence into the claim."""
    with toolbar:
        resource = choose_resource(choice)
    typed = pair_input.typed_pair()
    if choice.language != "en":
        st.caption(
            f"The pair is read as {LANGUAGES[choice.language]}. You can change that under “Resources and settings”."
        )
    (pair,) = contents([Pair(typed.claim.text, typed.evidence.text)], choice.language, LEX, Work())
    if not (pair.claim and pair.evidence):
        st.info(
            "The claim or the evidence has only small words such as “the” and “of”, which are never matched. "
            "Add a noun or a verb."
        )
        return
    links = resource.links(pair)
    heading.answer(wording.pair_answer(resource.name, pair, links))
    costs, fitted = _costs(choice, resource.name)
    left, right = heading.result().columns(2, border=True)
    with left:
        st.subheader("The matched words", anchor=False)
        draw(charts.alignments(pair, links))
        st.caption(
            "A solid line joins two words that match, and a dashed line two opposites. Small words such as “the” are "
            "left out."
        )
        if hidden := charts.words_left_out(pair):
            st.caption(f"There is no room to draw {counted(hidden, 'more word')}.")
    with right:
        script = edits.script(pair, links, costs)
        st.subheader("From the evidence to the claim", anchor=False)
        st.markdown(
            f"These steps turn the evidence into the claim, at a cost of {sum(edit.cost for edit in script):g}. The "
            "lower the cost, the more of the claim is already in the evidence."
        )
        title = f"The steps with the resource “{wording.resource_title(resource.name)}”. {fitted}"
        tables.show(wording.script_table(script), title)
    conditions.explain_method(wording.meanings([resource.name]), wording.SCRIPT_METHOD)


def _costs(choice: ImpactSettings, resource: str) -> tuple[edits.Costs, str]:
    """The costs of edits, with a sentence on where they come from."""
    try:
        (row,) = (row for row in choice.assessed()["rows"] if row["resource"] == resource)
    except DelexError:
        return (
            edits.Costs(),
            "These are the default costs, since this corpus has too few labels to learn them from",
        )
    return edits.Costs(**row["costs"]), f"The costs were learnt from {choice.opened.corpus.title}"
