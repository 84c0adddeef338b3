import json
from dataclasses import replace
from pathlib import Path

import pytest

from delex import DelexError
from delex.corpora.io.sources import Source
from delex.statistics import share
from delex.studies.errors import codebook, pins
from delex.studies.errors.codebook import Codebook, CodedCase, agreement, tally
from delex.studies.errors.display import codes

CASES = [
    CodedCase("c", str(n), f"Claim {n}.", "Text.", "yes", {"m": "no"}, "broke", str(n)) for n in range(50)
]


def coded(names, cases=CASES):
    book = Codebook()
    for case, name in zip(cases, names, strict=False):
        book = book.with_code(case, name)
    return book


def test_a_code_is_one_however_it_is_typed_and_can_be_taken_away():
    book = (
        coded(["Wrong gold", " wrong  GOLD ", "typo"])
        .with_code(CASES[2], "")
        .with_code(CASES[3], "a NAME", ["A name"])
    )
    assert list(book.codes.values()) == ["Wrong gold", "Wrong gold", "A name"]


def test_suggestions_follow_a_code_through_renaming_and_merging():
    book = coded(["A name", "knowledge", "typo"]).with_name("A name", "names").with_name("names", "KNOWLEDGE")
    assert (list(book.codes.values()), book.names) == (
        ["knowledge", "knowledge", "typo"],
        ("knowledge", "typo"),
    )
    assert book.present_name("A name") == "knowledge"
    assert book.with_name("typo", "Typo").names == ("knowledge", "Typo")
    assert book.with_name("knowledge", "A name").present_name("A name") == "A name"


def test_the_table_keeps_confirmed_and_suggested_apart_and_groups_widen_its_intervals():
    confirmed = coded("aaab").cases
    table = codes.table(confirmed, [CASES[8].coded("b"), CASES[9].coded("c")])
    assert table[["code", "confirmed", "suggested"]].to_numpy().tolist() == [
        ["a", 3, 0],
        ["b", 1, 1],
        ["c", 0, 1],
    ]
    assert table.iloc[1, 2].startswith("25% (")
    assert table["example"].tolist() == ["Claim 0. (id 0)", "Claim 3. (id 3)", "Claim 9. (id 9)"]
    apart = coded("a" * 25 + "b" * 25).cases
    together = [replace(case, group=str(int(case.id) // 5)) for case in apart]
    assert tally(together)["a"].share.low < tally(apart)["a"].share.low - 0.1


def test_kappa_of_a_table_worked_by_hand():
    """They agree on 70%, and would on 50% by chance."""
    found = agreement(coded("y" * 25 + "n" * 25), coded("Y" * 20 + "N" * 5 + "Y" * 10 + "N" * 15))
    assert found.kappa == pytest.approx(0.4)
    assert [case.id for case, _ in found.differing] == list(map(str, range(20, 35)))
    assert codes.agreement_sentence(found).endswith("Cohen's κ is 0.40.")


@pytest.mark.parametrize(
    ("mine", "theirs", "said"),
    [
        ("aaa", "aaa", "undefined"),
        ("aab", "aaa", "all the same code"),
        ("ab", "cd", "no code in common"),
        ("abab", "aba", "too few"),
    ],
)
def test_kappa_comes_with_a_word_where_it_says_little(mine, theirs, said):
    assert said in codes.agreement_sentence(agreement(coded(mine), coded(theirs)))
    assert agreement(coded(mine), coded(theirs, CASES[10:])) is None


def test_kappa_comes_with_how_often_each_person_saw_a_suggestion(write):
    alone = coded("abab")
    assert codes.suggestions_sentence(agreement(alone, alone)).startswith("Neither of you")
    helped = alone.with_code(replace(CASES[0], suggestion_shown=True), "a").with_code(CASES[0], "b")
    text = pins.SavedCases([], helped).to_json()
    theirs = pins.read_saved(Source(write("new.json", text))).codebook
    assert "for none of them, and they were shown a suggestion for 1 of them" in codes.suggestions_sentence(
        agreement(alone, theirs)
    )
    stored = json.loads(text) | {"format_version": 3}
    for case in stored["codebook"]["cases"]:
        del case["suggestion_shown"]
    old = pins.read_saved(Source(write("old.json", json.dumps(stored)))).codebook
    assert old.codes == helped.codes
    assert "not recorded whether they were shown" in codes.suggestions_sentence(agreement(alone, old))


def test_codes_are_saved_with_the_pins_and_a_file_of_version_1_has_none(write):
    released = Source(next(Path(__file__).parents[2].glob("released/*/cases.json")))
    then, book = pins.read_saved(released), coded("aab").with_name("A name", "b")
    (pin,) = then.cases
    assert (pin.code, pin.note, then.codebook) == ("negation", "Zoë’s note, with “quotes”", Codebook())
    text = pins.SavedCases([pin], book).to_json()
    assert pins.read_saved(Source(write("cases.json", text))) == pins.SavedCases([pin], book)
    assert json.loads(text)["format_version"] == 4
    with pytest.raises(DelexError, match="a coded case has no outcome"):
        pins.read_saved(Source(write("blank.json", text.replace('"broke"', '""'))))
    with pytest.raises(DelexError, match=r"damaged \(codebook.cases.0.code"):
        pins.read_saved(Source(write("bad.json", text.replace('"code": "a"', '"code": 1'))))
    with pytest.raises(DelexError, match=r"outcome.*: Input should be 'fixed'"):
        pins.read_saved(Source(write("odd.json", text.replace('"broke"', '"Broken"'))))


def test_codes_count_as_unsaved_and_a_loaded_file_overwrites_none():
    kept = pins.KeptCases(codebook=coded("ab"))
    assert (kept.unsaved()["codes"], kept.contents()) == (2, ["2 coded cases"])
    assert kept.load(pins.SavedCases([], coded("acd"))) == 1
    assert (list(kept.codebook.codes.values()), kept.unsaved()["codes"]) == (["a", "b", "d"], 1)
    kept.rename_code("d", "b", ())
    assert kept.unsaved()["codes"] == 2
    kept.undo_renaming()
    assert (kept.unsaved()["codes"], kept.can_undo_renaming) == (1, False)


def test_thousands_of_codes_cost_one_interval_for_each_way_that_a_code_is_spread(monkeypatch):
    cases = [replace(CASES[0], id=str(n), group=str(n // 7), code=f"code {n % 2990}") for n in range(3000)]
    groups, asked = [case.group for case in cases], []
    monkeypatch.setattr(codebook, "share", lambda *given: asked.append(1) or share(*given))
    found = tally(cases)
    assert len(asked) == 3
    for code in ("code 0", "code 9", "code 2989"):
        assert found[code].share == share([case.code == code for case in cases], groups)
    assert "“code 4” and 5 others, each with 2" in codes.headline(cases)
