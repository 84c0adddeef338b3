from delex.corpora.pairs import Pair
from delex.edits.name_swaps import TrainingSwaps
from delex.language.bulk import Work

ABOUT = [
    Pair(f"{name} is a poet.", f"{name} writes poems.", "supports") for name in ("Lena Baker", "Peter Novak")
]
PLACES = [Pair(f"It snowed in {name}.", f"Snow fell in {name}.", "supports") for name in ("Oslo", "Madrid")]


def swapped(pairs, most=10):
    return {
        (pair.claim, pair.evidence, pair.label)
        for *_, pair in TrainingSwaps(claim_only=most).edits(pairs, Work())
    }


def test_another_subject_gives_not_enough_info_and_any_other_name_only_ends_support():
    assert swapped([*ABOUT, *PLACES]) == {
        ("Peter Novak is a poet.", "Lena Baker writes poems.", "not enough info"),
        ("Lena Baker is a poet.", "Peter Novak writes poems.", "not enough info"),
        ("It snowed in Madrid.", "Snow fell in Oslo.", "non-entailment"),
        ("It snowed in Oslo.", "Snow fell in Madrid.", "non-entailment"),
    }
    assert len(swapped([*ABOUT, *PLACES], 2)) == 2


def test_a_refuted_claim_about_a_place_is_left_alone_since_a_swap_could_make_it_true():
    assert swapped([Pair(pair.claim, pair.evidence, "refutes") for pair in PLACES]) == set()


def test_the_names_that_tests_swap_in_are_never_trained_on():
    tested = Pair("Wei Zhang is a poet.", "Wei Zhang writes poems.", "supports")
    assert {claim for claim, _, _ in swapped([ABOUT[0], tested])} == {"Lena Baker is a poet."}
