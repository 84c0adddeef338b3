"""Get a classroom's server ready before it listens, so that the class waits for no first load."""

import gc
import logging

import torch

from delex.language.annotation import annotate
from delex.nli.attribution.importance import explain
from delex.nli.loading import load_model
from delex.ui.offers import ENCODER_MODELS, PAPER_MODELS

logger = logging.getLogger(__name__)


def warm_up() -> None:
    """Load the default models, with all that explaining them needs. An import holds up every visitor meanwhile."""
    logger.info("Loading the models, so that the class need not wait for them.")
    torch.set_num_threads(1)  # one visitor's long job leaves the other cores to the rest
    pair = annotate("Lena won.", "Lena lost.")
    for model in map(load_model, [*ENCODER_MODELS, *PAPER_MODELS]):
        model.embedded(read := model.tokenize(pair))
        explain(model, read, "attention" if model.pairs_a_second else "integrated-gradients")
        _ = model.training_counts
    gc.freeze()  # all this stays, so no collection need look at it again
