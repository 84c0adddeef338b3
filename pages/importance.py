"""Which tokens two models relied on, by three methods, and whether to believe each."""

from functools import partial

import streamlit as st

from delex.analysis import faithfulness
from delex.analysis.importance import DEFINITIONS, METHOD_TITLES, alignment, explain
from delex.analysis.reliance import reliance
from delex.masking.masker import mask_pair
from delex.nli.judge import METHODS
from delex.nli.model import Model
from delex.ui import corrections, current_corpus, markup, model_choice, pair_input, probe_charts, tables
from delex.ui.text import plain

st.title("Which tokens mattered?", anchor=False)
with st.container(horizontal=True):
    pair_input.example_picker()
    models = model_choice.choose_two()
    label_place = st.container(width=190)
pair, fixes = pair_input.typed_pair(), corrections.current()
reads = [model.read(pair, mask_pair(pair, model.policy, fixes)) for model in models]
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
    with st.spinner("Explaining…"):
        explained = [
            {method: explain(model, read, method, target) for method in model.methods}
            for model, read in zip(models, reads, strict=True)
        ]

if tokens.open:
    tokens.html(markup.signed_legend(target))
    for model, found, column in zip(models, explained, tokens.columns(len(models), border=True), strict=True):
        prediction = next(iter(found.values())).prediction
        column.subheader(plain(model.name), anchor=False)
        column.html(markup.verdict(prediction))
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
    tokens.caption(
        "Integrated gradients start from a baseline with a zero vector for every word. Occlusion deletes one token at a time."
    )

if aligned.open:
    for model, read, column in zip(models, reads, aligned.columns(len(models), border=True), strict=True):
        with column:
            st.subheader(plain(model.name), anchor=False)
            if isinstance(model, Model) and all(read.words):
                probe_charts.heatmap(read, alignment(model, read))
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
            probe_charts.deletion(faithfulness.deletion_curves(model, found), model.label_like(target))
            if len(agreement := faithfulness.agreement_table(found)):
                st.dataframe(agreement, hide_index=True, alt="Rank agreement between methods")

if across.open:
    with across:
        opened = current_corpus.current()
        shared = [method for method in METHODS if all(method in model.methods for model in models)]
        method = st.segmented_control(
            "Method", shared, default=shared[0], required=True, format_func=METHOD_TITLES.__getitem__
        )
        for model, column in zip(models, st.columns(len(models), border=True), strict=True):
            with column:
                st.subheader(plain(model.name), anchor=False)
                found_across = opened.result(
                    ("reliance", model, method), partial(reliance, model, opened.corpus.pairs, method)
                )
                probe_charts.kinds(found_across.kinds)
                tables.show(found_across.terms, f"Top terms by {method}. {opened.corpus.title}: {model.name}")
        st.caption("Names here are all that OA-NER would mask, dates and numbers included.")
