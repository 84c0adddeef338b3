"""Every model behind a shipped figure: what it is trained on, how, and where it is tested."""

import shlex
from dataclasses import dataclass, replace
from typing import Literal

from delex.masking.policy import PRESETS
from delex.nli.card import NetworkName
from delex.nli.settings import Settings

Variant = Literal["", "seed1", "seed2", "plain", "claim-only"]


@dataclass(frozen=True)
class TrainingCorpus:
    title: str
    train: str
    dev: str | None  # None splits dev off the training rows, by group
    test: str
    settings: Settings


CORPORA = {
    "fever": TrainingCorpus(
        "FEVER", "fever:train", "fever:dev", "fever:test", Settings(fine_labels="stance", epochs=4)
    ),
    "fnc": TrainingCorpus("FNC-1", "fnc1:train", None, "fnc1:test", Settings(balance=0.5, epochs=4)),
    "mnli": TrainingCorpus("MNLI", "mnli:train", None, "mnli:dev_matched", Settings(epochs=4)),
}

# MedNLI needs an agreement, so it is scored only where a user has supplied it.
OPTIONAL_TESTS = ("mednli:test",)
_CROSS_TESTS = ("fever:test", "fnc1:test", "symmetric:test")
_ALL_TESTS = (
    *_CROSS_TESTS,
    "mnli:dev_matched",
    "mnli:dev_mismatched",
    "healthver:test",
    "scitail:test",
    "hans:test",
)


@dataclass(frozen=True)
class Recipe:
    network: NetworkName
    corpus: str
    masking: str
    variant: Variant = ""  # models without one are shipped; of the others, only the predictions

    @property
    def name(self) -> str:
        return "-".join(filter(None, (self.network, self.corpus, self.masking, self.variant)))

    @property
    def settings(self) -> Settings:
        settings = replace(CORPORA[self.corpus].settings, network=self.network, masking=self.masking)
        return {
            "": settings,
            "seed1": replace(settings, seed=1),
            "seed2": replace(settings, seed=2),
            "plain": replace(settings, overlap_feature=False),
            "claim-only": replace(settings, evidence_tokens=0),
        }[self.variant]

    @property
    def command(self) -> str:
        corpus = CORPORA[self.corpus]
        dev = ["--dev", corpus.dev] if corpus.dev else []
        return shlex.join(["delex", "train", corpus.train, *dev, *self.settings.flags(), "--name", self.name])

    @property
    def tests(self) -> tuple[str, ...]:
        corpus = CORPORA[self.corpus]
        if self.variant == "claim-only":
            return (
                corpus.test,
                *{"fever": ["symmetric:test"], "mnli": ["mnli:dev_mismatched"]}.get(self.corpus, []),
            )
        if self.variant:
            return _CROSS_TESTS
        return (*filter(None, [corpus.dev]), *_ALL_TESTS, *OPTIONAL_TESTS)


_SEEDS: tuple[Variant, ...] = ("seed1", "seed2")
RECIPES = {
    recipe.name: recipe
    for recipe in (
        *(Recipe("da", corpus, masking) for corpus in CORPORA for masking in PRESETS),
        *(Recipe("esim", corpus, masking) for corpus in ("fever", "mnli") for masking in PRESETS),
        *(Recipe("da", "fever", masking, "plain") for masking in ("lex", "oaner")),
        *(Recipe("da", corpus, "lex", "claim-only") for corpus in CORPORA),
        *(
            Recipe("da", c, masking, seed)
            for c in ("fever", "fnc")
            for seed in _SEEDS
            for masking in ("lex", "oaner")
        ),
    )
}
