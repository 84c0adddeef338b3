"""The Probe tab: whether the two chosen models use the terms that lean."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

import streamlit as st

from delex.display.text import counted, plain, shortened
from delex.nli.interface import NLIModel
from delex.nli.persistence import missing_counts
from delex.studies.bias.tabs import source
from delex.studies.probe import wording
from delex.studies.probe.charts import KEY, PICKED, probe_chart
from delex.studies.probe.findings import Probe, run_probe
from delex.studies.probe.plan import plan_probe
from delex.studies.result import StudyResult
from delex.terms.extraction import Side, Term
from delex.ui.state import controls
from delex.ui.state.open_corpus import OpenCorpus
from delex.ui.widgets import conditions, current_corpus, heading, long_job, tables

TAB = "Probe"

_SIDES: dict[Side | Literal["any"], str] = dict([("any", "where it usually is"), *source.SIDES.items()])
_EXPORTED_ONLY = "leans to", "pairs"  # columns that the table has no room for
_WIDTHS = {"term": 130, "model": 250}  # pixels, so that the results fit a laptop's screen


def open_on(term: Term, side: Side, listed: source.CountsSource) -> None:
    """Switch to this tab, to probe a term with the lean that it has in a list."""
    controls.put("terms", TAB)
    controls.put("probed", term.text)
    controls.put("probed_side", side)
    controls.put(source.LEANS, listed.title)


def show(models: Sequence[NLIModel]) -> None:
    """Draw the controls, run the probe on the current corpus, and draw what it finds."""
    answer = st.container()
    opened = current_corpus.current(models)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = controls.text(
            "Words or names to test, with ; between them",
            "probed",
            placeholder="Those that lean most",
            icon=":material/search:",
            width=320,
        )
        where = controls.one_of(
            st.selectbox, "Put each term", _SIDES, "probed_side", title=_SIDES.__getitem__, width=190
        )
        leans = source.choose_leans(models, opened)
    for note in missing_counts(models):
        st.caption(plain(note))
    terms = tuple(filter(str.strip, typed.split(";")))
    key = *models, leans and leans.title, terms, where
    planning = partial(
        plan_probe, opened.corpus, models, train=leans, terms=terms, side=None if where == "any" else where
    )
    plan = opened.result(("probe plan", *key), planning, shared=not terms)
    label, hint = f"Probe {counted(len(plan.trials), 'term')}", "Fewer terms, or the tiny DA models,"
    if not long_job.may_start(opened, ("probe", *key), label, len(plan.pairs), models, hint):
        return
    probe = opened.result(("probe", *key), partial(run_probe, plan, models), shared=not terms)
    result = wording.result(probe)
    with answer:
        heading.answer(result.answer)
    if not plan.trials:
        st.caption(plain(wording.source_sentence(probe)))
        return
    if any(finding.effect for finding in probe.findings):
        _effects(probe, result, opened)
    widths = {name: st.column_config.TextColumn(width=width) for name, width in _WIDTHS.items()}
    shown = [name for name in result.table if name not in _EXPORTED_ONLY]
    st.dataframe(result.table, hide_index=True, column_order=shown, column_config=widths, alt=result.title)
    tables.footer(result.table, result.title, result.conditions)
    conditions.show(result.conditions, [wording.METHOD, *result.notes])


def _effects(probe: Probe, result: StudyResult, opened: OpenCorpus) -> None:
    """Draw the chart with the findings beside it, and the edited pairs of the term that is picked."""
    trials = {trial.target.term.text: trial for trial in probe.plan.trials if trial.edits}
    used = next((each.term.text for each in probe.findings if each.verdict == "used"), None)

    def pick(selection: Any) -> None:
        controls.put("opened", *(point["term"] for point in selection[PICKED][:1]))

    chart, words = heading.result().columns([3, 2])
    selecting = controls.on_select(f"{result.title} {list(trials)}", pick)
    chart.altair_chart(probe_chart(probe), width="stretch", **selecting)
    for paragraph in result.findings:
        words.markdown(plain(paragraph))
    words.caption(plain(f"{wording.source_sentence(probe)} {KEY} Click a mark to read its pairs below."))
    with st.container(border=True):
        term = controls.one_of(
            st.selectbox, "Read the pairs that were given", trials, "opened", used, width=280
        )
        st.caption(plain(wording.edited_pairs_key(trials[term])))
        if current_corpus.may_show_text(opened):
            pairs = wording.edited_pairs(probe, trials[term])
            about = f"The pairs that “{shortened(term)}” was put into. {result.title}"
            st.dataframe(pairs, hide_index=True, height=min(35 * len(pairs) + 38, 283), alt=about)
            tables.footer(pairs, about, probe.conditions)
