"""MedNLI and RTE-5 cannot be shipped. Invented rows in their formats fill in their places in the tables."""

import json

import pytest

import delex
from delex.ui.state import open_corpus
from tests.ui.driving import open_tab, press, said

FINDINGS = "fever cough rash headache fracture wound tremor murmur".split()


@pytest.fixture(autouse=True)
def forgotten_afterwards():
    yield
    open_corpus._public.clear()
    open_corpus._HELD.clear()


def supply(home, folder, name, text):
    (home / "corpora" / folder).mkdir(parents=True, exist_ok=True)
    (home / "corpora" / folder / name).write_text(text, "utf-8")


def rows_with(app, column, value):
    tables = (each.value for each in app.dataframe)
    return [row for t in tables if column in t for row in t[t[column] == value].to_dict("records")]


def test_mednli_fills_in_its_row(visit, home):
    claims = {
        "entailment": " The patient has a {}.",
        "contradiction": " No {}.",
        "neutral": " The {} is old.",
    }
    rows = [
        {
            "sentence1": f"Pt seen by Dr. [**Last Name (STitle) 12**] with a {finding}.",
            "pairID": f"{finding}-{label}",
            "sentence1_parse": "(ROOT (NP (NN Pt)))",
            "sentence1_binary_parse": "( Pt seen )",
            "sentence2": claim.format(finding),
            "gold_label": label,
        }
        for finding in FINDINGS
        for label, claim in claims.items()
    ]
    app = open_tab(visit("results"), "The paper's tables")
    assert "physionet.org" in said(app)
    assert rows_with(app, "trained → tested", "MNLI → MedNLI")[0]["ours: gain"] == "not run"

    supply(home, "mednli", "mli_test_v1.jsonl", "\n".join(map(json.dumps, rows)))
    (row,) = rows_with(press(app.run(), "Fill in MedNLI"), "trained → tested", "MNLI → MedNLI")
    assert row["ours: pairs"] == "24"
    for score, masking in zip(row["ours: scores"].split(" → "), ("lex", "oaner"), strict=True):
        model = delex.load_model(f"da-mnli-{masking}")
        right = sum(model.predict(r["sentence2"], r["sentence1"]).label == r["gold_label"] for r in rows)
        assert score == f"{100 * right / 24:.1f}"


def test_rte5_fills_in_its_table(visit, home):
    claims = {
        "ENTAILMENT": "The nurse saw a {}.",
        "CONTRADICTION": "The nurse missed lunch.",
        "UNKNOWN": "Rivers flow.",
    }
    app = open_tab(visit("impact"), "Beside Magnolini and Magnini")
    assert "tac.nist.gov" in said(app)
    assert "RTE-5" not in [each.value for each in app.subheader]

    for name, place in (("DevSet", "ward"), ("TestSet_Gold", "clinic")):
        pairs = "".join(
            f'<pair id="{finding}{label}" entailment="{label}" task="IE">\n'
            f"<t>The nurse saw a {finding} in the {place}.</t>\n<h>{claim.format(finding)}</h>\n</pair>\n"
            for finding in FINDINGS
            for label, claim in claims.items()
        )
        text = f'<?xml version="1.0" encoding="UTF-8"?>\n<entailment-corpus>\n{pairs}</entailment-corpus>'
        supply(home, "rte5", f"RTE5_MainTask_{name}.xml", text)
    press(app.run(), "Run RTE-5")
    assert "RTE-5" in [each.value for each in app.subheader]
    overlap = {row["label"]: (row["ours"], row["published"]) for row in rows_with(app, "corpus", "RTE-5")}
    assert {label: (round(ours), paper) for label, (ours, paper) in overlap.items()} == {
        "entailment": (100, 77.14),
        "contradiction": (33, 78.93),
        "unknown": (0, 62.28),
    }
