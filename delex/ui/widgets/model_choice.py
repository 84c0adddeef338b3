"""Choose the models that the pages compare: two of them, or on Compare the whole family of the first."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from delex.corpora.corpus import corpus_title
from delex.display.text import joined, plain, shortened
from delex.errors import DelexError
from delex.masking.policy import LEX, PSEUDONYMS
from delex.nli.interface import NLIModel
from delex.nli.loading import load_model, with_meanings
from delex.nli.names import meant
from delex.shipped.recipes import CORPORA, ENCODER, RECIPES
from delex.ui.offers import Offer, OfferGroup, Offers, is_shipped, offered
from delex.ui.state import controls, links, visit
from delex.ui.widgets import heading, output_meanings
from delex.vocabulary import NETWORK_NAMES
from delex.workspace import PRIVATE

_WANTED_NETWORK = f"{PRIVATE}wanted network"
_PSEUDONYMS_HELP = (
    "Adds a column in which the model on unmasked text reads invented names in place of the real ones. "
    "Unlike tags, they need no training."
)


def complete() -> None:
    """Name both models in the workspace, so that its link shows the same ones wherever it is opened."""
    workspace = visit.workspace()
    if all(workspace.models):
        return
    with suppress(DelexError):  # a page that needs a model reports this
        first, second = offered().completed(*workspace.models)
        workspace.models = workspace.models[0] or first, workspace.models[1] or second


def use(models: Sequence[str]) -> None:
    """Make the first two of these the models that pages compare."""
    visit.workspace().models = models[0], models[1]


def load(offer: Offer) -> NLIModel:
    """Load a model under its title, with a spinner. Its outputs mean what the visitor has said."""
    with st.spinner(f"Loading {plain(offer.title)}…"):
        model = load_model(offer.source)
    meanings = output_meanings.chosen(offer.identity.source, offer.labels)
    # While the visitor is between two choices, all the outputs may have one meaning.
    if len({meant(each, meanings) for each in offer.labels}) > 1:
        model = with_meanings(model, meanings)
    return model.renamed(offer.title)


def ask_for_meanings(offers: Iterable[Offer]) -> None:
    """Offer to say what these models' outputs mean, where their names do not. Maskings of a model share the answer."""
    for source, offer in {offer.identity.source: offer for offer in offers}.items():
        output_meanings.ask(source, offer.identity.series, offer.labels)


def choose_family() -> dict[str, Offer]:
    """Choose a training corpus and a network, and whether to show pseudonyms too. Returns their models by masking."""
    offers = offered()
    families, now = offers.families, offers.family_of(_in_use(offers)[0])

    # The network that was in use until a corpus had none of it, and the model that has stood in for it since.
    wanted, stand_in = controls.get(_WANTED_NETWORK) or ("", "")
    wanted = wanted if stand_in == now.first_two[0] else now.network

    def switch(trained_on: str, network: str) -> None:
        alike = [family for family in families if family.trained_on == trained_on]
        family = next((family for family in alike if family.network == network), alike[0])
        use(family.first_two)
        controls.put(_WANTED_NETWORK, *(() if family.network == network else (network, family.first_two[0])))

    menu = _menu([_group_title(now)])
    menu.selectbox(
        "Models trained on",
        list(dict.fromkeys(family.trained_on for family in families)),
        help=heading.meaning("FEVER", "FNC-1", "MNLI"),
        **controls.bound("trained on", now.trained_on, lambda new: switch(new, wanted)),
    )
    networks = {family.network: family for family in families if family.trained_on == now.trained_on}
    menu.selectbox(
        "Network",
        list(networks),
        format_func=lambda network: networks[network].network_title,
        help=heading.meaning("encoder", "DA", "ESIM"),
        **controls.bound("family", now.network, partial(switch, now.trained_on)),
    )
    by_masking = {offer.policy.name: offer for offer in now.models}
    if PSEUDONYMS.name not in by_masking and (unmasked := by_masking.get(LEX.name)):
        hidden = unmasked.with_pseudonyms()
        is_in_use = hidden.name in visit.workspace().models
        with menu:
            if controls.toggle("Pseudonyms too", "pseudonyms", is_in_use, help=_PSEUDONYMS_HELP):
                by_masking[PSEUDONYMS.name] = hidden
    with heading.place("models"):
        ask_for_meanings(now.models)
    if missing := next((each for each in families if each.network == wanted != now.network), None):
        heading.place("notes").caption(
            plain(
                f"The network “{missing.network_title}” has no models trained on {now.trained_on}, so "
                f"“{now.network_title}” stands in until you choose a corpus that has them."
            )
        )
    return by_masking


def choose_two(
    replaced_by: Sequence[str | None] = (None, None), more: Callable[[], object] | None = None
) -> list[NLIModel]:
    """Choose two models, in the menu beside the title, and load them.

    Usually a lexicalized model and a masked one. One model, if it is chosen twice.
    `replaced_by` names, for each, a file that the page uses in its place. `more` draws the rest of the menu.
    """
    offers = offered()
    names = _in_use(offers)

    def switch(index: int, name: str) -> None:
        use([*names[:index], name, *names[index + 1 :]])

    menu = _menu(
        file or _group_title(offers.family_of(name)) for name, file in zip(names, replaced_by, strict=True)
    )
    for index, (place, file) in enumerate(zip(links.PLACES, replaced_by, strict=True)):
        label = f"{place.capitalize()} model"
        if file:
            menu.selectbox(label, [file], disabled=True)
        else:
            state = controls.bound(place, names[index], partial(switch, index))
            note = None if index else heading.meaning("encoder", "DA", "masking")
            menu.selectbox(label, list(offers.by_name), format_func=offers.title, help=note, **state)
    if more:
        with menu:
            more()
    used = {name: offers.by_name[name] for name, file in zip(names, replaced_by, strict=True) if not file}
    with heading.place("models"):
        ask_for_meanings(used.values())
    return list(map(load, used.values()))


def model_note(model: NLIModel) -> str:
    """A sentence on how good a model is known to be."""
    id_ = model.identity.id
    if model.policy.pseudonyms and (offer := offered().by_name.get(id_)) and offer.in_front_of:
        return (
            f"{model.name} is the model on unmasked text, given invented names. It had no further training."
        )
    scores = model.card.scores if model.card else {}
    split = "test" if "test" in scores else "dev"
    if "accuracy" not in scores.get(split, {}):
        return f"{model.name} has no recorded accuracy. Score it on the Results page."
    recipe = RECIPES[id_] if is_shipped(id_) else None
    source = corpus_title(CORPORA[recipe.corpus].test) if split == "test" and recipe else f"its {split} pairs"
    source = f"a sample of {source}" if recipe and recipe.network == ENCODER else source
    return f"{model.name} is right on {scores[split]['accuracy']:.1%} of {source}."


def _menu(titles: Iterable[str]) -> DeltaGenerator:
    """Draw the button beside the page's title that names the models in use, and return its menu."""
    label = f"Models: {plain(joined(map(shortened, dict.fromkeys(titles))))}"
    return heading.place("models").popover(label, key=controls.key("models menu")).container(width=380)


def _group_title(family: OfferGroup) -> str:
    """What models that differ only in their masking are called together, such as "DA (FEVER)"."""
    if not is_shipped(family.models[0].name):
        return family.trained_on
    return f"{NETWORK_NAMES[family.network]} ({family.trained_on})"


def _in_use(offers: Offers) -> tuple[str, str]:
    asked, notes = visit.workspace().models, heading.place("notes")
    for problem in offers.problems:
        notes.warning(plain(problem), icon=":material/warning:")
    if missing := [name for name in asked if name and name not in offers.by_name]:
        notes.warning(
            f"This link names models that this app does not have: {plain(', '.join(map(shortened, dict.fromkeys(missing))))}. Others are shown in their place. "
            "Whoever starts the app can add a model to the `delex app` command.",
            icon=":material/warning:",
        )
    return offers.completed(*asked)
