"""A visitor's own files: how they are read, and how predictions are matched to them."""

import io
import json

import pandas as pd

from tests.ui.driving import change, go, said, tab_of, upload, widget

PAIRS = "pair_no,story,claim,evidence,label\n" + "".join(
    f"{number},s{number // 2},It rained {number} times.,It was wet {number} times.,{label}\n"
    for number, label in zip((7, 5, 9, 4), "ecec", strict=True)
)


def with_file(app, name, content):
    return upload(change(app, "Corpus", "Your file"), "CSV", name, content)


def corpus_of(app):
    return tab_of(app).workspace.kept.corpus.corpus


def test_predictions_are_scored_from_the_chosen_columns_and_outlast_a_mapping(visit):
    app = change(with_file(visit("data"), "mine.csv", PAIRS), "Id column", "pair_no")
    assert [pair.group for pair in corpus_of(change(app, "Group column", "story")).pairs] == [
        "s3",
        "s2",
        "s4",
        "s2",
    ]
    change(app, "“e” means", "supports")
    change(app, "“c” means", "refutes")
    answers = "pair_no,label,pred_a,pred_b\n4,c,c,c\n5,c,e,c\n7,e,c,e\n9,e,c,c\n"
    upload(go(app, "errors"), "As the second", "run.csv", answers)
    assert "not in use yet" in said(app)
    for column, score in (("pred_a", "25.0%"), ("pred_b", "75.0%")):
        change(app, r"Prediction column of run\.csv", column)
        assert f"predictions are from {column}, and ids from pair_no" in said(app)
        assert f"run.csv on {score}" in said(app)
    change(go(app, "data"), "“c” means", "not enough info")
    assert widget(go(app, "errors"), "Second model").value == "run.csv"


def test_labels_that_need_a_meaning_are_asked_for_in_view_and_the_columns_stay_folded(visit):
    app = with_file(visit("data"), "mine.csv", PAIRS)
    folded = next(each for each in (*app.expander, *app.status) if each.label == "Columns and labels")
    assert not folded.proto.expanded
    assert widget(app, "“e” means") not in list(folded.selectbox)


def test_a_sheet_is_asked_for_and_is_a_corpus_of_its_own(visit):
    book, table = io.BytesIO(), pd.read_csv(io.StringIO(PAIRS))
    with pd.ExcelWriter(book) as writer:
        table.to_excel(writer, sheet_name="train", index=False)
        table[:1].to_excel(writer, sheet_name="test", index=False)
    app = with_file(visit("data"), "mine.xlsx", book.getvalue())
    assert "Choose the sheet" in said(app)
    seen = {
        tab_of(change(app, "Sheet", name)).workspace.origin: len(corpus_of(app)) for name in ("train", "test")
    }
    assert list(seen.values()) == [4, 1]


def test_a_wrong_encoding_gives_a_message_and_can_be_changed(visit):
    app = with_file(
        visit("data"), "mine.csv", "claim,evidence\nŁódź is big.,Łódź is a city.\n".encode("cp1250")
    )
    assert "not all text in utf-8" in said(change(app, "Encoding", "utf-8"))
    assert corpus_of(change(app, "Encoding", "cp1250")).pairs[0].claim == "Łódź is big."


def test_nested_evidence_is_chosen_by_its_path(visit):
    row = {
        "claim": "Oslo is a port.",
        "passages": [{"question": "Is it a port at all?", "answer": "It has a big harbour."}],
    }
    app = with_file(visit("data"), "mine.jsonl", json.dumps(row))
    assert "Choose the evidence column" in said(app)
    assert (
        corpus_of(change(app, "Evidence column", "passages[].answer")).pairs[0].evidence
        == "It has a big harbour."
    )


def test_the_visitor_says_what_numbered_predictions_mean(visit):
    pairs = "claim,evidence,label\nA cat sat.,A cat sat.,supports\nA dog ran.,No dog ran.,refutes\n"
    app = go(with_file(visit("data"), "mine.csv", pairs), "errors")
    assert "What its outputs mean" in said(upload(app, "As the second", "run.csv", "prediction\n1\n0\n"))
    change(change(app, "“0” means", "refutes"), "“1” means", "supports")
    assert "run.csv on 100.0%" in said(app)
    assert "“0” as refutes, “1” as supports" in said(app)
