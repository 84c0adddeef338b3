"""Write up the chosen models on the current corpus, with the visitor's pins and codes."""

from functools import partial

import streamlit as st

from delex.corpora.catalogue import TEACHING, TEACHING_CAUTION
from delex.display.document import Report
from delex.display.text import counted, plain
from delex.report import folder
from delex.report.audit import FIRST_LOOK, audit, calls_note, edited_pairs, with_pins
from delex.report.page import RANKING
from delex.studies.bias.tabs.source import choose_leans
from delex.studies.errors.pins import KeptCases
from delex.studies.errors.tabs import compared_models
from delex.ui import waiting
from delex.ui.offers import is_shipped
from delex.ui.state import controls, visit
from delex.ui.widgets import conditions, current_corpus, downloads, heading, tables
from delex.ui.widgets.drawing import draw
from delex.workspace import KeptWork


def archive(report: Report, kept: KeptWork) -> bytes:
    """Made at the click, so that it has the pins and codes as they are then."""
    return folder.zipped(folder.files_of(with_pins(report, kept.of(KeptCases).to_save())))


def show_leading(report: Report) -> None:
    """Draw a report's three largest findings, beside the chart of the largest."""
    findings, picture = st.columns([2, 3], gap="large")
    largest, *others = map(plain, report.leading)
    findings.markdown("\n\n".join(f"1. {line}" for line in (f"**{largest}**", *others)))
    findings.caption(f"{RANKING} Brackets hold 95% intervals, and a point is one percentage point.")
    with picture:
        if figure := report.leading_figure:
            draw(figure.chart)
            st.caption(plain(figure.title))
    conditions.warn([*report.cautions, TEACHING_CAUTION] if opened.origin == TEACHING else report.cautions)


def show_first_look() -> None:
    """Draw the findings that need only the scores, unless even those take long or cost calls."""
    # The app's own models take a few seconds on its own corpus, once for all visitors.
    are_shipped = all(model.runs and is_shipped(model.identity.id) for model in models)
    is_built_in = are_shipped and opened.origin == TEACHING
    if note := calls_note(models, rows, len(terms)):
        st.info(plain(note), icon=":material/info:")
    elif is_built_in or scoring_seconds <= waiting.QUICK:
        handover.caption(
            "Below is a first look. The report also tests shortcuts, swaps names and traces errors."
        )
        look = partial(audit, opened.corpus, models, board=opened.scoreboard(models), sections=FIRST_LOOK)
        show_leading(opened.result(("first look", *models), look, shared=is_built_in))
        return
    st.write("The report says how often each model is right, which shortcuts it uses, and why it errs.")


heading.show(
    "What does the audit find?",
    "A report tests one or two models on the current corpus: how often they are right, which shortcuts they use, and "
    "why they err. You can download it as a page that opens offline, with its figures, tables and a paragraph on the methods.",
    *(
        "corpus",
        "pair",
        "label",
        "masking",
        "encoder",
        "DA",
        "FEVER",
        "lean",
        "flip",
        "pseudonym",
        "interval",
    ),
)
models = compared_models.choose()
toolbar = st.container(horizontal=True, vertical_alignment="center")
offer = toolbar.empty()
handover = toolbar.container(horizontal=True, vertical_alignment="center", width="content")
with toolbar.popover("What to test", icon=":material/tune:", type="tertiary"):
    if controls.toggle("First model alone", "alone") or models[0].renamed(models[1].name) is models[1]:
        models = models[:1]
    typed = controls.text(
        "Words or names to test, with ; between them", "probed", placeholder="Those that lean most to a label"
    )
    terms = tuple(filter(str.strip, typed.split(";")))
    opened = current_corpus.current(models, says_time=False)
    leans = choose_leans(models, opened)
key, kept = ("report", *models, terms, leans and leans.title), visit.workspace().kept

rows = len(opened.corpus)
edited = edited_pairs(rows, len(terms)) if any(model.runs for model in models) else 0
scoring_seconds = opened.reading_time() + opened.judging_time(models, rows)
seconds = scoring_seconds + waiting.editing(edited) + opened.judging_time(models, edited)
result = heading.result()
if not opened.has(key):
    label = waiting.with_time("Write the report", seconds)
    is_pressed = offer.button(label, key=controls.key("write"), type="primary", icon=":material/description:")
    if not visit.has_started(key, is_pressed):
        with result:
            show_first_look()
        st.stop()
    offer.empty()
board = opened.scoreboard(models)
report = opened.result(key, partial(audit, opened.corpus, models, terms=terms, board=board, leans=leans))
with handover:
    downloads.button(
        "Download the report",
        partial(archive, report, kept),
        f"{tables.file_stem(f'report {opened.corpus.name}')}.zip",
        "report",
        mime="application/zip",
        type="primary",
        icon=":material/download:",
    )
    own = kept.of(KeptCases)
    pins = f"It holds your {counted(len(own.pins), 'pinned case')}." if own.pins else "No case is pinned."
    if own.codebook.cases:
        pins += f" It counts the codes of your {counted(len(own.codebook.cases), 'coded case')}."
    st.caption(f"Unpack it, and open index.html. {pins}", width="content")
    controls.page_link("errors", "Pin cases", ":material/keep:")
with result:
    show_leading(report)
with st.expander("All the findings"):
    for section in report.sections:
        if lines := [*section.findings, *section.left_out]:
            st.subheader(section.title, anchor=False)
            st.markdown("\n".join(f"- {plain(line)}" for line in lines))
conditions.explain(report.conditions)
