"""The public API gives what the commands give, from files and from DataFrames."""

import json
import os
import pickle
import subprocess
import sys

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient

import delex as library
from delex import DelexError, paths
from delex.display import markup

PAIR = "Lena Okafor won <b>gold</b>.", "Okafor beat Peter Novak."
SPOTTER = library.Classifier(
    "spotter", ["up", "down"], lambda pairs: [[0.9, 0.1] if "good" in c else [0.2, 0.8] for c, _ in pairs]
)


def test_importing_loads_nothing_heavy():
    script = "import sys, delex; sys.exit(bool({'torch', 'spacy', 'pandas'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], cwd=paths.ROOT).returncode == 0


@pytest.mark.parametrize("name", library.__all__)
def test_each_public_name_is_in_the_manual(name):
    assert getattr(library, name).__doc__
    assert f"`{name}" in (paths.ROOT / "docs" / "commands.md").read_text("utf-8").partition("## Python")[2]


def test_a_dataframe_keeps_its_rows_and_columns():
    frame = pd.DataFrame(
        {
            "hypothesis": ["Lena Okafor won.", "NA", "It rained."],
            "premise": [np.array(["Okafor ran.", "She won."]), np.array(["None"]), np.array(["It was wet."])],
            "label": pd.array([0, 1, None], "Int64"),
            "when": pd.to_datetime(["2020-01-02", None, "2021-03-04"]),
            7: [1, "mixed", None],
        },
        index=pd.Index(["007", "b", "c"], name="id"),
    )
    corpus = library.read_corpus(frame, label_map={0: "Entailment", 1: "neutral"})
    assert corpus.ids == ["007", "b", "c"]
    assert [pair.label for pair in corpus.pairs] == ["entailment", "neutral", None]
    assert [pair.evidence for pair in corpus.pairs] == ["Okafor ran. She won.", "None", "It was wet."]
    masked = library.mask_corpus(corpus)
    assert list(masked) == ["claim", "evidence", "label", "when", "7"]
    pd.testing.assert_index_equal(masked.index, frame.index)
    assert (masked["claim"]["007"], masked["when"]["c"]) == ("person-c1 won.", pd.Timestamp("2021-03-04"))


def test_bias_is_what_the_command_prints(delex, moods):
    printed = json.loads(delex("bias", moods, "--json", "--processes", 1).out)["rows"]
    table = library.count_bias(pd.read_csv(moods))
    for field in ("term", "pairs", "lean", "low", "q"):
        assert list(table[field]) == [row[field] for row in printed]
    assert list(table["pairs: up"]) == [row["counts"]["up"] for row in printed]
    assert set(library.count_bias(moods, kind="phrase")["term"][:2]) == {"was good", "was bad"}


def test_a_model_and_a_dataframe_of_predictions_are_scored(moods):
    table = library.evaluate(moods, [pd.DataFrame({"prediction": ["up"] * 60}), SPOTTER]).set_index("model")
    expected = {"predictions 1": 0.5, "spotter": 1, "always down": 0.5, "always up": 0.5}
    assert table["accuracy"].to_dict() == expected
    assert table["low"]["spotter"] <= table["gain"]["spotter"] == 0.5


def test_a_probe_finds_the_word_that_a_model_uses(moods):
    table = library.probe(pd.read_csv(moods), SPOTTER, terms="Good")
    assert table[["term", "label", "pairs", "verdict"]].to_numpy().tolist() == [["good", "up", 30, "used"]]
    assert table["effect_value"][0] == pytest.approx(0.7)


def test_a_masked_pair_draws_itself_as_the_pages_do():
    pair = library.mask(*PAIR)
    assert markup.masked_pair(pair) in pair._repr_html_()
    assert ".dx-chip {" in pair._repr_html_()
    assert "<b>gold" not in pair._repr_html_()
    assert repr(pair).startswith("RichMaskedPair(claim=MaskedText(")
    assert pickle.loads(pickle.dumps(pair)) == pair == library.mask(*PAIR)


def test_an_explanation_draws_itself_and_has_its_tokens():
    found = library.explain(SPOTTER, "The <i> soup was good.", "It was hot.")
    top = found.tokens.nlargest(1, "score").iloc[0]
    assert (found.method, found.target, top["text"], top["score"]) == (
        "occlusion",
        "up",
        "good",
        pytest.approx(0.7),
    )
    assert 'data-tip="0.70. Without it, “down” gains">good</span>' in found._repr_html_()
    assert "<i>" not in found._repr_html_()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: library.read_corpus([("a", "b")]), "is a list"),
        (lambda: library.read_corpus(pd.DataFrame()), "no rows"),
        (lambda: library.read_corpus(pd.DataFrame({"a": ["x"], "b": ["y"]})), "read_corpus's claim_column"),
        (lambda: library.read_corpus(pd.DataFrame({"claim": ["x", None], "evidence": "y"})), "row 2.*skip_bad_rows"),
        (lambda: library.read_corpus(pd.DataFrame({"claim": ["\ud83d"], "evidence": "y"}, dtype=object)), "cannot be read"),
        (lambda: library.read_corpus("teaching", rows=0), "1 or more"),
        (lambda: library.count_bias("teaching", side="left"), "claim, evidence, both"),
        (lambda: library.count_bias("teaching", kind="tag"), "there is no tag"),
        (lambda: library.evaluate("teaching", []), "at least one"),
        (lambda: library.evaluate("teaching", print), "not text"),
        (lambda: library.explain(SPOTTER, *PAIR, method="attention"), "Use occlusion"),
        (lambda: library.explain(SPOTTER, " ", "It rained."), "empty"),
    ],
)  # fmt: skip
def test_bad_arguments_name_their_remedy(call, cause):
    with pytest.raises(DelexError, match=cause):
        call()


def test_the_example_notebook_goes_from_a_csv_to_a_report(tmp_path, monkeypatch, no_corpora):
    monkeypatch.setenv("PYTHONPATH", str(paths.ROOT), prepend=os.pathsep)
    notebook = nbformat.read(paths.ROOT / "examples" / "audit.ipynb", as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert sum(len(cell.source.splitlines()) for cell in code) < 20
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    drawn = "".join(output.get("data", {}).get("text/html", "") for cell in code for output in cell.outputs)
    for piece in (
        'class="dx-chip',
        'class="dx-token',
        "<td>Halverton</td>",
        "<td>da-fever-oaner</td>",
        "<th>verdict</th>",
    ):
        assert piece in drawn
    assert "da-fever-oaner" in (tmp_path / "report" / "index.html").read_text("utf-8")
