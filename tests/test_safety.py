"""Commands lose nothing of the user's, and fail with one clear message."""

import errno
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import delex as library
from delex import DelexError, paths
from delex.corpora.loading import load_corpus
from delex.language import pipeline
from delex.language.bulk import Work
from delex.nli.persistence import read_card
from delex.training.configuration import Settings, training_for
from delex.training.trainer import checkpoint_of, train

RUN = "id,prediction\n" + "".join(f"t{n:03},supports\n" for n in range(1, 9))
TABLES = "tables --train teaching --test teaching --rows 30"


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("mask my_stances.csv -o my_stances.csv", "overwrite the input"),
        ("mask my_stances.csv -o my_bodies.csv", "overwrite the input"),
        ("mask my_stances.csv -o out/../my_bodies.csv", "overwrite the input"),
        ("mask teaching --masking mine.json -o mine.json", "overwrite the input"),
        (f"{TABLES} --model out/table5.csv --model out/table5.csv -o out", "overwrite the input"),
        (f"{TABLES} --model out/table5.csv --model out/table5.csv -o .", "current folder"),
        ("train teaching -o .", "current folder"),
        ("mask teaching -o .", "is a folder"),
    ],
)
def test_no_output_replaces_an_input(delex, write, tmp_path, monkeypatch, command, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out").mkdir()
    write("my_stances.csv", "Headline,Body ID,Stance\nCat wins,7,agree\n")
    write("my_bodies.csv", "Body ID,articleBody\n7,A cat won.\n")
    write("out/table5.csv", RUN)
    delex("policy", "-o", "mine.json")
    before = contents(tmp_path)
    ran = delex(*command.split(), "--processes", 1)
    assert (ran.code, ran.err.count("\n"), contents(tmp_path)) == (2, 1, before)
    assert cause in ran.err


def test_a_file_manager_s_clutter_does_not_make_a_folder_foreign(write, tmp_path):
    write(".DS_Store", "")
    write("table5.csv", "")
    assert paths.holds_only(tmp_path, ["table5.csv"])
    assert not paths.holds_only(tmp_path, ["table6.csv"])


def test_training_over_another_model_keeps_it(delex, moods, tmp_path):
    folder = tmp_path / "model"
    runs = [
        delex("train", moods, "-o", folder, "--masking", "lex", "--width", 4, "--epochs", 1, "--seed", seed, "--processes", 1)
        for seed in (0, 0, 1)
    ]  # fmt: skip
    assert [(ran.code, "kept as" in ran.err) for ran in runs] == [(0, False), (0, False), (0, True)]
    seeds = {each.name: read_card(each).schedule.seed for each in tmp_path.glob("model*")}
    assert seeds == {"model": 1, "model-old1": 0}


def test_two_trainings_never_share_a_checkpoint(moods, tmp_path):
    training = training_for(load_corpus(moods), None, Settings(width=4, epochs=2))
    stages = []

    def killed(stage, *_):
        if stage == "Epoch 2 of 2":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(training, tmp_path / "first", "", Work(progress=killed))
    train(training, tmp_path / "second", "", Work(progress=lambda stage, *_: stages.append(stage)))
    assert "Epoch 1 of 2" in stages
    assert checkpoint_of(training, tmp_path / "first").exists()


def test_a_full_disk_is_named_and_leaves_no_draft(tmp_path):
    with (
        pytest.raises(OSError, match=re.escape(repr(str(tmp_path / "out.csv")))),
        paths.staged(tmp_path / "out.csv") as draft,
    ):
        draft.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_under_standard_output():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "delex", "data", "list"]
        ran = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, cwd=paths.ROOT)
    assert (ran.returncode, ran.stderr.count("\n")) == (2, 1)


def test_a_killed_writer_s_draft_is_swept_and_a_live_one_s_is_not(tmp_path):
    script = (
        "import os, sys, pathlib, delex.paths as p\nwith p.staged(pathlib.Path(sys.argv[1])): os._exit(1)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "killed"], cwd=paths.ROOT)
    with paths.staged(tmp_path / "slow") as slow:
        slow.write_text("slow")
        locks = list(tmp_path.glob(".staged-*/.lock"))
        assert len(locks) == 2
        for lock in locks:
            os.utime(lock, (0, 0))
        with paths.staged(tmp_path / "quick") as quick:
            quick.write_text("quick")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["quick", "slow"]


def test_a_damaged_pipeline(write, tmp_path, monkeypatch):
    write("config.cfg", "[nlp")
    monkeypatch.setattr(pipeline, "find_pipeline", lambda: tmp_path)
    with pytest.raises(DelexError, match=r"is damaged.*Delete that folder"):
        pipeline.loaded_pipeline.__wrapped__()


@pytest.mark.parametrize("value", [None, 3, float("nan"), b"bytes", ["a list"]])
def test_the_python_api_refuses_what_is_not_text(value):
    model = library.Classifier("mine", ["yes", "no"], lambda pairs: [[1, 0]] * len(pairs))
    for call in (library.mask, model.predict):
        for texts in ((value, "text"), ("text", value)):
            with pytest.raises(DelexError, match="not text"):
                call(*texts)


@pytest.mark.parametrize("texts", [("", ""), (" \n", "Evidence.")])
def test_an_empty_pair_gets_no_verdict(texts):
    with pytest.raises(DelexError, match="empty"):
        library.Classifier("mine", ["yes", "no"], lambda pairs: [[1, 0]] * len(pairs)).predict(*texts)
