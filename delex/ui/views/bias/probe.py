"""The Probe tab: whether the two chosen models use the terms that lean."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

import streamlit as st

from delex.analysis.probing.findings import Probe, run_probe
from delex.analysis.probing.plan import plan_probe
from delex.nli.interface import NLIModel
from delex.render import probe_text
from delex.render.probe_charts import PICKED, probe_chart
from delex.render.text import counted, plain, shortened
from delex.terms.extraction import Side, Term
from delex.ui.state import controls
from delex.ui.state.open_corpus import OpenCorpus
from delex.ui.views.bias import source
from delex.ui.widgets import conditions, current_corpus, long_job, tables

TAB = "Probe"

_SIDES: dict[Side | Literal["any"], str] = dict([("any", "where it stands"), *source.SIDES.items()])


def open_on(term: Term, side: Side, listed: source.CountsSource) -> None:
    """Switch to this tab, to probe a term with the lean that it has in a list."""
    controls.put("terms", TAB)
    controls.put("probed", term.text)
    controls.put("probed_side", side)
    controls.put(source.LEANS, listed.title)


def show(models: Sequence[NLIModel]) -> None:
    """Draw the controls, run the probe on the current corpus, and draw what it finds."""
    opened = current_corpus.current(models)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = controls.text(
            "Terms, with ; between them",
            "probed",
            placeholder="The strongest",
            icon=":material/search:",
            width=320,
        )
        where = controls.one_of(
            st.selectbox, "Counted", _SIDES, "probed_side", title=_SIDES.__getitem__, width=190
        )
        leans = source.choose_leans(models, opened)
    terms = tuple(filter(str.strip, typed.split(";")))
    key = *models, leans and leans.title, terms, where
    planning = partial(
        plan_probe, opened.corpus, models, train=leans, terms=terms, side=None if where == "any" else where
    )
    plan = opened.result(("probe plan", *key), planning, shared=not terms)
    label, hint = f"Probe {counted(len(plan.trials), 'term')}", "Fewer terms, or DA models,"
    if not (
        opened.has(("probe", *key)) or long_job.may_start(opened, key, label, len(plan.pairs), models, hint)
    ):
        return
    probe = opened.result(("probe", *key), partial(run_probe, plan, models), shared=not terms)
    st.markdown("\n".join(f"- {plain(sentence)}" for sentence in probe_text.conclusions(probe)))
    st.caption(plain(probe_text.source_sentence(probe)))
    if plan.trials:
        _draw(probe, opened, f"Probe of {', '.join(model.name for model in models)}. {opened.corpus.title}")


def _draw(probe: Probe, opened: OpenCorpus, title: str) -> None:
    trials = {trial.target.term.text: trial for trial in probe.plan.trials if trial.edits}
    used = next((each.trial.target.term.text for each in probe.findings if each.verdict == "used"), None)

    def pick(selection: Any) -> None:
        controls.put("opened", *(point["term"] for point in selection[PICKED][:1]))

    if any(each.effect for each in probe.findings):
        st.altair_chart(
            probe_chart(probe), width="stretch", **controls.on_select(f"{title} {list(trials)}", pick)
        )
        st.caption("Click a point to read the pairs that its term was put into.")
        with st.container(border=True):
            term = controls.one_of(st.selectbox, "Pairs of", trials, "opened", used, width=280)
            label, names = trials[term].target.label, ", ".join(trials[term].controls) or "none"
            st.caption(plain(f"The numbers are the probability of {label}. The controls are: {names}."))
            if current_corpus.may_show_text(opened):
                pairs = probe_text.edited_pairs(probe, trials[term])
                about = f"Edited pairs of {shortened(term)}. {title}"
                st.dataframe(pairs, hide_index=True, height=min(35 * len(pairs) + 38, 283), alt=about)
                tables.footer(pairs, about, probe.conditions)
    tables.show(probe_text.table(probe), title, probe.conditions)
    if limits := probe_text.limits(probe):
        st.subheader("What this test cannot tell", anchor=False)
        st.markdown("\n".join(f"- {plain(sentence)}" for sentence in limits))
    conditions.show(probe.conditions, [probe_text.METHOD])
