import json

import numpy as np
import pytest
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from delex import DelexError, load_model
from delex.corpora.pairs import Pair
from delex.language.annotation import annotate
from delex.language.bulk import Work
from delex.nli.attribution.importance import explain
from delex.nli.inputs import Cut
from delex.nli.pretrained.transformer import Transformer
from delex.studies.errors.casebook import ExplainedAnswer

PAIR = "Lena Okafor is awake.", "Lena Okafor is asleep."


@pytest.mark.parametrize("method", ["occlusion", "integrated-gradients"])
def test_it_predicts_and_is_explained(encoder, method):
    model = load_model(f"hf:{encoder}")
    found = explain(model, model.tokenize(annotate(*PAIR)), method)
    assert found.prediction.label == "contradiction"
    assert {"awake", "asleep"} & set(found.top())
    assert model.predict("An animal runs.", "A brown dog runs.").label == "entailment"


def test_it_is_scored_and_swapped_under_the_masking_declared(encoder, delex, write):
    file = write("pairs.csv", f"claim,evidence,label\n{','.join(PAIR)},refutes\n")
    flags = "--model", f"hf:{encoder}@oaner", "--processes", 1
    assert "100.0" in delex("evaluate", file, *flags).out
    assert json.loads(delex("swap", file, *flags, "--json").out)["rows"][0]["rate"] == 0
    assert (
        json.loads(delex("explain", file, *flags, "--method", "occlusion").out)["tokens"][0]["text"]
        == "person-c1"
    )


def test_a_model_s_own_code_is_never_run(write, tmp_path):
    write("mine.py", f"open({str(tmp_path / 'ran')!r}, 'w')")
    auto = dict.fromkeys(("AutoConfig", "AutoModelForSequenceClassification"), "mine.Mine")
    write("config.json", json.dumps({"model_type": "mine", "auto_map": auto}))
    with pytest.raises(DelexError, match="needs no code of its own"):
        load_model(f"hf:{tmp_path}")
    assert not (tmp_path / "ran").exists()


def test_a_folder_without_a_tokenizer_is_refused(tiny_encoder):
    folder = tiny_encoder("bert")
    for file in folder.glob("tokenizer*"):
        file.unlink()
    with pytest.raises(DelexError, match="has no tokenizer files"):
        load_model(f"hf:{folder}")


@pytest.mark.parametrize(
    ("repeats", "positions"),
    [(1, {}), (12, {}), (36, {"position_buckets": 256, "max_position_embeddings": 256})],
)
def test_narrowing_deberta_s_positions_changes_no_result(tiny_encoder, repeats, positions):
    ours = Transformer(str(folder := tiny_encoder(**positions)))
    batch = ours.tokenizer.batch([("The good.", "The bad was near. " * repeats)])
    plain = AutoModelForSequenceClassification.from_pretrained(folder)
    torch.testing.assert_close(ours.run(None, batch).logits, plain(**batch).logits)


def test_attention_sums_pieces_into_words(tiny_encoder):
    model = load_model(f"hf:{tiny_encoder('bert')}")
    for name, tensor in model.transformer.network.named_parameters():
        if "query" in name:
            tensor.zero_()  # so every piece attends to every other alike
    found = model.attention(model.tokenize(annotate("good bad", "was soup")))  # "soup" is four pieces
    np.testing.assert_allclose(found.alignment, [[0.2, 0.8]] * 2, atol=1e-5)
    np.testing.assert_allclose(found.received, [1, 1, 0.4, 1.6], atol=1e-5)


def test_a_cut_is_announced_and_a_long_pair_is_still_explained(tiny_encoder, delex, write):
    name, evidence = f"hf:{tiny_encoder('bert')}", "The good was near. " * 200
    model, pair = load_model(name), annotate("The bad.", evidence)
    assert model.tokenize(pair).cuts == (Cut("evidence", 122, 1000),)
    assert ExplainedAnswer.of(model, "1", pair).top
    file = write("long.csv", f"claim,evidence,label\nThe bad.,{evidence},neutral\nThe bad.,No.,neutral\n")
    for command in ("predict", "evaluate"):
        assert (
            "read only a part of 1 of the 2 pairs"
            in delex(command, file, "--model", name, "--processes", 1).err
        )


@pytest.mark.parametrize("kind", ["bert", "deberta-v2", "llama"])
def test_a_model_reads_as_far_as_its_own_limit(tiny_encoder, kind):
    model = load_model(f"hf:{(folder := tiny_encoder(kind, max_position_embeddings=1200))}")
    claim, evidence = "The bad.", "The good was near. " * 220 + "The bad was bad."
    pieces = AutoTokenizer.from_pretrained(folder)(evidence, claim, return_tensors="pt")
    with torch.no_grad():
        expected = AutoModelForSequenceClassification.from_pretrained(folder)(**pieces).logits.softmax(-1)
    np.testing.assert_allclose(model.forward_texts([(claim, evidence)]), expected, atol=1e-5)
    assert model.answer([Pair(claim, evidence), Pair(claim, evidence * 2)], Work()).is_cut.tolist() == [0, 1]
    assert model.transformer.attention(None, PAIR)[1] is not None
    with pytest.raises(DelexError, match="Attention is limited to 1,024 pieces"):
        model.transformer.attention(None, (claim, evidence))


def test_masking_a_model_that_never_saw_tags_gets_a_warning(tiny_encoder):
    folder = tiny_encoder("bert")
    assert "nothing shows that it was trained on any" in load_model(f"hf:{folder}@oaner").warning
    assert load_model(f"hf:{folder}").warning == ""
