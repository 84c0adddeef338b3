"""A masked file and its manifest are written together, and only where that is known to be possible."""

import json
from pathlib import Path

import pytest

from delex import paths, read_corpus
from delex.masking import corpus_masking


class Killed(BaseException):
    pass


@pytest.mark.parametrize("renames", [0, 1, 2])
def test_a_kill_never_leaves_data_beside_another_s_manifest(delex, tmp_path, monkeypatch, renames):
    out, manifest = tmp_path / "out.jsonl", tmp_path / "out.jsonl.manifest.json"
    words, replace, done = ("mask", "teaching", "--masking", "lex", "--processes", 1), Path.replace, []

    def until_killed(source, target):
        if len(done) == renames:
            raise Killed
        done.append(target)
        return replace(source, target)

    delex(*words, "--rows", 2, "-o", out)
    with monkeypatch.context() as dying, pytest.raises(Killed):
        dying.setattr(Path, "replace", until_killed)
        dying.setattr(paths.shutil, "rmtree", lambda *_, **__: None)
        delex(*words, "--rows", 3, "-o", out)
    delex(*words, "--rows", 1, "-o", tmp_path / "other.csv")
    assert json.loads(manifest.read_text())["rows"] == len(out.read_text().splitlines())


@pytest.mark.parametrize("out", ["file/out.csv", "out.csv"])
def test_an_output_that_cannot_be_written_is_refused_before_the_work(
    delex, write, tmp_path, monkeypatch, out
):
    write("file", "")
    (tmp_path / "out.csv.manifest.json").mkdir()
    monkeypatch.setattr(corpus_masking, "CheckedFile", None)
    ran = delex("mask", "teaching", "-o", tmp_path / out, "--processes", 1)
    assert (ran.code, "a folder" in ran.err) == (2, True)


def test_a_sample_is_the_one_that_other_commands_draw(delex):
    lines = delex("mask", "teaching", "--rows", 5, "--masking", "lex", "--processes", 1).out.splitlines()
    assert [json.loads(line)["claim"] for line in lines] == [
        p.claim for p in read_corpus("teaching", rows=5).pairs
    ]
