"""One pair under the three maskings, judged and explained."""

from contextlib import suppress
from functools import partial

import streamlit as st

from delex.corpora.corpus import corpus_title, whole_name
from delex.corpora.labels import NO_LABEL
from delex.display import markup
from delex.display.text import plain, shortened
from delex.errors import DelexError
from delex.guides.compare import wording
from delex.guides.compare.comparison import compare, first_disagreement
from delex.guides.compare.tabs import tag_menu
from delex.masking.masker import mask_pair
from delex.masking.policy import PRESETS
from delex.nli.interface import NLIModel, Prediction
from delex.nli.persistence import missing_counts
from delex.studies.bias.training_counts import seen_in
from delex.studies.importance.wording import DEFINITIONS
from delex.ui.offers import ENCODER_MODELS, PAPER_MODELS, offered
from delex.ui.state import visit
from delex.ui.widgets import corrections, heading, model_choice, pair_input
from delex.vocabulary import GlossaryWord, masking_title
from delex.workspace import TypedPair

_MOST_ENTITIES = 40
_FAMILIES = {"da": "the small DA models", "adapter": "the encoder"}
_WORDS: dict[str, GlossaryWord] = {
    "lex": "masking",
    "oaner": "OA-NER",
    "oaner-ss": "OA-NER+SS",
    "pseudonyms": "pseudonym",
}


def verdict_on(typed: TypedPair, model: NLIModel) -> Prediction:
    pair = pair_input.annotated(typed, [model.policy])
    return model.verdict(model.tokenize(pair, mask_pair(pair, model.policy, typed.corrections)))


def what_differs(old: TypedPair, new: TypedPair) -> str:
    sides = (old.claim, new.claim), (old.evidence, new.evidence)
    texts = [f"“{shortened(was, 140)}”" for was, now in sides if was != now]
    return " · ".join(texts) or f"the same text, with {'other' if old.corrections else 'no'} corrections"


workspace = visit.workspace()
heading.show(
    "Does the verdict depend on the names?",
    "A model reads a claim and its evidence, and gives a verdict: the evidence supports the claim, refutes it, or is "
    "not enough to tell. Here one model reads the text as you typed it, and others read it with names hidden behind tags.",
    *(
        "label",
        "masking",
        "tag",
        "OA-NER",
        "OA-NER+SS",
        "pseudonym",
        "recognizer",
        "token",
        "encoder",
        "DA",
        "ESIM",
    ),
    *("FEVER", "FNC-1", "MNLI"),
)
example, offers = pair_input.example(), model_choice.choose_family()
policies = [offer.policy for offer in offers.values()]
pair, fixes = pair_input.typed_pair(policies), corrections.in_force()

# The masks are drawn before any model is loaded.
summary = st.container()
maskings = {policy.name: mask_pair(pair, policy, fixes) for policy in (*PRESETS.values(), *policies)}
with st.container(horizontal=True, vertical_alignment="center"):
    st.caption(
        "Click a tag, or press Enter on it, to show its words to the model or to correct it.", width="content"
    )
    corrections.add_entity(pair)
    tag_menu.attach(maskings.values())
columns = dict(zip(maskings, heading.result().columns(len(maskings), border=True), strict=True))
linked = maskings["oaner-ss"]
st.html(markup.linking_style(linked) + markup.linking_style(maskings.get("pseudonyms", linked)))
for masking, masked in maskings.items():
    with columns[masking]:
        meaning = heading.meaning(_WORDS.get(masking, "masking"))
        st.subheader(plain(masking_title(masking)), anchor=False, help=meaning)
        st.html(markup.masked_pair(masked, linked if masking in PRESETS else None, has_menu=True))
        with st.popover("Copy this text", icon=":material/content_copy:", type="tertiary"):
            st.code(f"{masked.claim}\n{masked.evidence}", language=None, wrap_lines=True)
        if masking not in offers:
            st.caption("No model here has this masking. The command `delex train` makes one.")

with summary:
    models = {masking: model_choice.load(offer) for masking, offer in offers.items()}
    comparison = visit.of_pair(("verdicts", *models.items()), partial(compare, pair, models, fixes))
    needed = PAPER_MODELS if example and example.network == "da" else ENCODER_MODELS
    is_fitting = all(
        (each.family, each.corpus) == (example and example.network, "fever:train")
        for each in (model.identity for model in models.values())
    )
    shows = (
        f"  \n{plain(example.caption)}"
        if example and not fixes and (is_fitting or not example.network)
        else ""
    )
    lead = st.empty()
    lead.markdown(f"**{plain(wording.agreement(comparison))}**{shows}")
    if example and example.network and not is_fitting and needed[0] in offered().by_name:
        st.button(
            f"This example is about {_FAMILIES[example.network]}. Switch to them",
            type="tertiary",
            icon=":material/swap_horiz:",
            on_click=model_choice.use,
            args=(needed,),
        )
    before, previous = {}, workspace.previous
    for masking, model in models.items():
        visit.remembered((workspace.pair, model), partial(comparison.predictions.get, masking))
        if previous and workspace.pair.is_related_to(previous):
            with suppress(DelexError):  # the previous pair was too long
                before[masking] = visit.remembered((previous, model), partial(verdict_on, previous, model))
    if previous:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Back to the previous pair", icon=":material/undo:", on_click=workspace.go_back)
            st.caption(plain(f"Before: {what_differs(previous, workspace.pair)}"))
    for note in (
        *wording.notes(comparison),
        *dict.fromkeys(model.warning for model in models.values() if model.warning),
    ):
        st.info(plain(note), icon=":material/info:")

for masking, model in models.items():
    with columns[masking]:
        prediction = comparison.predictions[masking]
        st.html(markup.verdict(prediction))
        st.html(markup.probability_bars(prediction.probabilities))
        if masking in before:
            st.html(markup.change(before[masking], prediction))
        if attended := comparison.attended.get(masking):
            st.caption(
                "The bluer a token, the more the model looked at it.",
                help=f"{DEFINITIONS['attention']} {model.aggregation}",
            )
            st.html(
                markup.shaded_pair(attended)
                + markup.top_words("The words that it looked at most", attended.top())
            )
        st.caption(model_choice.model_note(model))

st.html(markup.legend(*maskings.values()))
counts = next(iter(models.values())).training_counts
if counts and (seen := seen_in(counts, comparison.masked["oaner"])):
    st.subheader("How were these names and numbers labelled in training?", anchor=False)
    st.caption(
        f"These counts come from the {sum(counts.totals.values()):,} pairs of "
        f"{plain(corpus_title(whole_name(counts.corpus)))} that the model was trained on. A name that is in many "
        "pairs, and whose bar is unlike the one for all pairs, could be a shortcut. A bar that rests on a few pairs proves nothing."
        + f" These are the first {_MOST_ENTITIES} of {len(seen):,} names."
        * (len(seen) > _MOST_ENTITIES)
    )
    st.html(markup.label_shares([*seen[:_MOST_ENTITIES], ("All pairs", counts.totals)]))
for note in missing_counts(list(models.values())[:1]):
    st.caption(plain(note))
labels = {masking: each.label for masking, each in comparison.predictions.items()}
if len(set(labels.values())) > 1 and NO_LABEL not in labels.values():
    from delex.studies.errors.display import causes  # the first verdicts need not wait for Altair

    search = partial(first_disagreement, pair, models, labels, fixes, visit.stop_if_replaced)
    masking, why = visit.of_pair(("why", *models.values()), search)
    because = causes.sentence(why, model=f"the model {wording.reading(masking)}")
    lead.markdown(f"**{plain(wording.agreement(comparison))}** {plain(because)}{shows}")
st.caption("These are small research models that are often wrong. They are not fact checkers.")
