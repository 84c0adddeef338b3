from urllib.parse import parse_qs

from tests.ui.driving import go, html, press, said

DA = {"first": "da-fever-lex", "second": "da-fever-oaner"}


def test_a_rejected_swap_leaves_the_rates_until_it_is_restored(visit):
    app = visit("swaps", models=DA, swaps="Across the corpus")
    before = app.dataframe[0].value
    assert "<del" in html(app) and "more were skipped" in said(app)
    after = press(app, "Reject").dataframe[0].value
    assert (before["swaps"] - after["swaps"]).tolist() == [1, 0, 1, 0]
    assert after["flipped"].tolist() != before["flipped"].tolist()
    assert "leave out 1 swap" in said(app)
    assert "leave out 1 swap" in said(go(go(app, "compare"), "swaps"))
    assert press(app, "Restore all").dataframe[0].value.equals(before)


def test_a_name_with_a_comma_is_one_name(visit):
    typed = {
        "claim": "Tom Reed won.",
        "evidence": "Reed won.",
        "names": "Martin Luther King, Jr.",
        "ours": "False",
    }
    assert "of 1 name" in said(visit("swaps", models=DA, **typed))


def test_a_swap_opens_in_compare_with_its_type(visit):
    link = next(
        each
        for each in visit("swaps", models=DA, swaps="Across the corpus").get("page_link")
        if each.proto.label == "Open in Compare"
    )
    opened = visit(models=DA | parse_qs(link.proto.query_string))
    assert any("is of type person" in button.label for button in opened.button)
