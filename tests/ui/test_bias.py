from tests.ui.driving import change, link_of, press, said


def test_a_phrase_leads_to_its_probe(visit):
    app = visit("bias", terms="Phrases", term="born in")
    assert app.subheader[0].value == "born in"
    press(app, "Does a model use it?")
    assert link_of(app)["probed"] == ["born in"]
    assert "Leans are from the training data of da-fever-lex" in said(app)
    assert set(app.dataframe[0].value["claim"].str.contains("born in", case=False)) == {True}
    assert not app.dataframe[0].value["edited claim"].str.contains("born in", case=False).any()
    assert "the probed file" in said(change(app, "Leans from", "This corpus"))


def test_a_term_that_no_pair_holds_gets_a_message_and_stays_typed(visit):
    app = visit("bias", terms="Probe", probed="*zebra* (")
    assert "“*zebra* (”" in said(app)
    assert app.text_input[0].value == "*zebra* ("


def test_the_current_corpus_has_phrases_with_their_pairs(visit):
    app = visit("bias", terms="Phrases", counted="Current corpus", term="born in", reading="True")
    assert "It is in the claim of 5 pairs" in said(app)
    assert sum("dx-label" in each.proto.body for each in app.get("html")[1:]) >= 5
