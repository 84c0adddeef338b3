"""The tabs that set the masking paper's tables beside ours, and repeat its experiment on other corpora."""

import streamlit as st

from delex.corpora.loading import find_split, how_to_get
from delex.display.text import plain
from delex.guides.results.display import score_charts, score_tables
from delex.guides.results.display.conclusions import paper_conclusion, small_networks_conclusion
from delex.shipped import published
from delex.shipped.score_records import mednli_records
from delex.shipped.scores import Results
from delex.ui import waiting
from delex.ui.state import controls, visit
from delex.ui.state.open_corpus import open_public
from delex.ui.widgets import tables
from delex.ui.widgets.drawing import draw
from delex.vocabulary import MASKING_PHRASES, masking_title

MEDNLI = "mednli"  # where a visit keeps the scores on the user's own copy of MedNLI


def beside_ours(results: Results) -> None:
    """Draw the paper's Tables 2 to 4 with our figures in them."""
    st.subheader("Do we get the masking paper's results?", anchor=False)
    st.markdown(plain(paper_conclusion(results)))
    st.caption(plain(score_tables.KEY))
    for title, table in score_tables.paper_tables(results).items():
        st.markdown(f"**{plain(title)}**")
        tables.show(table, f"{title}. Scores in percent, ours beside those of {published.PAPER}")
    if not results.has("mednli:test"):
        if not find_split("mednli:test"):
            st.caption(plain(how_to_get("mednli:test")))
        elif st.button(waiting.with_time("Fill in MedNLI", open_public("mednli:test").reading_time())):
            scores = open_public("mednli:test").result("records", mednli_records, shared=True)
            visit.current().extras[MEDNLI] = scores
            st.rerun()
    with st.expander("How our runs differ from the paper's"):
        st.markdown("\n".join(f"- {line}" for line in published.DIFFERENCES))


def on_every_corpus(results: Results) -> None:
    """Draw what masking changes for each of the paper's networks on each test set."""
    st.subheader("Does masking help the paper's networks on any corpus?", anchor=False)
    masking = controls.one_of(
        st.segmented_control, "Masking", ["oaner", "oaner-ss"], "masking", title=masking_title
    )
    st.markdown(plain(small_networks_conclusion(results, masking)))
    title = f"The change in score {MASKING_PHRASES[masking]}, in points, with 95% intervals"
    gains = score_tables.grid(results, masking)
    with st.container(key="wide"):
        draw(score_charts.gain_grid(gains, title))
    st.caption(
        "Each row is a network and the corpus that it was trained on. Blue is a gain from masking, and orange a "
        "loss. An uncoloured cell, marked ≈, could be chance. "
        + f"A cell marked † is the mean of {gains['seeds'].max()} training runs, and its interval allows for how they "
        "differ. "
        * bool(gains["seeds"].max() > 1)
        + "Where a model was trained only once, training it again could move the figure by more than its interval."
    )
    st.caption(score_tables.OTHER_CORPORA)
    tables.footer(gains, title)


def checks(results: Results) -> None:
    """Draw the tables that test whether our scores can be trusted, each folded away."""
    st.subheader("Checks on these scores", anchor=False)
    for title, (purpose, table) in score_tables.checks(results).items():
        with st.expander(title):
            st.markdown(plain(purpose))
            tables.show(table, f"{title} Scores on test pairs, in percent")
