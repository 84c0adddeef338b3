"""A link opens the view that it names. Those of docs/teaching.md are handed to students, so each is followed."""

import json
import re
from urllib.parse import parse_qs

import pytest

from delex import paths
from tests.ui import driving
from tests.ui.driving import html, link_of, open_tab, tab_of, widget

ON_DA = {"First model": "da-fever-lex"}
# For each link of docs/teaching.md, the title of the tab that it opens and the values of some controls.
TAUGHT = {
    "?first=da-fever-lex": (None, {"Network": "da"}),
    "lesson?step=1+A+name+leans": ("1 A name leans", {}),
    "lesson?step=4+What+it+fixes": ("4 What it fixes", {}),
    "lesson?step=6+Plant+a+bias": ("6 Plant a bias", {}),
    "results?view=Gain+from+masking": ("Every corpus", {}),
    "bias?terms=Ledger&counted=FEVER": ("What masking changes", {"Corpus": "FEVER"}),
    "bias?terms=Entities&counted=Current+corpus&corpus=teaching": (
        "Terms that lean",
        {"Corpus": "Current corpus", "Kind": "Entities"},
    ),
    "swaps?swaps=This+pair&first=da-fever-lex": ("This pair", ON_DA),
    "importance?importance=Faithfulness&first=da-fever-lex": ("Faithfulness", ON_DA),
    "errors?errors=Cases&outcome=broke&corpus=teaching&first=da-fever-lex": (
        "Cases",
        ON_DA | {"Pairs to list": "broke"},
    ),
    "dial?dialling=This+setting&dial=nothing&collisions=True&corpus=teaching": (
        "This setting",
        {"What is masked": "nothing"},
    ),
    "impact?impact=This+corpus&corpus=teaching": ("This corpus", {}),
}
PAIR = "claim=Jordan+won.&evidence=Jordan+came+first."
TYPED = {"Claim": "Jordan won.", "Evidence": "Jordan came first."}
TWO = "first=esim-fever-lex&second=da-fnc-oaner"
CHOSEN = {"First model": "esim-fever-lex", "Second model": "da-fnc-oaner"}
PROBED = "Words or names to test, with ; between them"


@pytest.fixture
def follow(visit):
    def open_link(link):
        page, _, query = link.partition("?")
        app = visit(page or "compare", models=driving.ON_DA | parse_qs(query))
        assert (tab_of(app).page, [each.value for each in app.error]) == (page or "compare", [])
        return app

    return open_link


def open_title(app):
    return next((tab.label for tab in app.tabs if tab.children), None)


@pytest.mark.parametrize(
    "link", re.findall(r"localhost:8501/([^)]*)", (paths.ROOT / "docs" / "teaching.md").read_text("utf-8"))
)
def test_a_link_for_teachers_opens_its_tab_and_settings(follow, link):
    app, (title, shown) = follow(link), TAUGHT[link]
    assert open_title(app) == title
    assert {label: widget(app, label).value for label in shown} == shown


def test_a_click_on_a_tab_puts_its_id_in_the_link(visit):
    app = open_tab(visit("bias"), "What masking changes")
    assert (open_title(app), link_of(app)["terms"]) == ("What masking changes", ["Ledger"])


@pytest.mark.parametrize(
    ("link", "shown"),
    [
        (f"importance?{PAIR}&{TWO}&label=refutes", TYPED | CHOSEN | {"Label to explain": "refutes"}),
        (
            f"swaps?{PAIR}&{TWO}&names=Ada%2C+Bo",
            TYPED | CHOSEN | {"Your own names, separated by commas": "Ada, Bo"},
        ),
        ("swaps?claim=Ada+Lovelace+left+Paris.&names=Lima&type=location", {"Replace": "location-c1"}),
        (f"impact?impact=One+pair&{PAIR}", TYPED),
        (
            "bias?terms=Entities&counted=MNLI&side=evidence&term=vega",
            {"Corpus": "MNLI", "Count terms": "evidence", "Search": "vega"},
        ),
        ("bias?terms=Probe&probed=Marisol+Vega&leans=This+corpus", {PROBED: "Marisol Vega"}),
        ("report?probed=not&alone=True", {PROBED: "not", "First model alone": True}),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_link_sets_the_controls(follow, link, shown):
    app = follow(link)
    assert {label: widget(app, label).value for label in shown} == shown


def test_a_link_s_corrections_apply_in_their_order(visit):
    fixes = [["type", "the captain", "person", "entity"], ["link", "the captain", "Peter Novak", "entity"]]
    app = visit(
        claim="Lena Okafor met Peter Novak in Lagos.",
        evidence="Okafor and the captain met Novak in Lima.",
        fix=list(map(json.dumps, fixes)),
    )
    shown = " ".join(re.findall(r">([a-z]+-[ce]\d)<", html(app)))
    assert "person-c1 person-c2 location-c1 person-c1 person-c2 person-c2 location-e1" in shown
