import pytest

from delex.corpora.pairs import MAX_CHARACTERS, Pair
from delex.edits.term_edits import EntityInsertion, TermInsertion, usual_place
from delex.language.bulk import Work


def edited(perturbation, claim, evidence):
    return [edit.pair for edit in perturbation.edits([Pair(claim, evidence)], Work())]


@pytest.mark.parametrize(
    ("position", "claim", "expected"),
    [
        ("verb", "Lena Baker is a poet.", "Lena Baker is in fact a poet."),
        ("verb", "The dog left.", "The dog in fact left."),
        ("verb", "The dog didn't leave.", "The dog in fact didn't leave."),
        ("verb", "She's a poet.", "In fact she's a poet."),
        ("start", "The dog left.", "In fact the dog left."),
        ("start", "Lena Baker left.", "In fact Lena Baker left."),
        ("start", "the dog left", "in fact the dog left"),
        ("end", "The dog left!", "The dog left in fact!"),
        ("end", "The dog left", "The dog left in fact"),
    ],
)
def test_words_go_in_and_the_rest_stays_as_it_was(position, claim, expected):
    assert edited(TermInsertion("in fact", "claim", position), claim, claim) == [Pair(expected, claim)]


def test_words_go_on_the_side_that_is_probed_even_if_it_is_empty_or_full():
    assert edited(TermInsertion(r"\1 {0}", "evidence", "end"), "It is.", "So.") == [
        Pair("It is.", r"So \1 {0}.")
    ]
    assert edited(TermInsertion("so", "both", "verb"), "It is big.", "") == [Pair("It is so big.", "so")]
    (full,) = edited(TermInsertion("so", "evidence", "start"), "It is.", "x" * MAX_CHARACTERS)
    assert full.evidence.startswith("so x")


def test_a_term_keeps_its_spelling_and_its_place_and_may_take_in_constant_neighbours():
    texts = [f"Gate {n} is shut, say all UN staff here." for n in range(5)]
    assert usual_place("all un staff", texts, False) == ("all UN staff", "verb")
    assert usual_place("all un staff", texts, True) == ("say all UN staff here", "end")
    assert usual_place("all un staff", texts[:4], True) == ("all UN staff", "verb")
    assert usual_place("gate", texts, False) == ("gate", "start")
    assert usual_place("zebra", texts, False) == ("zebra", "verb")


def test_a_name_replaces_one_of_its_own_kind_on_both_sides():
    pair = "Lena Baker is a French poet.", "Baker met Tom Reed in Oslo."
    assert edited(EntityInsertion("Wei Zhang", "claim", "person"), *pair) == [
        Pair("Wei Zhang is a French poet.", "Zhang met Tom Reed in Oslo.")
    ]
    assert edited(EntityInsertion("Kenyan", "claim", "misc", True), *pair) == [
        Pair("Lena Baker is a Kenyan poet.", pair[1])
    ]
    for unfit in (
        ("Tom Hardy", "claim", "person"),
        ("Lima", "claim", "location"),
        ("Titanic", "claim", "misc"),
    ):
        assert edited(EntityInsertion(*unfit), *pair) == []
