"""A trained model's folder holds no text of its rows. Their counts stay with their owner, in DELEX_HOME."""

import json
import os
import shutil
from pathlib import Path

import pytest

from delex import paths
from delex.nli.loading import load_model
from delex.nli.persistence import missing_counts, shipped_counts

RELEASED = paths.ROOT / "tests/released/fixtures/90d4cb5"
WORDS = (b"johnson", b"wilson", b"london", b"chicago", b"never", b"house")


@pytest.fixture
def train(delex, tmp_path):
    def trained(*flags):
        pairs, out = RELEASED / "pairs.csv", tmp_path / "model"
        words = "--masking lex --width 4 --epochs 1 --processes 1".split()
        ran = delex("train", pairs, "--dev", pairs, "-o", out, *words, *flags)
        assert ran.code == 0, ran.err
        return json.loads(ran.out.splitlines()[0])

    return trained


@pytest.mark.parametrize("is_adapter", [False, True])
def test_the_folder_holds_no_text_and_the_owner_alone_reads_the_counts(is_adapter, train, tiny_encoder, home):
    made = train(*(["--base", tiny_encoder("bert")] if is_adapter else ["--remedy", "swaps"]))
    files = {file.name: file.read_bytes().lower() for file in Path(made["folder"]).iterdir()}
    assert files.keys() == {"card.json", "weights.safetensors", "rows.safetensors"}  # none is compressed
    assert not [word for word in WORDS for content in files.values() if word in content]
    (counts,) = (home / "counts").iterdir()
    assert counts == Path(made["counts"])
    if os.name == "posix":
        assert [each.stat().st_mode & 0o777 for each in (counts.parent, counts)] == [0o700, 0o600]


def test_the_owner_finds_the_counts_after_a_move_and_another_user_is_told(
    train, delex, tmp_path, new_home, monkeypatch
):
    moved = shutil.move(train()["folder"], tmp_path / "renamed")
    probe = ("probe", RELEASED / "pairs.csv", "--model", moved, "--term", "never", "--processes", 1)
    counts = load_model(moved).training_counts
    assert counts.by_label(counts.entities(["Mary Johnson"], "claim")).tolist() == [[3, 0]]
    assert "are not here" not in delex(*probe).err

    monkeypatch.setenv("DELEX_HOME", str(new_home()))
    assert load_model(moved).training_counts is None
    ran = delex(*probe)
    assert ran.code == 0 and "rows that renamed was trained on are not here" in ran.err
    assert "are not here" not in delex(*probe, "--train", RELEASED / "pairs.csv").err


def test_training_again_takes_the_counts_out_of_an_older_folder(train):
    folder = Path(train("--seeds", 2)["folder"])
    shutil.copy(RELEASED / "model/names.parquet", folder)
    train("--seeds", 2)
    assert not (folder / "names.parquet").exists()


@pytest.mark.parametrize(
    ("rows", "has_counts"), [("fever:train", True), ("fever:train, sample of 500 with seed 0", False)]
)
def test_a_whole_corpus_s_counts_do_not_stand_in_for_a_sample_s(rows, has_counts, tmp_path):
    card = shutil.copytree(paths.SHIPPED / "da-fever-lex", tmp_path / "shared") / "card.json"
    stored = json.loads(card.read_bytes())
    stored["data"]["name"] = rows
    card.write_text(json.dumps(stored))
    model = load_model(card.parent)
    assert model.training_counts is (shipped_counts("fever") if has_counts else None)
    assert bool(missing_counts([model])) != has_counts
