"""Every model behind a shipped figure, with its corpus, its masking and its folder."""

import re
from dataclasses import dataclass, replace
from itertools import count, takewhile
from pathlib import Path

from delex import paths
from delex.masking.policy import LEX, OANER, OANER_SS, PRESETS, Policy
from delex.nli.card import PLAIN_DA
from delex.training.configuration import Settings
from delex.vocabulary import model_title


@dataclass(frozen=True)
class TrainingCorpus:
    """A corpus that shipped models train on: its splits and its settings."""

    title: str
    train: str
    dev: str | None  # None splits dev off the training rows, by group
    test: str
    settings: Settings


CORPORA = {
    "fever": TrainingCorpus(
        "FEVER",
        "fever:train",
        "fever:dev",
        "fever:test",
        Settings(fine_labels="stance", balance=1.0, epochs=4),
    ),
    "fnc": TrainingCorpus("FNC-1", "fnc1:train", None, "fnc1:test", Settings(balance=0.75, epochs=2)),
    "mnli": TrainingCorpus("MNLI", "mnli:train", None, "mnli:dev_matched", Settings(balance=1.0, epochs=4)),
}

# The settings of the masking dial that have a model, from least masked to most.
DIAL = {
    "nothing": LEX,
    "people": Policy("people", ("person",)),
    "names": Policy("names", ("person", "location", "organization", "misc")),
    "OA-NER": OANER,
    "no types": replace(OANER, name="untyped", keeps_type=False),
    "no numbers": replace(OANER, name="unnumbered", keeps_number=False),
    "hypernyms": replace(OANER, name="hypernyms", lift="hypernym", depth=6),
    "OA-NER+SS": OANER_SS,
}
SWEEP_ROWS = 30_000  # of FEVER, on which each of those is trained

_COMPARED = ("lex", "oaner")
DISTILLED, TAUGHT = "distilled", "taught"  # the students that are offered, and those that Results compares

# The variants of a run. `rebuild/experiments/settings.py` says how each is trained.
STEPS = "our-training", "every-vector", "overlap", "means-and-maxima", "product"  # from the plain DA to ours
TUNINGS = "by-lex-50", "by-lex-90", "by-esims-50", "by-esims-90"  # the teachers, and their weight in percent

# The models on the pretrained encoder. The small ones put the paper's question at a small budget, with no swaps.
ENCODER = "deberta"
SMALL = "small"

# Every test set of the paper's models, with its title.
TESTS = {
    "fever:test": "FEVER",
    "fnc1:test": "FNC-1",
    "symmetric:test": "FEVER Symmetric",
    "mnli:dev_matched": "MNLI matched",
    "mnli:dev_mismatched": "MNLI mismatched",
    "healthver:test": "HealthVer",
    "scitail:test": "SciTail",
    "hans:test": "HANS",
    "mednli:test": "MedNLI",
}


@dataclass(frozen=True)
class Recipe:
    """One shipped run: a network, a corpus, a masking and a variant."""

    network: str
    corpus: str
    masking: str
    variant: str = ""  # ends in the seed, if that is not 0

    @property
    def seed(self) -> int:
        return int(self.variant.partition("seed")[2] or 0)

    def with_seed(self, seed: int) -> "Recipe":
        parts = re.sub(r"-?seed\d+", "", self.variant), f"seed{seed}" * bool(seed)
        return replace(self, variant="-".join(filter(None, parts)))

    @property
    def seeds(self) -> list["Recipe"]:
        """The shipped runs that differ from this one in their seed alone, with the first seed first."""
        return list(takewhile(lambda each: each.name in RECIPES, map(self.with_seed, count())))

    @property
    def name(self) -> str:
        return "-".join(filter(None, (self.network, self.corpus, self.masking, self.variant)))

    @property
    def title(self) -> str:
        """What pages call its model. That leaves out the variant."""
        network = "adapter" if self.network == ENCODER else self.network
        return model_title(network, CORPORA[self.corpus].title, self.masking)

    @property
    def is_listed(self) -> bool:
        """Whether its model is among those that pages and commands offer by name."""
        only_fills_a_table = self.network == PLAIN_DA and self.masking == OANER_SS.name
        return self.variant in ("", DISTILLED) and not only_fills_a_table

    @property
    def folder(self) -> Path:
        return (
            paths.SHIPPED / self.name
            if self.is_listed
            else paths.SHIPPED / "results" / "variants" / self.name
        )


def _both_maskings(network: str, corpus: str, seeds: int, variant: str = "") -> list[Recipe]:
    """An unmasked run and one under OA-NER, for each of so many seeds."""
    return [
        Recipe(network, corpus, masking, variant).with_seed(seed)
        for seed in range(seeds)
        for masking in _COMPARED
    ]


DIAL_RECIPES = {title: Recipe("da", "fever", policy.name, "dial") for title, policy in DIAL.items()}
RECIPES = {
    recipe.name: recipe
    for recipe in (
        *(Recipe(ENCODER, "fever", masking) for masking in PRESETS),
        *(Recipe("da", corpus, masking) for corpus in CORPORA for masking in PRESETS),
        *(Recipe("esim", corpus, masking) for corpus in ("fever", "mnli") for masking in PRESETS),
        *_both_maskings(PLAIN_DA, "fever", 5),
        *_both_maskings(PLAIN_DA, "fnc", 3),
        *(Recipe(PLAIN_DA, corpus, OANER_SS.name) for corpus in ("fever", "fnc")),
        *(recipe for step in STEPS for recipe in _both_maskings(PLAIN_DA, "fever", 3, step)),
        *(Recipe("da", corpus, "lex", "claim-only") for corpus in CORPORA),
        *_both_maskings("da", "fever", 3),
        *_both_maskings("da", "fnc", 3),
        *DIAL_RECIPES.values(),
        Recipe("da", "mnli", "medical", "terms"),
        *(recipe for tuning in TUNINGS for recipe in _both_maskings("da", "fever", 1, tuning)),
        *_both_maskings("da", "fever", 1, DISTILLED),
        *_both_maskings("da", "fever", 3, TAUGHT),
        *_both_maskings(ENCODER, "fever", 3, SMALL),
    )
}
