"""A sentence that ends in an abbreviation keeps its full stop, whatever takes the abbreviation's place."""

import re

import pytest

import delex
from delex.edits.swap_targets import entity_named
from delex.language.annotation import annotate
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER
from delex.nli.inputs import model_input

CASES = [
    ("She lives in the U.S.", "She lives in the location-c1."),
    ("She left the U.S. Then she died.", "She left the location-c1. Then she died."),
    ('He said "I love the U.S."', 'He said "I love the location-c1."'),
    ("The speech was by Malcolm X.", "The speech was by person-c1."),
    ("He works for Apple Inc.", "He works for organization-c1."),
    ("It opened at 9 a.m.", "It opened at time-c1."),
    ("She left the U.S. in 2001.", "She left the location-c1 in date-c1."),
    ("She left the U.S. .", "She left the location-c1 ."),
    ("The U.S. president spoke.", "The location-c1 president spoke."),
    ("She lives in Peru", "She lives in location-c1"),
]


@pytest.mark.parametrize(("claim", "expected"), CASES)
def test_the_text_the_page_and_the_model_have_the_same_stops(claim, expected):
    pair = annotate(claim, "No.")
    assert model_input(pair, mask_pair(pair, OANER), 100, 100).texts()[0] == expected
    shown = delex.mask(claim, "No.")
    assert shown.claim.text == expected
    as_on_a_page = re.sub(r"<[^>]*>", "", shown._repr_html_()).replace("&quot;", '"')
    assert expected in as_on_a_page


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("U.S.", "Peru", "Peru."),
        ("Apple Inc.", "Quillex", "Quillex."),
        ("Apple Inc.", "Quillex Ltd.", "Quillex Ltd."),
    ],
)
def test_a_swap_keeps_the_stop(old, new, expected):
    entity = entity_named(annotate(f"He left {old}", f"He left {old} in 2020."), old)
    swapped = entity.swapped(new, "both")
    assert (swapped.claim, swapped.evidence) == (f"He left {expected}", f"He left {new} in 2020.")
    assert {fix.words for fix in entity.corrections_with(new, "both", is_typed=True)} == {new}
