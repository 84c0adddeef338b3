"""The graph for ONNX Runtime gives what the network in PyTorch does."""

import json
import os
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForSequenceClassification

from delex import DelexError, load_model
from delex.corpora.examples import EXAMPLES
from delex.language.encoder.graph_builder import GraphBuilder

TEXTS = [("No.", ""), ("The good.", "The bad was near."), ("The good was bad.", "The bad was near. " * 40)]


def assert_alike(model, texts, tolerance):
    assert model.compiled
    for pair in texts:
        ours = model.transformer.compiled_attention(model.compiled, pair)
        for found, expected in zip(ours, model.transformer.attention(model.adapter, pair), strict=True):
            np.testing.assert_allclose(found, expected, atol=tolerance)


def scrambled(file):
    """A new network's biases are 0 and its norms 1, which would hide a mistake in either."""
    torch.manual_seed(0)
    weights = {name: each + 0.2 * torch.randn_like(each) for name, each in load_file(file).items()}
    file.unlink()
    save_file(weights, file)


def test_a_classifier_is_the_same_at_every_length(tiny_encoder):
    scrambled((folder := tiny_encoder()) / "model.safetensors")
    model = load_model(f"hf:{folder}")
    assert_alike(model, TEXTS, 1e-5)
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_adapters_share_one_graph_and_each_is_the_same(tiny_encoder, delex, moods):
    words = "--base", tiny_encoder(), "--seeds", 2, "--epochs", 1, "--rows", 12, "--processes", 1
    folders = [json.loads(line)["folder"] for line in delex("train", moods, *words).out.splitlines()]
    first, second = (moods.parent / folder / "weights.safetensors" for folder in folders)
    scrambled(first)
    models = list(map(load_model, folders))
    assert models[0].compiled.graph is models[1].compiled.graph
    for model in models:
        assert_alike(model, TEXTS, 1e-5)
    save_file({name: each for name, each in load_file(first).items() if "layer.1." not in name}, second)
    with pytest.raises(DelexError, match="is damaged"):
        load_model(folders[1])


def test_threads_keep_the_order_of_the_pairs(tiny_encoder, monkeypatch):
    model, texts = load_model(f"hf:{tiny_encoder()}"), [("The good.", "near " * n) for n in range(40)] * 2
    alone = [model.forward_texts([pair])[0] for pair in texts]
    monkeypatch.setattr(torch, "get_num_threads", lambda: 3)
    np.testing.assert_allclose(model.forward_texts(texts), alone, atol=1e-6)


@pytest.mark.parametrize(
    "unlike", [{"conv_kernel_size": 3}, {"position_biased_input": True}, {"hidden_act": "relu"}]
)
def test_another_deberta_stays_in_pytorch(tiny_encoder, unlike):
    model = load_model(f"hf:{tiny_encoder(**unlike)}")
    assert model.compiled is None
    assert model.predict("The good.", "The bad.").label in model.labels


def test_a_peft_adapter_beside_the_weights_is_applied(tiny_encoder):
    from peft import LoraConfig, get_peft_model

    plain = AutoModelForSequenceClassification.from_pretrained(folder := tiny_encoder())
    lora = LoraConfig(task_type="SEQ_CLS", target_modules=["value_proj"], init_lora_weights=False)
    (adapted := get_peft_model(plain, lora).eval()).classifier.modules_to_save.default.bias.data[0] += 1
    adapted.save_pretrained(folder)
    model = load_model(f"hf:{folder}")
    with torch.no_grad():
        expected = adapted(**model.transformer.tokenizer.batch(TEXTS[1:2])).logits.softmax(-1)
    np.testing.assert_allclose(model.forward_texts(TEXTS[1:2]), expected, atol=1e-5)


def test_int8_weights_are_never_read_without_their_scales(tiny_encoder):
    weights = load_file(file := (folder := tiny_encoder()) / "model.safetensors")
    name = "deberta.encoder.layer.0.output.dense.weight"
    scale = weights[name].abs().max() / 127
    weights |= {name: (weights[name] / scale).round().to(torch.int8), f"{name}_scale": scale}
    save_file(weights, file.with_name("new"))
    file.with_name("new").replace(file)
    with pytest.raises(DelexError, match="seem to be quantized"):
        load_model(f"hf:{folder}")


def test_a_network_without_its_head_is_refused(tiny_encoder):
    network = AutoModelForSequenceClassification.from_pretrained(folder := tiny_encoder())
    weights = {name: each.clone() for name, each in network.state_dict().items() if "classifier" not in name}
    (folder / "model.safetensors").unlink()
    save_file(weights, folder / "model.safetensors")
    with pytest.raises(DelexError, match="no trained classifier"):
        load_model(f"hf:{folder}")


def test_the_real_encoder_is_the_same(encoder):
    texts = [(each.claim, each.evidence) for each in EXAMPLES[:2]]
    assert_alike(load_model("deberta-fever-oaner"), [*texts, (texts[0][0], f"{texts[0][1]} " * 15)], 1e-4)


def doubling(factor=2.0):
    graph = GraphBuilder()
    session = graph.session(graph.op("Mul", graph.input("x"), graph.weight(np.float32([factor, factor]))))
    return session.run(None, {"x": np.float32([1, 3])})[0].tolist()


def test_a_graph_is_exported_once_and_holds_no_weights(tmp_path, monkeypatch):
    monkeypatch.setenv("DELEX_HOME", str(tmp_path))
    assert doubling() == [2, 6]
    monkeypatch.setitem(sys.modules, "onnx", None)
    assert doubling(5) == [5, 15]


def test_a_damaged_or_unwritable_cache_of_graphs_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("DELEX_HOME", str(tmp_path))
    doubling()
    (file,) = (tmp_path / "graphs").iterdir()
    whole = file.read_bytes()
    file.write_bytes(whole.replace(b"Mul", b"Add"))
    assert doubling() == [2, 6]
    assert file.read_bytes() == whole
    monkeypatch.setenv("DELEX_HOME", str(file))  # no folder can be made in a file
    assert doubling() == [2, 6]
