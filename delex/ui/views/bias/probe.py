"""The Probe tab: whether the two chosen models use the terms that lean."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from delex.analysis.probing import summaries
from delex.analysis.probing.findings import Probe, run_probe
from delex.analysis.probing.plan import MOST_PAIRS, plan_probe
from delex.nli.interface import NLIModel
from delex.render.probe_charts import PICKED, probe_chart
from delex.render.text import plain, shortened
from delex.ui.state import controls
from delex.ui.state.open_corpus import OpenCorpus
from delex.ui.widgets import current_corpus, tables

TAB, TERMS = "Probe", "probed"  # its title, and the setting that holds the terms

_FROM_TRAINING, _FROM_CORPUS = "Training data", "This corpus"
_QUICK = 20  # seconds; a longer probe waits for a click


def show(models: Sequence[NLIModel]) -> None:
    """Draw the controls, run the probe on the current corpus, and draw what it finds."""
    opened = current_corpus.current(models)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = controls.text(
            "Terms, with ; between them",
            TERMS,
            placeholder="The strongest",
            icon=":material/search:",
            width=380,
        )
        source = controls.one_of(
            st.segmented_control,
            "Leans from",
            [_FROM_TRAINING] * any(model.training_counts for model in models) + [_FROM_CORPUS],
            "leans",
            help="The training data is that of the first model that has kept its counts.",
        )
    terms = tuple(filter(str.strip, typed.split(";")))
    most = MOST_PAIRS // 2 if any(model.pairs_a_second for model in models) else MOST_PAIRS
    key = *models, source, terms
    planning = partial(
        plan_probe, terms=terms, most_pairs=most, reads_training_counts=source == _FROM_TRAINING
    )
    plan = opened.result(("probe plan", *key), partial(planning, opened.corpus, models), shared=not terms)
    seconds = sum(len(plan.pairs) / speed for model in models if (speed := model.pairs_a_second))
    if seconds > _QUICK and not opened.has(("probe", *key)):
        place = st.empty()
        if not place.button(
            f"Probe {len(plan.trials)} terms (about {max(round(seconds / 60), 1)} min)", type="primary"
        ):
            st.caption(
                f"Each model judges {len(plan.pairs):,} pairs. One term, or a DA model, takes seconds."
            )
            return
        place.empty()
    running = partial(run_probe, plan, models)
    _draw(opened.result(("probe", *key), running, shared=not terms), opened)


def _draw(probe: Probe, opened: OpenCorpus) -> None:
    title = f"Probe of {', '.join(probe.models)}. {opened.corpus.title}"
    st.markdown("\n".join(f"- {plain(sentence)}" for sentence in summaries.conclusions(probe)))
    terms = [trial.target.term.text for trial in probe.plan.trials if len(trial.edits.places)]
    used = [each.trial.target.term.text for each in probe.findings if each.verdict == "used"]

    def pick(selection: Any) -> None:
        controls.put("opened", *(point["term"] for point in selection[PICKED][:1]))

    if terms:
        st.altair_chart(probe_chart(probe), width="stretch", **controls.on_select(f"{title} {terms}", pick))
        st.caption(f"Click a point to read its pairs. {plain(summaries.source_sentence(probe))}")
        with st.container(border=True):
            term = controls.one_of(
                st.selectbox, "Pairs of", terms, "opened", next(iter(used), None), width=280
            )
            trial = next(each for each in probe.plan.trials if each.target.term.text == term)
            names = ", ".join(each.term.text for each in trial.controls) or "none"
            st.caption(
                plain(
                    f"The probability of {trial.target.label}, before and after the edit. Controls: {names}."
                )
            )
            if current_corpus.may_show_text(opened):
                pairs, about = probe.edited_pairs(term), f"Edited pairs of {shortened(term)}. {title}"
                st.dataframe(pairs, hide_index=True, height=min(35 * len(pairs) + 38, 283), alt=about)
                tables.footer(pairs, about)
    tables.show(summaries.table(probe), title)
    st.subheader("What this test cannot tell", anchor=False)
    st.markdown("\n".join(f"- {plain(sentence)}" for sentence in summaries.limits(probe)))
    with st.expander("Method"):
        st.write(plain(summaries.METHOD))
