"""Every page URL and query parameter of release 5212990 opens the same view, as that release spelt it."""

from urllib.parse import parse_qs

import pytest

from tests.ui.driving import html, tab_of, visit, widget  # noqa: F401

TABS = {
    (
        "lesson",
        "step",
    ): "1 A name leans|2 A model follows it|3 Masking|4 What it fixes|5 What it breaks|6 Plant a bias",
    ("results", "view"): "The paper's tables|Score a corpus",
    ("importance", "importance"): "Tokens|Alignment|Faithfulness|Across the corpus",
    ("swaps", "swaps"): "This pair|Across the corpus",
    ("dial", "dialling"): "This setting|Trained settings",
    ("bias", "terms"): "Entities|Words|Tags (Table 9)|Supersenses|Ledger",
    ("errors", "errors"): "Cases|Confusions|Pinned|On the test sets",
    ("impact", "impact"): "This corpus|Word pairs|One pair|The paper's table",
}
RENAMED = {
    ("bias", "Entities"): "Names and numbers",
    ("bias", "Tags (Table 9)"): "Tags",
    ("bias", "Ledger"): "What masking changes",
    ("impact", "The paper's table"): "Beside Magnolini and Magnini",
}
STOPS = "nothing|people|names|OA-NER|no types|no numbers|hypernyms|OA-NER+SS".split("|")
PAIR = "claim=Jordan+won.&evidence=Jordan+came+first."
TYPED = {"Claim": "Jordan won.", "Evidence": "Jordan came first."}
TWO = "first=esim-fever-lex&second=da-fnc-oaner"
CHOSEN = {"First model": "esim-fever-lex", "Second model": "da-fnc-oaner"}


@pytest.fixture
def follow(visit):  # noqa: F811
    def open_link(link):
        page, _, query = link.partition("?")
        app = visit(page or "compare", **parse_qs(query))
        assert (tab_of(app).page, list(app.error)) == (page or "compare", [])
        return app

    return open_link


@pytest.mark.parametrize(("page", "name"), TABS)
def test_tabs(visit, page, name):  # noqa: F811
    for title in TABS[page, name].split("|"):
        opened = [tab.label for tab in visit(page, **{name: title}).tabs if tab.children]
        assert opened == [RENAMED.get((page, title), title)]


@pytest.mark.parametrize(
    ("link", "shown"),
    [
        (f"?{PAIR}", TYPED),
        ("?trained_on=FNC-1", {"Models trained on": "FNC-1", "Network": "da"}),
        ("?network=ESIM", {"Models trained on": "FEVER", "Network": "esim"}),
        ("?trained_on=MNLI&network=Decomposable+Attention", {"Models trained on": "MNLI", "Network": "da"}),
        ("?trained_on=FEVER%2C+distilled", {"Models trained on": "FEVER, distilled"}),
        (f"importance?{PAIR}&{TWO}&label=refutes", TYPED | CHOSEN | {"Label to explain": "refutes"}),
        (
            f"swaps?{PAIR}&{TWO}&names=Ada%2C+Bo",
            TYPED | CHOSEN | {"Your own names, separated by commas": "Ada, Bo"},
        ),
        ("swaps?claim=Ada+Lovelace+left+Paris.&names=Lima&type=location", {"Replace": "location-c1"}),
        (f"dial?{PAIR}", TYPED),
        (f"impact?impact=One+pair&{PAIR}", TYPED),
        (f"errors?{TWO}", CHOSEN),
        ("bias?counted=Current+corpus&term=vega", {"Corpus": "Current corpus", "Search": "vega"}),
        ("bias?counted=MNLI&side=in+the+evidence", {"Corpus": "MNLI", "Count terms": "evidence"}),
        ("bias?terms=Tags+%28Table+9%29&tag_side=in+the+claim", {"Count terms": "claim"}),
        ("data", {"Corpus": "Teaching corpus"}),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_controls(follow, link, shown):
    app = follow(link)
    assert {label: widget(app, label).value for label in shown} == shown


@pytest.mark.parametrize(
    ("view", "heading"),
    [("Gain from masking", "on any corpus?"), ("Checks", "Checks"), ("Open questions", "a teacher")],
)
def test_a_former_tab_of_results_is_the_first_section_shown(visit, view, heading):  # noqa: F811
    assert heading in visit("results", view=view).subheader[0].value


@pytest.mark.parametrize("stop", STOPS)
def test_the_dials_stops(visit, stop):  # noqa: F811
    assert widget(visit("dial", dial=stop, dialling="Trained settings"), "What is masked").value == stop


def test_a_correction(follow):
    app = follow(f"?{PAIR}&fix=%5B%22type%22%2C+%22Jordan%22%2C+%22money%22%5D")
    assert "money-c1" in html(app)
