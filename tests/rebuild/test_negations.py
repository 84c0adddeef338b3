import pytest

from delex.corpora.pairs import Pair
from delex.language.bulk import Work
from rebuild.experiments.negations import Negations


def negated(claim, label="refutes"):
    return [
        (pair.claim, pair.label) for *_, pair in Negations(3).edits([Pair(claim, "It is so.", label)], Work())
    ]


@pytest.mark.parametrize(
    ("claim", "opposite"),
    [
        ("Lena Baker is a poet.", "Lena Baker is not a poet."),
        ("The film has been shown in Oslo.", "The film has not been shown in Oslo."),
        ("Lena Baker writes poems.", "Lena Baker does not write poems."),
        ("The band won a prize that was new.", "The band did not win a prize that was new."),
    ],
)
def test_the_opposite_of_a_refuted_claim_is_supported_and_of_an_undecided_one_undecided(claim, opposite):
    assert negated(claim) == [(opposite, "supports")]
    assert negated(claim, "not enough info") == [(opposite, "not enough info")]
    assert negated(claim, "supports") == []


@pytest.mark.parametrize(
    "claim",
    [
        "Lena Baker isn't a poet.",
        "Lena Baker is only a poet.",
        "Lena Baker refused to write.",
        "Some poets are rich.",
        "Lena Baker is a poet. She lives in Oslo.",
    ],
)
def test_a_claim_whose_opposite_needs_more_than_not_is_left_alone(claim):
    assert negated(claim) == []


def test_there_are_no_more_than_were_asked_for():
    pairs = [
        Pair(f"Room {n} is small.", "It is so.", label) for n in range(9) for label in ("refutes", "neutral")
    ]
    found = [
        (pairs[source].label, expected, pair.label)
        for source, expected, pair in Negations(6).edits(pairs, Work())
    ]
    assert found == [("refutes", "opposite", "supports")] * 4 + [("neutral", "same", "not enough info")] * 2
