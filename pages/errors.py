"""Where two models differ on the current corpus, and why."""

import streamlit as st

from delex.corpora.catalogue import TEACHING, TEACHING_CAUTION
from delex.display import scores
from delex.display.text import counted, joined, plain
from delex.studies.errors.display import codes, slices
from delex.studies.errors.display.causes import METHOD, headline
from delex.studies.errors.display.sentences import outcomes_sentence, shortcut_sentences
from delex.studies.errors.tabs import (
    cases,
    causes,
    coding,
    compared_models,
    confusions,
    filters,
    pinboard,
    weak_slices,
)
from delex.ui.state import controls
from delex.ui.widgets import conditions, current_corpus, heading

heading.show(
    "What did masking fix, and what did it break?",
    "Masking hides names from a model behind tags such as person-c1. It breaks a pair if only the first model gets it "
    "right, and fixes it if only the second does. This page finds the words that made the difference.",
    *("pair", "label", "masking", "tag", "pseudonym", "encoder", "DA", "lean", "interval", "masking paper"),
)
toolbar = st.container(horizontal=True, vertical_alignment="bottom")
models = compared_models.choose()
views = ["Cases", coding.TAB, weak_slices.TAB, "Confusions", "Pinned", "On the test sets"]
summary = st.container()
view, tab = controls.tabs(views, "errors")
listed, coded, sliced, confused, pinned, shipped = (view == each for each in views)

if pinned:
    with tab:
        pinboard.show()
    st.stop()
if shipped:
    with tab:
        confusions.on_test_sets()
    st.stop()

with summary:
    opened = current_corpus.current(models)
    book = compared_models.casebook(opened, models)
    paired = book.paired
    with toolbar:
        wanted = filters.choose(paired)
    rows = paired.rows(wanted)
    if not len(rows):
        st.info(f"No pair matches the filter ({plain(str(wanted))}). Loosen it.")
        st.stop()
    outcomes, finder, lead = paired.outcomes(rows), book.causes, st.empty()
    where = (
        f"the {len(rows):,} pairs that match the filter ({wanted}), out of {paired.corpus.title}"
        if str(wanted)
        else paired.corpus.title
    )
    sentence = outcomes_sentence(paired.board, outcomes)
    st.caption(plain(f"In {where}: {sentence}" if str(wanted) else sentence))
    if opened.origin == TEACHING:
        st.markdown(f":material/info: {TEACHING_CAUTION}")
    conditions.warn(scores.cautions(paired.board))
    changed = finder.among(rows)
    lead.markdown(f"**{plain(headline(finder, changed))}**")

if listed:
    with tab:
        if finder.obstacle:
            st.info(plain(finder.obstacle), icon=":material/info:")
        else:
            causes.work_out(opened, finder, changed, lead)
            lead.markdown(f"**{plain(headline(finder, changed))}**")
            causes.draw_chart(finder, changed)
        chosen, group = causes.choose_cases(book, outcomes)
        cases.browse(
            opened, book, chosen, f"{group}. They are from {where}, as judged by {joined(paired.names)}"
        )
        with st.expander("Do wrong answers follow the name?"):
            st.markdown("\n".join(f"- {plain(line)}" for line in shortcut_sentences(book)))
            st.caption(
                "A name leans to a label if training pairs that mention it have that label unusually often. Among the "
                "pairs that both models get wrong, ⚑ marks an answer that follows such a lean. These figures ignore the filter."
            )

if coded:
    with tab:
        coding.show(opened, book, rows, where)

if sliced:
    with tab:
        weak_slices.show(opened, book, wanted, rows)

if confused:
    with tab:
        which = controls.one_of(
            st.segmented_control, "Errors of", [0, 1], "of", 1, lambda each: plain(paired.names[each])
        )
        title, each = f"{where}: {paired.names[which]}", paired.evaluations[which]
        if cell := confusions.show(
            each.confusion(rows), each.labels, title, "corpus.cell", paired.board.conditions
        ):
            chosen = book.shortcuts.followers_first(paired.cell(which, rows, *cell))
            st.subheader(
                plain(f"Pairs that it called “{cell[1]}”, where the right answer is “{cell[0]}”"),
                anchor=False,
            )
            cases.browse(
                opened,
                book,
                chosen,
                f"{counted(len(chosen), 'pair')} called “{cell[1]}” that should be “{cell[0]}”, out of {title}",
            )
        else:
            st.caption("Click a cell to list its pairs.")

conditions.explain(
    paired.board.conditions, METHOD if listed else codes.METHOD if coded else slices.METHOD if sliced else ()
)
