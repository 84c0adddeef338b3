"""The Errors page's Coding and Where it fails."""

from delex.display.text import plain
from delex.studies.errors import pins
from delex.studies.errors.codebook import Codebook, CodedCase
from tests.ui.driving import change, html, link_of, open_tab, press, said, tab_of, upload, widget


def give(app, code):
    widget(app, "A code of your own").set_value(code)
    return press(app, "Give this code")


def test_from_a_suggestion_to_merged_codes_and_a_second_persons_file(visit):
    app = visit("errors", errors="Coding", sample="3")
    kept, first = tab_of(app).workspace.kept.of(pins.KeptCases), html(app)
    assert "None is confirmed yet" in said(app)
    press(app, next(each.label for each in app.button if each.label.startswith("Confirm")))
    assert html(app) != first
    (suggested,) = kept.codebook.names
    assert f"<b>{suggested}.</b>" in first
    press(give(app, "gold"), "gold")
    assert "Every one of these cases has a code" in said(app)
    assert "commonest code is “gold”, with 2: 67%" in said(app)
    theirs = pins.SavedCases([], kept.codebook).to_json()

    widget(app, "Code").set_value("gold")
    widget(app, "Its new name, or a code to merge it into").set_value(suggested)
    assert f"“{suggested}”, with 3: 100%" in said(press(app, "Rename or merge"))
    assert "You agree on 1 of the 3 cases" in said(upload(app, "Load a second", "theirs.json", theirs))
    assert "κ is 1.00" in said(press(app, "Undo that"))
    assert "holds no codes" in said(upload(app, "Load a second", "none.json", pins.SavedCases().to_json()))


def test_without_suggestions_the_masked_text_stays_and_one_that_was_seen_is_recorded(visit):
    app = change(visit("errors", errors="Coding", sample="3"), "Suggest causes", False)
    assert "dx-chip" in html(app) and "dx-deciding" not in html(app)
    give(give(app, "seen"), "unseen")
    assert [
        case.suggestion_shown for case in tab_of(app).workspace.kept.of(pins.KeptCases).codebook.cases
    ] == [True, False]


def test_of_thousands_of_codes_the_first_have_buttons_and_any_can_be_typed(visit):
    cases = [CodedCase("c", str(n), "A.", "B.", "yes", {}, "broke", "", f"code {n}") for n in range(3000)]
    app = visit("errors", errors="Coding", sample="3")
    upload(
        app, "Load a file of saved cases", "mine.json", pins.SavedCases([], Codebook(tuple(cases))).to_json()
    )
    assert len([each for each in app.button if each.label.startswith("code ")]) < 60
    assert "commonest code is “code 2999”" in said(give(app, "CODE 2999"))


def test_files_of_predictions_are_sliced_and_coded(visit, write):
    rows = [
        f"{n},Claim {n} holds.,Text {n}.,{('yes', 'no')[n % 2]},{('news', 'talk', 'law')[n % 3]}"
        for n in range(90)
    ]
    app = visit("errors", write("mine.csv", "\n".join(["id,claim,evidence,label,genre", *rows])))
    for place, is_weak in (("first", False), ("second", True)):
        answers = (f"{n},{('yes', 'no')[(n + (is_weak and n % 3 == 2)) % 2]}" for n in range(90))
        upload(app, f"As the {place}", f"{place}.csv", "\n".join(["id,prediction", *answers]))
    assert "second.csv does worse on the 30 pairs whose genre is “law”" in said(
        open_tab(app, "Where it fails")
    )
    change(app, "Errors of", "second")
    assert "second.csv is wrong on 100.0% of the 30 pairs whose genre is “law”" in said(app)
    change(app, "Click a bar, or choose a slice here. It becomes the filter of every tab.", 0)
    assert tab_of(app).workspace.get("errors", "corpus.column") == ("genre",)
    assert "genre" not in str(link_of(app))  # since files were uploaded
    assert "30 pairs whose genre is “law” that second.csv gets wrong" in said(app)

    open_tab(app, "Coding")
    assert not [each for each in app.button if each.label.startswith("Confirm")]
    assert "Codes, 1 confirmed and 0 suggested" in said(give(app, "legal words"))
    assert [case.outcome for case in tab_of(app).workspace.kept.of(pins.KeptCases).codebook.cases] == [
        "wrong"
    ]

    press(app, plain("column genre: law (30 pairs)"))
    assert tab_of(app).workspace.get("errors", "corpus.column") is None
