"""A model's card: everything, beside the weights, that is needed to run it and to judge it."""

from dataclasses import dataclass, field
from typing import Literal

from delex.nli.encoding import Encoder

FORMAT_VERSION = 1

NetworkName = Literal["da", "esim"]
NETWORK_TITLES = {"da": "Decomposable Attention", "esim": "ESIM"}


@dataclass(frozen=True)
class Architecture:
    network: NetworkName = "da"
    width: int = 64
    overlap_feature: bool = True  # tells a token whether it is also on the other side


@dataclass(frozen=True)
class Schedule:
    seed: int = 0
    epochs: int = 4
    batch_size: int = 64
    learning_rate: float = 0.003
    balance: float = 1.0  # 0 leaves the labels as skewed as they come; 1 weights them equally


@dataclass(frozen=True)
class Teaching:
    """Distillation: each target is the label, blended with the mean of the teachers' probabilities."""

    teachers: tuple[str, ...]
    checksum: str  # of their weights
    weight: float  # of the teachers in the blend


@dataclass(frozen=True)
class TrainingData:
    name: str
    rows: int
    dev_name: str
    dev_rows: int
    checksum: str  # of the texts and labels of both


@dataclass(frozen=True)
class Card:
    architecture: Architecture
    encoder: Encoder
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
    teaching: Teaching | None = None
    scores: dict[str, dict[str, float]] = field(default_factory=dict)  # split -> measure -> value
    format_version: int = FORMAT_VERSION
