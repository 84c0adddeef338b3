"""Every model behind a shipped figure: what it is trained on, how, and where it is tested."""

import re
import shlex
from dataclasses import dataclass, replace
from itertools import count, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from delex import paths
from delex.language.encoder import pretrained
from delex.masking.policy import LEX, OANER, OANER_SS, PRESETS, Policy
from delex.masking.term_lists import TermList
from delex.nli.card import PLAIN_DA, Addition, Architecture
from delex.training.configuration import Settings
from delex.training.remedies import REMEDIES, REWEIGHT, SWAPS
from delex.vocabulary import model_title


@dataclass(frozen=True)
class TrainingCorpus:
    """A corpus that shipped models train on: its splits and its settings."""

    title: str
    train: str
    dev: str | None  # None splits dev off the training rows, by group
    test: str
    settings: Settings
    esim_epochs: int = 0


CORPORA = {
    "fever": TrainingCorpus(
        "FEVER",
        "fever:train",
        "fever:dev",
        "fever:test",
        Settings(fine_labels="stance", balance=1.0, epochs=4),
        3,
    ),
    "fnc": TrainingCorpus("FNC-1", "fnc1:train", None, "fnc1:test", Settings(balance=0.75, epochs=2)),
    "mnli": TrainingCorpus(
        "MNLI", "mnli:train", None, "mnli:dev_matched", Settings(balance=1.0, epochs=4), 5
    ),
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
MEDICAL = replace(OANER, name="medical", terms=TermList(medical=True))
_POLICIES = {policy.name: policy for policy in (*DIAL.values(), MEDICAL)}

_COMPARED = ("lex", "oaner")
DISTILLED = "distilled"

# The walk from the plain DA to ours, by variant. Each step keeps the changes of those before it, and "learnt vectors"
# then makes it ours. The steps and their training were fixed before any was tested.
_ADDED: tuple[Addition, ...] = ("our training", "every vector", "means and maxima", "product")
STEPS = {
    "our-training": Architecture(PLAIN_DA, overlap_feature=False, additions=_ADDED[:1]),
    "every-vector": Architecture(PLAIN_DA, overlap_feature=False, additions=_ADDED[:2]),
    "overlap": Architecture(PLAIN_DA, additions=_ADDED[:2]),
    "means-and-maxima": Architecture(PLAIN_DA, additions=_ADDED[:3]),
    "product": Architecture(PLAIN_DA, additions=_ADDED),
}

# The ways to teach that each student tries. It keeps the one with the best mean accuracy on the dev sets.
TUNING_SETS = ("fever:dev", "symmetric:dev")
_TEACHERS = {"lex": ("da-fever-lex",), "esims": tuple(f"esim-fever-{masking}" for masking in PRESETS)}
TUNINGS: dict[str, dict[str, Any]] = {
    f"by-{name}-{percent}": {"teacher": teachers, "teacher_weight": percent / 100}
    for name, teachers in _TEACHERS.items()
    for percent in (50, 90)
}
BEST_TUNING = {"lex": "by-esims-90", "oaner": "by-lex-50"}

# The models on the pretrained encoder. The variants put the paper's question at a small budget, with no swaps.
ENCODER = "deberta"
SMALL = "small"
PLAIN_PAIRS = "plain"  # the name of that suite among a recipe's tests
SAMPLED_ROWS = 1000  # at most so many pairs of a test set are scored
ENCODER_TESTS = ("fever:test", "symmetric:test", "fnc1:test", "healthver:test", "scitail:test", "hans:test")
_ON_ENCODER = Settings(base=pretrained.BASE, fine_labels="stance", epochs=1, evidence_tokens=80)
_TUNED_ADAPTER: dict[str, Any] = {"learning_rate": 1e-3}  # on the dev sets


class Budget(NamedTuple):
    """The rows that an adapter trains on."""

    fever_per_label: int
    mnli_per_label: int
    claim_swaps: int = 0
    negations: int = 0


# What each variant changes in its corpus's settings.
_VARIANTS: dict[str, dict[str, Any]] = {
    **TUNINGS,
    "claim-only": {"evidence_tokens": 0},
    "dial": {"rows": SWEEP_ROWS},
}

# MedNLI needs an agreement, so it is scored only where a user has supplied it.
OPTIONAL_TESTS = ("mednli:test",)
CROSS_TESTS = ("fever:test", "fnc1:test", "symmetric:test")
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

# The comparison of remedies: each arm with its masking and its remedies, and what the arms are measured on.
BASELINE = "no remedy"
ARMS = {
    BASELINE: (LEX, ()),
    "masking": (OANER, ()),
    "swaps": (LEX, (SWAPS,)),
    "reweight": (LEX, (REWEIGHT,)),
    "all together": (OANER, REMEDIES),
}
REMEDY_TESTS = {"FEVER test": "fever:test", "FEVER Symmetric": "symmetric:test"}
BOTH_SIDES, HARMLESS, CLAIM_ONLY = "two-sided swaps", "harmless edits", "claim-only swaps"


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
    def step(self) -> Architecture | None:
        """Its network, if this is a step between the plain DA and ours."""
        return STEPS.get(self.with_seed(0).variant)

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
        return self.variant in ("", DISTILLED)

    @property
    def ships_weights(self) -> bool:
        """Whether this recipe's weights are shipped. For the others, only the card and the predictions are kept."""
        return self.is_listed or self.variant == "dial"

    @property
    def folder(self) -> Path:
        return (
            paths.SHIPPED / self.name
            if self.is_listed
            else paths.SHIPPED / "results" / "variants" / self.name
        )

    @property
    def budget(self) -> Budget | None:
        if self.network != ENCODER:
            return None
        return Budget(1500, 370) if self.variant else Budget(5500, 1200, 3100, 1800)

    @property
    def settings(self) -> Settings:
        variant, ours = self.with_seed(0).variant, CORPORA[self.corpus].settings
        if self.network == ENCODER:
            settings = _ON_ENCODER if variant else replace(_ON_ENCODER, **_TUNED_ADAPTER)
        elif self.network == PLAIN_DA:
            settings = ours if self.step else Settings(network=PLAIN_DA, fine_labels=ours.fine_labels)
        elif self.network == "esim":
            settings = replace(ours, network="esim", epochs=CORPORA[self.corpus].esim_epochs)
        else:
            settings = ours
        changes = _VARIANTS.get(BEST_TUNING[self.masking] if variant == DISTILLED else variant, {})
        return replace(settings, masking=_POLICIES[self.masking], seed=self.seed, **changes)

    @property
    def command(self) -> str:
        if self.budget or self.step:  # no flags give its mixture of rows, or its network
            return f"delex reproduce {self.name}"
        return training_command(self.corpus, self.settings, self.name)

    @property
    def tests(self) -> tuple[str, ...]:
        corpus = CORPORA[self.corpus]
        if self.network == ENCODER:
            return ENCODER_TESTS if self.variant else (PLAIN_PAIRS, *TUNING_SETS, *ENCODER_TESTS)
        if self.variant == "claim-only":
            return corpus.test, *{"fever": ["symmetric:test"], "mnli": ["mnli:dev_mismatched"]}.get(
                self.corpus, []
            )
        if self.variant == "terms":
            return corpus.test, "healthver:test", *OPTIONAL_TESTS
        if self.variant in TUNINGS:
            return TUNING_SETS
        if self.network == PLAIN_DA:
            return CROSS_TESTS[:2]
        if self.variant:
            return CROSS_TESTS
        return (*(TUNING_SETS if self.corpus == "fever" else ()), *TESTS, PLAIN_PAIRS)


def training_command(key: str, settings: Settings, name: str) -> str:
    corpus = CORPORA[key]
    dev = ["--dev", corpus.dev] if corpus.dev else []
    return shlex.join(["delex", "train", corpus.train, *dev, *settings.flags(), "--name", name])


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
        *_both_maskings(PLAIN_DA, "fever", 3),
        *_both_maskings(PLAIN_DA, "fnc", 1),
        *(recipe for step in STEPS for recipe in _both_maskings(PLAIN_DA, "fever", 3, step)),
        *(Recipe("da", corpus, "lex", "claim-only") for corpus in CORPORA),
        *_both_maskings("da", "fever", 3),
        *_both_maskings("da", "fnc", 3),
        *DIAL_RECIPES.values(),
        Recipe("da", "mnli", MEDICAL.name, "terms"),
        *(recipe for tuning in TUNINGS for recipe in _both_maskings("da", "fever", 1, tuning)),
        *_both_maskings("da", "fever", 3, DISTILLED),
        *_both_maskings(ENCODER, "fever", 3, SMALL),
    )
}
