"""The shipped adapters, on the real encoder."""

import numpy as np
import pytest

from delex import load_model
from delex.corpora.loading import load_corpus
from delex.corpora.pairs import Pair
from delex.language.bulk import Work
from delex.nli.persistence import read_card
from delex.nli.pretrained.transformer_model import TransformerModel
from delex.scoring.evaluation import evaluate
from delex.shipped.recipes import RECIPES
from rebuild.experiments import runs
from rebuild.experiments.model_figures import ENCODERS
from rebuild.experiments.plain_pairs import plain_pairs
from rebuild.experiments.settings import PLAIN_PAIRS


@pytest.fixture(scope="module")
def models(encoder):
    return dict(zip(ENCODERS, map(load_model, ENCODERS), strict=True))


def test_the_three_differ_in_their_masking_alone():
    cards = [read_card(RECIPES[name].folder) for name in ENCODERS]
    assert len({(card.data, card.mixture, card.schedule, card.adapter) for card in cards}) == 1
    assert len({card.encoder.policy for card in cards}) == 3


@pytest.mark.parametrize("name", ENCODERS)
def test_a_model_gives_its_shipped_answers_to_plain_pairs(models, name, no_corpora):
    then, rows = runs.stored_evaluations(RECIPES[name])[PLAIN_PAIRS], range(0, 360, 6)
    now = evaluate(models[name], plain_pairs().part(rows), Work())
    assert np.mean(now.predicted == then.predicted[rows]) > 0.95
    assert models[name].predict("The hotel has a pool.", "The hotel has no pool.").label == "refutes"


def test_the_teaching_corpus_opens_without_running_the_encoder(models, monkeypatch):
    """Every pass goes through `forward_texts`, whether this processor then runs PyTorch or the ONNX graph."""
    monkeypatch.setattr(TransformerModel, "forward_texts", None)
    corpus = load_corpus("teaching")
    for model in models.values():
        assert len(model.probabilities(corpus.pairs, Work())) == len(corpus)
        with pytest.raises(TypeError, match="not callable"):
            model.probabilities([Pair("No prediction is stored for this claim.", "It is new.")], Work())
