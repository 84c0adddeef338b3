"""What the pages say is true of the result beside it, for inputs that give either outcome."""

import pytest

from delex.shipped.recipes import DIAL
from tests.ui.driving import change, go, html, link_of, open_tab, pieces, press, said, upload, widget

JORDAN = {
    "claim": "Jordan won.",
    "evidence": "Jordan came first.",
    "fix": '["type", "Jordan", "money", "entity"]',
}
LONG = {"claim": "Lena Okafor won.", "evidence": "Lena Okafor won. " + "It was wet. " * 60}


def test_an_edit_shows_the_probabilities_before_it_and_a_way_back(visit):
    app = visit(claim="Paris is in France.", evidence="Paris is the capital of France.")
    shares = [each.partition(" sure")[0].split()[-1] for each in pieces(app, "dx-verdict")]
    assert "dx-change" not in html(app)
    change(app, "Claim", "Paris is not in France.")
    tables = pieces(app, "dx-change")
    assert [
        f"supports</td><td>{share}</td>" in table for share, table in zip(shares, tables, strict=True)
    ] == [True] * 3
    assert widget(press(app, "Back to the previous pair"), "Claim").value == "Paris is in France."


def test_an_edit_that_moves_nothing_gets_no_table(visit):
    app = visit(claim="Lena Okafor won.", evidence="Ann Lee came first.")
    change(app, "Claim", "Lena Okafor won. ")
    assert [("<table>" in each, "moved no probability" in each) for each in pieces(app, "dx-change")] == [
        (False, True)
    ] * 3


def test_a_newcomer_s_first_pair_is_compared_with_no_other(visit):
    app = change(change(visit(), "Claim", "Oslo is in Norway."), "Evidence", "Oslo is Norway's capital.")
    assert "dx-change" not in html(app)
    assert "Mozart" in widget(press(app, "Back to the previous pair"), "Claim").value


def test_a_network_comes_back_after_a_corpus_that_lacks_it(visit):
    app = change(visit(first="esim-fever-lex"), "Models trained on", "FEVER, distilled")
    assert (widget(app, "Network").value, "stands in until" in said(app)) == ("da", True)
    change(app, "Models trained on", "FEVER")
    assert (widget(app, "Network").value, "stands in until" in said(app)) == ("esim", False)
    change(
        change(change(app, "Network", "da"), "Models trained on", "FEVER, distilled"),
        "Models trained on",
        "FEVER",
    )
    assert widget(app, "Network").value == "da"


@pytest.mark.parametrize("page", ["compare", "importance", "swaps", "dial"])
def test_corrections_show_count_and_clear_in_one_click(visit, page):
    app = visit(page, **JORDAN, names="$5", type="money")
    assert "money-c1" in (widget(app, "Replace").value if page == "swaps" else html(app))
    assert "Your corrections" in said(app)
    assert "Your corrections" not in said(press(app, "Clear all"))
    assert "fix" not in link_of(app)


def test_an_example_brings_no_corrections(visit):
    assert "fix" not in link_of(change(visit(**JORDAN), "Example", "Masking hurts: Warsaw is in Poland"))


def test_typed_names_replace_only_their_own_type(visit):
    app = visit(
        "swaps",
        claim="Ada Lovelace left Paris.",
        evidence="Lovelace left Paris.",
        names="Bo Li",
        ours="False",
    )
    assert "of 1 name," in said(app)
    change(app, "Replace", "location-c1")
    assert "of 1 name" not in said(app)
    assert "none replaces a location" in said(app)


@pytest.mark.parametrize(
    ("step", "name", "typed", "sentence"),
    [
        ("1 A name leans", "look up", "The Beatles", "pairs that name “The Beatles”"),
        ("1 A name leans", "look up", "the  United States", "pairs that name “the United States”"),
        ("1 A name leans", "look up", "Zanthe Quirrel", "No pair"),
        ("2 A model follows it", "other name", "David Oyelowo", "alone changes the verdict"),
        ("2 A model follows it", "other name", "Will Ferrell", "verdict stays"),
        ("3 Masking", "masked claim", "Will Ferrell acts.", "Both sides have person-c1"),
        ("3 Masking", "masked claim", "Ann Lee works in film.", "share no tag"),
        ("4 What it fixes", "own name", "Amara Okafor", "cannot follow the name"),
        ("4 What it fixes", "own name", "April", "cannot follow the name"),
        ("4 What it fixes", "own name", "Chelsea", "cannot follow the name"),
        ("4 What it fixes", "own name", "Microsoft", "does not hide Microsoft"),
        ("4 What it fixes", "own name", "will ferrell", "skipped “will ferrell”"),
        ("4 What it fixes", "own name", "Nguyen Van An", "of 10 names"),
    ],
)
def test_the_lesson_speaks_of_its_result(visit, step, name, typed, sentence):
    assert sentence in said(visit("lesson", step=step, **{name: typed}))


def test_each_model_can_explain_its_own_verdict(visit):
    app = visit(
        "importance", second="da-fnc-lex", claim="It rained.", evidence="Cats purr.", label="unrelated"
    )
    assert not app.error
    assert "toward “unrelated”" in said(app)
    change(app, "Label to explain", "Each model's own verdict")
    verdicts = [each.split("</span>")[0].split(">")[-1] for each in pieces(app, "dx-verdict")]
    assert len(set(verdicts)) == 2
    assert all(f"toward “{verdict}”" in said(app) for verdict in verdicts)


@pytest.mark.parametrize("page", ["importance", "swaps", "dial"])
def test_a_cut_text_is_reported(visit, page):
    assert "evidence is too long" in said(visit(page, **LONG, importance="Alignment"))
    assert "is too long" not in said(visit(page, importance="Alignment"))


def test_the_dial_shows_the_setting_in_force_and_its_link_holds_it(visit):
    app = change(visit("dial"), "Things to mask", ["date"])
    again = visit("dial", **link_of(app))
    assert [widget(again, label).value for label in ("What is masked", "Things to mask")] == [
        "Your own setting",
        ["date"],
    ]
    stops = widget(again, "What is masked").options
    assert stops[:5] == ["Nothing", "People's names", "Your own setting", "Pseudonyms", "All names"]
    assert widget(change(again, "Things to mask", ["person"]), "What is masked").value == "people"
    assert widget(change(again, "What is masked", "names"), "Things to mask").value == list(
        DIAL["names"].entity_types
    )


def test_the_teaching_corpus_collides_more_as_more_is_masked(visit):
    counts = [int(visit("dial", dial=stop).metric[1].value) for stop in ("people", "OA-NER", "OA-NER+SS")]
    assert 0 == counts[0] < counts[1] < counts[2]


def test_one_pair_needs_no_labels(visit, write):
    app = visit("impact", write("plain.csv", "claim,evidence\nIt rained.,It was wet.\n"), impact="One pair")
    assert not app.error
    assert "default costs" in said(app)


def test_italian_is_not_shown_masked(visit, write):
    rows = "claim,evidence,label\n" + "".join(
        f"Mario ha {n} gatti.,{text} {n}.,{label}\n"
        for n in range(10)
        for text, label in (("Mario ha un gatto", "supports"), ("Piove a Roma", "refutes"))
    )
    app = visit("impact", write("it.csv", rows), impact="Word pairs")
    assert "dx-chip" in html(app)
    assert "dx-chip" not in html(change(app, "Language", "it"))
    assert "Mario ha" in html(app)


def test_the_list_of_cases_has_the_evidence(visit):
    app = visit("errors")
    assert html(app).count(">evidence</div>") == 2 * 5  # as each model read it
    assert "On made-up pairs:" in said(app) and "in accuracy" not in said(app)


def test_controls_outlast_other_tabs_and_pages(visit):
    app = change(visit("bias", terms="Words"), "Count terms", "evidence")
    open_tab(open_tab(app, "What masking changes"), "Terms that lean")
    change(open_tab(go(app, "lesson"), "6 Plant a bias"), "Name", "Quinn")
    assert widget(go(app, "bias"), "Count terms").value == "evidence"
    assert widget(go(app, "lesson"), "Name").value == "Quinn"


def test_errors_opens_on_a_group_that_has_pairs_unless_another_is_chosen(visit, write):
    corpus = write("same.csv", "claim,evidence,label\nIt rained.,It rained.,supports\n")
    app = upload(visit("errors", corpus), "As the first", "a.csv", "prediction\nsupports\n")
    upload(app, "As the second", "b.csv", "prediction\nsupports\n")
    assert widget(app, "Pairs to list").value == "both right"
    assert "No pair is in this group" not in said(app)
    assert "No pair is in this group" in said(change(app, "Pairs to list", "fixed"))


def test_a_model_that_is_chosen_twice_is_analysed_alone(visit):
    app = visit("errors", first="da-fever-lex", second="da-fever-lex")
    assert "It is wrong on" in said(app) and "Masking broke" not in said(app)
    assert html(app).count(">evidence</div>") == 5
