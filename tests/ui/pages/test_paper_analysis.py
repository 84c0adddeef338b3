"""The button “The paper's analysis”, with a made-up file in the place of FNC-1."""

import re

import pandas as pd
import pytest
import streamlit as st

from delex import DelexError
from delex.corpora.catalogue import CATALOGUE
from delex.corpora.loading import load_corpus
from delex.shipped.figures import read_figures
from delex.shipped.scores import Results
from delex.studies.errors.tabs import paper_analysis
from delex.ui.widgets import corpus_picker
from tests.ui.driving import html, link_of, press, said

STANCES = {"supports": "agree", "refutes": "disagree", "not enough info": "discuss"}


@pytest.fixture
def downloads(monkeypatch, tmp_path):
    """The names of the corpora that were fetched. Each arrives as thirty of the teaching pairs."""
    asked, folder = [], tmp_path / "data" / "fnc1"

    def fetch(name, _):
        pairs = load_corpus("teaching").pairs[:30]
        rows = pd.DataFrame(
            {"Headline": f"<i>{p.claim}", "Body ID": n, "Stance": STANCES[p.label], "articleBody": p.evidence}
            for n, p in enumerate(pairs)
        )
        rows.loc[0, "Stance"] = "unrelated"
        folder.mkdir(parents=True)
        rows[["Headline", "Body ID", "Stance"]].to_csv(folder / "competition_test_stances.csv", index=False)
        rows[["Body ID", "articleBody"]].to_csv(folder / "competition_test_bodies.csv", index=False)
        monkeypatch.setenv("DELEX_DATA", str(folder.parent))
        asked.append(name)

    monkeypatch.setattr(corpus_picker, "get_split", fetch)
    monkeypatch.setattr("delex.ui.state.open_corpus._HELD", {})
    yield asked
    st.cache_resource.clear()


def test_the_button_fetches_the_corpus_warns_and_shows_five_tables(visit, downloads):
    app = press(visit("results"), "The paper's analysis")
    assert (downloads, link_of(app)["paper"]) == (["fnc1:test"], ["True"])
    assert CATALOGUE["fnc1"].warning in said(app) and "dx-table" not in html(app)
    ours, theirs, _, seven, _, nine = (each.value for each in app.dataframe)
    record, unmasked = (Results(read_figures("scores"))[paper_analysis._CELL, m] for m in ("oaner", "lex"))
    assert ours["errors"].sum() / record["rows"] == pytest.approx(1 - record["accuracy"], abs=1e-4)
    assert ours["predicted"].tolist() == theirs["predicted"].tolist() == seven["predicted"].tolist()
    assert (theirs.iloc[0, 1], seven["gold: discuss"][0], nine["“agree”"][1]) == (
        46.23,
        "84.44%",
        "62.39%",
    )

    gains = [int(each.replace(",", "")) for each in re.findall(r"([+-][\d,]+) among the", said(app))]
    assert sum(gains) / record["rows"] == pytest.approx(record["accuracy"] - unmasked["accuracy"], abs=2e-4)

    shown = html(press(app, "Show the text"))
    assert "<td>evidence</td>" in shown and "&lt;i&gt;" in shown and "<i>" not in shown
    assert "Table 6" not in said(press(app, "Close the paper's analysis"))


def test_a_link_downloads_nothing_and_a_failed_download_leaves_three_tables(visit, downloads, monkeypatch):
    app = visit("errors", paper="True")
    assert not downloads and any(each.label.startswith("Download FNC-1") for each in app.button)

    def fail(*_):
        raise DelexError("There is no connection.")

    monkeypatch.setattr(corpus_picker, "get_split", fail)
    press(press(app, "Close the paper's analysis"), "The paper's analysis")
    assert "There is no connection" in said(app) and len(app.dataframe) == 6
