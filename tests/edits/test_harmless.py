import pytest

from delex.corpora.pairs import MAX_CHARACTERS, Pair
from delex.edits.harmless import HarmlessEdits, harmless_edits
from delex.language.bulk import Work

EVIDENCE = "Ann Lee was born in Lima. She paints."


@pytest.mark.parametrize(
    ("claim", "toggled"),
    [
        ("Ann Lee paints.", "Ann Lee paints"),
        ("Ann Lee paints . ", "Ann Lee paints"),
        ("Ann Lee paints", "Ann Lee paints."),
        ('Ann Lee painted "Dawn"', 'Ann Lee painted "Dawn".'),
        ("Prices rose 4.5%.", "Prices rose 4.5%"),
        ("Ann Lee lives in the U.S.", None),
        ("Ann Lee works for Warner Bros.", None),
        ("Does Ann Lee paint?", None),
        ("Ann Lee paints...", None),
        ("安は画家です。", None),
        ("Ann Lee paints and " * 30 + "sings.", None),
    ],
)
def test_every_claim_gets_three_edits_of_both_sides_that_keep_its_words(claim, toggled):
    edits = harmless_edits(Pair(claim, EVIDENCE, "supports"))
    assert len({each.title for each in edits}) == len({each.pair for each in edits}) == 3
    assert all(pair.claim != claim and pair.evidence != EVIDENCE and not pair.label for _, pair in edits)
    if toggled:
        assert edits.pop(0).pair == Pair(toggled, EVIDENCE[:-1])
    assert all(pair.claim.endswith(f", {claim.strip()}") for _, pair in edits)


@pytest.mark.parametrize("evidence", ["", "a" * MAX_CHARACTERS], ids=["empty", "full"])
def test_a_side_that_is_empty_or_full_is_left_alone(evidence):
    assert [each.pair.evidence for each in harmless_edits(Pair("Ann paints.", evidence))] == [evidence] * 3
    assert not harmless_edits(Pair(evidence, evidence))


def test_the_perturbation_edits_the_chosen_pairs():
    pairs = [Pair("Ann paints.", EVIDENCE), Pair("Ann sings.", EVIDENCE)]
    assert [edit.source for edit in HarmlessEdits().edits(pairs, Work())] == [0, 0, 0, 1, 1, 1]
    assert [edit.pair for edit in HarmlessEdits([1]).edits(pairs, Work())] == [
        each.pair for each in harmless_edits(pairs[1])
    ]
