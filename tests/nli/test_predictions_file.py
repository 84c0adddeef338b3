"""Predictions made elsewhere are scored from the right column, against the right rows."""

import json

import pytest

from delex import DelexError
from delex.corpora.io.columns import Columns, ColumnsError
from delex.corpora.io.pair_reader import ReadOptions
from delex.corpora.label_alignment import align
from delex.corpora.loading import load_corpus
from delex.language.bulk import Work
from delex.nli.loading import load_models
from delex.scoring.evaluation import evaluate

LABELS = ["supports", "refutes", "neutral"]
GOLD = [LABELS[n % 3] for n in range(20)]
GUESSES = [*GOLD[1:4], *GOLD[3:]]  # 85% right
ROWS = range(1, 21)
KEPT = [n for n in ROWS if n != 4]


def table(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def pairs(labels=GOLD, bad=None, **more):
    claims = ["" if n == bad else f"claim {n}" for n in ROWS]
    return table(**more, claim=claims, evidence=[f"evidence {n}" for n in ROWS], label=labels)


@pytest.fixture
def scored(write):
    def score(corpus, predictions, options=None, prediction_column=None):
        loaded = load_corpus(write("pairs.csv", corpus), options or ReadOptions(skip_bad_rows=True))
        (model,) = load_models(
            [write("run.csv", predictions)], loaded, [prediction_column] * bool(prediction_column)
        )
        return evaluate(model, loaded, Work())

    return score


def result(evaluation):
    return round(evaluation.scores["accuracy"], 4), len(evaluation.corpus)


@pytest.mark.parametrize("name", ["predicted_label", "y_pred", "labelPredicted", "Model prediction", "preds"])
def test_the_column_that_says_prediction_is_scored_and_named(scored, name):
    found = scored(pairs(), table(id=ROWS, label=GOLD, pred_score=[0.5] * 20, **{name: GUESSES}))
    assert result(found) == (0.85, 20)
    assert found.notes[0].startswith(
        f"run.csv: predictions are from {name}, and ids from id. They are matched to the corpus's row numbers."
    )


@pytest.mark.parametrize("names", [("label", "output"), ("pred_a", "pred_b"), ("label", "claim")])
def test_an_unclear_column_is_asked_for(scored, names):
    text = table(id=ROWS, **dict(zip(names, (GOLD, GUESSES), strict=True)))
    with pytest.raises(ColumnsError, match=r"prediction.column") as asked:
        scored(pairs(), text)
    assert (asked.value.mended_by, asked.value.names) == ("prediction_column", ["id", *names])
    assert result(scored(pairs(), text, prediction_column=names[1])) == (0.85, 20)


@pytest.mark.parametrize(
    ("ids", "rows"),
    [(KEPT, KEPT), (ROWS, ROWS), (range(1, 20), KEPT), (None, KEPT), (None, ROWS)],
    ids=["by place", "with the skipped row", "as 0.1 numbered them", "in order", "in order with the skipped"],
)
def test_a_skipped_row_moves_no_prediction(scored, ids, rows):
    answers = [GOLD[n - 1] for n in rows]
    found = scored(pairs(bad=4), table(**{"id": ids} if ids else {}, prediction=answers))
    assert result(found) == (1, 19)
    assert found.corpus.ids == list(map(str, KEPT))
    assert "ids that are" not in " ".join(found.notes)
    assert ("0.1" in found.notes[0]) == (ids == range(1, 20))


@pytest.mark.parametrize(
    ("predictions", "cause"),
    [
        (table(id=range(1, 11), prediction=GOLD[:10]), "id 4, and that row of pairs.csv was skipped"),
        (table(prediction=GOLD[:18]), "18 predictions and no ids"),
        (table(id=range(20), prediction=GOLD), "Add 1 to each id"),
        (table(label=GOLD[::-1], prediction=GOLD[::-1]), "matched to the wrong rows"),
        (table(item_no=ROWS[::-1], prediction=GOLD[::-1]), "item_no may be the id"),
        (table(example=[f"x{n}" for n in ROWS], prediction=GOLD), "example may be the id"),
        (table(claim=[f"claim {n}" for n in ROWS[::-1]], prediction=GOLD), "matched to the wrong rows"),
    ],
    ids=range(7),
)
def test_a_doubtful_match_is_refused(scored, predictions, cause):
    with pytest.raises(DelexError, match=cause):
        scored(pairs(bad=4), predictions)


@pytest.mark.parametrize("labels", [GOLD, ["enc"[n % 3] for n in range(20)], [n % 3 for n in range(20)]])
def test_a_bare_list_of_labels_keeps_its_first_row(scored, labels):
    assert result(scored(pairs(labels), "\n".join(map(str, labels)))) == (1, 20)


@pytest.mark.parametrize("name", ["id", "pair_no"])
def test_ids_from_an_unusual_column_are_not_taken_for_row_numbers(scored, name):
    corpus, predictions = pairs(pair_no=ROWS[::-1]), table(**{name: ROWS[::-1]}, prediction=GOLD)
    with pytest.raises(ColumnsError, match="pair_no"):
        scored(corpus, predictions)
    assert result(scored(corpus, predictions, ReadOptions(Columns(id="pair_no")))) == (1, 20)


def test_a_corpus_s_own_ids_are_never_taken_for_old_row_numbers(scored):
    found = scored(pairs(bad=4, id=ROWS), table(id=ROWS[:19], prediction=GOLD[:19]))
    assert result(found) == (1, 18)


@pytest.mark.parametrize(
    "text",
    [
        "```csv\n" + table(prediction=GOLD) + "```\n",
        table(prediction=GOLD).replace("\n", ",\n"),
        table(prediction=["Supports.", "ｒｅｆｕｔｅｓ", *GOLD[2:]]),
        table(**{"": range(20), "output": GOLD}),
    ],
    ids=["fenced", "empty last column", "as typed", "pandas' index"],
)
def test_predictions_as_people_save_them(scored, text):
    assert result(scored(pairs(), text)) == (1, 20)


def test_a_repeated_id_is_named_and_the_others_are_kept(scored):
    ids = [20, *ROWS[:0:-1]]
    found = scored(pairs(id=ids), table(id=ids, prediction=GOLD))
    assert result(found) == (1, 18)
    assert "repeats these ids: 20." in found.corpus.notes[0]
    assert found.corpus.whole.ids[:3] == ["20 (row 1)", "20 (row 2)", "19"]
    assert result(scored(pairs(id=ids), table(id=ROWS, prediction=GOLD))) == (1, 20), "as 0.1 numbered them"


@pytest.mark.parametrize("own", [("e", "c", "n"), ("1", "-1", "0")])
def test_predictions_are_mapped_as_the_gold_labels_are(scored, own):
    gold, guesses = ([own[LABELS.index(label)] for label in each] for each in (GOLD, GUESSES))
    options = ReadOptions(label_map=dict(zip(own, LABELS, strict=True)))
    shares = {f"p_{label}": [share] * 20 for label, share in zip(own, (0.5, 0.375, 0.125), strict=True)}
    found = scored(pairs(gold), table(id=ROWS, prediction=guesses, **shares), options)
    assert result(found) == (0.85, 20)
    assert found.decisions.confidence[3:6].tolist() == [0.5, 0.375, 0.125]
    assert result(scored(pairs(gold), table(id=ROWS, prediction=GUESSES), options)) == (0.85, 20)


def test_only_unknown_labels_are_blamed_and_no_meaning_is_proposed(scored):
    with pytest.raises(DelexError, match=r'mean: c, n\. .*"c=…,n=…"'):
        align({label: label for label in LABELS}, ["entailment", "c", "n"])
    with pytest.raises(DelexError, match=r"not known: maybe\."):
        scored(pairs(), table(id=ROWS, prediction=["maybe", *GOLD[1:]]))


def test_a_sample_is_matched_by_the_order_of_the_whole(write):
    corpus = load_corpus(write("pairs.csv", pairs(id=[f"x{n}" for n in ROWS])), ReadOptions(rows=5))
    (model,) = load_models(
        [write("run.csv", table(prediction=GOLD, p_neutral=[n / 20 for n in ROWS]))], corpus
    )
    assert result(evaluate(model, corpus, Work())) == (1, 5)
    assert model.recorded(corpus.ids[0]).probabilities == {"neutral": corpus.rows[0].number / 20}


def test_evaluate_compares_files_on_the_rows_that_all_have(delex, write):
    full = write("full.csv", table(id=ROWS, old=GUESSES, new=GOLD))
    short = write("short.csv", table(id=ROWS[:10], pred=GOLD[:10]))
    words = ["--model", full, "--model", full, "--model", short, "--json", "--processes", 1]
    columns = [word for name in ("old", "new", "pred") for word in ("--prediction-column", name)]
    ran = delex("evaluate", write("pairs.csv", pairs()), *words, *columns)
    found = json.loads(ran.out)
    assert found["rows"] == 10
    assert {each["model"]: each["accuracy"] for each in found["models"]} == pytest.approx(
        {"full.csv: old": 0.7, "full.csv: new": 1, "short.csv": 1}
    )
    assert "predictions are from old" in ran.err
    assert "scored on the 10 rows" in ran.err
