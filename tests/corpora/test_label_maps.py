"""A mapping of labels is applied as it was written or refused, and a message on labels names their fault."""

import json
import re

import pandas as pd
import pytest

import delex as library
from delex import DelexError
from delex.corpora.labels import parse_label_map

MODEL = library.Classifier("yes", ["supports", "refutes"], lambda pairs: [[0.9, 0.1]] * len(pairs))


def pairs(labels):
    return pd.DataFrame(
        {"claim": [f"Claim {n}." for n in range(len(labels))], "evidence": "So.", "label": labels}
    )


def test_the_form_that_is_proposed_can_be_read():
    corpus = pairs(["entailment, neutral", "0,5", "a=b", "refutes"])
    with pytest.raises(DelexError) as refused:
        library.evaluate(corpus, MODEL)
    proposed = re.search(r'as in "(.*)"', str(refused.value))[1]
    mapping = parse_label_map(proposed.replace("…", "supports"))
    assert mapping == dict.fromkeys(["entailment, neutral", "0,5", "a=b"], "supports")
    assert library.evaluate(library.read_corpus(corpus, label_map=mapping), MODEL)["accuracy"][0] == 0.75


@pytest.mark.parametrize("text", ["0", "0=", "=a", "0=a,1", "0=a, =b"])
def test_half_a_mapping_is_refused(text):
    with pytest.raises(DelexError, match="Cannot read"):
        parse_label_map(text)


@pytest.mark.parametrize(
    ("meanings", "cause"),
    [
        ("suports=refutes", "no output named suports. Its outputs are: supports, refutes"),
        ("suports=refutes,refutes=supports", "no output named suports"),
        ("supports=refutes,entailment=supports,refutes=supports", "no output named entailment"),
        ("0=supports,0=refutes", "names 0 more than once"),
        ("0=supports,LABEL_0=refutes", "more than once"),
        ("Supports=refutes,supports=supports", "names supports more than once"),
    ],
)
def test_unknown_and_repeated_outputs_of_a_file_are_refused(write, meanings, cause):
    file = write("run.csv", "prediction\nsupports\nrefutes\n")
    with pytest.raises(DelexError, match=cause):
        library.evaluate(pairs(["supports", "refutes"]), f"{file}#{meanings}")


def test_an_answer_that_a_model_never_gave_is_not_reported_as_mapped(write):
    file = write("run.csv", "prediction\n0\n1\n")
    found = library.evaluate(pairs(["supports", "refutes"]), f"{file}#0=supports,1=refutes,2=neutral")
    assert [output for output, _ in found.attrs["conditions"]["models"][0]["meanings"]] == ["0", "1"]


def test_a_corpus_s_mapping_is_checked_too():
    corpus = pairs(["supports", "refutes"])
    for mapping, cause in (
        ({"suports": "refutes"}, "no label suports, but it has supports"),
        ({"supported": "refutes"}, "no label supported, but it has supports"),
        ({1: "refutes", "1": "supports"}, "names 1 more than once"),
    ):
        with pytest.raises(DelexError, match=cause):
            library.read_corpus(corpus, label_map=mapping)
    for old, new in (("mixture", "neutral"), ("entailment", "supports")):  # as for a command's other file
        assert f"no label {old}" in library.read_corpus(corpus, label_map={old: new}).notes[0]


@pytest.mark.parametrize("count", [2, 120])
def test_lists_of_votes_are_named_as_the_cause(write, count):
    corpus = pairs([["entailment", f"vote {n}"] for n in range(count)])
    for given in (corpus, write("a.csv", corpus.to_csv(index=False))):
        with pytest.raises(DelexError, match=r"lists.*where one label is needed. If they are votes"):
            library.evaluate(given, MODEL)
    with pytest.raises(DelexError, match=r"column prediction .* has lists"):
        library.evaluate(pairs(["supports"] * count), corpus["label"].map(json.dumps).to_frame("prediction"))


@pytest.mark.parametrize("count", [2, 120])
@pytest.mark.parametrize("odd", ["n/a", "1.5", "nan"])
def test_one_cell_that_is_no_score_is_named(write, count, odd):
    scores = ["0.25", odd, *(str(n / 1000) for n in range(1, count))]
    file = write("run.csv", "\n".join(["prediction", *scores]))
    for meanings in ("", "#high=supports,low=refutes"):
        with pytest.raises(DelexError, match=rf"holds scores, but .*: 1 \(2\). The first has “{odd}”"):
            library.evaluate(pairs(["supports"] * len(scores)), f"{file}{meanings}")
    with pytest.raises(DelexError, match="scores in place of labels"):
        library.evaluate(pairs(scores), MODEL)
