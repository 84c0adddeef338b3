"""The tab that compares masking with other remedies, and answers the masking paper's open questions."""

import streamlit as st

from delex.display.text import plain
from delex.guides.results.display import open_questions, remedy_tables
from delex.shipped.figures import read_figures
from delex.shipped.scores import Results
from delex.ui.state import controls
from delex.ui.widgets import tables


def compared(_: Results) -> None:
    """Draw what each remedy buys and costs."""
    figures = read_figures("remedies")
    st.subheader("What does each remedy buy, and what does it cost?", anchor=False)
    st.write(
        "Masking is one of three remedies that we tried on DA. Another adds training pairs with other names in "
        "them. The third gives less weight in training to pairs in which a phrase gives the label away. Each is "
        "compared with DA trained with no remedy."
    )
    st.markdown("\n".join(f"- {line}" for line in remedy_tables.remedy_conclusions(figures)))
    tables.show(remedy_tables.remedy_table(figures), remedy_tables.remedy_caption(figures))
    with st.expander("How this is measured"):
        st.write(
            "A flip is a verdict that changes. Another person's name on both sides should cause none. Another name "
            "in the claim alone should end a verdict of “supports”, so there a flip is right. The names in this "
            "test are not those that were swapped in for training. The command `delex train` tries a remedy on "
            "your own corpus."
        )


def questions(results: Results) -> None:
    """Draw our answers to the questions that the masking paper leaves open."""
    for title, answer in (
        ("Does a teacher help a masked model?", open_questions.distillation(results)),
        ("Does masking medical terms help?", open_questions.medical_terms(results)),
    ):
        st.subheader(title, anchor=False)
        st.markdown(answer.reading)
        tables.show(answer.table, answer.caption)
    with st.expander("How the teachers were chosen"):
        st.markdown(plain(open_questions.TUNING))
        tables.show(open_questions.tuning_table(results), "Accuracy on dev pairs in percent, after one run")
    controls.page_link(
        "dial",
        "See other amounts of masking on the Dial page",
        ":material/tune:",
        dialling="Trained settings",
    )
