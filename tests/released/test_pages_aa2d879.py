"""The page URLs that release aa2d879 added open the same views, and its links keep their corrections."""

import re
from urllib.parse import parse_qs

import pytest

from tests.ui.driving import html, visit, widget  # noqa: F401

TABS = [
    ("swaps", "swaps", "DA and the encoder"),
    ("bias", "terms", "Phrases"),
]
PAIR = "claim=Lena+Okafor+met+Peter+Novak+in+Lagos.&evidence=Okafor+and+the+captain+met+Novak+in+Lima."
CAPTAIN = "&fix=%5B%22type%22%2C+%22the+captain%22%2C+%22person%22%5D"
# Each link's corrections, as that release wrote them, with the tags that it showed: the claim's, then the evidence's.
CORRECTIONS = {
    "": "person-c1 person-c2 location-c1 person-c1 person-c2 location-e1",
    "&fix=%5B%22type%22%2C+%22Lagos%22%2C+%22organization%22%5D": (
        "person-c1 person-c2 organization-c1 person-c1 person-c2 location-e1"
    ),
    "&fix=%5B%22drop%22%2C+%22Lagos%22%2C+%22%22%5D": "person-c1 person-c2 person-c1 person-c2 location-e1",
    "&fix=%5B%22link%22%2C+%22Lima%22%2C+%22Lagos%22%5D": (
        "person-c1 person-c2 location-c1 person-c1 person-c2 location-c1"
    ),
    "&fix=%5B%22unlink%22%2C+%22Novak%22%2C+%22%22%5D": (
        "person-c1 person-c2 location-c1 person-c1 person-e1 location-e1"
    ),
    CAPTAIN: "person-c1 person-c2 location-c1 person-c1 person-e1 person-c2 location-e1",
    f"{CAPTAIN}&fix=%5B%22link%22%2C+%22the+captain%22%2C+%22Peter+Novak%22%5D": (
        "person-c1 person-c2 location-c1 person-c1 person-c2 person-c2 location-e1"
    ),
}


@pytest.mark.parametrize(("page", "name", "title"), TABS)
def test_tabs(visit, page, name, title):  # noqa: F811
    assert [tab.label for tab in visit(page, **{name: title}).tabs if tab.children] == [title]


@pytest.mark.parametrize(
    ("view", "heading"),
    [("Plain pairs", "plain pairs"), ("Pretrained encoder", "the encoder"), ("Remedies", "each remedy")],
)
def test_a_former_tab_of_results_is_the_first_section_shown(visit, view, heading):  # noqa: F811
    assert heading in visit("results", view=view).subheader[0].value


@pytest.mark.parametrize(("fixes", "tags"), CORRECTIONS.items(), ids=range(len(CORRECTIONS)))
def test_a_link_s_corrections_give_the_same_tags(visit, fixes, tags):  # noqa: F811
    shown = re.findall(r">([a-z]+-[ce]\d)<", html(visit("compare", **parse_qs(PAIR + fixes))))
    assert tags in " ".join(shown)


def test_a_link_to_the_probe_keeps_its_terms(visit):  # noqa: F811
    app = visit("bias", **parse_qs("terms=Probe&probed=Marisol+Vega&leans=This+corpus"))
    assert [tab.label for tab in app.tabs if tab.children] == ["Probe"]
    assert widget(app, "Words or names to test, with ; between them").value == "Marisol Vega"


def test_a_link_to_the_report_keeps_its_settings(visit):  # noqa: F811
    app = visit("report", **parse_qs("probed=not&alone=True"))
    assert widget(app, "Words or names to test, with ; between them").value == "not"
    assert widget(app, "First model alone").value
