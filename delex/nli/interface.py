"""The one interface of all models. Callers ask a model what it can do, and never for its class."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from delex.corpora.labels import meaning_of
from delex.corpora.pairs import MAX_CHARACTERS, Pair, texts_of
from delex.errors import DelexError
from delex.language.annotation import annotate
from delex.language.bulk import Work, each_pair
from delex.language.tokens import AnnotatedPair
from delex.masking.masked import MaskedPair
from delex.masking.masker import mask_pair
from delex.masking.policy import Policy
from delex.nli.card import Card
from delex.nli.inputs import ModelInput, model_input
from delex.terms.counts import Counts

Probabilities = NDArray[np.float32]  # (pairs, outputs)
Method = Literal["attention", "integrated-gradients", "occlusion"]

METHODS: tuple[Method, ...] = ("attention", "integrated-gradients", "occlusion")


@dataclass(frozen=True, slots=True)
class Prediction:
    """A model's probability for each label, on one pair."""

    probabilities: dict[str, float]

    @property
    def label(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)


class Attention(NamedTuple):
    """A model's attention between the words of one pair."""

    outputs: Probabilities  # (outputs,), from the same pass
    received: NDArray[np.float32]  # (claim words + evidence words,); 1 is an even share
    alignment: NDArray[np.float32]  # (claim words, evidence words); a row sums to 1 at most


class Embedded(NamedTuple):
    """One pair at a model's embedding layer, where gradients can be taken."""

    inputs: tuple[Tensor, ...]  # each (1, length, width)
    baselines: tuple[Tensor, ...]
    forward: Callable[..., Tensor]  # from a batch of such inputs to (batch, outputs) probabilities
    owners: Sequence[int]  # for each position, through all inputs, its word; -1 for none


class NLIModel(ABC):
    """A model that judges a claim against evidence. It is given raw text, and applies its own masking.

    A family must supply the four abstract members. The rest are abilities that it may add.
    """

    methods: ClassVar[tuple[Method, ...]] = ("occlusion",)  # the importance methods that it supports
    aggregation: ClassVar[str] = ""  # how its attention becomes one figure for two words
    baseline: ClassVar[str] = "a zero vector for every word"  # where its integrated gradients start

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def outputs(self) -> dict[str, str]:
        """The classes that it learnt, in order, each with the label that it is shown as."""

    @property
    @abstractmethod
    def policy(self) -> Policy:
        """Its masking."""

    @abstractmethod
    def predict_proba(self, inputs: Sequence[ModelInput]) -> Probabilities:
        """(pairs, outputs), for inputs from `tokenize`."""

    def tokenize(self, pair: AnnotatedPair, masked: MaskedPair | None = None) -> ModelInput:
        """The words that it reads. `masked` is the pair under its policy, if the caller has corrected that."""
        return model_input(pair, masked or mask_pair(pair, self.policy), MAX_CHARACTERS, MAX_CHARACTERS)

    def probabilities(self, pairs: Sequence[Pair], work: Work) -> Probabilities:
        """(pairs, outputs), for a corpus."""
        annotated = each_pair(texts_of(pairs), work, "Predicting", [self.policy.recognizer])
        return np.concatenate([self.predict_proba([self.tokenize(pair)]) for pair in annotated])

    def attention(self, tokenized: ModelInput) -> Attention:
        raise DelexError(f"{self.name} gives no attention. Use occlusion.")

    def embedded(self, tokenized: ModelInput) -> Embedded:
        raise DelexError(f"{self.name} gives no gradients. Use occlusion.")

    @property
    def card(self) -> Card | None:
        """How it was trained, if we trained it."""
        return None

    @property
    def training_counts(self) -> Counts | None:
        """The labels of its training pairs by term, at least for entities."""
        return None

    def trained_on(self, pairs: Sequence[Pair]) -> int:
        """How many of these pairs it is known to have been trained on."""
        return 0

    @property
    def pairs_a_second(self) -> float | None:
        """Its speed on this machine, if it is so slow that pages should start on a small sample."""
        return None

    @property
    def warning(self) -> str:
        """What a reader must know before trusting its answers."""
        return ""

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.outputs.values()))

    def predict(self, claim: str, evidence: str) -> Prediction:
        """The label and probabilities for one pair. The evidence may be empty, to see the claim's effect."""
        pair = Pair(claim, evidence)
        if not claim.strip():
            raise DelexError(
                "The claim is empty, so there is nothing to judge. Give a claim and its evidence."
            )
        return self.verdict(self.tokenize(annotate(pair.claim, pair.evidence, [self.policy.recognizer])))

    def verdict(self, tokenized: ModelInput) -> Prediction:
        return self.prediction(self.predict_proba([tokenized])[0])

    def prediction(self, outputs: Probabilities) -> Prediction:
        """From one pair's probabilities for the outputs."""
        return Prediction(dict(zip(self.labels, self.by_label(outputs).tolist(), strict=True)))

    def by_label(self, outputs: Probabilities) -> Probabilities:
        """(..., outputs) -> (..., labels)"""
        return outputs @ label_matrix(self.outputs)

    def label_like(self, label: str) -> str:
        """Its own word for a label: "entailment" for "supports"."""
        meaning = meaning_of(label := label.strip().lower())
        alike = [own for own in self.labels if own == label or (meaning and meaning_of(own) is meaning)]
        if not alike:
            raise DelexError(
                f"{self.name} has no label like {label!r}. Choose one of: {', '.join(self.labels)}."
            )
        return alike[0]


@dataclass(frozen=True)
class Family:
    """How one kind of model is loaded. Each module of `nli/families` has one, named FAMILY."""

    networks: Mapping[str, str] = field(default_factory=dict)  # those that its cards name, with their titles
    from_folder: Callable[[Card, Path], NLIModel] | None = None
    prefix: str = ""  # or, for a model with no card, what its name starts with, such as "hf:"
    from_name: Callable[[str], NLIModel] | None = None  # given the rest of that name


def label_matrix(outputs: Mapping[str, str]) -> NDArray[np.float32]:
    """The matrix, (outputs, labels), that sums the outputs which are shown as one label."""
    labels = dict.fromkeys(outputs.values())
    return np.array([[shown == label for label in labels] for shown in outputs.values()], np.float32)
