"""One pair under the three maskings, judged and explained."""

import streamlit as st

from delex.analysis.acquaintance import seen_in
from delex.analysis.comparison import compare
from delex.analysis.importance import DEFINITIONS
from delex.experiments.bias_counts import training_counts
from delex.masking.policy import TITLES
from delex.ui import charts, corrections, markup, model_choice, pair_input
from delex.ui.text import plain

_MOST_ENTITIES = 40
_HELP = {
    "lex": "The text as typed. A lexicalized model reads the names themselves.",
    "oaner": "Overlap-aware named entity recognition: names, dates and numbers become tags.",
    "oaner-ss": "As OA-NER, and nouns and verbs become their WordNet supersense.",
}

st.title("Does the verdict depend on the names?", anchor=False)
with st.container(horizontal=True):
    example = pair_input.example_picker()
    models = model_choice.choose_family()
pair = pair_input.typed_pair()
comparison = compare(pair, models, corrections.current())

is_default = all(model.name in model_choice.DEFAULTS for model in models.values())
shows = f"  \n{plain(example.caption)}" if example and is_default and not corrections.current() else ""
st.markdown(f"**{plain(comparison.agreement)}**{shows}")
for note in comparison.notes:
    st.info(note, icon=":material/info:")

columns = st.columns(len(comparison.masked), border=True)
linked = comparison.masked["oaner-ss"]
st.html(markup.linking_style(linked))
for (masking, masked), column in zip(comparison.masked.items(), columns, strict=True):
    with column:
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            st.subheader(
                plain(TITLES.get(masking, masking)), anchor=False, help=_HELP.get(masking), width="content"
            )
            with st.popover("Copy", icon=":material/content_copy:", type="tertiary"):
                st.code(f"{masked.claim}\n{masked.evidence}", language=None, wrap_lines=True)
        st.html(markup.masked_pair(masked, linked if masking in TITLES else None))
        if masking not in models:
            st.caption(f"No model here has this masking. Train one with `delex train --masking {masking}`.")
            continue
        prediction = comparison.predictions[masking]
        st.html(markup.verdict(prediction))
        charts.label_bars(prediction.probabilities, "Probability")
        if attended := comparison.attended.get(masking):
            st.caption("Shaded by attention", help=DEFINITIONS["attention"])
            st.html(markup.shaded_pair(attended) + markup.top_words("Most attended", attended.top()))
        st.caption(model_choice.model_note(models[masking]))

st.html(markup.legend())
corrections.editor(pair, comparison.masked["oaner"])
counts = training_counts(next(iter(models.values())))
if counts and (seen := seen_in(counts, comparison.masked["oaner"])):
    st.subheader("These entities in the training data", anchor=False)
    st.html(markup.label_shares([*seen[:_MOST_ENTITIES], ("(all pairs)", counts.totals)]))
    more = f" The first {_MOST_ENTITIES} of {len(seen):,}." if len(seen) > _MOST_ENTITIES else ""
    st.caption(f"Pairs of {plain(counts.title)} that name each, on either side.{more}")
st.caption("These are small research models that are often wrong. They are not fact checkers.")
