"""How each shipped run is trained, and where it is tested."""

import shlex
from dataclasses import replace
from typing import Any, NamedTuple

from delex.language.encoder import pretrained
from delex.masking.policy import OANER, PRESETS
from delex.masking.term_lists import TermList
from delex.nli.card import PLAIN_DA, Addition, Architecture
from delex.shipped.recipes import (
    CORPORA,
    DIAL,
    DISTILLED,
    ENCODER,
    SWEEP_ROWS,
    TAUGHT,
    TESTS,
    TUNINGS,
    Recipe,
)
from delex.training.configuration import Settings

MEDICAL = replace(OANER, name="medical", terms=TermList(medical=True))
_POLICIES = {policy.name: policy for policy in (*DIAL.values(), MEDICAL)}

# The walk from the plain DA to ours, by variant. Each step keeps the changes of those before it, and "learnt vectors"
# then makes it ours. The steps and their training were fixed before any was tested.
_ADDED: tuple[Addition, ...] = ("our training", "every vector", "means and maxima", "product")
STEP_NETWORKS = {
    "our-training": Architecture(PLAIN_DA, overlap_feature=False, additions=_ADDED[:1]),
    "every-vector": Architecture(PLAIN_DA, overlap_feature=False, additions=_ADDED[:2]),
    "overlap": Architecture(PLAIN_DA, additions=_ADDED[:2]),
    "means-and-maxima": Architecture(PLAIN_DA, additions=_ADDED[:3]),
    "product": Architecture(PLAIN_DA, additions=_ADDED),
}

# The ways to teach that each student tries. It keeps the one with the best mean accuracy on the dev sets.
TUNING_SETS = ("fever:dev", "symmetric:dev")
_TEACHERS = {"lex": ("da-fever-lex",), "esims": tuple(f"esim-fever-{masking}" for masking in PRESETS)}
TEACHING: dict[str, dict[str, Any]] = {
    f"by-{name}-{percent}": {"teacher": teachers, "teacher_weight": percent / 100}
    for name, teachers in _TEACHERS.items()
    for percent in (50, 90)
}
BEST_TUNING = {"lex": "by-esims-90", "oaner": "by-esims-50"}
# A released model keeps its weights, and so the teaching that was best under the masks of its release.
_TUNING_OF = {TAUGHT: BEST_TUNING, DISTILLED: {"lex": "by-esims-90", "oaner": "by-lex-50"}}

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


_ESIM_EPOCHS = {"fever": 3, "mnli": 5}
# What each variant changes in its corpus's settings.
_VARIANTS: dict[str, dict[str, Any]] = {
    **TEACHING,
    "claim-only": {"evidence_tokens": 0},
    "dial": {"rows": SWEEP_ROWS},
}

# MedNLI needs an agreement, so it is scored only where a user has supplied it.
OPTIONAL_TESTS = ("mednli:test",)
CROSS_TESTS = ("fever:test", "fnc1:test", "symmetric:test")


def step_of(recipe: Recipe) -> Architecture | None:
    """A run's network, if it is a step between the plain DA and ours."""
    return STEP_NETWORKS.get(recipe.with_seed(0).variant)


def budget_of(recipe: Recipe) -> Budget | None:
    if recipe.network != ENCODER:
        return None
    return Budget(1500, 370) if recipe.variant else Budget(5500, 1200, 3100, 1800)


def ships_weights(recipe: Recipe) -> bool:
    """Whether a run's weights are shipped. For the others, only the card and the predictions are kept."""
    return recipe.is_listed or recipe.variant == "dial"


def reads_supersenses(recipe: Recipe) -> bool:
    """Whether a run masks nouns and verbs. A hypernym, too, is chosen by the word's supersense."""
    return _POLICIES[recipe.masking].lift != "none"


def settings_of(recipe: Recipe) -> Settings:
    variant, ours = recipe.with_seed(0).variant, CORPORA[recipe.corpus].settings
    if recipe.network == ENCODER:
        settings = _ON_ENCODER if variant else replace(_ON_ENCODER, **_TUNED_ADAPTER)
    elif recipe.network == PLAIN_DA:
        settings = ours if step_of(recipe) else Settings(network=PLAIN_DA, fine_labels=ours.fine_labels)
    elif recipe.network == "esim":
        settings = replace(ours, network="esim", epochs=_ESIM_EPOCHS[recipe.corpus])
    else:
        settings = ours
    changes = _VARIANTS.get(_TUNING_OF[variant][recipe.masking] if variant in _TUNING_OF else variant, {})
    return replace(settings, masking=_POLICIES[recipe.masking], seed=recipe.seed, **changes)


def command_of(recipe: Recipe) -> str:
    """The command that trains a run, for its card."""
    if budget_of(recipe) or step_of(recipe):  # no flags give its mixture of rows, or its network
        return f"delex reproduce {recipe.name}"
    corpus, flags = CORPORA[recipe.corpus], settings_of(recipe).flags()
    dev = ["--dev", corpus.dev] if corpus.dev else []
    return shlex.join(["delex", "train", corpus.train, *dev, *flags, "--name", recipe.name])


def scored_on(recipe: Recipe) -> tuple[str, ...]:
    """The test sets of a run."""
    corpus, variant = CORPORA[recipe.corpus], recipe.variant
    if recipe.network == ENCODER:
        return ENCODER_TESTS if variant else (PLAIN_PAIRS, *TUNING_SETS, *ENCODER_TESTS)
    if variant == "claim-only":
        return corpus.test, *{"fever": ["symmetric:test"], "mnli": ["mnli:dev_mismatched"]}.get(
            recipe.corpus, []
        )
    if variant == "terms":
        return corpus.test, "healthver:test", *OPTIONAL_TESTS
    if variant in TUNINGS:
        return TUNING_SETS
    if recipe.network == PLAIN_DA:
        return CROSS_TESTS[:2]
    if variant:
        return CROSS_TESTS
    return (*(TUNING_SETS if recipe.corpus == "fever" else ()), *TESTS, PLAIN_PAIRS)
