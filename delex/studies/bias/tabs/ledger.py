"""The tab that shows which leans a masking removes, leaves and creates, and how far a shortcut gets."""

import streamlit as st

from delex.display.text import plain
from delex.studies.bias import ledger, wording
from delex.studies.bias.charts import ledger_chart
from delex.studies.bias.tables import shortcuts_table
from delex.studies.bias.tabs import term_list
from delex.studies.bias.tabs.source import SIDES, CountsSource
from delex.ui.state import controls
from delex.ui.widgets import conditions, heading, tables
from delex.ui.widgets.drawing import draw
from delex.vocabulary import masking_title

TAB = "Ledger"


def show(source: CountsSource) -> None:
    """Draw the tab for one corpus's counts."""
    answer = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        masking = controls.one_of(
            st.selectbox,
            "Masking",
            ["oaner", "oaner-ss"],
            "masking",
            title=masking_title,
            help=heading.meaning("OA-NER", "OA-NER+SS"),
            width=340,
        )
        side = term_list.choose_side("side", "claim")
        with st.popover("More settings", icon=":material/tune:"):
            fewest = term_list.choose_fewest()
    counts = source.counts
    fates = ledger.ledger(counts, masking, side, fewest)
    with answer:
        heading.answer(wording.ledger_answer(counts, fates, SIDES[side]))
    if any(map(len, fates.values())):
        with heading.result():
            draw(ledger_chart(fates))
    term_list.fates(counts, fates, f"{masking_title(masking)}, counted {SIDES[side]} of {counts.title}")

    st.subheader("How often can shortcuts alone give the right label?", anchor=False)
    leaks = source.leaks()
    if claim_alone := leaks.sources[0].score:
        scores = source.shortcuts()
        st.markdown(plain(wording.shortcut_answer(scores, masking, claim_alone.chance)))
        title = f"The percentage of pairs that the classifier gets right, averaged over the labels, in {leaks.title}"
        tables.show(shortcuts_table(scores, claim_alone.chance), title)
    else:
        st.info(
            "This needs two labels, each in five groups of pairs that share no claim or evidence. Choose a larger corpus."
        )
    conditions.explain_method(
        wording.LEDGER_METHOD, *wording.lean_method(fewest), f"{wording.SHORTCUT_METHOD} {wording.TAGS_NOTE}"
    )
