"""A result lines up with its input, and predictions are never scored against other rows than their own."""

import pandas as pd
import pytest

import delex as library
from delex import DelexError

NAMES = ["Nora Quill", "Tomas Reyl", "Ida Berg", "Peter Novak", "Lena Okafor", "Ana Reyes"]
THINGS = ["race", "prize", "match", "vote", "case", "bet"]
FRAME = pd.DataFrame(
    {
        "claim": [f"{name} won the {thing}." for name, thing in zip(NAMES, THINGS, strict=True)],
        "evidence": [f"{name} was there." for name in NAMES],
        "label": ["supports", "refutes"] * 3,
    }
)
INDEXES = {
    "shuffled": pd.Index([4, 0, 5, 2, 1, 3]),
    "repeated": pd.Index([0, 1, 2, 0, 1, 2]),
    "text": pd.Index(list("fbdace"), name="story"),
    "named id": pd.Index(list("fbdace"), name="id"),
    "dates": pd.date_range("2020-01-01", periods=6, tz="UTC", name="day"),
    "levels": pd.MultiIndex.from_product([["b", "a"], [3, 1, 2]], names=["part", None]),
}
YES = library.Classifier("yes", ["supports", "refutes"], lambda pairs: [[0.9, 0.1]] * len(pairs))
NO = library.Classifier("no", ["supports", "refutes"], lambda pairs: [[0.1, 0.9]] * len(pairs))


def accuracy(corpus, predictions):
    return library.evaluate(corpus, predictions)["accuracy"][0]


@pytest.mark.parametrize("index", INDEXES.values(), ids=INDEXES)
def test_masked_rows_and_predictions_keep_the_index(index):
    frame = FRAME.set_axis(index)
    masked = FRAME.assign(
        claim=[f"person-c1 won the {thing}." for thing in THINGS], evidence="person-c1 was there."
    )
    pd.testing.assert_frame_equal(library.mask_corpus(frame), masked.set_axis(index))
    predicted = library.predict(frame, YES)
    assert predicted.index.equals(index)
    assert predicted.reset_index()["claim"].tolist() == FRAME["claim"].tolist()
    assert accuracy(frame, predicted) == accuracy(frame, predicted[["prediction"]]) == 0.5


def test_cases_and_swaps_have_the_index_of_their_pairs():
    frame = FRAME.set_axis(INDEXES["shuffled"])
    cases, swaps = library.compare(frame, [YES, NO]), library.swap(frame, YES)
    assert cases["claim"].to_dict() == frame["claim"].to_dict()
    assert len(swaps) > len(frame)
    assert all(name in frame.loc[place, "claim"] for place, name in swaps["old_name"].items())


@pytest.mark.parametrize("rows", [None, 3])
@pytest.mark.parametrize("ending", ["", "csv", "parquet"])
def test_blank_rows_bad_rows_and_samples_move_no_other_row(tmp_path, ending, rows):
    given = frame = FRAME.reindex([9, 3, 8, 7, 0, 5, 1, 6, 4, 2])
    frame.loc[0, "claim"], frame.loc[1, "evidence"] = None, "long " * 7000
    if ending:
        getattr(frame, f"to_{ending}")(given := tmp_path / f"a.{ending}", index=False)
        frame = frame.reset_index(drop=True)
    corpus = library.read_corpus(given, skip_bad_rows=True, rows=rows)
    for result in (library.mask_corpus(corpus, "lex"), library.predict(corpus, YES)):
        assert len(result) == (rows or 4)
        assert result["claim"].tolist() == frame["claim"][result.index].tolist()
    assert accuracy(corpus, frame[["label"]].fillna("refutes").add_prefix("predicted_")) == 1


def test_an_index_that_holds_the_text_is_not_handed_back_unmasked():
    with pytest.raises(DelexError, match="index claim holds the text"):
        library.mask_corpus(FRAME.set_index("claim"))


PERFECT = FRAME.rename(columns={"label": "prediction"}).assign(id=range(1, 7))


@pytest.mark.parametrize(
    "claims",
    [
        FRAME["claim"][::-1].tolist(),
        [f"It rained on day {n}." for n in range(6)],
        FRAME["claim"].str.replace("won the bet", "never won the bet"),
        FRAME["claim"].str.replace("Ida Berg", "Mia Holm"),
        [f"person-c1 won the {thing}." for thing in THINGS[::-1]],
    ],
    ids=["in another order", "of another corpus", "one edited", "another name", "masked, in another order"],
)
def test_predictions_for_other_claims_are_refused_though_their_ids_match(claims):
    with pytest.raises(DelexError, match="its claims differ"):
        accuracy(FRAME.assign(id=range(1, 7)), PERFECT.assign(claim=claims))


def test_predictions_with_other_gold_labels_are_refused_unless_their_claims_match():
    predictions = PERFECT.assign(gold="supports")
    assert accuracy(FRAME, predictions) == 1
    with pytest.raises(DelexError, match=r"gold labels differ .* 3 \(2, 4, 6\)"):
        accuracy(FRAME, predictions.drop(columns="claim"))


@pytest.mark.parametrize("masking", ["oaner", "oaner-ss", "pseudonyms"])
def test_claims_may_be_masked_on_either_side(masking):
    plain, masked = (library.mask_corpus("teaching", each) for each in ("lex", masking))
    for corpus, other in ((plain, masked), (masked, plain)):
        assert accuracy(corpus, other.rename(columns={"label": "prediction"})) == 1


def test_claims_may_be_tokenized_or_cut_short():
    for claims in (FRAME["claim"].str.lower().str.replace(".", " ."), FRAME["claim"].str[:12] + "…"):
        assert accuracy(FRAME, PERFECT.assign(claim=claims)) == 1


@pytest.mark.parametrize("index", [FRAME.index, FRAME.index + 10, list("abcdef")], ids=str)
def test_positions_are_not_matched_to_a_sorted_corpus(write, index):
    corpus = FRAME.set_axis(index).sort_values("label")
    for columns in (["prediction"], ["id", "prediction"]):
        for predictions in (PERFECT[columns], write("run.csv", PERFECT[columns].to_csv(index=False))):
            with pytest.raises(DelexError, match=r"only by position.*set_axis"):
                accuracy(corpus, predictions)
            assert accuracy(corpus.sort_index(), predictions) == 1
    in_its_order = corpus.rename(columns={"label": "prediction"})
    assert accuracy(corpus, in_its_order[["prediction"]]) == 1
    assert accuracy(corpus, in_its_order.reset_index(drop=True)) == 1, "the claims confirm the order"


def test_the_row_numbers_of_a_sorted_frame_do_not_fit_the_original():
    predictions = library.predict(FRAME.sort_values("label"), YES)[["id", "prediction"]]
    with pytest.raises(DelexError, match="only by position"):
        accuracy(FRAME, predictions)
    assert accuracy(FRAME, PERFECT[["id", "prediction"]].sort_values("prediction")) == 1
