import json
from unittest import mock

import pytest

from delex.display.estimates import points
from delex.statistics import Estimate
from delex.studies.probe.charts import probe_chart
from tests.ui.driving import change, link_of, press, ran, said, widget


def test_a_phrase_leads_to_its_probe(visit):
    app = visit("bias", terms="Phrases", term="born in")
    assert app.subheader[0].value == "born in"
    press(app, "Does a model use it?")
    assert link_of(app)["probed"] == ["born in"]
    assert "The leans were counted in the 144,892 labelled pairs in FEVER train." in said(app)
    assert not app.dataframe[0].value["claim"].str.contains("born in", case=False).any()
    assert app.dataframe[0].value["edited claim"].str.contains("born in", case=False).all()
    assert "on which DA (FEVER) on unmasked text was trained" in said(
        change(app, "Find each term's lean in", "Training data")
    )


def test_a_term_of_the_current_corpus_is_probed_with_its_lean_there(visit):
    app = visit("bias", terms="Words", counted="Current corpus", term="born", side="evidence")
    press(app, "Does a model use it?")
    assert "the corpus that was probed" in said(app)
    assert (app.dataframe[0].value["claim"] == app.dataframe[0].value["edited claim"]).all()


def test_the_tab_the_report_and_the_command_give_the_same_figures(visit, delex):
    flags = "--model", "da-fever-lex", "--train", "teaching", "--term", "born in", "--term", "not"
    rows = json.loads(delex("probe", "teaching", *flags, "--json", "--processes", 1).out)["rows"]
    effects = [points(Estimate(**row["effect"])) for row in rows]
    settings = {"first": "da-fever-lex", "probed": "born in;not", "leans": "This corpus"}
    table = visit("bias", terms="Probe", **settings).dataframe[-1].value
    assert table["effect in points"][table["model"] == "DA (FEVER) on unmasked text"].tolist() == effects
    with mock.patch("delex.studies.probe.section.probe_chart", wraps=probe_chart) as drawn:
        ran(press(visit("report", alone="True", **settings), "Write the report"))
    assert [points(each.effect) for each in drawn.call_args.args[0].findings] == effects


def test_a_term_that_no_pair_holds_gets_a_message_and_stays_typed(visit):
    app = visit("bias", terms="Probe", probed="*zebra* (")
    assert "“*zebra* (”" in said(app)
    assert app.text_input[0].value == "*zebra* ("


def test_the_current_corpus_has_phrases_with_their_pairs(visit):
    app = visit("bias", terms="Phrases", counted="Current corpus", term="born in", reading="True")
    assert "It is in the claim of 5 pairs" in said(app)
    assert sum("dx-label" in each.proto.body for each in app.get("html")[1:]) >= 5


def test_a_list_leads_with_how_many_of_its_terms_lean(visit):
    app = visit("bias", terms="Words", counted="Current corpus", side="evidence", fewest="10")
    tested = app.dataframe[0].value["more than chance?"]
    leaning = (tested == "yes").sum()
    assert (f"{leaning} out of {len(tested)} clearly" if leaning else "none clearly") in said(app)
    assert "416 pairs. Of those, 89% are labelled “refutes”" in said(
        visit("bias", terms="Entities", term="zero")
    )


def test_a_telling_length_is_named(visit, write):
    rows = (f"Claim {n} is{' very' * (n % 2) * 5} odd.,Text {n}.,{('yes', 'no')[n % 2]}" for n in range(40))
    app = visit(
        "bias", write("long.csv", "\n".join(["claim,evidence,label", *rows])), counted="Current corpus"
    )
    assert "length gives the label away: of the 20 pairs whose claim has 4 words, 100%" in said(app)


def test_the_page_opens_on_the_leaks_and_a_term_s_pairs_have_ids(visit, write):
    file = write("own.csv", "\n".join(["id,claim,evidence,label", *own_rows(("supports", "refutes"))]))
    app = visit("bias", file, reading="True")
    assert "the evidence (100% right) alone gives the label away" in said(app)
    assert app.dataframe[0].value[["term", "found in", "pairs"]].iloc[0].tolist() == [
        "Quite so",
        "evidence",
        20,
    ]
    assert "Id: k0" in said(app)
    assert "the claim (" in said(visit("bias", counted="MNLI"))


@pytest.mark.parametrize(("page", "query"), [("bias", {"terms": "Probe"}), ("report", {})])
def test_an_own_corpus_gives_the_leans_and_is_asked_what_its_labels_mean(visit, write, page, query):
    def opened(name, labels):
        file = write(name, "\n".join(["id,claim,evidence,label", *own_rows(labels)]))
        return visit(page, file, first="da-fever-lex", **query)

    assert (
        widget(opened("own.csv", ("supports", "refutes")), "Find each term's lean in").value == "This corpus"
    )
    text = said(opened("numbered.csv", (0, 1)))
    assert "Say what each means" in text
    assert "clearly leans" not in text


def own_rows(labels):
    return [
        f"k{n},Claim {n} holds.,{('Quite so', 'Sadly no')[n % 2]}; see {n}.,{labels[n % 2]}"
        for n in range(40)
    ]
