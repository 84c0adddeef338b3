"""What masking buys and costs in our runs, the masking paper's tables beside ours, and scores on any corpus."""

import streamlit as st

from delex.guides.results.tabs import own_corpus, paper, stored
from delex.shipped.wording import read_wording
from delex.studies.errors.tabs import paper_analysis
from delex.ui.state import controls
from delex.ui.widgets import heading
from delex.vocabulary import masking_title

heading.show(
    "When does masking help?",
    "We trained the same networks to check claims, once on ordinary text and once with its names, dates and numbers "
    "hidden behind tags. This is what we found.",
    *("pair", "verdict", "masking", "tag", "OA-NER", "OA-NER+SS", "pseudonym", "encoder", "DA", "ESIM"),
    *("corpus", "FEVER", "FNC-1", "MNLI", "interval", "seed", "masking paper"),
)
paper_analysis.offer()
parts = read_wording()

views = [
    "When it helps",
    "What masking costs",
    "The paper's tables",
    "Gain from masking",
    "Other remedies",
    "Score a corpus",
]
titles = {"What masking costs": "What it buys and costs", "Gain from masking": "Every corpus"}
view, tab = controls.tabs(views, "view", titles)
helps, costs, beside_paper, gains, remedies, scoring = (view == each for each in views)

with tab, heading.result():
    if helps:
        stored.masking_gain()
    if costs:
        for column, part in zip(st.columns(2, gap="large"), ("findings", "chart"), strict=True):
            with column:
                stored.show(parts[part])
        stored.show([*parts["method"], *parts["costs"]])
    if beside_paper:
        paper.show(parts)
    if gains:
        masking = controls.one_of(
            st.segmented_control, "Masking", ["oaner", "oaner-ss"], "masking", title=masking_title
        )
        stored.show(parts[f"gains of {masking}"])
    if remedies:
        stored.show(parts["remedies"])
        controls.page_link(
            "dial",
            "See other amounts of masking on the Dial page",
            ":material/tune:",
            dialling="Trained settings",
        )
    if scoring:
        own_corpus.score()
