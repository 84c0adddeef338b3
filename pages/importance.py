"""Which tokens two models relied on, by three methods, and whether to believe each."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import streamlit as st

from delex.display import markup
from delex.display.conditions import cut_notes
from delex.display.text import plain
from delex.errors import DelexError
from delex.masking.masker import mask_pair
from delex.nli.attribution.importance import METHOD_TITLES, Importance, explain
from delex.nli.interface import METHODS, Method
from delex.shipped.figures import read_figures
from delex.studies.importance import charts as attribution_charts
from delex.studies.importance import faithfulness
from delex.studies.importance import wording as importance_text
from delex.studies.importance.corpus_importance import USUAL_PASSES, corpus_importance
from delex.ui.progress import progress_bar
from delex.ui.state import controls, visit
from delex.ui.widgets import (
    conditions,
    corrections,
    current_corpus,
    heading,
    long_job,
    model_choice,
    pair_input,
    tables,
)
from delex.ui.widgets.drawing import draw

_FIRST, _OWN = "First model's verdict", "Each model's own verdict"
_BY_TRUST: tuple[Method, ...] = ("occlusion", "integrated-gradients", "attention")
_BY_SPEED: tuple[Method, ...] = ("attention", "occlusion", "integrated-gradients")

heading.show(
    "Which tokens mattered?",
    "A token is a word, a punctuation mark, or a tag that hides a name. This page shades each token by how much it "
    "mattered to a model's verdict, as measured by three different methods.",
    *("verdict", "masking", "tag", "OA-NER", "OA-NER+SS", "pseudonym", "encoder", "DA", "FEVER"),
)
models = model_choice.choose_two()
pair, fixes = pair_input.typed_pair(model.policy for model in models), corrections.in_force()
inputs = [model.tokenize(pair, mask_pair(pair, model.policy, fixes)) for model in models]
predictions = [model.verdict(each) for model, each in zip(models, inputs, strict=True)]
verdicts = [each.label for each in predictions]
labels = dict.fromkeys(label for model in models for label in model.labels)
chosen = controls.one_of(st.selectbox, "Label to explain", [_FIRST, _OWN, *labels], "label", width=230)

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
    with progress_bar() as progress, ThreadPoolExecutor(1) as meanwhile:
        for (
            place,
            method,
        ) in tasks:  # the encoder loads more for its first gradients, which occlusion can overlap
            if method == "integrated-gradients":
                meanwhile.submit(models[place].embedded, inputs[place])
        for done, (place, method) in enumerate(tasks):
            progress(f"{METHOD_TITLES[method]} for {models[place].name}", done, len(tasks))
            compute = partial(
                explain, models[place], inputs[place], method, targets[place], visit.stop_if_replaced
            )
            yield place, method, visit.of_pair((models[place], method, targets[place]), compute)


shipped = read_figures("faithfulness")["models"] | read_figures("encoder-faithfulness")["models"]
advice = importance_text.which_to_believe(shipped)

if tokens:
    tab.markdown(plain(advice))
    tab.html(markup.signed_legend(targets))
    slots, leads = [], []
    for model, prediction, column in zip(
        models, predictions, tab.columns(len(models), border=True), strict=True
    ):
        column.subheader(plain(model.name), anchor=False)
        column.html(markup.verdict(prediction))
        leads.append(column.empty())
        slots.append({method: column.container() for method in _BY_TRUST if method in model.methods})
    for place, method, each in explained():
        share = each.prediction.probabilities[each.target]
        subject = (
            ": where it looked, whatever the label"
            if method == "attention"
            else f" for *{plain(each.target)}* ({share:.0%})"
        )
        slot = slots[place][method]
        if method == next(iter(slots[place])):
            leads[place].markdown(f"**{plain(importance_text.most_important(each, method))}**")
        slot.markdown(f"**{METHOD_TITLES[method]}**{subject}", help=importance_text.DEFINITIONS[method])
        slot.html(markup.shaded_pair(each) + markup.top_words("Most important words", each.top()))
        if not each.has_converged:
            slot.warning(
                f"These scores are only rough: they should add up to the change in probability, and miss it by {100 * abs(each.error):.0f} points."
            )
    tab.html(markup.legend(*(each.masked for each in inputs)))
    with tab.expander("How this is measured"):
        blanks = (
            f"For {model.name}, a blank word is {model.baseline}."
            for model in models
            if "integrated-gradients" in model.methods
        )
        for paragraph in (*importance_text.DEFINITIONS.values(), " ".join(blanks)):
            st.markdown(plain(paragraph))

if aligned:
    tab.write(
        "To check a claim, a model must match its words with those of the evidence. These grids show which words it "
        "matched, by its attention. A good match joins words that speak of the same thing."
    )
    for model, tokenized, column in zip(models, inputs, tab.columns(len(models), border=True), strict=True):
        with column:
            st.subheader(plain(model.name), anchor=False)
            if "attention" in model.methods and all(tokenized.words):
                attention = model.attention(tokenized).alignment
                st.markdown(f"**{plain(importance_text.strongest_alignment(tokenized, attention))}**")
                with st.container(key=f"scrolling-{models.index(model)}"):
                    draw(attribution_charts.heatmap(tokenized, attention))
                st.caption(
                    "The stronger a cell's colour, the more the model looked from that token of the claim at that token of the evidence."
                )
                if len(tokenized.words[1]) > attribution_charts.HEATMAP_ROWS:
                    st.caption(
                        f"These are the {attribution_charts.HEATMAP_ROWS} of the evidence's {len(tokenized.words[1])} "
                        "tokens that it looked at most. Point at a cell to see the words around one."
                    )
                st.expander("How this is measured").write(model.aggregation)
            else:
                st.info("This model does not show which tokens it looked at.")
    tab.html(markup.legend(*(each.masked for each in inputs)))

if faithful:
    tab.write(
        "To test a method, we delete the tokens that it calls most important. If it is right, the model soon loses "
        "confidence, so the lowest line is the most faithful method."
    )
    results = {(place, method): each for place, method, each in explained()}
    for place, column in enumerate(tab.columns(len(models), border=True)):
        model, target = models[place], targets[place]
        found = {method: results[place, method] for method in model.methods}
        with column:
            st.subheader(plain(model.name), anchor=False)
            curves = visit.of_pair((model, target), partial(faithfulness.deletion_curves, model, found))
            st.markdown(f"**{plain(importance_text.most_faithful(curves, target))}**")
            draw(attribution_charts.deletion(curves, target))
            if len(agreement := faithfulness.agreement_table(found)):
                with st.expander("How far the methods agree"):
                    st.caption(
                        "1 means that two methods rank the tokens alike, and 0 that their rankings are unrelated."
                    )
                    st.dataframe(agreement, hide_index=True, alt="Rank agreement between methods")
    tab.caption(plain(advice))

if across:
    with tab:
        st.write(
            "Here we explain every pair of a corpus, to see which tokens matter most overall, and how much of that goes "
            "to names. Attention is the quickest method, and the Faithfulness tab shows how far to trust each."
        )
        opened = current_corpus.current(models, says_time=False)
        shared = [method for method in METHODS if all(method in model.methods for model in models)]
        method = controls.one_of(
            st.segmented_control, "Method", shared, "method", title=METHOD_TITLES.__getitem__
        )
        # A served model asks before its calls anyway.
        left = [
            each for each in models if not (each.identity.host or opened.has(("importance", each, method)))
        ]
        rows, hint = len(opened.corpus), "A smaller corpus, or the tiny DA models,"
        if not long_job.may_start(
            opened, (*models, method), f"Explain {rows:,} pairs", rows * USUAL_PASSES[method], left, hint
        ):
            st.stop()
        for model, column in zip(models, st.columns(len(models), border=True), strict=True):
            with column:
                st.subheader(plain(model.name), anchor=False)
                found_across = opened.result(
                    ("importance", model, method),
                    partial(corpus_importance, model, opened.corpus, method),
                    shared=True,
                )
                st.markdown(f"**{plain(importance_text.share_of_names(found_across.kinds))}**")
                draw(attribution_charts.kinds(found_across.kinds))
                tables.show(
                    found_across.terms,
                    f"The most important tokens by {METHOD_TITLES[method].lower()} for {model.name}, over {opened.corpus.title}",
                    found_across.conditions,
                )
                conditions.show(found_across.conditions)
        st.caption(
            "In the charts, “names” includes dates and numbers, and “negation” means words such as “not” and “never”."
        )
