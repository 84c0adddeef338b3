"""Which tokens two models relied on, by three methods, and whether to believe each."""

from functools import partial

import streamlit as st

from delex.analysis.attribution import faithfulness
from delex.analysis.attribution.corpus_importance import corpus_importance
from delex.analysis.attribution.importance import DEFINITIONS, METHOD_TITLES, Importance, explain
from delex.masking.masker import mask_pair
from delex.nli.interface import METHODS, Method
from delex.render import attribution_charts, markup
from delex.render.text import plain
from delex.ui.widgets import corrections, current_corpus, encoder_status, model_choice, pair_input, tables
from delex.ui.widgets.drawing import draw

st.title("Which tokens mattered?", anchor=False)
with st.container(horizontal=True):
    pair_input.example_picker()
    models = model_choice.choose_two()
    label_place = st.container(width=190)
encoder_status.show()
pair, fixes = pair_input.typed_pair(model.policy for model in models), corrections.current()
reads = [model.tokenize(pair, mask_pair(pair, model.policy, fixes)) for model in models]
chosen = label_place.selectbox(
    "Label to explain",
    models[0].labels,
    None,
    key="label",
    bind="query-params",
    placeholder="First model's verdict",
)
target = chosen or models[0].verdict(reads[0]).label

views = ["Tokens", "Alignment", "Faithfulness", "Across the corpus"]
tokens, aligned, faithful, across = st.tabs(views, key="importance", on_change="rerun", bind="query-params")

if tokens.open or faithful.open:
    explained: list[dict[Method, Importance]] = [{} for _ in models]
    tasks = [(place, method) for place, model in enumerate(models) for method in model.methods]
    with current_corpus.progress_bar() as progress:
        for done, (place, method) in enumerate(tasks):
            progress(f"{METHOD_TITLES[method]} for {models[place].name}", done, len(tasks))
            explained[place][method] = explain(models[place], reads[place], method, target)

if tokens.open:
    tokens.html(markup.signed_legend(target))
    for model, found, column in zip(models, explained, tokens.columns(len(models), border=True), strict=True):
        prediction = next(iter(found.values())).prediction
        column.subheader(plain(model.name), anchor=False)
        column.html(markup.verdict(prediction))
        for cut in next(iter(found.values())).read.cuts:
            column.caption(f"It read {cut}.")
        for method, each in found.items():
            subject = (
                ""
                if method == "attention"
                else f" for *{plain(each.target)}* ({prediction.probabilities[each.target]:.0%})"
            )
            column.markdown(f"**{METHOD_TITLES[method]}**{subject}", help=DEFINITIONS[method])
            column.html(markup.shaded_pair(each) + markup.top_words("Highest", each.top()))
            if not each.has_converged:
                column.warning(
                    f"These did not converge: their sum misses the change in probability by {abs(each.error):.2f}."
                )
    baselines = " or ".join(dict.fromkeys(model.baseline for model in models))
    tokens.caption(
        f"Integrated gradients start from a baseline with {baselines}. Occlusion deletes one token at a time."
    )

if aligned.open:
    for model, read, column in zip(models, reads, aligned.columns(len(models), border=True), strict=True):
        with column:
            st.subheader(plain(model.name), anchor=False)
            if "attention" in model.methods and all(read.words):
                draw(attribution_charts.heatmap(read, model.attention(read).alignment))
                if len(read.words[1]) > attribution_charts.HEATMAP_ROWS:
                    st.caption(
                        f"The {attribution_charts.HEATMAP_ROWS} most attended of {len(read.words[1])} evidence tokens. "
                        "Point at a cell for its context."
                    )
                st.caption(model.aggregation)
            else:
                st.info("This model does not align the claim with the evidence.")

if faithful.open:
    faithful.write(
        "A method that finds what the model relied on makes the probability fall faster than random deletion does."
    )
    for model, found, column in zip(
        models, explained, faithful.columns(len(models), border=True), strict=True
    ):
        with column:
            st.subheader(plain(model.name), anchor=False)
            draw(
                attribution_charts.deletion(
                    faithfulness.deletion_curves(model, found), model.label_like(target)
                )
            )
            if len(agreement := faithfulness.agreement_table(found)):
                st.dataframe(agreement, hide_index=True, alt="Rank agreement between methods")

if across.open:
    with across:
        opened = current_corpus.current(models)
        shared = [method for method in METHODS if all(method in model.methods for model in models)]
        method = st.segmented_control(
            "Method", shared, default=shared[0], required=True, format_func=METHOD_TITLES.__getitem__
        )
        for model, column in zip(models, st.columns(len(models), border=True), strict=True):
            with column:
                st.subheader(plain(model.name), anchor=False)
                found_across = opened.result(
                    ("reliance", model, method),
                    partial(corpus_importance, model, opened.corpus.pairs, method),
                )
                draw(attribution_charts.kinds(found_across.kinds))
                tables.show(found_across.terms, f"Top terms by {method}. {opened.corpus.title}: {model.name}")
        st.caption("Names here are all that OA-NER would mask, dates and numbers included.")
