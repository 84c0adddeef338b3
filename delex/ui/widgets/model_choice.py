"""Choose among the models on offer. Nothing that a visitor sends is ever opened as a path or fetched."""

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from delex import paths
from delex.errors import DelexError
from delex.masking.policy import PRESETS, Policy
from delex.nli import pretrained
from delex.nli.interface import NLIModel
from delex.nli.loading import load_model, network_titles
from delex.nli.persistence import model_folders, read_card
from delex.render.text import plain
from delex.results.recipes import CORPORA, ENCODER, RECIPES
from delex.ui.classroom import is_class
from delex.ui.widgets import encoder_status

PAPER_MODELS = tuple(f"da-fever-{masking}" for masking in PRESETS)
ENCODER_MODELS = tuple(f"{ENCODER}-fever-{masking}" for masking in PRESETS)


class Offer(NamedTuple):
    """A model that a visitor can choose. It is not loaded yet."""

    name: str
    source: str  # what load_model takes
    family: str  # a shipped model's corpus, or another's name without its masking
    network: str
    policy: Policy

    def load(self) -> NLIModel:
        with st.spinner(f"Loading {plain(self.name)}…"):
            return load_model(self.source)


def offered() -> dict[str, Offer]:
    """By name: the shipped models, the user's trained ones, and those given to `delex app --model`.

    The defaults come first. Adapters on the shipped encoder are left out until it has been downloaded.
    """
    offers, order = {}, [*(PAPER_MODELS if is_class() else ()), *RECIPES]
    folders, has_encoder = model_folders(), encoder_status.is_ready()
    for name in sorted(folders, key=lambda name: order.index(name) if name in order else len(order)):
        try:
            card = read_card(folders[name])
        except DelexError as error:
            st.warning(plain(str(error)), icon=":material/warning:")
            continue
        if card.adapter and card.adapter.base == pretrained.BASE and not has_encoder:
            continue
        family = name.removesuffix(f"-{card.encoder.policy.name}")
        if _is_shipped(name):
            family = ", ".join(filter(None, (CORPORA[RECIPES[name].corpus].title, RECIPES[name].variant)))
        offers[name] = Offer(name, str(folders[name]), family, card.architecture.network, card.encoder.policy)
    for source in json.loads(os.environ.get(paths.MODELS_SETTING, "[]")):
        model = load_model(source)
        name = model.name if model.name not in offers else source
        offers[name] = Offer(name, source, name.removesuffix(f"-{model.policy.name}"), "own", model.policy)
    if not offers:
        raise DelexError(
            f"There is no model in {paths.SHIPPED}. Install Delex Explorer again, or run: delex reproduce"
        )
    return offers


def model_named(name: str, offers: dict[str, Offer]) -> NLIModel:
    if name not in offers:
        raise DelexError(f"The model {name} is no longer on offer. Choose another.")
    return offers[name].load()


def use_network(network: str) -> None:
    """Choose FEVER's models with this network, as a button's callback."""
    st.session_state.update(trained_on=CORPORA["fever"].title, network=network)


def choose_family() -> dict[str, Offer]:
    """One network and training corpus, by masking. The choice is in the URL."""
    offers = offered()
    families: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for name, (_, _, family, network, policy) in offers.items():
        masking = policy.name
        is_taken = masking in families[family][network]
        families[f"{name} ({masking})" if is_taken else family][network][masking] = name
    networks = families[
        st.selectbox("Models trained on", list(families), key="trained_on", bind="query-params", width=190)
    ]
    titles = network_titles() | {"own": "Its own"}
    names = networks[
        st.selectbox(
            "Network",
            list(networks),
            format_func=titles.__getitem__,
            key="network",
            bind="query-params",
            width=230,
        )
    ]
    chosen = [names[masking] for masking in dict.fromkeys([*PRESETS, *names]) if masking in names]
    if (
        st.session_state.setdefault("family", list(offers)[: len(PRESETS)]) != chosen
    ):  # the other pages follow
        st.session_state.update(family=chosen, first=chosen[0], second=chosen[min(1, len(chosen) - 1)])
    return {offers[name].policy.name: offers[name] for name in chosen}


def choose_two(replaced_by: Sequence[str | None] = (None, None)) -> list[NLIModel]:
    """Usually a lexicalized model and a masked one. One model, if it is chosen twice.

    `replaced_by` names, for each, a file that the page uses in its place.
    """
    offers = offered()
    options, names = list(offers), []
    for index, (key, file) in enumerate(zip(("first", "second"), replaced_by, strict=True)):
        label, index = f"{key.capitalize()} model", min(index, len(options) - 1)
        if file:
            st.selectbox(label, [file], disabled=True, width=230)
            names.append(options[index])
        else:
            names.append(
                st.selectbox(
                    label, options, index, key=key, bind="query-params", persist_state="session", width=230
                )
            )
    return [model_named(name, offers) for name in dict.fromkeys(names)]


def model_note(model: NLIModel) -> str:
    scores = model.card.scores if model.card else {}
    split = "test" if "test" in scores else "dev"
    if "accuracy" not in scores.get(split, {}):
        return f"{plain(model.name)} has no recorded accuracy. Score it on the Results page."
    source = (
        CORPORA[RECIPES[model.name].corpus].test
        if split == "test" and _is_shipped(model.name)
        else f"its {split} rows"
    )
    source = f"a sample of {source}" if _is_shipped(model.name) and RECIPES[model.name].budget else source
    return f"{plain(model.name)}: {scores[split]['accuracy']:.1%} accuracy on {plain(source)}"


def _is_shipped(name: str) -> bool:
    return name in RECIPES and RECIPES[name].is_listed
