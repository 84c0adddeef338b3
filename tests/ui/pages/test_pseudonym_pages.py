"""Pseudonyms in the app."""

from delex.masking.pseudonyms import INVENTED
from tests.ui.driving import change, go, html, link_of, said, widget

PAIR = {"claim": "Barack Obama was born in Hawaii.", "evidence": "Obama was born in Honolulu, Hawaii."}
HIDDEN, SURNAME = "da-fever-lex@pseudonyms", INVENTED["surname"][0]


def test_compare_opens_on_three_columns_and_one_click_adds_pseudonyms(visit):
    app = visit(**PAIR)
    assert (html(app).count("dx-verdict"), SURNAME in html(app)) == (3, False)
    change(app, "Pseudonyms too", True)
    assert (html(app).count("dx-verdict"), SURNAME in html(app)) == (4, True)
    assert not app.warning
    assert widget(go(app, "compare", **link_of(app)), "Pseudonyms too").value


def test_they_can_be_chosen_where_two_models_are_compared(visit):
    app = visit("importance", **PAIR)
    change(app, "Second model", HIDDEN)
    assert f">{SURNAME}<" in html(app)
    assert 'data-tip="Obama: ' in html(app)
    for page in ("swaps", "errors"):
        assert widget(go(app, page), "Second model").value == HIDDEN
        assert not app.error
    assert widget(go(app, "compare"), "Pseudonyms too").value


def test_the_dial_has_a_stop_for_them_that_needs_no_training(visit):
    app = visit("dial", dial="pseudonyms", **PAIR)
    assert SURNAME in html(app)
    assert "Pseudonyms need no training." in said(app)
    change(app, "Things to mask", ["location"])
    assert "Obama" in html(app)
    assert "Pseudonyms need no training." in said(app)
    change(app, "Things to mask", ["location", "date"])
    assert "No model here was trained on this setting" in said(app)
