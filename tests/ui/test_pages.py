"""Every page and tab, in every state, without a browser."""

import re
import runpy

import pytest
from streamlit.testing.v1 import AppTest

from delex import paths
from delex.corpora.loading import load_corpus
from delex.ui.widgets import model_choice
from delex.ui.widgets.current_corpus import OpenCorpus

PAGES = sorted(page.stem for page in (paths.ROOT / "pages").glob("*.py"))
CORPORA = {
    "no labels": "claim,evidence\nLena Okafor won.,Okafor came first.\nIt rained.,It was dry.\n",
    "one row": "claim,evidence,label\nLena Okafor won.,Okafor came first.,supports\n",
    "other labels": "claim,evidence,label\n<b>$5 *a*,:smile: $9,1\nthe,of,[x](y)\n",
}


@pytest.fixture
def visit(tmp_path, no_corpora, monkeypatch):
    """AppTest knows no st.App: it needs a script that calls main, and would run pages/ without it."""
    monkeypatch.setattr("streamlit.runtime.scriptrunner.script_runner._mpa_v1", runpy.run_path)
    (tmp_path / "pages").symlink_to(paths.ROOT / "pages")
    script = tmp_path / "visit.py"
    script.write_text(f"import runpy\nrunpy.run_path({str(paths.ROOT / 'app.py')!r})['main']()")

    def open_page(page="compare", corpus=None, **query):
        app = AppTest.from_file(script, default_timeout=300)
        app.query_params.update(query)
        if corpus:
            app.session_state["corpus"] = OpenCorpus(load_corpus(corpus))
        return ran(app if page == "compare" else app.run().switch_page(f"pages/{page}.py"))

    return open_page


def ran(app):
    app.run()
    assert not app.exception
    assert app.title
    return app


def each_tab(app, page):
    """The page itself, and then with each other tab open."""
    yield app
    source = (paths.ROOT / "pages" / f"{page}.py").read_text("utf-8")
    if key := re.search(r'st\.tabs\([^)]*key="(\w+)"', source):
        for label in [tab.label for tab in app.tabs][1:]:
            app.session_state[key[1]] = label
            yield ran(app)


def html(app):
    return "".join(element.proto.body for element in app.get("html"))


@pytest.mark.parametrize("page", PAGES)
def test_a_page_works_with_no_download(visit, page):
    for app in each_tab(visit(page), page):
        assert [error.value for error in app.error] == []


@pytest.mark.parametrize("state", CORPORA)
@pytest.mark.parametrize("page", [page for page in PAGES if page not in ("compare", "lesson", "data")])
def test_an_odd_corpus_gives_a_result_or_a_message(visit, write, page, state):
    for app in each_tab(visit(page, write("odd.csv", CORPORA[state])), page):
        assert "NaN" not in " ".join(each.value for each in app.markdown)


@pytest.mark.parametrize("page", PAGES)
def test_missing_models_and_figures_give_a_message(visit, page, tmp_path, monkeypatch):
    visit()  # loads the language tables
    monkeypatch.setattr(paths, "SHIPPED", tmp_path / "nothing")
    for app in each_tab(visit(page), page):
        assert all("delex " in error.value for error in app.error)


def test_compare_opens_on_a_result(visit):
    app = visit()
    assert [box.label for box in app.text_area] == ["Claim", "Evidence"]
    assert html(app).count('"dx-verdict"') == len(model_choice.PAPER_MODELS)


@pytest.mark.parametrize(
    ("claim", "evidence", "note"),
    [
        (" ", "It rained.", "Type the claim"),
        ("It rained.", "It was wet.", "No names"),
        ("🎉🎉", "🎂", "not English"),
        ("Москва — столица.", "东京是首都。", "not English"),
        ("It rained.", "It was wet. " * 100, "is cut for the models"),
    ],
)
def test_odd_text_gets_a_note(visit, claim, evidence, note):
    assert note in " ".join(each.value for each in visit(claim=claim, evidence=evidence).info)


def test_markup_stays_text(visit):
    shown = html(visit(claim="It costs <b>more</b> *now*", evidence="From $5 to $9"))
    assert "&lt;b&gt;more&lt;/b&gt; *now*" in shown
    assert "<b>more</b> *now*" not in shown


def test_text_past_the_limit_is_refused_and_stays(visit):
    app, long = visit(), "word " * 7000
    app.text_area(key="evidence").set_value(long)
    assert "30\\,000" in ran(app).error[0].value
    assert app.text_area(key="evidence").value == long


def test_planting_a_bias(visit):
    app = visit("lesson")
    app.session_state["step"] = "6 Plant a bias"
    next(button for button in ran(app).button if button.label == "Train both models").click()
    app.session_state["step"] = "6 Plant a bias"
    ran(app).session_state["planted"].outcomes.result()
    app.session_state["step"] = "6 Plant a bias"
    lex, _, masked, _ = (float(metric.value.rstrip("%")) for metric in ran(app).metric)
    assert lex < 50 < masked
