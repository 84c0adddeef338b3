"""What masking buys and costs in our runs, the masking paper's tables beside ours, and scores on any corpus."""

from collections.abc import Callable

import streamlit as st

from delex.display.text import plain
from delex.guides.results.display import masking_costs
from delex.guides.results.display.conclusions import CHART_KEY, conclusions, method
from delex.guides.results.tabs import costs, own_corpus, paper, remedies
from delex.shipped import pseudonym_study
from delex.shipped.figures import read_figures
from delex.shipped.scores import Results
from delex.ui.state import controls, visit
from delex.ui.widgets import heading, tables
from delex.ui.widgets.drawing import draw

_SECTIONS_BY_TAB: dict[str, list[Callable[[Results], None]]] = {
    "What masking costs": [costs.on_the_encoder, costs.on_plain_pairs],
    "The paper's tables": [paper.beside_ours, paper.checks],
    "Gain from masking": [paper.on_every_corpus],
    "Other remedies": [remedies.compared, remedies.questions],
    "Score a corpus": [lambda _: own_corpus.score()],
}

heading.show(
    "Does masking help?",
    "We trained the same networks to check claims, once on ordinary text and once with its names, dates and numbers "
    "hidden behind tags. This is what we found.",
    *("pair", "verdict", "masking", "tag", "OA-NER", "OA-NER+SS", "pseudonym", "encoder", "DA", "ESIM"),
    *("corpus", "FEVER", "FNC-1", "MNLI", "interval", "seed", "masking paper"),
)
results = Results([*read_figures("scores"), *visit.current().extras.get(paper.MEDNLI, [])])
accuracies, swaps = pseudonym_study.accuracies(), read_figures("family-swaps")

words, picture = st.columns(2, gap="large")
words.markdown("\n\n".join(conclusions(results)))
with picture:
    st.markdown("**What each masking costs the encoder, and what it buys**")
    draw(masking_costs.chart(accuracies, swaps))
    st.caption(CHART_KEY)
with st.expander("How this is measured"):
    for paragraph in (masking_costs.method(accuracies, swaps), *method()):
        st.markdown(plain(paragraph))
    tables.show(masking_costs.table(accuracies, "test"), masking_costs.caption("test"))

view, tab = controls.tabs(_SECTIONS_BY_TAB, "view")
with tab:
    for section in _SECTIONS_BY_TAB[view]:
        section(results)
