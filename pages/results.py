"""The paper's Tables 2 to 4 beside ours, and any models scored on the current corpus."""

import streamlit as st

from delex.analysis import scoreboard
from delex.corpora.loading import find_split, how_to_get
from delex.experiments import open_questions, published, result_tables
from delex.experiments.figures import read_figures
from delex.experiments.reading import reading
from delex.experiments.records import Results
from delex.experiments.results import mednli_records
from delex.masking.policy import TITLES
from delex.ui import current_corpus, model_choice, result_charts, tables
from delex.ui.text import plain

st.title("Does masking help?", anchor=False)
results = Results([*read_figures("scores"), *st.session_state.get("mednli", [])])
st.markdown("\n".join(f"- {line}" for line in reading(results)))

views = ["Gain from masking", "The paper's tables", "Checks", "Open questions", "Score a corpus"]
grid, paper, checks, questions, own = st.tabs(views, key="view", on_change="rerun", bind="query-params")

with grid:
    masking = st.segmented_control(
        "Masking", ["oaner", "oaner-ss"], default="oaner", required=True, format_func=TITLES.__getitem__
    )
    title = f"{TITLES[masking]} minus lex, in points, with 95% intervals over groups of test pairs"
    gains = result_tables.grid(results, masking)
    result_charts.gain_grid(gains, title)
    tables.footer(gains, title)
    st.caption(
        "Blue is a gain and orange a loss. An uncoloured cell, marked ≈, could be noise. Intervals leave out the luck of the seed: see Checks."
    )

with paper:
    for title, table in result_tables.paper_tables(results).items():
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
    for title, table in result_tables.checks(results).items():
        st.subheader(title, anchor=False)
        tables.show(table, f"{title}. Percent, on test splits")

with questions:
    for title, answer in (
        ("Does a teacher help a masked model?", open_questions.distillation(results)),
        ("Does a medical term list help?", open_questions.medical_terms(results)),
    ):
        st.subheader(title, anchor=False)
        st.markdown(answer.reading)
        tables.show(answer.table, answer.caption)
    with st.expander("How the teachers were chosen"):
        tables.show(open_questions.tuning_table(results), "Accuracy on dev splits, in percent, one seed")
    st.page_link(
        "pages/dial.py",
        label="How much to mask: the Dial page",
        icon=":material/tune:",
        query_params={"dialling": "Trained settings"},
    )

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
