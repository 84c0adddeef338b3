"""The lesson agrees with the pages that it links to, and each link opens the view that it promises."""

import re
from urllib.parse import parse_qs

import pytest

from delex import paths
from delex.corpora.examples import LEANING
from tests.ui.driving import go, html, link_of, press, said

IN_THE_MANUAL = re.findall(
    r"localhost:8501/(\w+)\??([^)]*)", (paths.ROOT / "docs" / "teaching.md").read_text("utf-8")
)


def link_on(app):
    (link,) = app.main.get("page_link")
    return parse_qs(link.proto.query_string)


def test_a_name_has_the_same_figures_on_the_bias_page_whatever_was_last_chosen_there(visit):
    app = visit("bias", terms="Words", counted="MNLI", side="evidence", term="zebra")
    pairs = re.search(rf"the (\d+) pairs that name “{LEANING[0]}”", said(go(app, "lesson")))[1]
    link = link_on(app)
    assert "term" not in link
    table = go(app, "bias", **link, term=LEANING[0]).dataframe[0].value
    (row,) = table[table.iloc[:, 0] == LEANING[0]].to_dict("records")
    assert int(pairs) == row["pairs"]


@pytest.mark.parametrize(
    ("step", "page", "last_used"),
    [
        ("3 Masking", "dial", {"dialling": "Trained settings", "dial": "nothing"}),
        ("4 What it fixes", "swaps", {"swaps": "This pair", "names": "Bo Li"}),
        ("5 What it breaks", "errors", {"errors": "Pinned"}),
    ],
)
def test_a_link_names_its_own_tab_and_corpus(visit, step, page, last_used):
    app = visit(page, **last_used)
    assert last_used.keys() <= link_of(app).keys()
    link = link_on(go(app, "lesson", step=step))
    assert link["corpus"] == ["teaching"]
    assert not any(link.get(name) == [value] for name, value in last_used.items())
    assert next(iter(last_used)) in link


@pytest.mark.parametrize(("page", "query"), IN_THE_MANUAL)
def test_the_manual_s_links_name_their_tab(page, query):
    source = (paths.ROOT / "pages" / f"{page}.py").read_text("utf-8")
    assert re.search(r'controls\.tabs\([^\n]*, "(\w+)"', source)[1] in parse_qs(query)


def test_the_last_step_says_which_way_is_better_and_what_help_the_encoder_had(visit):
    text = said(visit("lesson", step="7 A pretrained encoder"))
    assert (
        text.index("name on both sides")
        < text.index("shorter bar is better")
        < text.index("name in the claim alone")
    )
    assert "its training included pairs with another name in the claim alone" in text


@pytest.mark.parametrize(
    ("step", "name", "typed"),
    [("3 Masking", "masked claim", " "), ("4 What it fixes", "own name", "A" * 101)],
)
def test_bad_input_leaves_the_way_on(visit, step, name, typed):
    app = visit("lesson", step=step, **{name: typed})
    assert app.error
    assert not press(app, "Next").error


def test_step_4_shows_its_pair_as_each_model_reads_it(visit):
    shown = re.sub(r"<[^>]+>", "", html(visit("lesson", step="4 What it fixes")))
    assert "Will Ferrell works in film." in shown
    assert "person-c1 works in film." in shown
