"""A model's card: everything, beside the weights, that is needed to run it and to judge it."""

from dataclasses import dataclass, field
from typing import Literal

from delex.nli.networks.encoding import InputFormat

FORMAT_VERSION = 4  # version 1 has no adapter, version 2 no pseudonyms, and version 3 no plain DA
ADAPTER = "adapter"  # the network of a card that has one
PLAIN_DA = "da-plain"  # Decomposable Attention as the paper has it
NETWORK_TITLES = {
    "da": "Decomposable Attention",
    PLAIN_DA: "Plain DA, as in the paper",
    "esim": "ESIM",
    ADAPTER: "Pretrained encoder",
}

# What our DA has and the plain one lacks, beside the overlap feature.
Addition = Literal["our training", "every vector", "means and maxima", "product", "learnt vectors"]


@dataclass(frozen=True)
class Architecture:
    """Which network a model has, and its size."""

    network: str = "da"  # one that a family lists
    width: int = 64
    overlap_feature: bool = True  # tells a token whether it is also on the other side
    additions: tuple[Addition, ...] = ()  # those that a plain DA is given

    def has(self, addition: Addition) -> bool:
        return self.network != PLAIN_DA or addition in self.additions


@dataclass(frozen=True)
class Adapter:
    """A LoRA adapter, and the pretrained encoder that it fits."""

    base: str  # a name on the Hugging Face hub, or a folder
    revision: str | None
    adapted: tuple[str, ...]  # the layers with low-rank weights, by the ends of their names
    trained_whole: tuple[str, ...]  # the layers of the head
    rank: int = 8


@dataclass(frozen=True)
class Schedule:
    """The settings of the optimizer and of the passes over the data."""

    seed: int = 0
    epochs: int = 4
    batch_size: int = 64
    learning_rate: float = 0.003
    balance: float = 1.0  # 0 leaves the labels as skewed as they come; 1 weights them equally
    # With patience, training is the paper's: Adagrad at one rate, until so many epochs bring no better dev score.
    patience: int = 0


@dataclass(frozen=True)
class Distillation:
    """The settings of distillation, in which each target is the label blended with the teachers' mean probabilities."""

    teachers: tuple[str, ...]
    checksum: str  # of their weights
    weight: float  # of the teachers in the blend


@dataclass(frozen=True)
class TrainingData:
    """The rows that a model was trained on and chosen by."""

    name: str
    rows: int
    dev_name: str
    dev_rows: int
    checksum: str  # of the texts and labels of both


@dataclass(frozen=True)
class Mixture:
    """The rows that were trained on beside the corpus's own."""

    name: str  # of another corpus
    rows: int
    claim_swaps: int  # at most so many
    negations: int = 0  # likewise


@dataclass(frozen=True)
class Card:
    """The contents of a model's card.json."""

    architecture: Architecture
    encoder: InputFormat
    masker_version: int
    pipeline: str
    vectors: str
    # The network's outputs in order, each with the label it is shown as. Outputs that are shown
    # as one label are summed: FEVER's models learn discuss and unrelated, and show "not enough info".
    outputs: dict[str, str]
    data: TrainingData
    schedule: Schedule
    epoch: int
    command: str
    teaching: Distillation | None = None
    scores: dict[str, dict[str, float]] = field(default_factory=dict)  # split -> measure -> value
    adapter: Adapter | None = None
    mixture: Mixture | None = None
    remedies: tuple[str, ...] = ()  # the data's checksum covers the swaps and weights that they gave
    format_version: int = FORMAT_VERSION
