import csv
import json
import re
from dataclasses import replace

import numpy as np
import pytest

from delex import Classifier, DelexError
from delex.corpora.corpus import Corpus, Row
from delex.corpora.io.sources import Source
from delex.corpora.loading import load_corpus
from delex.corpora.pairs import Pair
from delex.language.bulk import Work
from delex.nli.loading import load_models
from delex.report.audit import audit
from delex.scoring.evaluation import score_models
from delex.studies.errors import pins
from delex.studies.errors.casebook import Casebook
from delex.studies.errors.display.confusions import table6, table7
from delex.studies.errors.display.sentences import outcomes_sentence, shortcut_sentences
from delex.studies.errors.paired_predictions import PairedPredictions, Slice, by_outcome
from delex.studies.errors.section import section
from delex.studies.errors.shortcut_errors import shortcut_errors
from delex.terms.counts import count_terms
from delex.terms.extraction import index_terms

TEST = """id,claim,evidence,label,genre
a,Clinton won.,Clinton did not win.,refutes,news
b,Clinton left Paris.,Clinton stayed in Paris.,refutes,news
c,Obama spoke.,Obama spoke (at length).,supports,talk
d,The soup is hot.,The soup is hot.,supports,talk
e,Obama sang.,Merkel likes soup.,neutral,talk
"""
FIRST = "id,prediction,p_supports,p_refutes,p_neutral\n" + "".join(
    f"{id_},supports,{p},{1 - p:.1f},0\n" for id_, p in zip("abcde", (0.9, 0.6, 0.9, 0.9, 0.6), strict=True)
)
SECOND = "id,label\ne,refutes\nd,refutes\nc,supports\nb,refutes\na,refutes\n"


@pytest.fixture
def study_of(write):
    def make(*texts):
        corpus = load_corpus(write("test.csv", TEST))
        models = load_models([write(f"{n}.csv", text) for n, text in enumerate(texts)], corpus)
        return PairedPredictions.of(score_models(models, corpus, Work()), Work())

    return make


def test_outcomes_and_tables_6_and_7(study_of):
    paired, rows = study_of(FIRST, SECOND), np.arange(5)
    outcomes = by_outcome(paired.board, rows)
    assert {name: found.tolist() for name, found in outcomes.items()} == {
        "fixed": [0, 1],
        "broke": [3],
        "both right": [2],
        "both wrong": [4],
    }
    assert outcomes_sentence(paired.board, rows).startswith("0.csv is right on 40.0%, and 1.csv on 60.0%.")
    confusion, labels = paired.evaluations[0].confusion(rows), paired.evaluations[0].labels
    assert table6(confusion, labels)["% of errors"].tolist() == [100, 0, 0]
    assert table7(confusion, labels, True).iloc[0].tolist() == ["supports", "", "66.7% (2)", "33.3% (1)"]
    assert table7(confusion, labels, False).iloc[0, 1] == "40.0% (2)"
    assert paired.cell(0, rows, "refutes", "supports").tolist() == [0, 1]


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        (Slice(labels=["refutes"]), [0, 1]),
        (Slice(confidence=(0.5, 0.7)), [1, 4]),
        (Slice(entity="obama"), [2, 4]),
        (Slice(types=["location"]), [1]),
        (Slice(overlaps=["no claim tag recurs"]), [4]),
        (Slice(negations=["in the evidence only"]), [0]),
        (Slice(length=(0, 7)), [4]),
        (Slice(text="(AT"), [2]),
        (Slice(column="genre", values=["talk"], labels=["supports"]), [2, 3]),
    ],
)
def test_filters(study_of, wanted, expected):
    assert study_of(FIRST, SECOND).rows(wanted).tolist() == expected


def leaning(times):
    pairs = [
        Pair(f"{name} won {n} games.", f"It was {n}, said {name}.", label)
        for name, label in (("Clinton", "supports"), ("Obama", "refutes"))
        for n in range(times)
    ]
    return count_terms(Corpus("train", [Row(p, {}) for p in pairs]), index_terms(pairs, Work()))


def test_wrong_answers_that_follow_the_name_are_marked(study_of):
    found = shortcut_errors(study_of(FIRST, SECOND), leaning(6))
    assert [np.flatnonzero(each).tolist() for each in found.matches] == [[0, 1], [4]]
    assert found.leans[0].shares == "supports 100% (6), refutes 0% (0)"
    assert found.tests[0][:3] == (4, 2, 2)


def test_a_lean_that_could_be_chance_marks_nothing(study_of):
    found = shortcut_errors(study_of(FIRST, SECOND), leaning(5))
    assert (found.leans[0].entity, found.leans[0].is_significant) == ("Clinton", False)
    assert not np.any(found.matches)
    assert found.tests == [None, None]


def test_with_two_labels_a_model_that_follows_the_name_is_told_from_one_that_errs_anyway(write):
    names = ["Clinton"] * 20 + ["The cook"] * 40
    rows = "".join(f"{n},{name} won {n} games.,It was {n + 1}.,refutes\n" for n, name in enumerate(names))
    corpus = load_corpus(write("two.csv", f"id,claim,evidence,label\n{rows}60,It is.,It is.,supports\n"))
    files = (
        write(
            f"{name}.csv",
            "id,label\n" + "".join(f"{n},{'supports' if errs(n) else 'refutes'}\n" for n in range(61)),
        )
        for name, errs in (("follower", lambda n: n < 18), ("guesser", lambda n: n % 2))
    )
    models = load_models(list(files), corpus)
    paired = PairedPredictions.of(score_models(models, corpus, Work()), Work())
    follower, guesser = shortcut_sentences(Casebook(paired, models, leaning(6), Work()))
    assert "to 18 of 20." in follower
    assert "clearly more than the 6.0 that chance would give" in follower
    assert "not clearly different from the 10.0 that chance would give" in guesser


def test_a_model_that_masks_the_name_does_not_follow_it(study_of):
    paired = study_of(FIRST, FIRST)
    models = [Classifier(m, ["supports", "refutes"], list, m) for m in ("lex", "oaner")]
    book = Casebook(paired, models, leaning(6), Work())
    assert [np.flatnonzero(each).tolist() for each in book.follows] == [[0, 1], []]
    assert ["cannot be following" in reading for reading in shortcut_sentences(book)] == [False, True]


def test_a_filter_finds_its_rows_among_those_that_a_file_answered(study_of):
    paired = study_of(FIRST, "id,label\nb,refutes\nd,refutes\ne,refutes\n")
    assert [paired.corpus.ids[row] for row in paired.rows(Slice(entity="obama"))] == ["e"]


def test_missing_extra_and_repeated_ids_are_reported(study_of, write):
    text = "My run\n\nID;Prediction\na;refutes\nb;refutes\nb;supports\nc;supports\nd;supports\nz;supports\n"
    paired = study_of(FIRST, text)
    assert paired.corpus.ids == ["a", "c", "d"]
    notes = " ".join(paired.evaluations[1].notes)
    assert set(re.findall(r"ids that are (\w+).*? \((.*?)\)", notes)) == {
        ("missing", "b, e"),
        ("extra", "z"),
        ("repeated", "b"),
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,label\na,1\n", "Write the predictions in the corpus's labels"),
        ("id,label,p_x\na,x,7\n", "line 2"),
    ],
)
def test_bad_predictions(study_of, text, cause):
    with pytest.raises(DelexError, match=cause):
        study_of(FIRST, text)


def test_a_spreadsheets_ids_are_whole_numbers(write):
    corpus = load_corpus(write("test.csv", "id,claim,evidence\n7.00,a,b\n7.5,c,d\n"))
    (predictions,) = load_models([write("run.csv", "id,label\n7.0,refutes\n7.5,refutes\n")], corpus)
    assert list(predictions.answers) == corpus.ids == ["7", "7.5"]


def test_saved_cases_of_format_1_open_whole_and_merge_without_loss(write):
    case = {
        "corpus": "c",
        "id": "7",
        "claim": "=Zoë <b>",
        "evidence": "e",
        "gold": "agree",
        "predictions": {"lex": "disagree"},
        "category": "names",
        "note": "first",
    }
    saved = {"format_version": 1, "cases": [case]}
    loaded = pins.read_saved(Source(write("cases.json", json.dumps(saved))))
    (now,) = json.loads(loaded.to_json())["cases"]
    assert case.items() <= (now | {"category": now["code"]}).items()
    (both,) = pins.merged(loaded.cases, [replace(loaded.cases[0], code="dates", note="second")])
    assert (both.code, both.note) == ("names / dates", "first / second")
    for text, cause in (
        (json.dumps(saved | {"format_version": pins.FORMAT_VERSION + 1}), "newer"),
        ("[]", "not a file of saved cases"),
    ):
        with pytest.raises(DelexError, match=cause):
            pins.read_saved(Source(write("cases.json", text)))


def test_a_report_on_two_files_shows_their_cases_without_causes(write):
    corpus = load_corpus(write("test.csv", TEST))
    models = load_models([write("first.csv", FIRST), write("second.csv", SECOND)], corpus)
    (made,) = audit(corpus, models, Work(), sections=[section]).sections
    broken, fixed, table = made.blocks
    assert (broken.heading, fixed.heading) == ("Broken: a random 1 of 1 pair", "Fixed: a random 2 of 2 pairs")
    assert "The soup is hot." in broken.cards[0].html and "is a file of predictions" in made.left_out[0]
    assert table.frame["id"].tolist() == ["a", "b", "d"]


def test_tables_take_bias_from_train_and_errors_from_test(delex, write, tmp_path):
    files = write("first.csv", FIRST), write("second.csv", SECOND)
    words = "tables", "--train", "teaching", "--test", write("test.csv", TEST), "--processes", 1
    assert delex(*words, "--model", files[0], "--model", files[1], "-o", tmp_path / "out").code == 0
    manifest = json.loads((tmp_path / "out" / "manifest.json").read_text())
    assert (manifest["corpus"]["rows"], manifest["sections"]["tables-5-to-9"]["outcomes"]["fixed"]) == (5, 2)
    five, nine = (list(csv.DictReader((tmp_path / "out" / f"table{n}.csv").open())) for n in (5, 9))
    assert [row["claim"] for row in five] == ["Clinton won.", "Clinton left Paris."]
    assert int(nine[0]["pairs"]) == manifest["train"]["rows"] == len(load_corpus("teaching"))
    assert "test.csv" in five[0]["source"] and "test.csv" not in nine[0]["source"]
    assert all(
        (tmp_path / "out" / f"table{n}.{ending}").exists() for n in range(5, 10) for ending in ("md", "tex")
    )
    assert delex(*words, "--model", files[0], "--model", files[1], "-o", tmp_path).code == 2
