"""One pair under the three maskings, judged and explained."""

from contextlib import suppress
from functools import partial

import streamlit as st

from delex.corpora.labels import NO_LABEL
from delex.display import markup
from delex.display.text import plain, shortened
from delex.errors import DelexError
from delex.guides.compare import wording
from delex.guides.compare.comparison import compare, first_disagreement
from delex.guides.compare.tabs import tag_menu
from delex.masking.masker import mask_pair
from delex.masking.policy import PRESETS
from delex.nli.attribution.importance import Importance
from delex.nli.interface import NLIModel, Prediction
from delex.nli.persistence import missing_counts
from delex.studies.importance.wording import DEFINITIONS
from delex.ui.offers import ENCODER_MODELS, PAPER_MODELS, offered
from delex.ui.state import visit
from delex.ui.widgets import conditions, corrections, heading, model_choice, pair_input
from delex.vocabulary import masking_phrase, masking_title
from delex.workspace import TypedPair

_FAMILIES = {"da": "the small DA models", "adapter": "the encoder"}
_WORDS = {"oaner": "OA-NER", "oaner-ss": "OA-NER+SS", "pseudonyms": "pseudonym"}  # in the glossary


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
    *("label", "masking", "tag", "OA-NER", "OA-NER+SS", "pseudonym", "recognizer", "token"),
    *("encoder", "DA", "ESIM", "FEVER", "FNC-1", "MNLI"),
)
example, offers = pair_input.example(), model_choice.choose_family()
policies = [offer.policy for offer in offers.values()]
pair, fixes = pair_input.typed_pair(policies), corrections.in_force()
maskings = {policy.name: mask_pair(pair, policy, fixes) for policy in (*PRESETS.values(), *policies)}
linked = maskings["oaner-ss"]


def text_of(masking: str, attention: Importance | None = None) -> str:
    return markup.masked_pair(maskings[masking], linked if masking in PRESETS else None, "", True, attention)


# The masks are drawn before any model is loaded.
summary, verdicts, texts = st.container(), {}, {}
with heading.result(), st.container(key="maskings"):
    columns = dict(zip(maskings, st.columns(len(maskings), border=True), strict=True))
for masking, column in columns.items():
    meaning = heading.meaning(_WORDS.get(masking, "masking"))
    column.subheader(plain(masking_title(masking)), anchor=False, help=meaning)
    verdicts[masking], texts[masking] = column.empty(), column.empty()
    if masking in offers:
        verdicts[masking].html('<div class="dx-awaited"></div>')
    else:
        verdicts[masking].caption("No model here has this masking. The command `delex train` makes one.")
    texts[masking].html(text_of(masking))
tools = st.container(horizontal=True, vertical_alignment="center")
st.html(markup.linking_style(linked) + markup.linking_style(maskings.get("pseudonyms", linked)))
st.html(markup.legend(*maskings.values()))

with summary:
    models = {masking: model_choice.load(offer) for masking, offer in offers.items()}
with tools:
    shading = "The bluer a word, the more the model looked at it. "
    st.caption(
        (shading if any("attention" in model.methods for model in models.values()) else "")
        + "Click a tag to see its name's labels in training, or to correct it."
    )
    corrections.add_entity(pair)
    tag_menu.attach(pair, maskings.values(), next(iter(models.values())).training_counts)

comparison = visit.of_pair(("verdicts", *models.items()), partial(compare, pair, models, fixes))
labels = {masking: each.label for masking, each in comparison.predictions.items()}
is_served = any(model.identity.host for model in models.values())  # looking for a cause would cost calls
is_disputed = len(set(labels.values())) > 1 and NO_LABEL not in labels.values() and not is_served
is_fitting = example is not None and all(
    (model.identity.family, model.identity.corpus) == (example.network, "fever:train")
    for model in models.values()
)
caption = example.caption if example and not fixes and (is_fitting or not example.network) else ""
with summary:
    lead = st.empty()
    answer = "The models disagree." if is_disputed else wording.agreement(comparison)
    lead.markdown(f"**{plain(answer)}** {plain(caption)}")
    experiment = st.empty()
    if is_disputed:
        experiment.caption("Looking for the cause…")
    needed = PAPER_MODELS if example and example.network == "da" else ENCODER_MODELS
    if example and example.network and not is_fitting and needed[0] in offered().by_name:
        st.button(
            f"This example is about {_FAMILIES[example.network]}. Use that network",
            type="tertiary",
            icon=":material/swap_horiz:",
            on_click=model_choice.use,
            args=(needed,),
        )
    warnings = dict.fromkeys(model.warning for model in models.values() if model.warning)
    for note in (*wording.notes(comparison), *warnings):
        st.info(plain(note), icon=":material/info:")

previous = workspace.previous
for masking, model in models.items():
    prediction = visit.remembered(
        (workspace.pair, model), partial(comparison.predictions.__getitem__, masking)
    )
    verdicts[masking].html(markup.verdict(prediction) + markup.probability_bars(prediction.probabilities))
    texts[masking].html(text_of(masking, comparison.attended.get(masking)))
    if previous and workspace.pair.is_related_to(previous):
        with suppress(DelexError):  # the previous pair was too long
            before = visit.remembered((previous, model), partial(verdict_on, previous, model))
            columns[masking].html(markup.change(before, prediction))
with st.container(horizontal=True, vertical_alignment="center"):
    if previous:
        st.button("Back to the previous pair", icon=":material/undo:", on_click=workspace.go_back)
        st.caption(plain(f"Before: {what_differs(previous, workspace.pair)}"))
attending = [model.aggregation for model in models.values() if "attention" in model.methods]
conditions.explain_method(
    " ".join(map(model_choice.model_note, models.values())),
    " ".join([DEFINITIONS["attention"], *dict.fromkeys(attending)]) if attending else "",
    "A name that is in many training pairs, and whose labels are unlike those of all pairs, could be a shortcut. "
    "Shares of a few pairs prove nothing.",
)
conditions.warn(missing_counts(list(models.values())[:1]))
st.caption("These are small research models that are often wrong. They are not fact checkers.")

if is_disputed:
    search = partial(first_disagreement, pair, models, labels, fixes, visit.stop_if_replaced)
    diagnosis = visit.of_pair(("why", *models.values()), search)
    tried = next(masking for masking, model in models.items() if model.name == diagnosis.model)
    answer, because = wording.dependence(diagnosis, f"the model {masking_phrase(tried)}")
    lead.markdown(f"**{plain(answer)}** {plain(caption)}")
    experiment.markdown(plain(because))
