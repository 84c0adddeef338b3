import json
import re

import pytest

from delex import DelexError, load_model, paths
from delex.nli.prompting import calls
from delex.ui.state.calling import Unattended
from tests.chat_server import KEY
from tests.ui.driving import go, html, link_of, press, ran, said, tab_of

SERVED = {"first": "judge-lex", "second": "judge-lex@pseudonyms"}
PAIR = {"claim": "Zelda Quist won.", "evidence": "Zelda Quist came first."}


@pytest.fixture
def served(chat, monkeypatch):
    monkeypatch.setenv(paths.MODELS_SETTING, json.dumps(["api:judge"]))
    return chat


def agree(app, server):
    """Click until the page asks no more, and check that no click makes more calls than it said. Returns the clicks."""
    clicks = 0
    while asked := [each.label for each in app.button if each.label.startswith("Make ")]:
        before, most = len(server.requests), int(re.sub(r"\D", "", asked[0]))
        assert server.host in said(app)
        press(app, asked[0])
        assert 0 < len(server.requests) - before <= most
        clicks += 1
    assert not app.error
    return clicks


def test_a_page_waits_for_a_click_and_keeps_replies_off_the_disk(served, visit, home):
    served.respond = lambda question: "Hmm"
    with calls.process_working_for(calls.Command()):  # as under `delex app`
        app = ran(visit(models=SERVED, **PAIR))
        assert not served.requests
        assert agree(app, served) == 1
    assert "(no label)" in html(app) and "2 of 2 named no label" in said(app)
    assert KEY not in said(app) + html(app) + str(link_of(app))
    assert not (home / "replies").exists()
    assert agree(go(go(app, "data"), "compare"), served) == 0
    assert agree(visit(models=SERVED, **PAIR), served) == 1  # another visitor


def test_a_page_can_ask_again_for_replies_with_no_label(served, visit):
    served.respond = lambda question: "Hmm" if "Quist" in question else "No"
    agree(app := visit(models=SERVED, **PAIR), served)
    assert "1 of 2 named no label" in said(app)
    served.respond = lambda question: "Yes"
    assert agree(press(app, "Ask again"), served) == 1
    assert len(served.requests) == 3 and "named no label" not in said(app)


def test_a_page_stops_when_most_replies_name_no_label_and_can_ask_again(served, visit):
    served.respond = lambda question: "Hmm"
    app = visit("errors", "teaching", models=SERVED)
    press(app, next(each.label for each in app.button if each.label.startswith("Make ")))
    assert "such as “Hmm”" in app.error[0].value
    served.respond = lambda question: "Yes"
    assert agree(press(app, "Ask again"), served) > 0


def test_a_visitor_can_decline(served, visit):
    app = press(visit(models=SERVED, **PAIR), "Decline, and use models on this machine")
    assert "waits for you" not in said(app) and "judge" not in str(link_of(app))
    assert not served.requests


def test_a_visitor_cannot_name_a_served_model(chat, visit):
    app = visit("importance", models={"first": "api:judge", "second": "da-fever-lex"})
    assert "this app does not have" in said(app) and not chat.requests


def test_an_allowance_spares_the_later_clicks(served, visit):
    app = press(visit("importance", models=SERVED, **PAIR), "Allow 1,000 calls without asking")
    assert agree(app, served) == 0 and len(served.requests) > 10
    assert "dx-token" in html(app)


def test_work_that_a_button_started_goes_on_after_each_click(served, visit, write):
    served.respond = lambda question: "Yes" if "Quist" in question else "No"
    rows = "".join(
        f"Zelda Quist won {n}.,Zelda Quist came first in {n}.,supports\nNo {n}.,Yes {n}.,refutes\n"
        for n in "ab"
    )
    corpus = write("pairs.csv", f"claim,evidence,label\n{rows}")
    app = visit("report", corpus, models=SERVED)
    assert "In all it needs roughly" in said(app)
    press(app, "Write the report")
    assert not served.requests
    assert agree(app, served) > 1
    assert "judge-lex is right on 100" in said(app)
    agree(go(app, "errors"), served)
    # The page asks about its first calls before it draws any tab to click.
    tab_of(go(app, "importance")).workspace.set("importance", "importance", ("Across the corpus",))
    assert agree(ran(app), served) > 0


def test_outside_a_page_the_app_calls_nothing(chat):
    with calls.process_working_for(Unattended()), pytest.raises(DelexError, match="needs 1 call to"):
        load_model("api:judge").predict("A.", "B.")
    assert not chat.requests
