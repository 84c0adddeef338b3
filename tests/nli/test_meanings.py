"""The user says what a model's outputs mean, after its name."""

import json

import numpy as np
import pandas as pd
import pytest

from delex import Classifier, DelexError, evaluate, load_model
from delex.corpora.loading import load_corpus
from delex.nli.loading import load_models, with_meanings
from delex.nli.names import split_meanings

PAIRS = (
    "claim,evidence,label\nThe good.,The good.,supports\nThe bad.,The good.,refutes\nNo.,The bad.,supports\n"
)
TEXTS = "The good.", "The bad."


def test_a_classifier_s_numbered_outputs_are_asked_for_and_then_recorded(tiny_encoder, delex, write):
    name, file = f"hf:{tiny_encoder('bert', ['LABEL_0', 'LABEL_1', 'LABEL_2'])}", write("pairs.csv", PAIRS)
    refused = delex("evaluate", file, "--model", name, "--processes", 1)
    assert "outputs of the model mean: label_0, label_1, label_2. Say what each means with “#”" in refused.err
    told = f"{name}#LABEL_0=refutes, 1=Supports,2=refutes"
    first, second, third = load_model(name).predict(*TEXTS).probabilities.values()
    assert load_model(told).predict(*TEXTS).probabilities == pytest.approx(
        {"refutes": first + third, "supports": second}
    )
    assert (
        "“label_0” as refutes, “1” as supports"
        in delex("evaluate", file, "--model", told, "--processes", 1).out
    )
    for hidden in (f"{told}@pseudonyms", told.replace("#", "@pseudonyms#")):
        assert (load_model(hidden).policy.name, load_model(hidden).labels) == (
            "pseudonyms",
            ("refutes", "supports"),
        )
    for wrong, message in {
        "3=supports": "no output named 3",
        "0=a,1=a,2=a": "one meaning",
        "0=-": "no label",
    }.items():
        with pytest.raises(DelexError, match=message):
            load_model(f"{name}#{wrong}")


@pytest.mark.parametrize(
    ("predictions", "meanings"),
    [
        ("prediction\n1\n0\n2\n", "0=refutes,1=supports,2=neutral"),
        (
            "prediction,p_LABEL_0,p_LABEL_1\nLABEL_1,.2,.8\nLABEL_0,.6,.4\nLABEL_0,.7,.3\n",
            "0=refutes,1=supports",
        ),
        ("prediction\nconsistent\nHallucinated\nhallucinated\n", "consistent=supports,hallucinated=no"),
        ("prediction\n1.0e+00\n1e-3\n0.49\n", "high=supports,low=refutes"),
    ],
)
def test_a_file_of_predictions_is_told_in_the_same_way(delex, write, predictions, meanings):
    words = "evaluate", write("pairs.csv", PAIRS), "--json", "--processes", 1, "--model"
    file = write("run.csv", predictions)
    assert "say what each means with “#”" in delex(*words, file).err
    found = json.loads(delex(*words, f"{file}#{meanings}").out)
    assert found["models"][0]["accuracy"] == pytest.approx(2 / 3, abs=1e-3)
    assert found["conditions"]["models"][0]["meanings"] == [each.split("=") for each in meanings.split(",")]


def test_a_path_that_only_looks_like_meanings_is_left_whole(write):
    file = write("run#lr=1.csv", "prediction\n")
    for name in (str(file), "hf:runs/#lr=1/best", "run#2.csv"):
        assert split_meanings(name) == (name, ())


@pytest.mark.parametrize("names", [("agree", "disagree", "unrelated", "discuss"), ("0", "1", "2", "3")])
def test_four_stances_are_scored_as_the_user_named_them(names):
    stances = ["agree", "disagree", "discuss", "unrelated"]
    model = Classifier("m", names, lambda pairs: np.eye(4)[[int(claim) for claim, _ in pairs]])
    pairs = pd.DataFrame({"claim": list("0123"), "evidence": list("abcd"), "label": stances})
    found = evaluate(pairs, with_meanings(model, tuple(zip(names, stances, strict=True))))
    assert (found["accuracy"][0], len(found)) == (1, 5)


def test_a_file_s_probabilities_follow_its_predictions_however_they_are_spelt(write):
    file = write(
        "run.csv", "prediction,p_entailment,p_contradiction\nrefutes,.2,.8\n" + "supports,.9,.1\n" * 2
    )
    (model,) = load_models(
        [f"{file}#supports=refutes,refutes=supports"], load_corpus(write("pairs.csv", PAIRS))
    )
    assert (model.recorded("1").label, model.recorded("1").probabilities["supports"]) == ("supports", 0.8)
