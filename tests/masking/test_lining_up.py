"""Rows with an empty text can be kept, so that a masked file lines up with its input."""

import io
import json

import pandas as pd
import pytest

import delex as library
from delex.language.bulk import Work
from delex.masking.corpus_masking import MaskedFile
from delex.masking.policy import OANER
from tests.ui.driving import change, press, tab_of, visit  # noqa: F401

FRAME = pd.DataFrame(
    {
        "claim": [None, "Nora Quill won.", None, "Ida Berg lost.", "Tomas Reyl ran."],
        "evidence": ["Tomas Reyl sang.", "Quill was quick.", None, None, "Reyl ran."],
        "n": [1, 2, None, 4, 5],
    }
)
LINED_UP = FRAME.assign(
    claim=[None, "person-c1 won.", None, "Ida Berg lost.", "person-c1 ran."],
    evidence=["Tomas Reyl sang.", "person-c1 was quick.", None, None, "person-c1 ran."],
)
FORMATS = {
    "csv": (lambda file: FRAME.to_csv(file, index=False), pd.read_csv),
    "xlsx": (
        lambda file: FRAME.to_excel(file, index=False),
        lambda file: pd.read_excel(file, engine="calamine"),
    ),
    "parquet": (FRAME.to_parquet, pd.read_parquet),
    "json": (lambda file: FRAME.to_json(file, orient="records"), pd.read_json),
}


@pytest.mark.parametrize("ending", FORMATS)
def test_the_command_offers_to_keep_them_and_does(delex, tmp_path, ending):
    (save, load), file, out = FORMATS[ending], tmp_path / f"a.{ending}", tmp_path / f"b.{ending}"
    save(file)
    words = "mask", file, "-o", out, "--processes", 1
    assert "--keep-empty" in delex(*words).err
    assert "--keep-empty" not in delex("bias", file).err
    assert "kept unmasked: 3." in delex(*words, "--keep-empty").err
    pd.testing.assert_frame_equal(load(out), LINED_UP)
    manifest = json.loads(out.with_name(f"{out.name}.manifest.json").read_text())
    assert (manifest["rows"], manifest["unmasked_rows"], manifest["skipped"]) == (5, 3, [])


def test_the_api_offers_to_keep_them_and_does():
    with pytest.raises(library.DelexError, match="the argument keep_empty"):
        library.mask_corpus(FRAME)
    for corpus in (FRAME, library.read_corpus(FRAME, skip_bad_rows=True)):
        pd.testing.assert_frame_equal(library.mask_corpus(corpus, keep_empty=True), LINED_UP)


def test_a_row_that_cannot_be_read_keeps_its_place_and_shows_no_text(delex, write, tmp_path):
    lines = [
        f"1,Ida Berg lost.,{'Berg ran. ' * 4000}",
        "2,Ida Berg, lost.,Berg ran.",
        "3,Nora Quill won.,It is so.",
    ]
    file, out = write("a.csv", "\n".join(["n,claim,evidence", *lines])), tmp_path / "out.csv"
    expected = ["n,claim,evidence", "1,,", ",,", "3,person-c1 won.,It is so."]
    delex("mask", file, "-o", out, "--keep-empty", "--skip-bad-rows", "--processes", 1)
    assert out.read_text().splitlines() == expected
    corpus = library.read_corpus(file, skip_bad_rows=True)
    assert MaskedFile(corpus, OANER, Work(), "a.csv", True, True).read().decode().splitlines() == expected
    assert library.mask_corpus(corpus, keep_empty=True).to_csv(index=False).splitlines() == expected


def test_a_sample_cannot_line_up(delex):
    assert "cannot line up" in delex("mask", "teaching", "--rows", 2, "--keep-empty").err
    with pytest.raises(library.DelexError, match="cannot line up"):
        library.mask_corpus(library.read_corpus("teaching", rows=2), keep_empty=True)


def test_the_data_page_offers_to_keep_them_and_does(visit, write):  # noqa: F811
    app = visit("data", corpus=write("a.csv", FRAME.to_csv(index=False)))
    press(
        change(app, "Line it up with my file: keep the rows that we left out (3)", True), "Mask these 2 pairs"
    )
    masked = tab_of(app).workspace.kept.corpus.result(("a-csv-lined-up-oaner.csv",), None, shared=True)
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(masked.read())), LINED_UP)
