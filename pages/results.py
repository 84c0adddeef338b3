"""The paper's Tables 2 to 4 beside ours, and any models scored on the current corpus."""

import streamlit as st

from delex.analysis import scoreboard
from delex.corpora.loading import find_split, how_to_get
from delex.experiments import published
from delex.experiments.figures import read_figures
from delex.experiments.result_tables import Results, not_run
from delex.experiments.results import mednli_records
from delex.masking.policy import TITLES
from delex.ui import current_corpus, model_choice, result_charts, tables
from delex.ui.text import plain

st.title("Does masking help?", anchor=False)
results = Results([*read_figures("scores"), *st.session_state.get("mednli", [])])
st.markdown("\n".join(f"- {line}" for line in results.reading()))

views = ["Gain from masking", "The paper's tables", "Checks", "Open questions", "Score a corpus"]
grid, paper, checks, questions, own = st.tabs(views, key="view", on_change="rerun", bind="query-params")

with grid:
    masking = st.segmented_control(
        "Masking", ["oaner", "oaner-ss"], default="oaner", required=True, format_func=TITLES.__getitem__
    )
    title = f"{TITLES[masking]} minus lex, in points, with 95% intervals over groups of test pairs"
    result_charts.gain_grid(results.grid(masking), title)
    tables.footer(results.grid(masking), title)
    st.caption(
        "Blue is a gain and orange a loss. An uncoloured cell, marked ≈, could be noise. Intervals leave out the luck of the seed: see Checks."
    )

with paper:
    for title, table in results.paper_tables().items():
        st.subheader(title, anchor=False)
        tables.show(table, f"{title}. Percent, beside {published.PAPER}")
    if not results.has("mednli:test"):
        if not find_split("mednli:test"):
            st.caption(plain(how_to_get("mednli:test")))
        elif st.button("Fill in MedNLI"):
            st.session_state["mednli"] = current_corpus.shared("mednli:test").result(
                "records", mednli_records
            )
            st.rerun()
    st.subheader("What differs from the paper", anchor=False)
    st.markdown("\n".join(f"- {line}" for line in published.DIFFERENCES))

with checks:
    for title, table in results.further_tables().items():
        st.subheader(title, anchor=False)
        tables.show(table, f"{title}. Percent, on test splits")

with questions:
    for title, table in results.open_questions().items():
        st.subheader(title, anchor=False)
        tables.show(table, f"{title}. Percent, on test splits")
    if len(unfinished := not_run()):
        st.subheader("Not run yet", anchor=False)
        tables.show(unfinished, "Experiments with no shipped figures, and the commands that compute them")
    st.page_link("pages/dial.py", label="How much to mask: the Dial page")

if own.open:
    with own:
        opened, available = current_corpus.current(), model_choice.offered()
        usual = [name for name in model_choice.DEFAULTS[:2] if name in available]
        names = st.multiselect(
            "Models; the others are compared with the first",
            list(available),
            usual,
            key="scored",
            persist_state="session",
        )
        if not names:
            st.info("Choose at least one model.")
            st.stop()
        evaluations = [opened.evaluation(model_choice.model_named(name, available)) for name in names]
        for note in scoreboard.notes(evaluations, opened.corpus):
            st.info(plain(note), icon=":material/info:")
        tables.show(scoreboard.table(evaluations), f"{evaluations[0].corpus.title}: {', '.join(names)}")
