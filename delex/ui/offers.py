"""The models that visitors can choose. Nothing that a visitor sends is ever opened as a path or fetched."""

import json
import os
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from delex import paths
from delex.errors import DelexError
from delex.masking.policy import PRESETS, PSEUDONYMS, Policy
from delex.nli.card import NETWORK_TITLES
from delex.nli.identity import Identity
from delex.nli.loading import load_model
from delex.nli.persistence import identity_of, model_folders, read_card
from delex.nli.wrappers import identity_behind
from delex.shipped.recipes import CORPORA, ENCODER, RECIPES
from delex.vocabulary import MASKING_PHRASES, model_title

PAPER_MODELS = tuple(f"da-fever-{masking}" for masking in PRESETS)
ENCODER_MODELS = tuple(f"{ENCODER}-fever-{masking}" for masking in PRESETS)


class Offer(NamedTuple):
    """A model that a visitor can choose. It is not loaded yet."""

    identity: Identity
    source: str  # what load_model takes
    policy: Policy
    labels: tuple[str, ...]
    in_front_of: str = ""  # for pseudonyms in front of another model on offer, that one's name

    def with_pseudonyms(self) -> "Offer":
        """This model, which must read unmasked text, with pseudonyms in front of it."""
        source = f"{self.source}@{PSEUDONYMS.name}"
        return Offer(identity_behind(self.identity, PSEUDONYMS), source, PSEUDONYMS, self.labels, self.name)

    @property
    def name(self) -> str:
        return self.identity.id

    @property
    def title(self) -> str:
        """The name that pages give this model. A user's own model keeps the name that they gave it."""
        if is_shipped(shipped := self.in_front_of or self.name):
            return model_title(self.network, _trained_on(shipped), self.policy.name)
        return f"{self.in_front_of} {MASKING_PHRASES[self.policy.name]}" if self.in_front_of else self.name

    @property
    def trained_on(self) -> str:
        """The corpus that a shipped model was trained on, or for another model its name without its masking."""
        return _trained_on(self.name) if is_shipped(self.name) else self.identity.series

    @property
    def network(self) -> str:
        return self.identity.family if self.identity.family in NETWORK_TITLES else "own"


class OfferGroup(NamedTuple):
    """Models that differ only in their masking."""

    trained_on: str
    network: str
    models: list[Offer]  # the presets first, from least masked to most

    @property
    def network_title(self) -> str:
        return NETWORK_TITLES.get(self.network, "Its own")

    @property
    def first_two(self) -> tuple[str, str]:
        return self.models[0].name, self.models[:2][-1].name


class Offers(NamedTuple):
    """All the models on offer."""

    by_name: dict[str, Offer]  # the defaults first
    problems: list[str]  # why a model's folder is left out

    @property
    def families(self) -> list[OfferGroup]:
        groups: dict[tuple[str, str], dict[str, Offer]] = defaultdict(dict)
        for name, offer in self.by_name.items():
            if offer.in_front_of:
                continue
            masking, key = offer.policy.name, (offer.trained_on, offer.network)
            groups[(f"{name} ({masking})", offer.network) if masking in groups[key] else key][masking] = offer
        return [OfferGroup(*key, _in_order(models)) for key, models in groups.items()]

    def title(self, name: str) -> str:
        """What pages call the model with this id."""
        return self.by_name[name].title if name in self.by_name else name

    def family_of(self, name: str) -> OfferGroup:
        offer = self.by_name[self.by_name[name].in_front_of or name]
        return next(family for family in self.families if offer in family.models)

    def completed(self, first: str | None, second: str | None) -> tuple[str, str]:
        """Fill in a choice of two models, so that both are on offer.

        One that is missing becomes a relative of the other, or the default.
        """
        known = [name for name in (first, second) if name and name in self.by_name]
        if len(known) != 1:
            return (known[0], known[1]) if known else self.families[0].first_two
        (name,) = known
        other = next((each.name for each in self.family_of(name).models if each.name != name), name)
        return (name, other) if name == first else (other, name)


def offered() -> Offers:
    """The shipped models, the user's trained ones, and those given to `delex app --model`.

    Each that reads unmasked text is also offered with pseudonyms in front.
    """
    offers, problems, order = {}, [], list(RECIPES)
    folders = model_folders()
    for name in sorted(folders, key=lambda name: order.index(name) if name in order else len(order)):
        try:
            card = read_card(folders[name])
        except DelexError as error:
            problems.append(str(error))
            continue
        labels = tuple(dict.fromkeys(card.outputs.values()))
        offers[name] = Offer(
            identity_of(card, folders[name]), str(folders[name]), card.encoder.policy, labels
        )
    for source in json.loads(os.environ.get(paths.MODELS_SETTING, "[]")):
        model = load_model(source)
        name = model.name if model.name not in offers else source
        offers[name] = Offer(replace(model.identity, id=name), source, model.policy, model.labels)
    if not offers:
        raise DelexError(
            f"There is no model in {paths.SHIPPED}. Install Delex Explorer again, or run: delex reproduce"
        )
    by_name: dict[str, Offer] = {}
    for name, offer in offers.items():
        by_name.setdefault(name, offer)
        if offer.policy.masks_nothing:
            by_name[offer.with_pseudonyms().name] = offer.with_pseudonyms()
    return Offers(by_name, problems)


def is_shipped(name: str) -> bool:
    """Whether a model of this name comes with the app."""
    return name in RECIPES and RECIPES[name].is_listed


def _trained_on(shipped: str) -> str:
    recipe = RECIPES[shipped]
    return ", ".join(filter(None, (CORPORA[recipe.corpus].title, recipe.variant)))


def _in_order(by_masking: Mapping[str, Offer]) -> list[Offer]:
    return [by_masking[name] for name in dict.fromkeys([*PRESETS, *by_masking]) if name in by_masking]
