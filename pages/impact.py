"""What lexical resources are worth to a corpus, and the alignments that they make in one pair."""

from functools import partial

import pandas as pd
import streamlit as st

from delex.analysis.impact import edits
from delex.analysis.impact.content import contents
from delex.corpora.loading import find_split, how_to_get
from delex.corpora.pairs import Pair
from delex.errors import DelexError
from delex.experiments import corpus_figures
from delex.language.bulk import Work
from delex.language.wordnet.relations import LANGUAGES
from delex.masking.policy import LEX
from delex.render import impact_charts, impact_tables
from delex.render.text import plain
from delex.results.figures import read_figures
from delex.results.published_impact import EXPERIMENTS, PAPER, RTE5
from delex.ui import waiting
from delex.ui.state import controls, visit
from delex.ui.state.open_corpus import open_public
from delex.ui.views import impact_controls
from delex.ui.widgets import current_corpus, pair_input, pair_list, tables
from delex.ui.widgets.drawing import draw
from delex.vocabulary import MASKING_TITLES, masking_title

_MOST_LISTED = 100

st.title("Which word knowledge separates the labels?", anchor=False)
st.write(
    "A resource, such as WordNet's synonyms, aligns words of the claim with words of the evidence. "
    "Its Resource Impact Differential (RID) is how much more it aligns in positive pairs than in the others."
)
views = ["This corpus", "Word pairs", "One pair", "The paper's table"]
view, tab = controls.tabs(views, "impact")
live, word_pairs, single, paper = (view == each for each in views)

if paper:
    with tab:
        extras = visit.current().extras
        figures = read_figures("impact") | extras.get("rte5", {})
        for title, found in figures.items():
            st.subheader(title, anchor=False)
            theirs = EXPERIMENTS[title]
            st.write(f"{impact_tables.correlations(found)} The paper has {theirs.pearson}. {theirs.caveat}")
            tables.show(
                impact_tables.beside_paper(title, found),
                f"{found['title']}. Beside Table 2 of {PAPER}",
            )
        if missing := [name for name in ("rte5:dev", "rte5:test") if not find_split(name)]:
            st.caption(plain(how_to_get(missing[0])))
        elif RTE5 not in figures and st.button(
            waiting.with_time(
                "Run RTE-5", sum(open_public(name).reading_time() for name in ("rte5:dev", "rte5:test"))
            )
        ):
            run = partial(corpus_figures.run, RTE5)
            extras["rte5"] = {RTE5: open_public("rte5:dev").result("table", run, shared=True)}
            st.rerun()
        st.subheader("Word overlap", anchor=False)
        tables.show(
            impact_tables.overlap_table(figures),
            "Percent of a claim's content words that its evidence has, beside Bentivogli et al. (2009)",
        )
    st.stop()

with tab, st.container(horizontal=True, vertical_alignment="center"):
    opened = current_corpus.current()
    with st.popover("Resources and settings", icon=":material/tune:"):
        choice = impact_controls.choose(opened)
by_name = {resource.name: resource for resource in choice.resources}
first = next((name for name in by_name if name != "none"), None)

if live:
    with tab:
        maskings = ["oaner", "oaner-ss"] if choice.language == "en" else []
        left, right = st.columns(2, border=True)
        label = "Also after masking"
        after = (
            controls.some_of(st.pills, label, maskings, "after", format_func=masking_title)
            if maskings
            else []
        )
        assessed = {masking: choice.assessed(masking) for masking in ("lex", *after)}
        with left:
            draw(impact_charts.rid_bars(assessed))
        with right:
            draw(impact_charts.rid_against_score(assessed["lex"]))
        for masking, found in assessed.items():
            st.markdown(f"**{plain(MASKING_TITLES[masking])}.** {impact_tables.correlations(found)}")
            tables.show(
                impact_tables.table(found), f"{choice.task.title}; {masking}; by {choice.normalization}"
            )

if word_pairs:
    with tab:
        name = controls.one_of(st.selectbox, "Resource", by_name, "resource", first, width=280)
        parts = choice.contributions(by_name[name])[:_MOST_LISTED]
        if not parts:
            st.info("This resource aligns nothing in this corpus. Choose another.")
            st.stop()
        title = f"Largest parts of the RID of {name}. {choice.task.title}"
        table = impact_tables.contributions_table(parts)
        by_words = {f"{each.evidence} {each.claim}": each for each in parts}
        words = [f"{each.evidence} {each.claim}" for each in parts]
        picking = controls.on_select(
            title, lambda picked: controls.put("corpus.words", *(words[row] for row in picked["rows"]))
        )
        st.dataframe(table, hide_index=True, height=250, selection_mode="single-row", alt=title, **picking)
        tables.footer(table, title)
        part = by_words[controls.chosen("corpus.words", words, words[0])]
        st.subheader(
            plain(f"“{part.evidence}” and “{part.claim}”"), anchor=False, help="Tick a row for its pairs."
        )
        listed = f"aligned {part.evidence} {part.claim}"
        pair_list.browse(choice.opened, part.rows, listed, is_english=choice.language == "en")

if single:
    with tab:
        with st.container(horizontal=True):
            pair_input.example_picker()
            name = controls.one_of(st.selectbox, "Resource", by_name, "resource", first, width=280)
        typed = pair_input.typed_pair()
        if choice.language != "en":
            st.caption(
                f"The pair is read as {LANGUAGES[choice.language]}. Change that under Resources and settings."
            )
        (pair,) = contents([Pair(typed.claim.text, typed.evidence.text)], choice.language, LEX, Work())
        if not (pair.claim and pair.evidence):
            st.info("Only stop words are left on one side, so nothing can be aligned. Add a content word.")
            st.stop()
        links = by_name[name].links(pair)
        try:
            (row,) = (row for row in choice.assessed()["rows"] if row["resource"] == name)
            costs, fitted = edits.Costs(**row["costs"]), f"costs fitted on {choice.opened.corpus.title}"
        except DelexError:
            costs, fitted = (
                edits.Costs(),
                f"the default costs: {opened.corpus.name} has too few labels to fit them",
            )
        left, right = st.columns(2, border=True)
        with left:
            st.subheader(f"Alignments: {len(links):,}", anchor=False, help="A dashed line is a negative one.")
            draw(impact_charts.alignments(pair, links))
            if hidden := impact_charts.words_left_out(pair):
                st.caption(f"{hidden:,} more words are not drawn.")
        with right:
            script = pd.DataFrame(edits.script(pair, links, costs))
            st.subheader(f"Edit script: cost {script['cost'].sum():g}", anchor=False)
            tables.show(script, f"From evidence to claim with {name}, at {fitted}")
