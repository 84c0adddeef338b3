"""Every page and tab, in every state, without a browser."""

import re

import pytest
import streamlit as st

from delex import paths
from delex.guides.lesson.tabs.plant_a_bias import KeptPlanting
from delex.nli.families.word_vectors import WordVectorModel
from delex.ui import waiting
from delex.ui.offers import PAPER_MODELS
from delex.ui.state import browsers
from tests.ui.driving import html, layout, open_tab, ran, tab_of, widget

PAGES = sorted(page.stem for page in (paths.ROOT / "pages").glob("*.py"))
CORPORA = {
    "no labels": "claim,evidence\nLena Okafor won.,Okafor came first.\nIt rained.,It was dry.\n",
    "one row": "claim,evidence,label\nLena Okafor won.,Okafor came first.,supports\n",
    "other labels": "claim,evidence,label\n<b>$5 *a*,:smile: $9,1\nthe,of,[x](y)\n",
}


def each_tab(app):
    """The page itself, and then with each other tab open."""
    yield app
    for label in [tab.label for tab in app.tabs][1:]:
        yield open_tab(app, label)


@pytest.mark.parametrize("page", PAGES)
def test_a_page_works_with_no_download_and_keeps_its_layout_once_its_results_are_known(visit, page):
    st.cache_resource.clear()
    for app in each_tab(visit(page)):
        assert [error.value for error in app.error] == []
        assert layout(app) == layout(ran(app))


@pytest.mark.parametrize(
    ("page", "query", "button"),
    [
        ("report", {}, "Write the report"),
        ("importance", {"importance": "Across the corpus"}, "Explain"),
        ("swaps", {"swaps": "Does it read the evidence?"}, "Test"),
        ("bias", {"terms": "Probe", "leans": "Training data"}, "Probe"),
    ],
)
def test_a_result_stays_in_its_place_when_the_button_that_started_it_goes(
    visit, write, monkeypatch, page, query, button
):
    monkeypatch.setattr(WordVectorModel, "pairs_a_second", 2)
    monkeypatch.setattr(waiting, "speed_of", lambda *_: 0.01)
    rows = "".join(
        f"{name} {verb} the race.,{name} won a cup.,{label}\n"
        for name in ("Lena Okafor", "Peter Novak", "Ada Byron", "Omar Haddad")
        for verb, label in (("won", "supports"), ("lost", "refutes"))
    )
    app = visit(page, write("few.csv", f"claim,evidence,label\n{rows}"), **query)
    next(each for each in app.button if each.label.startswith(button)).click()
    assert ran(app).get("download_button")
    assert layout(app) == layout(ran(app))


@pytest.mark.parametrize("state", CORPORA)
@pytest.mark.parametrize("page", [page for page in PAGES if page not in ("compare", "lesson", "data")])
def test_an_odd_corpus_gives_a_result_or_a_message(visit, write, page, state):
    for app in each_tab(visit(page, write("odd.csv", CORPORA[state]))):
        assert "NaN" not in " ".join(each.value for each in app.markdown)


@pytest.mark.parametrize("page", PAGES)
def test_missing_models_and_figures_give_a_message(visit, page, tmp_path, monkeypatch):
    visit()  # loads the language tables
    monkeypatch.setattr(paths, "SHIPPED", tmp_path / "nothing")
    for app in each_tab(visit(page)):
        assert all("delex " in error.value for error in app.error)


def test_compare_opens_on_a_result(visit):
    app = visit()
    assert [box.label for box in app.text_area] == ["Claim", "Evidence"]
    assert html(app).count('"dx-verdict"') == len(PAPER_MODELS)


@pytest.mark.parametrize(
    ("claim", "evidence", "note"),
    [
        (" ", "It rained.", "Type the claim"),
        ("It rained.", "It was wet.", "No names"),
        ("🎉🎉", "🎂", "not English"),
        ("Москва — столица.", "东京是首都。", "not English"),
        ("It rained.", "It was wet. " * 100, "so the models read only"),
    ],
)
def test_odd_text_gets_a_note(visit, claim, evidence, note):
    assert note in " ".join(each.value for each in visit(claim=claim, evidence=evidence).info)


def test_markup_stays_text(visit):
    shown = html(visit(claim="It costs <b>more</b> *now*", evidence="From $5 to $9"))
    shown = re.sub(r"</?span[^>]*>", "", shown)  # each word is shaded in a span of its own
    assert "&lt;b&gt;more&lt;/b&gt; *now*" in shown
    assert "<b>more</b> *now*" not in shown


def test_text_past_the_limit_is_refused_and_stays(visit):
    app, long = visit(), "word " * 7000
    widget(app, "Evidence").set_value(long)
    assert "30\\,000" in ran(app).error[0].value
    assert widget(app, "Evidence").value == long


def test_planting_a_bias_and_finding_it_after_a_reload(visit, monkeypatch):
    monkeypatch.setattr(browsers, "valid_token", lambda cookie: "a browser that planted a bias")
    app = visit("lesson", step="6 Plant a bias")
    widget(app, "Train both models").click()
    tab_of(ran(app)).workspace.kept.of(KeptPlanting).planted.outcomes.result()
    reloaded = visit("lesson", step="6 Plant a bias")
    lex, _, masked, _ = (float(metric.value.rstrip("%")) for metric in reloaded.metric)
    assert lex < 50 < masked
