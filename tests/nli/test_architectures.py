"""Any Hugging Face classifier predicts, alone and in a batch, is explained, and takes an adapter."""

from functools import partial

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file
from transformers import AutoModelForSequenceClassification

from delex import DelexError, load_model
from delex.corpora.loading import load_corpus
from delex.corpora.pairs import Pair
from delex.language.annotation import annotate
from delex.language.bulk import Work
from delex.nli.attribution.importance import explain
from delex.nli.pretrained.transformer import Transformer
from delex.training.configuration import Settings, training_for
from delex.training.trainer import train
from tests.tiny_networks import letters, without_offsets, word_pieces

# Each with its tokenizer, and the pieces that it can read.
ARCHITECTURES = {
    "deberta-v2": ("deberta-v2", word_pieces, 128),
    "deberta": ("deberta", word_pieces, 128),
    "bert": ("bert", word_pieces, 128),
    "roberta": ("roberta", word_pieces, 126),
    "bertweet": ("roberta", without_offsets, 126),
    "convbert, which sees its padding": ("convbert", word_pieces, 128),
    "longformer": ("longformer", word_pieces, 126),
    "xlnet": ("xlnet", word_pieces, 512),
    "bart": ("bart", word_pieces, 128),
    "gpt2, padded on the left": ("gpt2", partial(letters, padding_side="left"), 128),
    "llama, with no padding token": ("llama", partial(word_pieces, pad_token=None), 128),
    "gemma3": ("gemma3", word_pieces, 128),
}
PAIRS = [
    Pair("It was </s> good.", "The end </s> was </s> near."),
    Pair("No.", "The soup was bad."),
    Pair("The bad.", "The good was near. " * 110),
]


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_an_architecture_predicts_is_explained_and_is_trained(name, tiny_encoder, moods, tmp_path):
    kind, tokenizer, longest = ARCHITECTURES[name]
    model = load_model(f"hf:{(folder := tiny_encoder(kind, tokenizer=tokenizer))}")
    assert model.transformer.tokenizer.longest == longest

    whole = [(pair.claim, pair.evidence.strip()) for pair in PAIRS]
    alone = [model.transformer.probabilities([texts], None)[0] for texts in whole]
    np.testing.assert_allclose(model.transformer.probabilities(whole, None), alone, atol=1e-5)
    answers = model.answer(PAIRS, Work())
    assert answers.is_cut.tolist() == [False, False, True]
    np.testing.assert_allclose(answers.probabilities, alone, atol=0.02)
    assert model.tokenize(annotate(*whole[2])).cuts

    read = model.tokenize(annotate(*whole[1]))
    owners = model.transformer.tokenizer.owners(read)
    assert list(dict.fromkeys(place for place in owners if place >= 0)) == [2, 3, 4, 5, 6, 0, 1]
    for method in model.methods:
        if (kind, method) == ("bart", "integrated-gradients"):
            with pytest.raises(DelexError, match="Use occlusion"):
                explain(model, read, method)
            continue
        found = explain(model, read, method)
        np.testing.assert_allclose(list(found.prediction.probabilities.values()), alone[1], atol=1e-5)
        assert len(found.scores) == 7
        assert found.scores.any()
    if kind != "bart":
        embedded = model.embedded(read)
        np.testing.assert_allclose(embedded.forward(*embedded.inputs)[0], alone[1], atol=1e-5)

    settings = Settings(base=str(folder), epochs=1, rows=12, learning_rate=0.02)
    train(training_for(load_corpus(moods), None, settings, Work()), tmp_path / "adapter", "", Work())
    weights = load_file(tmp_path / "adapter" / "weights.safetensors")
    assert any(tensor.any() for key, tensor in weights.items() if "lora_B" in key), "they start at zero"
    assert load_model(tmp_path / "adapter").predict("The good.", "The bad.").label in ("up", "down")


@pytest.mark.parametrize(("kind", "precision"), [("bert", torch.bfloat16), ("deberta", torch.float32)])
def test_a_batch_runs_in_bfloat16_only_on_a_network_that_allows_it(
    kind, precision, tiny_encoder, monkeypatch
):
    monkeypatch.setattr("delex.nli.pretrained.transformer.has_bfloat16", lambda: True)
    transformer, pair = Transformer(str(tiny_encoder(kind))), ("No.", "The soup was bad.")
    with transformer.half_precision():
        assert transformer.run(None, transformer.tokenizer.batch([pair])).logits.dtype == precision


def test_texts_with_no_separator_get_a_space_between_them(tiny_encoder):
    folder = tiny_encoder("gpt2", tokenizer=letters)
    ids = Transformer(str(folder)).tokenizer.batch([("Curie", "Warsaw")])["input_ids"][0]
    assert "".join(letters(folder).convert_ids_to_tokens(ids)) == "Warsaw Curie"


def test_pieces_without_offsets_are_counted_into_their_words(tiny_encoder):
    model = load_model(f"hf:{tiny_encoder('roberta', tokenizer=without_offsets)}")
    owners = model.transformer.tokenizer.owners(model.tokenize(annotate("No.", "It was")))
    assert owners == [-1, 2, 2, 3, 3, 3, -1, -1, 0, 0, 1, -1]


def test_longformer_s_windows_are_put_back_in_their_places(tiny_encoder):
    transformer = Transformer(str(tiny_encoder("longformer", attention_window=4)))
    for name, tensor in transformer.network.named_parameters():
        if "query" in name:
            tensor.zero_()  # so a piece attends alike to the first piece and to those within two places
    _, found = transformer.attention(None, ("good bad near the", "The was good bad"))
    np.testing.assert_allclose(found[5], [0, 0, 0, *[1 / 6] * 5, 0, 0, 0], atol=1e-6)


@pytest.mark.parametrize("problem", [None, "regression"])
def test_a_single_score_is_the_probability_of_high(tiny_encoder, problem):
    folder = tiny_encoder("bert", ["LABEL_0"], problem_type=problem)
    model = load_model(f"hf:{folder}#high=supports,low=non-entailment")
    plain = load_model(f"hf:{folder}").transformer
    score = AutoModelForSequenceClassification.from_pretrained(folder)(
        **plain.tokenizer.batch([("The good.", "The bad.")])
    ).logits.detach()
    expected = (score.clamp(0, 1) if problem else score.sigmoid()).item()
    found = model.predict("The good.", "The bad.").probabilities
    assert found == pytest.approx({"supports": expected, "non-entailment": 1 - expected}, abs=1e-5)
    if problem:
        with pytest.raises(DelexError, match=r"score 4\.20"):
            plain.shares(torch.tensor([[4.2]]))
