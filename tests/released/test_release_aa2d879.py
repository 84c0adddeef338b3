"""What release aa2d879 wrote still opens whole, and its JSON fields keep their names. These tests stay for good.

That release wrote every file in fixtures/aa2d879/ from the pairs.csv there, which is made up. The adapter's base is the
tiny random encoder beside it, and its card was edited to name that folder by a relative path.
Later releases may add fields and columns, so each list is checked as a subset.
"""

import csv
import hashlib
import json
import shlex
import shutil
from pathlib import Path

import pytest

import delex as library

FIXTURES = Path(__file__).with_name("fixtures") / "aa2d879"
MODELS = ["da-fever-lex", "da-fever-oaner"]
PAIR = "Lena Okafor won.", "Okafor came first."


def stored(name):
    return json.loads((FIXTURES / name).read_text("utf-8"))


def rows_of(file):
    return list(csv.DictReader(Path(file).read_text("utf-8-sig").splitlines()))


def field_paths(value, above=""):
    """The path of every field in a JSON value, such as `rows[].effect.low`."""
    if isinstance(value, list):
        for item in value:
            yield from field_paths(item, f"{above}[]")
    elif isinstance(value, dict):
        for name, item in value.items():
            yield (path := f"{above}.{name}" if above else name)
            yield from field_paths(item, path)


@pytest.fixture(autouse=True)
def beside_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURES, tmp_path / "released"))


@pytest.fixture
def run(delex):
    def successfully(line):
        ran = delex(*shlex.split(line), "--processes", 1)
        assert ran.code == 0, ran.err
        return ran

    return successfully


def test_an_adapter_s_folder_opens_whole_and_gives_its_old_probabilities(run):
    now = map(json.loads, run("predict pairs.csv --model adapter").out.splitlines())
    then = map(json.loads, Path("predictions.jsonl").read_text("utf-8").splitlines())
    for new, old in zip(now, then, strict=True):
        assert (new["id"], new["prediction"]) == (old["id"], old["prediction"])
        # A processor that has half precision uses it for a batch.
        assert new["probabilities"] == pytest.approx(old["probabilities"], abs=0.02)
    assert "was trained on" in run("evaluate pairs.csv --model adapter").err


def test_a_treated_corpus_opens_whole_and_trains_with_its_weights_and_swaps(run):
    rows = rows_of("treated.csv")
    pairs = library.read_corpus("treated.csv").pairs
    assert [(pair.claim, pair.evidence, pair.label or "") for pair in pairs] == [
        (row["claim"], row["evidence"], row["label"]) for row in rows
    ]
    swaps = sum(bool(row["swap"]) for row in rows)
    said = run("train treated.csv --dev pairs.csv -o trained --epochs 1 --width 4").err
    assert f"the file's weights, and the {swaps} of its {swaps} swaps" in said


def test_a_corpus_is_treated_into_the_same_columns(run):
    run("debias pairs.csv --remedy swaps --remedy reweight -o again.csv")
    assert rows_of("treated.csv")[0].keys() <= rows_of("again.csv")[0].keys()


def test_a_report_s_folder_is_known_as_one_and_its_manifest_keeps_its_fields(run):
    then = stored("report/manifest.json")
    for name, checksum in then["files"].items():
        assert hashlib.sha256(Path("report", name).read_bytes()).hexdigest() == checksum
    run(then["command"].removeprefix("delex ").removesuffix(" --processes 1"))
    now = json.loads(Path("report/manifest.json").read_text("utf-8"))
    assert now["format_version"] >= then["format_version"]
    assert {"index.html", "methods.txt", "methods.tex", "references.bib"} <= now["files"].keys()
    for listing in ("files", "figures", "tables"):  # these follow from the findings
        then[listing].clear()
    assert set(field_paths(then)) - set(field_paths(now)) == set()


@pytest.mark.parametrize("line", stored("json_fields.json"))
def test_a_command_keeps_its_json_fields(run, line):
    first, _ = json.JSONDecoder().raw_decode(run(line).out)
    assert set(stored("json_fields.json")[line]) - set(field_paths(first)) == set()


FRAMES = {
    "mask_corpus": lambda: library.mask_corpus("pairs.csv"),
    "count_bias": lambda: library.count_bias("pairs.csv"),
    "evaluate": lambda: library.evaluate("teaching", MODELS),
    "probe": lambda: library.probe("pairs.csv", MODELS, terms="not"),
    "explain": lambda: library.explain(MODELS[0], *PAIR).tokens,
}


@pytest.mark.parametrize("name", stored("columns.json"))
def test_a_function_keeps_its_columns(name):
    assert set(stored("columns.json")[name]) - set(FRAMES[name]().columns) == set()


def test_the_api_s_records_keep_their_attributes():
    corpus, explanation = library.read_corpus("pairs.csv"), library.explain(MODELS[0], *PAIR)
    assert (corpus.ids[0], corpus.pairs[0].label, len(corpus)) == ("p1", "supports", 32)
    assert (explanation.model, explanation.method) == (MODELS[0], "integrated-gradients")
    assert (explanation.target, explanation.notes) == (explanation.prediction.label, [])
    assert "Okafor" in explanation._repr_html_()
    assert "person-c1" in library.mask(*PAIR)._repr_html_()


def test_the_adapter_s_stored_predictions_are_scored():
    then = map(json.loads, Path("predictions.jsonl").read_text("utf-8").splitlines())
    right = [old["prediction"] == row["label"] for old, row in zip(then, rows_of("pairs.csv"), strict=True)]
    assert library.evaluate("pairs.csv", "predictions.jsonl")["accuracy"][0] == sum(right) / len(right)
