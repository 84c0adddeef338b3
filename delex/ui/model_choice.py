"""Choose among the models on offer. Nothing that a visitor sends is ever opened as a path or fetched."""

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from delex import paths
from delex.errors import DelexError
from delex.experiments.recipes import CORPORA, RECIPES
from delex.masking.policy import PRESETS
from delex.nli.card import NETWORK_TITLES
from delex.nli.folders import model_folders, read_card
from delex.nli.judge import Judge
from delex.nli.loading import load_model
from delex.nli.model import Model
from delex.ui.text import plain

DEFAULTS = ("da-fever-lex", "da-fever-oaner", "da-fever-oaner-ss")


class Offer(NamedTuple):
    source: str  # what load_model takes
    family: str  # a shipped model's corpus, or another's name without its masking
    network: str
    masking: str


def offered() -> dict[str, Offer]:
    """By name: the shipped models, the user's trained ones, and those given to `delex app --model`."""
    offers, order = {}, [*RECIPES]
    folders = model_folders()
    for name in sorted(folders, key=lambda name: order.index(name) if name in order else len(order)):
        try:
            card = read_card(folders[name])
        except DelexError as error:
            st.warning(plain(str(error)), icon=":material/warning:")
            continue
        masking = card.encoder.policy.name
        family = name.removesuffix(f"-{masking}")
        if _is_shipped(name):
            family = ", ".join(filter(None, (CORPORA[RECIPES[name].corpus].title, RECIPES[name].variant)))
        offers[name] = Offer(str(folders[name]), family, card.architecture.network, masking)
    for source in json.loads(os.environ.get(paths.MODELS_SETTING, "[]")):
        model = load_model(source)
        name = model.name if model.name not in offers else source
        offers[name] = Offer(source, name.removesuffix(f"-{model.policy.name}"), "own", model.policy.name)
    if not offers:
        raise DelexError(
            f"There is no model in {paths.SHIPPED}. Install Delex Explorer again, or run: delex reproduce"
        )
    return offers


def model_named(name: str, offers: dict[str, Offer]) -> Judge:
    if name not in offers:
        raise DelexError(f"The model {name} is no longer on offer. Choose another.")
    return load_model(offers[name].source)


def choose_family() -> dict[str, Judge]:
    """One network and training corpus, by masking. The choice is in the URL."""
    offers = offered()
    families: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for name, (_, family, network, masking) in offers.items():
        is_taken = masking in families[family][network]
        families[f"{name} ({masking})" if is_taken else family][network][masking] = name
    networks = families[
        st.selectbox("Models trained on", list(families), key="trained_on", bind="query-params", width=190)
    ]
    titles = NETWORK_TITLES | {"own": "Its own"}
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
    chosen = sorted(
        names.values(), key=lambda name: [*PRESETS, offers[name].masking].index(offers[name].masking)
    )
    if st.session_state.setdefault("family", list(DEFAULTS)) != chosen:  # the other pages follow
        st.session_state.update(family=chosen, first=chosen[0], second=chosen[min(1, len(chosen) - 1)])
    return {offers[name].masking: model_named(name, offers) for name in chosen}


def choose_two(replaced_by: Sequence[str | None] = (None, None)) -> list[Judge]:
    """Usually a lexicalized model and a masked one. One model, if it is chosen twice.

    `replaced_by` names, for each, a file that the page uses in its place.
    """
    offers = offered()
    options, names = list(offers), []
    for key, usual, file in zip(("first", "second"), DEFAULTS, replaced_by, strict=False):
        label, index = f"{key.capitalize()} model", options.index(usual) if usual in offers else 0
        if file:
            st.selectbox(label, [file], disabled=True, width=210)
            names.append(options[index])
        else:
            names.append(
                st.selectbox(
                    label, options, index, key=key, bind="query-params", persist_state="session", width=210
                )
            )
    return [model_named(name, offers) for name in dict.fromkeys(names)]


def model_note(model: Judge) -> str:
    scores = model.card.scores if isinstance(model, Model) else {}
    split = "test" if "test" in scores else "dev"
    if "accuracy" not in scores.get(split, {}):
        return f"{plain(model.name)} has no recorded accuracy. Score it on the Results page."
    source = (
        CORPORA[RECIPES[model.name].corpus].test
        if split == "test" and _is_shipped(model.name)
        else f"its {split} rows"
    )
    return f"{plain(model.name)}: {scores[split]['accuracy']:.1%} accuracy on {plain(source)}"


def _is_shipped(name: str) -> bool:
    return name in RECIPES and RECIPES[name].is_listed
