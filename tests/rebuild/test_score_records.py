"""Rebuilding the scores on a machine that lacks the rows they were measured on."""

import shutil
from dataclasses import replace

import pytest

from delex import paths
from delex.corpora.loading import load_corpus
from rebuild.experiments import runs, score_records


@pytest.mark.parametrize(
    ("corpora", "remedy"), [("none", "delex data get fever:dev"), ("other", "delex reproduce")]
)
def test_it_refuses_and_changes_nothing(delex, no_corpora, monkeypatch, tmp_path, corpora, remedy):
    copy = shutil.copytree(paths.SHIPPED, tmp_path / "models", ignore=shutil.ignore_patterns("*.safetensors"))
    monkeypatch.setattr(paths, "SHIPPED", copy)
    if corpora == "other":
        sample = load_corpus("teaching").labelled().sample(30)
        monkeypatch.setattr(runs, "scored_rows", lambda _, name: replace(sample, name=name))
        for module in (runs, score_records):
            monkeypatch.setattr(module, "find_split", lambda name: True)
    before = {file: file.read_bytes() for file in copy.rglob("*.*")}
    ran = delex("reproduce", "--again", "scores", "--processes", 1)
    assert ran.code == 2
    assert remedy in ran.err
    assert {file: file.read_bytes() for file in copy.rglob("*.*")} == before
