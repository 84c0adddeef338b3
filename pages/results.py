"""The paper's Tables 2 to 4 beside ours, and any models scored on the current corpus."""

import streamlit as st

from delex.analysis.evaluation import plain_pairs
from delex.corpora.loading import find_split, how_to_get
from delex.experiments.score_records import mednli_records
from delex.render import causes, scores
from delex.render.results import masking_costs, open_questions, remedy_tables, score_charts, score_tables
from delex.render.results.conclusions import conclusions, encoder_conclusion
from delex.render.text import plain
from delex.results import pseudonym_study, published
from delex.results.figures import read_figures
from delex.results.scores import Results
from delex.ui import waiting
from delex.ui.offers import offered
from delex.ui.state import controls, visit
from delex.ui.state.open_corpus import open_public
from delex.ui.widgets import conditions, current_corpus, model_choice, tables
from delex.ui.widgets.drawing import draw
from delex.vocabulary import MASKING_TITLES, masking_title

st.title("Does masking help?", anchor=False)
extras = visit.current().extras
results = Results([*read_figures("scores"), *extras.get("mednli", [])])
st.markdown("\n".join(f"- {line}" for line in conclusions(results)))

views = [
    "Gain from masking",
    "Plain pairs",
    "Pretrained encoder",
    "Remedies",
    "The paper's tables",
    "Checks",
    "Open questions",
    "Score a corpus",
]
view, tab = controls.tabs(views, "view")
grid, behaviour, encoder, remedies, paper, checks, questions, own = (view == each for each in views)

if grid:
    with tab:
        masking = controls.one_of(
            st.segmented_control, "Masking", ["oaner", "oaner-ss"], "masking", title=masking_title
        )
        title = f"{MASKING_TITLES[masking]} minus lex, in points, with 95% intervals"
        gains = score_tables.grid(results, masking)
        with st.container(key="wide"):
            draw(score_charts.gain_grid(gains, title))
        tables.footer(gains, title)
        st.caption(
            "Blue is a gain and orange a loss. An uncoloured cell, marked ≈, could be noise. "
            + f"A cell marked † is the mean of {gains['seeds'].max()} seeds, and its interval covers them. "
            * bool(gains["seeds"].max() > 1)
            + "With one seed, an interval leaves out the luck of training."
        )

if behaviour:
    with tab:
        st.write(
            "Short pairs from templates, a third for each label, that any careful reader gets right. No model was "
            "trained on them. The stronger a cell's colour, the more of that kind the model gets wrong."
        )
        title, accuracies = "Accuracy on plain pairs, in percent", score_tables.plain_pairs(results)
        with st.container(key="wide-plain"):
            draw(score_charts.accuracy_grid(accuracies, title))
        tables.footer(accuracies, title)
        st.caption(
            "A masked model sees whether two numbers are equal, and never which is larger, so it cannot check "
            "“over 100” against “120”. Each kind has only a few templates, which are model-labelled."
        )
        with st.expander("A template of each kind"):
            tables.show(plain_pairs.examples(), "A template of each kind of plain pair")

if encoder:
    with tab:
        st.subheader("The shipped models", anchor=False)
        tables.show(
            score_tables.encoder_scores(results),
            "Adapters on one encoder, one seed. Percent; FNC-1 in its own score",
        )
        st.subheader("Why does masking cost it?", anchor=False)
        figures = read_figures("causes")
        st.markdown(plain(causes.shipped_sentence(figures)))
        draw(causes.chart(figures["counts"]))
        tables.footer(
            causes.counts_table(figures["counts"]),
            f"The causes of broken and fixed pairs. {figures['corpus']}",
        )
        st.subheader("Does masking help it?", anchor=False)
        st.markdown(encoder_conclusion(results))
        tables.show(
            score_tables.seed_scores(results, results.encoder_cells),
            "Each seed, trained on fewer rows with no swaps. The interval covers seeds and groups",
        )

if remedies:
    with tab:
        figures = read_figures("remedies")
        st.subheader("Which remedy removes a shortcut?", anchor=False)
        st.write("Beside the same network trained on unmasked text with no remedy:")
        st.markdown("\n".join(f"- {line}" for line in remedy_tables.remedy_conclusions(figures)))
        tables.show(remedy_tables.remedy_table(figures), remedy_tables.remedy_caption(figures))
        st.caption(
            "*Masking* is OA-NER. *Swaps* adds training pairs with other names, and *reweight* weights the rows so that "
            "the strongest phrases no longer lean to a label. A flip is a changed verdict: another person's name on "
            "both sides should not cause one, and in the claim alone it should end support. The names are not those "
            "swapped in for training. Try one on your corpus with the command `delex train`."
        )

if paper:
    with tab:
        for title, table in score_tables.paper_tables(results).items():
            st.subheader(title, anchor=False)
            tables.show(table, f"{title}. Percent, beside {published.PAPER}")
        if not results.has("mednli:test"):
            if not find_split("mednli:test"):
                st.caption(plain(how_to_get("mednli:test")))
            elif st.button(waiting.with_time("Fill in MedNLI", open_public("mednli:test").reading_time())):
                extras["mednli"] = open_public("mednli:test").result("records", mednli_records, shared=True)
                st.rerun()
        st.subheader("What differs from the paper", anchor=False)
        st.markdown("\n".join(f"- {line}" for line in published.DIFFERENCES))

if checks:
    with tab:
        for title, table in score_tables.checks(results).items():
            st.subheader(title, anchor=False)
            tables.show(table, f"{title}. Percent, on test splits")

if questions:
    with tab:
        costs = pseudonym_study.accuracies(), read_figures("family-swaps")
        st.subheader("How much should be masked?", anchor=False)
        st.markdown(masking_costs.reading(*costs))
        draw(masking_costs.chart(*costs))
        st.caption("The lower left is best: no accuracy lost, and no verdict that hangs on a name.")
        with st.expander("How this is measured"):
            st.markdown(plain(masking_costs.method(*costs)))
            tables.show(masking_costs.table(costs[0], "test"), masking_costs.caption("test"))
        for title, answer in (
            ("Does a teacher help a masked model?", open_questions.distillation(results)),
            ("Does a medical term list help?", open_questions.medical_terms(results)),
        ):
            st.subheader(title, anchor=False)
            st.markdown(answer.reading)
            tables.show(answer.table, answer.caption)
        with st.expander("How the teachers were chosen"):
            tables.show(open_questions.tuning_table(results), "Accuracy on dev splits, in percent, one seed")
        controls.page_link(
            "dial",
            "Other amounts of masking, for DA: the Dial page",
            ":material/tune:",
            dialling="Trained settings",
        )

if own:
    with tab:
        corpus_place, offers = st.container(), offered()
        names = controls.some_of(
            st.multiselect,
            "Models; the others are compared with the first",
            offers.by_name,
            "scored",
            offers.completed(*visit.workspace().models),
        )
        if not names:
            st.info("Choose at least one model.")
            st.stop()
        model_choice.ask_for_meanings(offers.by_name[name] for name in names)
        models = [model_choice.load(offers.by_name[name]) for name in names]
        with corpus_place:
            opened = current_corpus.current(models)
        board = opened.scoreboard(models)
        conditions.warn(scores.cautions(board))
        tables.show(scores.table(board), f"{board.corpus.title}: {', '.join(names)}", board.conditions)
        conditions.explain(board.conditions, [scores.hard_sentence(board)])
