"""Scores mean the same everywhere, and say what they were computed from."""

import json
import logging
import re

import numpy as np
import pandas as pd
import pytest
import torch
from safetensors.torch import load_file, save_file

import delex as api
from delex import Classifier, DelexError, paths
from delex.corpora.label_alignment import LabelRule

NEI = "not enough info"
LABELS = ["supports", "refutes", NEI]


def corpus(labels, **columns):
    texts = {side: [f"{side} {n}" for n in range(len(labels))] for side in ("claim", "evidence")}
    return pd.DataFrame({**texts, "label": labels, **columns})


def answering(name, rows):
    """Gives the n-th of these probabilities to the pair whose claim is "claim n"."""
    return Classifier(name, LABELS, lambda pairs: [rows[int(claim.split()[1])] for claim, _ in pairs])


@pytest.fixture
def saved(tmp_path):
    def save(name, frame):
        (file := tmp_path / name).parent.mkdir(exist_ok=True)
        frame.to_csv(file, index=False)
        return file

    return save


def test_not_enough_info_is_no_guess_where_no_probability_chooses():
    gold, said = corpus(["supports"] * 5 + ["refutes"]), [NEI] * 4 + ["supports", "refutes"]
    certain = answering("certain", np.eye(3)[list(map(LABELS.index, said))])
    found = api.evaluate(gold, [pd.DataFrame({"prediction": said}), certain])
    assert found["accuracy"][:2].tolist() == found["accuracy_as_answered"][:2].tolist() == [0.3333] * 2
    assert found["model"][2:].tolist() == ["always supports", "always refutes"]


def test_a_blank_probability_leaves_the_other_rows_theirs():
    shares = {"p_supports": [0.3, 0.3, None, 0.1], "p_refutes": [0.1, 0.1, 0.1, 0.3], "p_nei": [0.6] * 4}
    found = api.evaluate(corpus(["supports"] * 3 + ["refutes"]), pd.DataFrame({"prediction": NEI, **shares}))
    assert (found["accuracy"][0], found["accuracy_as_answered"][0]) == (0.75, 0)


def test_the_models_own_verdicts_stand_beside_those_with_a_label_set_aside(delex, saved, tmp_path):
    """Both say "not enough info" to ten pairs, and lean apart there. Only the second says it to twenty more."""
    right, lean_right, lean_wrong = [0.8, 0.1, 0.1], [0.3, 0.1, 0.6], [0.1, 0.3, 0.6]
    rows = {
        "first": [lean_wrong] * 10 + [right] * 89 + [[0.1, 0.8, 0.1]],
        "second": [lean_right] * 30 + [right] * 69 + [[0.1, 0.8, 0.1]],
    }
    words = []
    for name, given in rows.items():
        frame = pd.DataFrame(given, columns=[f"p_{label}" for label in LABELS])
        words += (
            "--model",
            saved(f"{name}.csv", frame.assign(prediction=np.array(LABELS)[np.argmax(given, 1)])),
        )
    file = saved("pairs.csv", corpus(["supports"] * 99 + ["refutes"]))
    second = json.loads(delex("evaluate", file, *words, "--json").out)["models"][1]
    assert (second["accuracy"], second["accuracy_as_answered"]) == (1, 0.7)
    assert (second["gain"]["value"], second["gain_as_answered"]["value"]) == pytest.approx((0.1, -0.2))
    assert (second["labels"], second["confusion"]) == (LABELS[:2], [[99, 0], [0, 1]])
    assert (second["labels_as_answered"], second["confusion_as_answered"][0]) == (LABELS, [69, 0, 30])

    assert delex("tables", "--train", file, "--test", file, *words, "-o", tmp_path / "tables").code == 0
    outcomes = json.loads((tmp_path / "tables" / "manifest.json").read_text())["sections"]["tables-5-to-9"][
        "outcomes"
    ]
    assert (outcomes["fixed"], outcomes["broke"]) == (0, 20)
    assert NEI in pd.read_csv(tmp_path / "tables" / "table7.csv")["predicted"].tolist()


@pytest.mark.parametrize(("fixed", "verdict"), [(4, "is not clearly better or worse than"), (20, "beats")])
def test_the_report_and_the_tables_give_one_verdict(delex, saved, tmp_path, fixed, verdict):
    gold = ["supports", "refutes"] * 100
    wrong = [*gold[1 : fixed + 1], *gold[fixed:]]
    file = saved("pairs.csv", corpus(gold))
    words = ["--model", saved("a.csv", pd.DataFrame({"prediction": wrong}))]
    words += ["--model", saved("b.csv", pd.DataFrame({"prediction": gold})), "--processes", 1]
    report = delex("report", file, *words, "-o", tmp_path / "report").out.splitlines()
    (sentence,) = (line for line in report if line.startswith(f"b.csv {verdict} a.csv"))
    assert sentence in delex("tables", "--train", file, "--test", file, *words, "-o", tmp_path / "tables").out


@pytest.mark.parametrize(
    ("returned", "cause"),
    [
        (lambda pairs: ["supports"] * len(pairs), "it returned ['supports'"),
        (lambda pairs: [{"label": "supports", "score": 0.9}] * len(pairs), "it returned [{'label'"),
        (lambda pairs: [[2.0, -1.0, 0.5]] * len(pairs), "apply softmax"),
        (lambda pairs: [[0.5, 0.5]] * len(pairs), "shape"),
        (lambda pairs: np.full((len(pairs), 3), np.nan), "NaN"),
        (lambda pairs: None, "shape"),
    ],
    ids=["names", "dicts", "logits", "too few", "nan", "nothing"],
)
def test_anything_but_probabilities_is_refused(returned, cause):
    model = Classifier("mine", LABELS, returned)
    for call in (lambda: model.predict("a", "b"), lambda: api.evaluate(corpus(LABELS), model)):
        with pytest.raises(DelexError) as refused:
            call()
        assert cause in str(refused.value)


def test_a_tensor_with_gradients_is_read():
    logits = torch.tensor([0.0, 3.0, 0.0], requires_grad=True)
    for function in (
        lambda pairs: logits.expand(len(pairs), 3).softmax(1),
        lambda pairs: [logits.softmax(0)],
    ):
        assert Classifier("mine", LABELS, function).predict("a", "b").label == "refutes"


def test_a_network_that_gives_nan_is_neither_scored_nor_trained(tiny_encoder, delex, moods, tmp_path):
    folder = tiny_encoder("bert")
    weights = load_file(folder / "model.safetensors")
    weights["bert.pooler.dense.bias"][0] = torch.nan
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    for words in (
        ("evaluate", "teaching", "--rows", 9, "--model", f"hf:{folder}"),
        ("swap", "teaching", "--rows", 9, "--model", f"hf:{folder}"),
        ("explain", "teaching", "--rows", 1, "--model", f"hf:{folder}", "--method", "attention"),
        ("train", moods, "--base", folder, "-o", tmp_path / "model"),
    ):
        ran = delex(*words, "--processes", 1)
        assert (ran.code, "NaN" in ran.err) == (2, True), words
    assert not (tmp_path / "model").exists()


def test_predictions_are_matched_by_their_index_or_refused(saved):
    gold = corpus(LABELS * 4)
    shuffled = gold.sample(frac=1, random_state=0)
    predictions = pd.DataFrame({"prediction": gold["label"]})
    for pairs, given in (
        (gold, predictions.sort_values("prediction")),
        (saved("pairs.csv", gold), predictions.sort_values("prediction")),
        (api.read_corpus(gold, rows=5), predictions.sort_values("prediction")),
        (shuffled, predictions.loc[shuffled.index]),
    ):
        assert api.evaluate(pairs, given)["accuracy"][0] == 1
    with pytest.raises(DelexError, match="Add an id column"):
        api.evaluate(shuffled, predictions.sort_values("prediction"))


@pytest.mark.parametrize("family", ["da", "hf", "adapter"])
def test_every_family_counts_the_pairs_that_it_read_in_part(
    delex, saved, tiny_encoder, request, tmp_path, family
):
    if family == "adapter":
        request.getfixturevalue("encoder")
    model = {"da": "da-fever-lex", "adapter": "deberta-fever-lex"}.get(family) or f"hf:{tiny_encoder('bert')}"
    evidence = ["The soup was good. " * 150, "The soup was good.", "The bread was bad."]
    file, flags = saved("long.csv", corpus(LABELS, evidence=evidence)), ("--model", model, "--processes", 1)
    assert json.loads(delex("evaluate", file, *flags, "--json").out)["models"][0]["cut"] == 1
    for words in (("predict",), ("explain", "--method", "attention"), ("importance",)):
        assert "read only a part of 1 of the 3 pairs" in delex(*words, file, *flags).err


def test_yes_and_no_are_explained(caplog):
    with caplog.at_level(logging.WARNING):
        logging.getLogger("delex").propagate = True
        api.evaluate(corpus(["yes", "no"]), answering("mine", np.eye(3)))
    assert "“yes” is read as supports" in caplog.text


@pytest.mark.parametrize(
    ("order", "is_doubted"), [("012", False), ("120", True), ("210", True), ("000", False)]
)
def test_labels_in_the_wrong_order_are_doubted(delex, saved, order, is_doubted):
    said = saved("run.csv", pd.DataFrame({"prediction": [LABELS[int(n)] for n in order] * 20}))
    ran = delex("evaluate", saved("pairs.csv", corpus(LABELS * 20)), "--model", said)
    assert ("in the right order" in ran.err) is is_doubted


def test_too_many_labels_are_refused():
    labels = [f"class {n}" for n in range(300)]
    with pytest.raises(DelexError, match="300 different labels, and the limit is 100"):
        api.evaluate(corpus(labels), pd.DataFrame({"prediction": labels}))


def test_namesakes_get_two_names(saved):
    files = [saved(f"{run}/preds.csv", pd.DataFrame({"prediction": LABELS})) for run in ("old", "new")]
    twice = [answering("mine", np.eye(3))] * 2
    found = api.evaluate(corpus(LABELS), [*files, *twice])
    assert found["model"][:4].tolist() == ["old/preds.csv", "new/preds.csv", "mine", "mine (4)"]


def test_tables_sample_the_test_rows_alone(delex, tmp_path):
    models = "--model", "da-fever-lex", "--model", "da-fever-oaner"
    delex(
        "tables", "--train", "teaching", "--test", "teaching", *models, "--rows", 10, "-o", tmp_path / "out"
    )
    manifest = json.loads((tmp_path / "out" / "manifest.json").read_text())
    assert (manifest["train"]["rows"], manifest["corpus"]["rows"]) == (200, 10)


def test_the_methods_and_every_csv_file_give_the_conditions(delex, saved, tiny_encoder, tmp_path):
    file, folder = saved("pairs.csv", corpus(["supports", "refutes"] * 10)), tiny_encoder("bert")
    models = "--model", f"hf:{folder}", "--model", "da-fever-oaner"
    assert delex("report", file, *models, "--rows", 12, "-o", tmp_path / "out", "--processes", 1).code == 0
    weights = folder / "model.safetensors", paths.SHIPPED / "da-fever-oaner" / "weights.safetensors"
    for name in ("methods.txt", "scores.csv"):
        text = (tmp_path / "out" / name).read_text()
        for condition in (
            "a random 12 of the 20 rows of pairs.csv (seed 0)",
            "that verdict is set aside",
            f"from {folder}",
            "was given every pair whole",
            *(paths.checksum(each)[:12] for each in weights),
        ):
            assert condition in text
    conditions = json.loads((tmp_path / "out" / "manifest.json").read_text())["conditions"]
    assert conditions["rows"]["sample"] == {"corpus": "pairs.csv", "rows": 12, "of": 20, "seed": 0}
    assert conditions["models"][1]["corpus"] == "fever:train"


def test_training_counts_the_pairs_that_it_cuts(delex, moods, tmp_path):
    ran = delex(
        "train", moods, "--evidence-tokens", 3, "--epochs", 1, "-o", tmp_path / "model", "--processes", 1
    )
    assert re.search(r"reads only a part of (\d+) of the \1 training pairs", ran.err)


@pytest.mark.parametrize(
    "shaped",
    [
        lambda frame: frame.sort_index(axis=1),
        lambda frame: frame.set_axis(["Entailment", "contradiction", "p_neutral"], axis=1).iloc[:, ::-1],
        lambda frame: [row.sort_index() for _, row in frame.iterrows()],
        lambda frame: frame.set_axis(range(3), axis=1),
    ],
    ids=["sorted", "other words", "series", "unnamed"],
)
def test_a_classifier_s_dataframe_is_read_by_its_columns_names(shaped):
    def judge(pairs):
        return shaped(pd.DataFrame(np.eye(3)[[int(claim[-1]) for claim, _ in pairs]], columns=LABELS))

    assert api.evaluate(corpus(LABELS), Classifier("m", LABELS, judge))["accuracy"][0] == 1


def test_a_classifier_s_dataframe_that_names_only_some_labels_out_of_order_is_refused():
    model = Classifier("m", LABELS, lambda _: pd.DataFrame([[1, 0, 0]], columns=["refutes", "true", "other"]))
    with pytest.raises(DelexError, match="one column for each label"):
        model.predict("It rained.", "It was wet.")


def test_the_notes_on_files_of_one_name_say_which_is_meant(saved):
    files = [saved(f"{run}/preds.csv", pd.DataFrame({"prediction": LABELS})) for run in ("s1", "s2")]
    runs = api.evaluate(corpus(LABELS), files).attrs["conditions"]["models"]
    assert [run["notes"][0].partition(":")[0] for run in runs] == ["s1/preds.csv", "s2/preds.csv"]


@pytest.mark.parametrize(
    ("gold", "fine", "coarse"),
    [
        (LABELS, LABELS, ["supports", "non-entailment"]),
        (LABELS[:2], LABELS, ["supports", "non-entailment"]),
        (*[["agree", "disagree", "discuss", "unrelated"]] * 2, LABELS),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_models_with_different_labels_are_compared_on_those_that_they_share(gold, fine, coarse, order):
    """Both give their last label wherever it may be right. They differ only on the first pair."""

    def model(name, labels, first):
        said = [first, *(-1 if n >= len(coarse) - 1 else n for n in range(1, len(gold)))]
        return Classifier(
            name, labels, lambda ps: np.eye(len(labels))[[said[int(c.rstrip(".")[-1])] for c, _ in ps]]
        )

    found = api.compare(corpus(gold), [model("fine", fine, -1), model("coarse", coarse, 0)][::order])
    outcome = "fixed" if order == 1 else "broken"
    assert found[["id", "outcome", "cause"]].to_numpy().tolist() == [["1", outcome, "model"]]
    assert all(LabelRule.SHARED in run["label_rules"] for run in found.attrs["conditions"]["models"])


def test_a_report_finds_no_pair_fixed_by_the_sum_of_a_model(tmp_path):
    three = answering("three", np.eye(3)[[0, 1, 1]])
    two = Classifier("two", ["supports", "no"], lambda ps: np.eye(2)[[int(c[-1] != "0") for c, _ in ps]])
    findings = " ".join(api.write_report(corpus(LABELS), [three, two], tmp_path / "report"))
    assert (
        "fixes 0 pairs and breaks 0" in findings and "tell apart: “supports” and “non-entailment”" in findings
    )
