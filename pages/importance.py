"""Which tokens two models relied on, by three methods, and whether to believe each."""

from collections.abc import Iterator
from functools import partial

import streamlit as st

from delex.analysis.attribution import faithfulness
from delex.analysis.attribution.corpus_importance import corpus_importance
from delex.analysis.attribution.importance import DEFINITIONS, METHOD_TITLES, Importance, explain
from delex.analysis.evaluation.comparison import cut_notes
from delex.errors import DelexError
from delex.masking.masker import mask_pair
from delex.nli.interface import METHODS, Method
from delex.render import attribution_charts, markup
from delex.render.text import plain
from delex.ui.progress import progress_bar
from delex.ui.state import controls, visit
from delex.ui.widgets import (
    conditions,
    corrections,
    current_corpus,
    encoder_status,
    model_choice,
    pair_input,
    tables,
)
from delex.ui.widgets.drawing import draw

_FIRST, _OWN = "First model's verdict", "Each model's own verdict"
_BY_SPEED: tuple[Method, ...] = ("attention", "occlusion", "integrated-gradients")

st.title("Which tokens mattered?", anchor=False)
with st.container(horizontal=True):
    pair_input.example_picker()
    models = model_choice.choose_two()
    label_place = st.container(width=230)
encoder_status.show()
pair, fixes = pair_input.typed_pair(model.policy for model in models), corrections.in_force()
inputs = [model.tokenize(pair, mask_pair(pair, model.policy, fixes)) for model in models]
predictions = [model.verdict(each) for model, each in zip(models, inputs, strict=True)]
verdicts = [each.label for each in predictions]
labels = dict.fromkeys(label for model in models for label in model.labels)
chosen = controls.one_of(label_place.selectbox, "Label to explain", [_FIRST, _OWN, *labels], "label")

targets = []
with st.container():
    for model, verdict in zip(models, verdicts, strict=True):
        wanted = {_FIRST: verdicts[0], _OWN: verdict}.get(chosen, chosen)
        try:
            targets.append(model.label_like(wanted))
        except DelexError:
            targets.append(verdict)
            st.info(plain(f"{model.name} has no label like “{wanted}”, so its own verdict is explained."))
    warnings = list(dict.fromkeys(model.warning for model in models if model.warning))
    for note in cut_notes({model.name: each for model, each in zip(models, inputs, strict=True)}) + warnings:
        st.info(plain(note), icon=":material/info:")

views = ["Tokens", "Alignment", "Faithfulness", "Across the corpus"]
view, tab = controls.tabs(views, "importance")
tokens, aligned, faithful, across = (view == each for each in views)


def explained() -> Iterator[tuple[int, Method, Importance]]:
    """Each model's importance by each of its methods, with the model's place. The quick ones come first."""
    tasks = [(place, method) for method in _BY_SPEED for place, m in enumerate(models) if method in m.methods]
    with progress_place, progress_bar() as progress:
        for done, (place, method) in enumerate(tasks):
            progress(f"{METHOD_TITLES[method]} for {models[place].name}", done, len(tasks))
            compute = partial(explain, models[place], inputs[place], method, targets[place])
            yield place, method, visit.of_pair((models[place], method, targets[place]), compute)


progress_place = tab.container()

if tokens:
    tab.html(markup.signed_legend(targets))
    slots = []
    for model, prediction, column in zip(
        models, predictions, tab.columns(len(models), border=True), strict=True
    ):
        column.subheader(plain(model.name), anchor=False)
        column.html(markup.verdict(prediction))
        slots.append({method: column.container() for method in model.methods})
    for place, method, each in explained():
        share = each.prediction.probabilities[each.target]
        subject = "" if method == "attention" else f" for *{plain(each.target)}* ({share:.0%})"
        slot = slots[place][method]
        slot.markdown(f"**{METHOD_TITLES[method]}**{subject}", help=DEFINITIONS[method])
        slot.html(markup.shaded_pair(each) + markup.top_words("Highest", each.top()))
        if not each.has_converged:
            slot.warning(
                f"These did not converge: their sum misses the change in probability by {abs(each.error):.2f}."
            )
    baselines = " or ".join(dict.fromkeys(m.baseline for m in models if "integrated-gradients" in m.methods))
    tab.caption(
        f"Integrated gradients start from a baseline with {baselines}. " * bool(baselines)
        + "Occlusion deletes one token at a time."
    )

if aligned:
    for model, tokenized, column in zip(models, inputs, tab.columns(len(models), border=True), strict=True):
        with column:
            st.subheader(plain(model.name), anchor=False)
            if "attention" in model.methods and all(tokenized.words):
                draw(attribution_charts.heatmap(tokenized, model.attention(tokenized).alignment))
                if len(tokenized.words[1]) > attribution_charts.HEATMAP_ROWS:
                    st.caption(
                        f"The {attribution_charts.HEATMAP_ROWS} most attended of {len(tokenized.words[1])} evidence tokens. "
                        "Point at a cell for its context."
                    )
                st.caption(model.aggregation)
            else:
                st.info("This model does not align the claim with the evidence.")

if faithful:
    tab.write(
        "A method that finds what the model relied on makes the probability fall faster than random deletion does."
    )
    results = {(place, method): each for place, method, each in explained()}
    for place, column in enumerate(tab.columns(len(models), border=True)):
        model, target = models[place], targets[place]
        found = {method: results[place, method] for method in model.methods}
        with column:
            st.subheader(plain(model.name), anchor=False)
            curves = visit.of_pair((model, target), partial(faithfulness.deletion_curves, model, found))
            draw(attribution_charts.deletion(curves, target))
            if len(agreement := faithfulness.agreement_table(found)):
                st.dataframe(agreement, hide_index=True, alt="Rank agreement between methods")

if across:
    with tab:
        opened = current_corpus.current(models)
        shared = [method for method in METHODS if all(method in model.methods for model in models)]
        method = controls.one_of(
            st.segmented_control, "Method", shared, "method", title=METHOD_TITLES.__getitem__
        )
        for model, column in zip(models, st.columns(len(models), border=True), strict=True):
            with column:
                st.subheader(plain(model.name), anchor=False)
                found_across = opened.result(
                    ("importance", model, method),
                    partial(corpus_importance, model, opened.corpus, method),
                    shared=True,
                )
                draw(attribution_charts.kinds(found_across.kinds))
                tables.show(
                    found_across.terms,
                    f"Top terms by {method}. {opened.corpus.title}: {model.name}",
                    found_across.conditions,
                )
                conditions.show(found_across.conditions)
        st.caption("Names here are all that OA-NER would mask, dates and numbers included.")
