"""What pseudonyms cost beside tags: which models and rows the shipped figures cover, and how to read them."""

from typing import NamedTuple

from delex.language.encoder import pretrained
from delex.masking.policy import LEX, PRESETS, PSEUDONYMS
from delex.shipped.figures import read_figures
from delex.shipped.recipes import ENCODER
from delex.statistics import Estimate

OURS = f"{ENCODER}-fever"
# Our encoder's model for each masking. Those for tags were trained on them, and that for pseudonyms was not.
OUR_MODELS = {masking: f"{OURS}-{masking}" for masking in PRESETS} | {
    PSEUDONYMS.name: f"{OURS}-{LEX.name}@{PSEUDONYMS.name}"
}
PUBLISHED = (f"hf:{pretrained.BASE}", "hf:cross-encoder/nli-MiniLM2-L6-H768")
FEVER, SYMMETRIC, BOTH = "fever", "symmetric", "both"  # BOTH is the rows of the two together
DEV_ROWS = 700  # of FEVER dev, as many as FEVER Symmetric dev has
PUBLISHED_ROWS = 200  # of each test set


class Accuracy(NamedTuple):
    """One model's accuracy under one masking, on one corpus."""

    model: str  # OURS, or one of PUBLISHED
    masking: str
    split: str  # "dev" or "test"
    corpus: str  # FEVER, SYMMETRIC or BOTH
    rows: int
    accuracy: float
    gain: Estimate  # over the same model on unmasked text


def accuracies() -> list[Accuracy]:
    """Read the accuracies from the shipped figures named `pseudonyms`."""
    return [Accuracy(**each | {"gain": Estimate(*each["gain"])}) for each in read_figures("pseudonyms")]
