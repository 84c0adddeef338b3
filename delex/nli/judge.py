"""What pages and commands need of any model, ours or another's."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from delex.corpora.labels import meaning_of
from delex.corpora.pairs import Pair
from delex.errors import DelexError
from delex.language.annotation import annotate
from delex.language.bulk import Work
from delex.language.tokens import AnnotatedPair
from delex.masking.masked import MaskedPair
from delex.masking.policy import Policy
from delex.nli.words import ReadPair

Probabilities = NDArray[np.float32]  # (pairs, outputs)
Method = Literal["attention", "integrated-gradients", "occlusion"]

METHODS: tuple[Method, ...] = ("attention", "integrated-gradients", "occlusion")


@dataclass(frozen=True, slots=True)
class Prediction:
    probabilities: dict[str, float]

    @property
    def label(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)


class Embedded(NamedTuple):
    """One pair at a model's embedding layer, where gradients can be taken."""

    inputs: tuple[Tensor, ...]  # each (1, length, width)
    baselines: tuple[Tensor, ...]
    forward: Callable[..., Tensor]  # from a batch of such inputs to (batch, outputs) probabilities
    owners: Sequence[int]  # for each position, through all inputs, its word; -1 for none


class Judge(ABC):
    """Takes raw text, and applies its own masking."""

    methods: ClassVar[tuple[Method, ...]] = ("occlusion",)

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def outputs(self) -> dict[str, str]:
        """The classes that it learnt, in order, each with the label that it is shown as."""

    @property
    @abstractmethod
    def policy(self) -> Policy: ...

    @abstractmethod
    def read(self, pair: AnnotatedPair, masked: MaskedPair | None = None) -> ReadPair:
        """`masked` is the pair under this model's policy, if the caller has it or has corrected it."""

    @abstractmethod
    def judge(self, reads: Sequence[ReadPair]) -> Probabilities: ...

    @abstractmethod
    def probabilities(self, pairs: Sequence[Pair], work: Work) -> Probabilities: ...

    def embedded(self, read: ReadPair) -> Embedded:
        raise DelexError(f"{self.name} gives no gradients. Use occlusion.")

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.outputs.values()))

    def predict(self, claim: str, evidence: str) -> Prediction:
        pair = Pair(claim, evidence)
        return self.verdict(self.read(annotate(pair.claim, pair.evidence)))

    def verdict(self, read: ReadPair) -> Prediction:
        return self.prediction(self.judge([read])[0])

    def prediction(self, outputs: Probabilities) -> Prediction:
        """From one pair's probabilities for the outputs."""
        return Prediction(dict(zip(self.labels, self.by_label(outputs).tolist(), strict=True)))

    def by_label(self, outputs: Probabilities) -> Probabilities:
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


def label_matrix(outputs: Mapping[str, str]) -> NDArray[np.float32]:
    """(outputs, labels): sums the outputs that are shown as one label."""
    labels = dict.fromkeys(outputs.values())
    return np.array([[shown == label for label in labels] for shown in outputs.values()], np.float32)
