import json

import pytest
from huggingface_hub import snapshot_download

from delex import DelexError, load_model
from delex.analysis.attribution.importance import explain
from delex.language.annotation import annotate

NAME = "cross-encoder/nli-deberta-v3-xsmall"
PAIR = "Lena Okafor is awake.", "Lena Okafor is asleep."


@pytest.fixture(scope="module")
def folder():
    try:
        return snapshot_download(NAME, allow_patterns=["*.json", "*.model", "model.safetensors"])
    except OSError as error:
        pytest.skip(f"{NAME} cannot be fetched: {type(error).__name__}")


@pytest.mark.parametrize("method", ["occlusion", "integrated-gradients"])
def test_it_predicts_and_is_explained(folder, method):
    model = load_model(f"hf:{folder}")
    found = explain(model, model.tokenize(annotate(*PAIR)), method)
    assert found.prediction.label == "contradiction"
    assert {"awake", "asleep"} & set(found.top())
    assert model.predict("An animal runs.", "A brown dog runs.").label == "entailment"


def test_it_is_scored_and_swapped_under_the_masking_declared(folder, delex, write):
    file = write("pairs.csv", f"claim,evidence,label\n{','.join(PAIR)},refutes\n")
    flags = "--model", f"hf:{folder}@oaner", "--processes", 1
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
