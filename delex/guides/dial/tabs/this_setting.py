"""The Dial's tab that shows what one setting does to the typed pair and to the current corpus."""

from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from delex.corpora.corpus import corpus_title
from delex.display import markup
from delex.display.conditions import cut_notes
from delex.display.text import plain
from delex.guides.dial import masking_sweep, wording
from delex.guides.dial.policy_effects import PolicyEffects, policy_effects
from delex.language.tokens import AnnotatedPair
from delex.masking.masked import MaskedPair
from delex.masking.masker import mask_pair
from delex.masking.policy import LEX, Policy, policy_json
from delex.studies.bias import ledger
from delex.studies.bias import wording as bias_text
from delex.studies.bias.tabs import term_list
from delex.terms.bias_significance import MIN_CLAIMS
from delex.terms.counts import Counts, count_terms
from delex.terms.extraction import index_terms
from delex.ui import waiting
from delex.ui.offers import offered
from delex.ui.state import controls
from delex.ui.state.open_corpus import OpenCorpus
from delex.ui.widgets import (
    conditions,
    corrections,
    current_corpus,
    downloads,
    heading,
    model_choice,
    pair_input,
    pair_list,
)


def show(policy: Policy) -> None:
    """Draw the tab for the dial's setting."""
    pair = pair_input.typed_pair()
    answer = st.container()
    left, right = heading.result().columns([3, 2], border=True)
    _pair(pair, policy, left)
    with right:
        opened = current_corpus.current()
        before, after = _effects(opened, LEX), _effects(opened, policy)
        identical = [row for rows in after.collisions for row in rows]
        counts = _counts(opened.labelled(), policy) if opened.corpus.labels else None
        fates = ledger.ledger(counts, "oaner-ss", "claim", MIN_CLAIMS) if counts else {}
        _figures(before.vocabulary, after.vocabulary, len(identical), fates)
    with answer:
        heading.answer(wording.setting_answer(opened.corpus.title, before, after, fates))
    if counts and any(map(len, fates.values())):
        with st.expander("The leans that this setting removes, leaves and creates"):
            term_list.fates(
                counts, fates, f"{wording.description(policy)} Counted in the claims of {counts.title}"
            )
    if identical and controls.toggle("Read the pairs that became identical", "collisions"):
        pair_list.browse(opened, identical, f"collisions {policy.name}", policy)
    conditions.explain_method(
        wording.EFFECTS_METHOD, bias_text.LEDGER_METHOD, *bias_text.lean_method(MIN_CLAIMS)[:2]
    )


def _pair(pair: AnnotatedPair, policy: Policy, place: DeltaGenerator) -> None:
    """Draw the masked pair in `place`, with the verdict of a model that suits the setting, or how to train one."""
    masked = mask_pair(pair, policy, corrections.in_force())
    with place:
        st.caption(plain(wording.description(policy)))
        st.html(markup.masked_pair(masked))
        _verdict(pair, masked, policy)
        st.html(markup.linking_style(masked))
        st.html(markup.legend(masked))
        content, name = policy_json(policy), f"{policy.name}.json"
        downloads.button(
            "Save this setting", content, name, "policy", icon=":material/download:", type="tertiary"
        )


def _verdict(pair: AnnotatedPair, masked: MaskedPair, policy: Policy) -> None:
    offers = offered().by_name
    given = (model_choice.load(offer) for offer in offers.values() if offer.policy.is_like(policy))
    if not (model := masking_sweep.model_for(policy) or next(given, None)):
        _how_to_train(policy)
        return
    is_offered = model.identity.id in offers  # the sweep's are not, and have no title
    name, tokenized = model.name if is_offered else "a tiny DA model", model.tokenize(pair, masked)
    whose = name if is_offered else f"{name}, not of the models on Compare"
    st.markdown(plain(f"This is the verdict of {whose}:"))
    st.html(markup.verdict(model.verdict(tokenized)))
    is_trained = policy.writes_tags or (model.card and model.card.encoder.policy.is_like(policy))
    how = "It was trained with this setting." if is_trained else "Pseudonyms need no training."
    st.caption(plain(" ".join([model.warning or how, *cut_notes({name: tokenized})])))


def _how_to_train(policy: Policy) -> None:
    opened = current_corpus.whole()
    corpus, said = opened.corpus.whole or opened.corpus, "No model here was trained on this setting."
    if len(corpus.labels) < 2:
        st.caption(f"{said} To train one, choose a corpus with two labels or more on the Data page.")
        return
    command, seconds = masking_sweep.training_of(policy, corpus, opened.arguments)
    folder = "the same folder as your corpus" if opened.is_upload else "the folder that you saved it in"
    st.caption(
        plain(
            f"{said} To train one on {corpus_title(corpus.name)}, save this setting and run this command in {folder}. "
            f"It takes about {waiting.duration(seconds)}, and then this page shows the model's verdict."
        )
    )
    st.code(command, language=None, wrap_lines=True)


def _figures(words_before: int, words: int, identical: int, fates: dict[str, pd.DataFrame]) -> None:
    row = st.container(horizontal=True)
    row.metric(
        "Size of the vocabulary",
        f"{words:,}",
        f"{words - words_before:+,}",
        "off",
        help="How many different words and tags the masked corpus has, and the change from the unmasked one.",
    )
    if not fates:
        st.caption(
            "This corpus has no labels, so we cannot tell which shortcuts masking takes away, or what it loses."
        )
        return
    row.metric(
        "Pairs made identical",
        f"{identical:,}",
        help="Once masked, each of these reads exactly like a pair with another label. No model can get both right.",
    )
    row = st.container(horizontal=True)
    for fate, rows in fates.items():
        row.metric(
            f"Leans {'that remain' if fate == 'left' else fate}",
            f"{len(rows):,}",
            help=plain(bias_text.FATES[fate][1]),
        )
    st.caption(
        "A word or tag leans if it goes with one label unusually often, so a model can use it as a shortcut. "
        "To see how accurate a model is under each setting, open “Trained settings”."
    )


def _effects(opened: OpenCorpus, policy: Policy) -> PolicyEffects:
    compute = partial(policy_effects, opened.corpus.pairs, policy)
    return opened.result(("effects", policy), compute, shared=not policy.terms.own)


def _counts(labelled: OpenCorpus, policy: Policy) -> Counts:
    return labelled.result(
        ("counts", policy),
        lambda work: count_terms(labelled.corpus, index_terms(labelled.corpus.pairs, work, policy)),
        shared=not policy.terms.own,
    )
