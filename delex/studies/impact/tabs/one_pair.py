"""The tab that shows the words that a resource matches in the typed pair."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from delex.corpora.pairs import Pair
from delex.display.text import counted
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.language.wordnet.relations import LANGUAGES
from delex.masking.policy import LEX
from delex.studies.impact import charts, edits, wording
from delex.studies.impact import tables as impact_tables
from delex.studies.impact.content import contents
from delex.studies.impact.tabs.settings import ImpactSettings, choose_resource
from delex.ui.widgets import conditions, heading, pair_input, tables
from delex.ui.widgets.drawing import draw


def show(choice: ImpactSettings, toolbar: DeltaGenerator) -> None:
    """Draw the matches and the edits that turn the evidence into the claim. Its own control goes in `toolbar`."""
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
        tables.show(impact_tables.script_table(script), title)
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
