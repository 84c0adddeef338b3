"""The tabs of the Importance page. Each has one sentence, and below it a column for each model."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from delex.display import markup
from delex.display.conditions import cut_notes
from delex.display.text import plain
from delex.errors import DelexError
from delex.masking.masker import mask_pair
from delex.nli.attribution.importance import METHOD_TITLES, NOTICEABLE, Importance, explain
from delex.nli.inputs import ModelInput
from delex.nli.interface import METHODS, Method, NLIModel
from delex.shipped.figures import read_figures
from delex.studies.importance import charts, faithfulness, wording
from delex.studies.importance.corpus_importance import USUAL_PASSES, corpus_importance
from delex.ui.progress import progress_bar
from delex.ui.state import controls, visit
from delex.ui.widgets import conditions, corrections, current_corpus, heading, long_job, pair_input, tables
from delex.ui.widgets.drawing import draw

_FIRST, _OWN = "First model's verdict", "Each model's own verdict"
_BY_TRUST: tuple[Method, ...] = ("occlusion", "integrated-gradients", "attention")

Inputs = dict[NLIModel, ModelInput]


class _Task(NamedTuple):
    """One explanation to work out."""

    model: NLIModel
    method: Method
    target: str | None


def tokens(models: Sequence[NLIModel]) -> None:
    """Draw the typed pair as each model read it, shaded by one method."""
    inputs = _typed(models)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        method = _method([each for each in _BY_TRUST if any(each in model.methods for model in models)], "by")
        targets = {} if method == "attention" else _targets(inputs)
    tasks = [
        _Task(each, method if method in each.methods else "occlusion", targets.get(each)) for each in models
    ]
    found = {task.model: each for task, each in _explained(inputs, tasks).items()}
    heading.answer(wording.answer({model.name: each for model, each in found.items()}))
    for model, column in _columns(models).items():
        with column:
            each = found[model]
            st.html(markup.verdict(each.prediction))
            st.html(markup.shaded_pair(each))
            if each.method != method:
                st.caption(
                    f"This model does not offer {METHOD_TITLES[method].lower()}, so these shades are by occlusion."
                )
            if said := wording.without_top_word(each):
                st.caption(plain(said))
            if not each.has_converged:
                st.warning(
                    f"These scores are only rough: they should add up to the change in probability, and miss it by {100 * abs(each.error):.0f} points."
                )
    signed = [each.target for each in found.values() if each.method != "attention" and not each.is_flat]
    st.html(
        (markup.signed_legend(signed) if signed else "")
        + markup.legend(*(each.masked for each in inputs.values()))
    )
    _notes(inputs)
    blanks = (
        f"For {each.name}, a blank word is {each.baseline}."
        for each in models
        if "integrated-gradients" in each.methods
    )
    conditions.explain_method(
        *wording.DEFINITIONS.values(),
        " ".join(blanks),
        f"A word moves a verdict if it changes the label's probability by {100 * NOTICEABLE:.0f} points or more.",
        _advice(),
    )


def alignment(models: Sequence[NLIModel]) -> None:
    """Draw each model's attention from the claim's tokens to the evidence's."""
    inputs = _typed(models)
    found = {
        model: model.attention(read).alignment
        for model, read in inputs.items()
        if "attention" in model.methods and all(read.words)
    }
    for model in list(found)[:1]:
        heading.answer(wording.strongest_alignment(model.name, inputs[model], found[model]))
    for model, column in _columns(models).items():
        with column:
            if model not in found:
                st.info("This model does not show which tokens it looked at.")
                continue
            with st.container(key=f"scrolling-{models.index(model)}"):
                draw(charts.heatmap(inputs[model], found[model]))
            if (length := len(inputs[model].words[1])) > charts.HEATMAP_ROWS:
                st.caption(
                    f"These are the {charts.HEATMAP_ROWS} of the evidence's {length} tokens that it looked at most. "
                    "Point at a cell to see the words around one."
                )
    st.caption(
        "The stronger a cell's colour, the more the model looked from that token of the claim at that token of the evidence."
    )
    st.html(markup.legend(*(each.masked for each in inputs.values())))
    _notes(inputs)
    conditions.explain_method(*dict.fromkeys(model.aggregation for model in found))


def deletions(models: Sequence[NLIModel]) -> None:
    """Draw how each model's verdict fades as the tokens that each method ranks first are deleted."""
    inputs = _typed(models)
    targets = _targets(inputs)
    results = _explained(
        inputs, [_Task(each, method, targets[each]) for each in models for method in each.methods]
    )
    found = {
        model: {task.method: each for task, each in results.items() if task.model is model}
        for model in models
    }
    curves = {
        model: visit.of_pair(
            (model, targets[model]), partial(faithfulness.deletion_curves, model, found[model])
        )
        for model in models
    }
    heading.answer(wording.most_faithful({model.name: each for model, each in curves.items()}))
    for model, column in _columns(models).items():
        with column:
            draw(charts.deletion(curves[model], targets[model]))
            st.caption(plain(wording.deletion_effect(curves[model], targets[model])))
            if len(agreement := faithfulness.agreement_table(found[model])):
                with st.expander("How far the methods agree"):
                    st.caption(
                        "1 means that two methods rank the tokens alike, and 0 that their rankings are unrelated."
                    )
                    st.dataframe(agreement, hide_index=True, alt="Rank agreement between methods")
    st.caption(
        "If a method finds the tokens that matter, deleting them soon lowers the probability. So the lowest line is the most faithful."
    )
    _notes(inputs)
    conditions.explain_method(*wording.DEFINITIONS.values(), _advice())


def across_corpus(models: Sequence[NLIModel]) -> None:
    """Draw which kinds of token, and which terms, matter most to each model over the current corpus."""
    opened = current_corpus.current(models, says_time=False)
    method = _method([each for each in METHODS if all(each in model.methods for model in models)], "method")
    # A served model asks before its calls anyway.
    left = [each for each in models if not (each.identity.host or opened.has(("importance", each, method)))]
    rows, hint = len(opened.corpus), "A smaller corpus, or the tiny DA models,"
    if not long_job.may_start(
        opened, (*models, method), f"Explain {rows:,} pairs", rows * USUAL_PASSES[method], left, hint
    ):
        return
    found = {
        model: opened.result(
            ("importance", model, method),
            partial(corpus_importance, model, opened.corpus, method),
            shared=True,
        )
        for model in models
    }
    heading.answer(wording.share_of_names({model.name: each.kinds for model, each in found.items()}))
    for model, column in _columns(models).items():
        with column:
            draw(charts.kinds(found[model].kinds))
            title = f"The most important tokens by {METHOD_TITLES[method].lower()} for {model.name}, over {opened.corpus.title}"
            tables.show(found[model].terms, title, found[model].conditions)
            conditions.show(found[model].conditions)
    st.caption(
        "In the charts, “names” includes dates and numbers, and “negation” means words such as “not” and “never”."
    )


def _typed(models: Sequence[NLIModel]) -> Inputs:
    """Draw the pair's boxes, and return the pair as each model reads it."""
    pair, fixes = pair_input.typed_pair(model.policy for model in models), corrections.in_force()
    return {model: model.tokenize(pair, mask_pair(pair, model.policy, fixes)) for model in models}


def _method(offered: Sequence[Method], setting: str) -> Method:
    return controls.one_of(st.segmented_control, "Method", offered, setting, title=METHOD_TITLES.__getitem__)


def _targets(inputs: Inputs) -> dict[NLIModel, str]:
    """Draw the choice of the label to explain, and return it in each model's words."""
    verdicts = {model: model.verdict(read).label for model, read in inputs.items()}
    labels = dict.fromkeys(label for model in inputs for label in model.labels)
    chosen = controls.one_of(st.selectbox, "Label to explain", [_FIRST, _OWN, *labels], "label", width=230)
    targets = dict(verdicts)
    for model, verdict in verdicts.items():
        wanted = {_FIRST: next(iter(verdicts.values())), _OWN: verdict}.get(chosen, chosen)
        try:
            targets[model] = model.label_like(wanted)
        except DelexError:
            heading.place("notes").caption(
                plain(f"{model.name} has no label like “{wanted}”, so its own verdict is explained.")
            )
    return targets


def _explained(inputs: Inputs, tasks: Sequence[_Task]) -> dict[_Task, Importance]:
    found = {}
    with st.container(), progress_bar() as progress:
        for done, task in enumerate(tasks):
            progress(f"{METHOD_TITLES[task.method]} for {task.model.name}", done, len(tasks))
            compute = partial(
                explain, task.model, inputs[task.model], task.method, task.target, visit.stop_if_replaced
            )
            found[task] = visit.of_pair(task, compute)
    return found


def _columns(models: Sequence[NLIModel]) -> dict[NLIModel, DeltaGenerator]:
    """Draw the page's result as a column for each model, under its name."""
    columns = dict(zip(models, heading.result().columns(len(models), border=True), strict=True))
    for model, column in columns.items():
        column.subheader(plain(model.name), anchor=False)
    return columns


def _notes(inputs: Inputs) -> None:
    warnings = dict.fromkeys(model.warning for model in inputs if model.warning)
    with st.container():
        for note in (*cut_notes({model.name: read for model, read in inputs.items()}), *warnings):
            st.info(plain(note), icon=":material/info:")


def _advice() -> str:
    return wording.which_to_believe(
        read_figures("faithfulness")["models"] | read_figures("encoder-faithfulness")["models"]
    )
