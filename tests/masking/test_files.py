"""`delex mask FILE`, its writers, and its workers."""

import hashlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from distributed import LocalCluster
from hypothesis import given
from hypothesis import strategies as st

from delex.corpora.catalogue import TEACHING_FILE
from delex.corpora.io.formulas import as_text, as_typed
from delex.corpora.loading import load_corpus
from delex.corpora.pairs import Pair
from delex.language import bulk
from delex.language.bulk import Work
from delex.language.workers import dask_workers
from delex.masking import corpus_masking
from delex.masking.policy import OANER

ROWS = [
    {
        "id": "007",
        "Hypothesis": "Lena Okafor sang.",
        "Premise": "Okafor sang in Oslo.",
        "label": "entailment",
        "n": 1,
    },
    {
        "id": "=1+1",
        "Hypothesis": "=SUM(A1)",
        "Premise": '- "yes",\tshe said',
        "label": "-",
        "n": 2.5,
        "more": [1],
    },
]
MASKED = [Pair("person-c1 sang.", "person-c1 sang in location-e1.", "entailment")]


@pytest.fixture
def pairs(write):
    return write("pairs.jsonl", "".join(json.dumps(row) + "\n" for row in ROWS))


def test_one_pair(delex):
    ran = delex("mask", "--claim", "Lena Okafor sang.", "--evidence", "Okafor sang\nin Oslo.")
    assert ran[:2] == (0, "person-c1 sang.\nperson-c1 sang in location-e1.\n")


def test_rows_keep_their_order_and_other_fields(delex, pairs, monkeypatch):
    monkeypatch.setattr(corpus_masking, "_CHUNK_ROWS", 1)
    first, second = map(json.loads, delex("mask", pairs).out.splitlines())
    assert first == {
        "id": "007",
        "claim": MASKED[0].claim,
        "evidence": MASKED[0].evidence,
        "label": "entailment",
        "n": 1,
    }
    assert (second["id"], second["label"], second["more"]) == ("=1+1", "-", [1])


@pytest.mark.parametrize("ending", ["jsonl", "json", "csv", "tsv", "xlsx", "parquet", "csv.gz", "jsonl.xz"])
def test_every_format_reads_back(delex, pairs, tmp_path, ending):
    out = tmp_path / f"out.{ending}"
    assert delex("mask", pairs, "--masking", "lex", "-o", out).code == 0
    corpus = load_corpus(out)
    assert corpus.pairs == load_corpus(pairs).pairs
    assert (corpus.column("id"), corpus.column("more")) == (["007", "=1+1"], ["", "[1]"])


def test_spreadsheets_keep_formulas_as_text(delex, pairs, tmp_path):
    for ending in ("xlsx", "csv"):
        delex("mask", pairs, "--masking", "lex", "-o", tmp_path / f"out.{ending}")
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx").active["B3"]
    assert (cell.value, cell.data_type) == ("=SUM(A1)", "s")
    assert pd.read_csv(tmp_path / "out.csv").loc[1, ["id", "claim", "label"]].tolist() == [
        "'=1+1",
        "'=SUM(A1)",
        "-",
    ]


@given(st.text("'=+-@ 1.ae"))
def test_the_formula_guard_changes_only_what_would_run(cell):
    assert as_text(as_typed(cell)) == as_text(cell)
    assert as_text(cell) in (cell, f"'{cell}")
    if as_text(cell).lstrip().startswith(("=", "+", "-", "@")):
        assert not re.search(r"[=@a']|\d *[+-]", cell)


def test_the_manifest(delex, pairs, tmp_path):
    delex("mask", pairs, "-o", tmp_path / "out.csv")
    manifest = json.loads((tmp_path / "out.csv.manifest.json").read_text())
    assert manifest["input"] == [
        {"name": "pairs.jsonl", "sha256": hashlib.sha256(pairs.read_bytes()).hexdigest()}
    ]
    assert (manifest["rows"], manifest["policy"]["name"], manifest["versions"]["masker"]) == (2, "oaner", 2)


def test_output_appears_whole_or_not_at_all(delex, pairs, write, monkeypatch):
    out = write("out.csv", "earlier")
    monkeypatch.setattr(corpus_masking, "_CHUNK_ROWS", 1)
    results = iter([[("a", "b")]])

    def fails_on_the_second_chunk(*_):
        for result in results:
            return result
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(corpus_masking, "masked_texts", fails_on_the_second_chunk)
    assert delex("mask", pairs, "-o", out).code == 2
    assert out.read_text() == "earlier"
    assert sorted(file.name for file in out.parent.iterdir()) == ["out.csv", "pairs.jsonl"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "either a FILE"),
        (["--claim", "a"], "either a FILE"),
        (["absent.csv"], "no file 'absent.csv'"),
        (["fnc1"], "fnc1:train, fnc1:test"),
        (["fnc1:test"], "delex data get fnc1:test"),
        (["teaching", "--masking", "x"], "no masking named"),
        (["teaching", "-o", "out.doc"], "which format"),
        (["teaching", "--label-map", "x"], "0=entailment"),
    ],
)
def test_bad_input_exits_2_with_one_message(delex, no_corpora, words, cause):
    ran = delex("mask", *words)
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert cause in ran.err


def test_two_commands_with_workers_share_one_cache(delex, write):
    rows = [f"{p.claim}\t{p.evidence} {'And so on. ' * 12}" for p in load_corpus("teaching").pairs]
    file = write("long.tsv", "\n".join(["claim\tevidence", *rows]))
    command = [sys.executable, "-m", "delex", "mask", file, "--processes"]
    running = [
        subprocess.Popen([*command, count], stdout=subprocess.PIPE, encoding="utf-8") for count in "12"
    ]
    outputs = [process.communicate()[0] for process in running]
    third = delex("mask", file, "--processes", 1)
    assert outputs == [third.out, third.out]
    assert len(third.out.splitlines()) == len(rows)
    assert "Annotating" not in third.err


def test_dask_gives_the_same_output_also_when_a_worker_dies(delex, monkeypatch, tmp_path):
    monkeypatch.setattr(bulk, "_ANNOTATION_TASK", 1000)
    monkeypatch.setattr(bulk, "_PAIR_TASK", 20_000)
    corpus, killed = load_corpus("teaching"), []
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, local_directory=tmp_path
    ) as cluster:
        on_dask = delex("mask", TEACHING_FILE, "--scheduler", cluster.scheduler_address)

        def kill_one(stage, done, total):
            if not killed:
                killed.append(next(iter(cluster.workers.values())).pid)
                os.kill(killed[0], 9)

        with dask_workers(cluster.scheduler_address) as executor:
            work = Work(executor=executor, progress=kill_one)
            after_a_death = list(corpus_masking.masked_rows(corpus.rows, corpus.columns, OANER, work))
        assert not Path(f"/proc/{killed[0]}").exists()
    alone = list(corpus_masking.masked_rows(corpus.rows, corpus.columns, OANER, Work()))
    assert list(map(json.loads, on_dask.out.splitlines())) == after_a_death == alone


def test_more_columns_than_excel_holds_are_refused(delex, write, tmp_path):
    row = {"claim": "a", "evidence": "b"} | {f"c{n}": n for n in range(16_383)}
    ran = delex(
        "mask", write("wide.jsonl", json.dumps(row)), "--masking", "lex", "-o", tmp_path / "wide.xlsx"
    )
    assert "16,385 columns, and an Excel sheet holds 16,384" in ran.err
    assert [file.name for file in tmp_path.iterdir()] == ["wide.jsonl"]
