"""Choose a family of models: one network and one training corpus, under each masking."""

from collections import defaultdict

import streamlit as st

from delex import paths
from delex.errors import DelexError
from delex.experiments.recipes import CORPORA, RECIPES
from delex.masking.policy import PRESETS
from delex.nli.card import NETWORK_TITLES
from delex.nli.folders import load_model, model_folders, read_card
from delex.nli.model import Model
from delex.ui.text import plain

DEFAULT_FAMILY = "da-fever"


def choose_family() -> dict[str, Model]:
    """By masking. The choice is in the URL, and carries to other pages."""
    families = _families()
    corpus = st.selectbox(
        "Models trained on", list(families), key="trained_on", bind="query-params", width=190
    )
    networks = families[corpus]
    network = st.selectbox(
        "Network",
        list(networks),
        format_func=NETWORK_TITLES.__getitem__,
        key="network",
        bind="query-params",
        width=230,
    )
    return {
        masking: load_model(networks[network][masking]) for masking in PRESETS if masking in networks[network]
    }


def model_note(model: Model) -> str:
    scores = model.card.scores
    split = "test" if "test" in scores else "dev"
    if split not in scores or "accuracy" not in scores[split]:
        return f"{plain(model.name)} has no recorded accuracy."
    source = CORPORA[RECIPES[model.name].corpus].test if _is_shipped(model.name) else f"its {split} rows"
    return f"{plain(model.name)}: {scores[split]['accuracy']:.1%} accuracy on {plain(source)}"


def _families() -> dict[str, dict[str, dict[str, str]]]:
    """Corpus -> network -> masking -> a model's name. Users' models go by their own names."""
    families: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for name, folder in sorted(model_folders().items(), key=lambda item: not _is_shipped(item[0])):
        try:
            card = read_card(folder)
        except DelexError as error:
            st.warning(plain(str(error)), icon=":material/warning:")
            continue
        masking, network = card.encoder.policy.name, card.architecture.network
        corpus = (
            CORPORA[RECIPES[name].corpus].title if _is_shipped(name) else name.removesuffix(f"-{masking}")
        )
        taken = masking in families[corpus][network]
        families[f"{name} ({masking})" if taken else corpus][network][masking] = name
    if not families:
        raise DelexError(
            f"There is no model in {paths.SHIPPED}. Install Delex Explorer again, or run: delex reproduce"
        )
    return families


def _is_shipped(name: str) -> bool:
    return name in RECIPES and not RECIPES[name].variant
