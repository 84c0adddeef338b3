"""Turn the masking up and down: one pair, the current corpus, and the models trained along the way."""

from functools import partial

import streamlit as st

from delex.analysis.bias import ledger
from delex.analysis.bias.policy_effects import policy_effects
from delex.masking.masker import mask_pair
from delex.masking.policy import LEX, policy_json
from delex.render import markup
from delex.render.pair_sentences import cut_notes
from delex.render.results import score_charts
from delex.render.results.dial import STOP_TITLES
from delex.render.text import plain
from delex.results import masking_sweep
from delex.terms import bias_significance
from delex.terms.counts import count_terms
from delex.terms.extraction import index_terms
from delex.ui.offers import offered
from delex.ui.state import controls
from delex.ui.views import dial_controls
from delex.ui.views.bias import term_list
from delex.ui.widgets import (
    corrections,
    current_corpus,
    downloads,
    model_choice,
    pair_input,
    pair_list,
    tables,
)
from delex.ui.widgets.drawing import draw

st.title("How much should be masked?", anchor=False)
policy = dial_controls.choose()
view, tab = controls.tabs(["This setting", "Trained settings"], "dialling")

if view == "Trained settings":
    with tab:
        table = masking_sweep.trade_offs()
        for against, column in zip(
            ("FNC-1 score", masking_sweep.FLIPS), st.columns(2, border=True), strict=True
        ):
            with column:
                draw(score_charts.trade_off(table, against, masking_sweep.stop_of(policy)))
        st.caption(
            "A setting is beaten if another is as good in all three figures, and better in one. "
            + (
                "The large mark is the dial's setting."
                if masking_sweep.stop_of(policy)
                else "The dial's setting is not among them."
            )
        )
        table.insert(1, "masks", table["setting"].map(STOP_TITLES))
        tables.show(table, "DA on the same 30,000 FEVER pairs, one seed. Percent; fewer flips are better")
    st.stop()

with tab:
    left, right = st.columns([3, 2], border=True)
    pair_input.example_picker()
    pair, fixes = pair_input.typed_pair(), corrections.in_force()

with left:
    masked = mask_pair(pair, policy, fixes)
    st.html(markup.masked_pair(masked))
    st.html(markup.linking_style(masked))
    given = (model_choice.load(each) for each in offered().by_name.values() if each.policy.is_like(policy))
    if model := masking_sweep.model_for(policy) or next(given, None):
        tokenized = model.tokenize(pair, masked)
        st.html(markup.verdict(model.verdict(tokenized)))
        is_trained = model.card and model.card.encoder.policy.is_like(policy)
        how = (
            "It was trained on this very setting."
            if is_trained or policy.writes_tags
            else "Pseudonyms need no training."
        )
        source = model.warning or how
        st.caption(plain(" ".join([f"From {model.name}.", source, *cut_notes({model.name: tokenized})])))
    else:
        st.caption("No model here was trained on this setting. Save its policy, and train one:")
        st.code(masking_sweep.command_for(policy), language=None, wrap_lines=True)
    name = f"{policy.name}.json"
    downloads.button(name, policy_json(policy), name, "policy", icon=":material/download:", type="tertiary")

with right:
    opened = current_corpus.current()
    before, after = (
        opened.result(("effects", p), partial(policy_effects, opened.corpus.pairs, p), shared=not p.terms.own)
        for p in (LEX, policy)
    )
    colliding = [row for rows in after.collisions for row in rows]
    figures = st.container(horizontal=True)
    figures.metric("Vocabulary", f"{after.vocabulary:,}", f"{after.vocabulary - before.vocabulary:+,}", "off")
    figures.metric(
        "Collisions", f"{len(colliding):,}", help="Pairs with different labels that masking makes identical."
    )
    if not opened.corpus.labels:
        st.caption("Collisions and biases need labels, and this corpus has none.")
        st.stop()
    labelled = opened.labelled()
    counts = labelled.result(
        ("counts", policy),
        lambda work: count_terms(labelled.corpus, index_terms(labelled.corpus.pairs, work, policy)),
        shared=not policy.terms.own,
    )
    fates = ledger.ledger(counts, "oaner-ss", "claim", bias_significance.MIN_CLAIMS)
    figures = st.container(horizontal=True)
    for fate, rows in fates.items():
        figures.metric(f"Biases {fate}", f"{len(rows):,}")

with tab:
    with st.expander("The bias ledger"):
        for fate, rows in fates.items():
            if len(rows):
                term_list.listing(counts, rows, f"Biases {fate} by {policy.name}, in claims. {counts.title}")
        st.caption("A bias is a term of the claims that leans to a label more than chance would.")
    if colliding and controls.toggle("Read the collisions", "collisions"):
        pair_list.browse(opened, colliding, f"collisions {policy.name}", policy)
