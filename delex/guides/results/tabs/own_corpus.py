"""The tab that scores any models on the current corpus."""

import streamlit as st

from delex.corpora.catalogue import TEACHING, TEACHING_CAUTION
from delex.display import scores
from delex.display.text import joined, plain
from delex.ui.offers import offered
from delex.ui.state import controls, visit
from delex.ui.widgets import conditions, current_corpus, heading, model_choice, tables


def score() -> None:
    """Draw a choice of models, and their scores on the current corpus."""
    offers = offered()
    names = controls.some_of(
        st.multiselect,
        "Models to score, with the baseline first",
        offers.by_name,
        "scored",
        offers.completed(*visit.workspace().models),
        format_func=offers.title,
    )
    if not names:
        st.info("Choose at least one model.")
        return
    model_choice.ask_for_meanings(offers.by_name[name] for name in names)
    models = [model_choice.load(offers.by_name[name]) for name in names]
    opened = current_corpus.current(models)
    board = opened.scoreboard(models)
    heading.answer(scores.answer(board))
    if opened.origin == TEACHING:
        st.markdown(f":material/info: {TEACHING_CAUTION}")
    conditions.warn(scores.cautions(board))
    title = f"The scores of {joined(model.name for model in models)} on {board.corpus.title}"
    tables.show(scores.table(board), title, board.conditions)
    st.caption(plain(scores.hard_sentence(board)))
    conditions.explain(board.conditions)
