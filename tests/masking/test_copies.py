"""A column that holds the text again is left out of masked rows, wherever they are written."""

import json

import pandas as pd
import pytest

import delex as library
from tests.ui.driving import change, press, tab_of, visit  # noqa: F401

COPIES = {
    "sentence1_binary_parse": "( ( Nora Quill ) ( ( ( did n't ) ( leave Oslo ) ) . ) )",
    "tree": "(ROOT (S (NP (NNP Nora) (NNP Quill)) (VP (VBD stayed) (PP (IN in) (NP (NNP Oslo)))) (. .)))",
    "tokens": ["nora", "quill", "stayed", "in", "oslo", "."],
    "prompt": "Is it true that Nora Quill stayed in Oslo? Answer yes or no.",
    "rationale": "Quill didn't leave",
    "sentence2_de": "Nora Quill ist in Oslo geblieben.",
}
ROW = {
    "sentence1": "Nora Quill didn't leave Oslo.",
    "sentence2": "Nora Quill stayed in Oslo.",
    "gold_label": "entailment",
    "annotator_labels": ["entailment", "neutral"],
    "sentence1_id": "3416050480.jpg#4",
    "note": "This one was checked twice in the spring.",
}
KEPT = ["evidence", "claim", "gold_label", "annotator_labels", "sentence1_id", "note"]


@pytest.fixture
def snli(write):
    return write("snli.jsonl", json.dumps(ROW | COPIES))


@pytest.mark.parametrize("masking", ["oaner", "pseudonyms"])
def test_the_command_names_them_and_leaves_them_out(delex, snli, tmp_path, masking):
    words, out = ("mask", snli, "--masking", masking, "--processes", 1), tmp_path / "out.jsonl"
    ran = delex(*words)
    assert list(json.loads(ran.out)) == KEPT
    assert f"left out: {', '.join(COPIES)}. To keep one as it is, name it with --keep-column." in ran.err
    delex(*words, "-o", out, "--keep-column", "tree")
    assert list(json.loads(out.read_text())) == [*KEPT, "tree"]
    manifest = json.loads((tmp_path / "out.jsonl.manifest.json").read_text())
    assert manifest["left_out_columns"] == [name for name in COPIES if name != "tree"]
    assert "no column three to keep" in delex(*words, "--keep-column", "three").err


def test_the_api_leaves_out_a_column_that_has_the_text_in_one_late_row():
    frame = pd.DataFrame([ROW] * 150 + [ROW | COPIES])
    assert list(library.mask_corpus(frame)) == KEPT
    assert list(library.mask_corpus(frame, keep_columns="prompt")) == [*KEPT, "prompt"]
    assert list(library.mask_corpus(frame, "lex")) == [*KEPT, *COPIES]


def test_the_rest_of_a_nested_column_is_left_out_but_for_its_label_and_numbers(write):
    row = {
        "data": {"claim": "Nora Quill sang.", "speaker": "Nora Quill", "label": "supports"},
        "evidence": [{"text": "Quill sang there.", "score": 0.5}],
    }
    corpus = library.read_corpus(
        write("a.jsonl", json.dumps(row)), claim_column="data.claim", label_column="data.label"
    )
    assert library.mask_corpus(corpus).to_dict("records") == [
        {
            "claim": "person-c1 sang.",
            "data.label": "supports",
            "evidence": "person-c1 sang there.",
            "input evidence": [{"score": 0.5}],
        }
    ]
    assert library.mask_corpus(corpus, keep_columns=["data"])["data"][0] == {
        "speaker": "Nora Quill",
        "label": "supports",
    }


def test_a_swap_does_not_carry_its_old_names(delex, write, tmp_path):
    line = json.dumps(ROW | COPIES)
    places = "Oslo Madrid Berlin Vienna Paris London Dublin Boston Chicago Sydney".split()
    snli = write("snli.jsonl", "\n".join(line.replace("Oslo", place) for place in places))
    words = "debias", snli, "--remedy", "swaps", "-o", tmp_path / "out.jsonl", "--processes", 1
    ran = delex(*words)
    treated = pd.read_json(tmp_path / "out.jsonl", lines=True)
    assert f"left out: {', '.join(COPIES)}." in ran.err
    assert list(treated) == [*KEPT, "weight", "not_label", "swap", "source_id"]
    assert treated["swap"].any()
    delex(*words, "--keep-column", "tree")
    assert "tree" in pd.read_json(tmp_path / "out.jsonl", lines=True)


def test_the_data_page_leaves_them_out_until_asked(visit, snli):  # noqa: F811
    def downloaded(app, *left_out):
        press(app, "Mask this pair")
        opened = tab_of(app).workspace.kept.corpus
        return opened.result(("1-pair-in-snli-jsonl-oaner.csv", *left_out), None, shared=True).read().decode()

    app = visit("data", corpus=snli)
    assert "quill" not in downloaded(app, *COPIES).lower()
    assert COPIES["tree"] in downloaded(
        change(app, "Keep the columns that hold the original text, unmasked", True)
    )
