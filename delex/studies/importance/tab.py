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
from delex.masking.masked import MaskedPair
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER
from delex.nli.attribution.importance import METHOD_TITLES, NOTICEABLE, Importance, explain
from delex.nli.inputs import ModelInput
from delex.nli.interface import METHODS, Method, NLIModel
from delex.studies.importance import charts, faithfulness, wording
from delex.studies.importance.corpus_importance import USUAL_PASSES, corpus_importance
from delex.ui.progress import progress_bar
from delex.ui.state import controls, visit
from delex.ui.widgets import conditions, corrections, current_corpus, heading, long_job, pair_input, tables
from delex.ui.widgets.drawing import draw

_OWN = "Each model's own verdict"
_BY_TRUST: tuple[Method, ...] = ("occlusion", "integrated-gradients", "attention")

Inputs = dict[NLIModel, ModelInput]


class _Task(NamedTuple):
    """One explanation to work out."""

    model: NLIModel
    method: Method
    target: str | None


def tokens(models: Sequence[NLIModel]) -> None:
    """Draw the typed pair as each model read it, shaded by one method."""
    masked, inputs = _typed(models)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        method = _method([each for each in _BY_TRUST if any(each in model.methods for model in models)], "by")
        targets = {} if method == "attention" else _targets(inputs)
    tasks = [
        _Task(each, method if method in each.methods else "occlusion", targets.get(each)) for each in models
    ]
    explained = {task.model: scores for task, scores in _explained(inputs, tasks).items()}
    heading.answer(wording.answer({model.name: explained[model] for model in models}, masked))
    for model, column in _columns(models).items():
        scores = explained[model]
        with column:
            st.html(markup.verdict(scores.prediction))
            if note := wording.other_label_note(scores):
                st.markdown(plain(note))
            st.html(markup.shaded_pair(scores))
            if scores.method != method:
                st.caption(
                    f"This model does not offer {METHOD_TITLES[method].lower()}, so these shades are by occlusion."
                )
            if said := wording.without_top_word(scores, masked):
                st.caption(plain(said))
            if scores.method != "attention" and not scores.is_flat:
                st.html(f'<div class="dx-small">{markup.signed_legend([scores.target])}</div>')
            if not scores.has_converged:
                st.warning(
                    f"These scores are only rough: they should add up to the change in probability, and miss it by {100 * abs(scores.error):.0f} points."
                )
    st.html(markup.legend(*(read.masked for read in inputs.values())))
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
        wording.ADVICE,
    )


def alignment(models: Sequence[NLIModel]) -> None:
    """Draw each model's attention from the claim's tokens to the evidence's."""
    _, inputs = _typed(models)
    attention = {
        model: model.attention(read).alignment
        for model, read in inputs.items()
        if "attention" in model.methods and all(read.words)
    }
    for model in list(attention)[:1]:
        heading.answer(wording.strongest_alignment(model.name, inputs[model], attention[model]))
    for model, column in _columns(models).items():
        with column:
            if model not in attention:
                st.info("This model does not show which tokens it looked at.")
                continue
            with st.container(key=f"scrolling-{models.index(model)}"):
                draw(charts.heatmap(inputs[model], attention[model]))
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
    conditions.explain_method(*dict.fromkeys(model.aggregation for model in attention))


def deletions(models: Sequence[NLIModel]) -> None:
    """Draw how each model's verdict fades as the tokens that each method ranks first are deleted."""
    _, inputs = _typed(models)
    targets = _targets(inputs)
    tasks = [_Task(model, method, targets[model]) for model in models for method in model.methods]
    explained, curves = _explained(inputs, tasks), {}
    for model in models:
        by_method = {task.method: explained[task] for task in tasks if task.model is model}
        curves[model] = visit.of_pair(
            (model, targets[model]), partial(faithfulness.deletion_curves, model, by_method)
        )
    heading.answer(wording.most_faithful({model.name: each for model, each in curves.items()}))
    for model, column in _columns(models).items():
        with column:
            draw(charts.deletion(curves[model], targets[model]))
            st.caption(plain(wording.deletion_effect(curves[model], targets[model])))
    st.caption(
        "If a method finds the tokens that matter, deleting them soon lowers the probability. So the lowest line is the most faithful."
    )
    _notes(inputs)
    conditions.explain_method(*wording.DEFINITIONS.values(), wording.ADVICE)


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
    summed = {
        model: opened.result(
            ("importance", model, method),
            partial(corpus_importance, model, opened.corpus, method),
            shared=True,
        )
        for model in models
    }
    heading.answer(wording.share_of_names({model.name: each.kinds for model, each in summed.items()}))
    for model, column in _columns(models).items():
        with column:
            draw(charts.kinds(summed[model].kinds))
            title = f"The most important tokens by {METHOD_TITLES[method].lower()} for {model.name}, over {opened.corpus.title}"
            tables.show(summed[model].terms, title, summed[model].conditions)
            conditions.show(summed[model].conditions)
    st.caption(
        "In the charts, “names” includes dates and numbers, and “negation” means words such as “not” and “never”."
    )


def _typed(models: Sequence[NLIModel]) -> tuple[MaskedPair, Inputs]:
    """Draw the pair's boxes, and return the pair under OA-NER and as each model reads it."""
    pair, fixes = pair_input.typed_pair(model.policy for model in models), corrections.in_force()
    inputs = {model: model.tokenize(pair, mask_pair(pair, model.policy, fixes)) for model in models}
    return mask_pair(pair, OANER, fixes), inputs


def _method(offered: Sequence[Method], setting: str) -> Method:
    return controls.one_of(st.segmented_control, "Method", offered, setting, title=METHOD_TITLES.__getitem__)


def _targets(inputs: Inputs) -> dict[NLIModel, str]:
    """Draw the choice of the label to explain, and return it in each model's words."""
    labels = dict.fromkeys(label for model in inputs for label in model.labels)
    chosen = controls.one_of(st.selectbox, "Label to explain", [_OWN, *labels], "label", width=230)
    targets = {model: model.verdict(read).label for model, read in inputs.items()}
    for model in () if chosen == _OWN else inputs:
        try:
            targets[model] = model.label_like(chosen)
        except DelexError:
            note = f"{model.name} has no label like “{chosen}”, so its own verdict is explained."
            heading.place("notes").caption(plain(note))
    return targets


def _explained(inputs: Inputs, tasks: Sequence[_Task]) -> dict[_Task, Importance]:
    explained = {}
    with st.container(), progress_bar() as progress:
        for done, task in enumerate(tasks):
            progress(f"{METHOD_TITLES[task.method]} for {task.model.name}", done, len(tasks))
            compute = partial(
                explain, task.model, inputs[task.model], task.method, task.target, visit.stop_if_replaced
            )
            explained[task] = visit.of_pair(task, compute)
    return explained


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
