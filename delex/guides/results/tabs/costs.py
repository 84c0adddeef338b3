"""The tab on what masking costs: its causes and its size on the encoder, and which plain pairs each model fails."""

import streamlit as st

from delex.display.text import plain
from delex.guides.results import plain_pairs
from delex.guides.results.display import score_charts, score_tables
from delex.guides.results.display.conclusions import encoder_conclusion, plain_pairs_conclusion
from delex.shipped.figures import read_figures
from delex.shipped.scores import Results
from delex.studies.errors.display import causes
from delex.ui.widgets import tables
from delex.ui.widgets.drawing import draw


def on_the_encoder(results: Results) -> None:
    """Draw why masking makes the pretrained encoder wrong, and its scores on each corpus."""
    figures = read_figures("causes")
    st.subheader("Why does masking cost the encoder accuracy?", anchor=False)
    st.markdown(plain(causes.shipped_sentence(figures)))
    draw(causes.chart(figures["counts"]))
    st.caption(
        "A pair is broken if only the unmasked encoder gets it right, and fixed if only the masked one does. These are "
        "not the test pairs of the chart at the top, so the loss is not quite the same."
    )
    tables.footer(
        causes.counts_table(figures["counts"]),
        f"The causes of broken and fixed pairs, in {figures['corpus']}",
    )
    with st.expander("How this is measured"):
        for paragraph in causes.METHOD:
            st.markdown(plain(paragraph))

    st.subheader("Does it pay off on other corpora?", anchor=False)
    st.markdown(plain(encoder_conclusion(results)))
    tables.show(score_tables.seed_scores(results, results.encoder_cells), score_tables.ENCODER_SEEDS)
    st.caption(score_tables.OTHER_CORPORA)
    with st.expander("The scores of the three encoders that come with this app"):
        tables.show(score_tables.encoder_scores(results), score_tables.ENCODER_SCORES)


def on_plain_pairs(results: Results) -> None:
    """Draw each model's accuracy on each kind of plain pair."""
    st.subheader("Which plain pairs does each model get wrong?", anchor=False)
    st.markdown(plain(plain_pairs_conclusion(results)))
    title, accuracies = "Accuracy on plain pairs, in percent", score_tables.plain_pairs(results)
    with st.container(key="wide-plain"):
        draw(score_charts.accuracy_grid(accuracies, title))
    st.caption(
        "Each column is one kind of pair. The stronger a cell's colour, the more of them the model gets wrong."
    )
    tables.footer(accuracies, title)
    with st.expander("How this is measured"):
        st.write(
            "The pairs come from templates, with a third for each label, and no model was trained on them. Each "
            "kind has only a few templates, which are model-labelled, so a figure shows where a model fails and is "
            "no precise rate. A masked model sees whether two numbers are equal, and never which is larger, so it "
            "cannot check “over 100” against “120”."
        )
        tables.show(plain_pairs.examples(), "A template of each kind of plain pair")
