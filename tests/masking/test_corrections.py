import pytest

from delex.language.annotation import annotate
from delex.masking.corrections import Correction, Place, after_edit
from delex.masking.entities import broken_links
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER, PRESETS


@pytest.mark.parametrize(
    "texts", [("No one came.", "Only one man came."), ("Only one man came.", "No one came.")]
)
def test_added_words_get_their_type_where_the_recognizer_found_only_some(texts):
    masked = mask_pair(annotate(*texts), OANER, [Correction("type", "one", "number")])
    assert [masked.claim.text, masked.evidence.text] == [text.replace("one", "number-c1") for text in texts]


JORDAN = "Michael Jordan lives in Chicago.", "Michael Jordan flew to Jordan, where Jordan played golf."
COUNTRY, PLAYER = Place(1, JORDAN[1].index("Jordan,")), Place(1, JORDAN[1].index("Jordan played"))


def masked_texts(texts, *corrections, masking="oaner"):
    masked = mask_pair(annotate(*texts), PRESETS[masking], corrections)
    return masked.claim.text, masked.evidence.text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Bill", "Bill paid the bill."),
        ("WHO", "WHO knows who came."),
        ("Rose", "Rose smiled as prices rose."),
        ("May", "May said that it may rain."),
    ],
)
def test_an_added_name_leaves_the_ordinary_word(name, text):
    expected = text.replace(name, "person-c1")
    assert masked_texts((text, text), Correction("type", name, "person")) == (expected, expected)


@pytest.mark.parametrize(
    ("scope", "evidence"),
    [
        ("mention", "person-c1 flew to location-e1, where person-c1 played golf."),
        ("spelling", "person-c1 flew to location-e1, where location-e1 played golf."),
        ("entity", "location-c1 flew to location-c1, where location-c1 played golf."),
    ],
)
def test_a_correction_reaches_as_far_as_its_scope(scope, evidence):
    one_person = Correction("link", "Jordan", "Michael Jordan")
    assert (
        masked_texts(JORDAN, one_person, Correction("type", "Jordan", "location", scope, COUNTRY))[1]
        == evidence
    )


def test_a_link_goes_to_the_chosen_one_of_two_namesakes():
    apart = [
        Correction("link", "Jordan", "Michael Jordan"),
        Correction("type", "Jordan", "location", "mention", COUNTRY),
    ]
    for place, tag in ((COUNTRY, "location-c1"), (PLAYER, "person-c1")):
        link = Correction("link", "Chicago", "Jordan", "spelling", target_place=place)
        assert masked_texts(JORDAN, *apart, link)[0] == f"person-c1 lives in {tag}."


@pytest.mark.parametrize("masking", PRESETS)
@pytest.mark.parametrize(
    ("words", "scope", "shown"),
    [
        ("Okafor", "spelling", ["Okafor", ""]),
        ("Okafor", "entity", ["Okafor", "Lena Okafor"]),
        ("band", "spelling", ["band", "band"]),
    ],
)
def test_shown_words_stay_as_typed_and_no_other_span_changes(masking, words, scope, shown):
    texts = "Okafor joined the band.", "Lena Okafor and Tom Reyes left the band."
    pair, policy = annotate(*texts), PRESETS[masking]
    before, after = mask_pair(pair, policy), mask_pair(pair, policy, [Correction("show", words, scope=scope)])
    for side, stretch in zip(("claim", "evidence"), shown, strict=True):
        was = getattr(before, side)
        start = was.original.index(stretch)
        others = tuple(span for span in was.spans if not start <= span.start < start + len(stretch))
        assert getattr(after, side).spans == others


@pytest.mark.parametrize(
    ("evidence", "start"),
    [
        ("Jordan is hot. " + JORDAN[1], COUNTRY.start + 15),
        (
            JORDAN[1] + " He liked Jordan, and stayed there for many more weeks than he had planned.",
            COUNTRY.start,
        ),
        ("He flew to Jordan, where Jordan played golf.", 11),
        ("Michael Jordan flew to Egypt, where Jordan played golf.", None),
    ],
)
def test_a_correction_of_one_mention_follows_it_through_an_edit(evidence, start):
    fix = Correction("type", "Jordan", "location", "mention", COUNTRY)
    (carried,) = after_edit([fix], JORDAN, (JORDAN[0], evidence))
    assert (carried and carried.place) == (start and Place(1, start))


def test_a_correction_follows_a_name_that_was_replaced():
    fix = Correction("drop", "Jordan", scope="mention", place=PLAYER)
    after = "Ada Byron lives in Chicago.", "Ada Byron flew to Jordan, where Byron played golf."
    assert after_edit([fix], JORDAN, after, {"Jordan": "Byron"}) == [
        Correction("drop", "Byron", scope="mention", place=Place(1, after[1].index("Byron played")))
    ]


@pytest.mark.parametrize(
    ("later", "is_broken"),
    [
        (Correction("type", "Lena Okafor", "organization", "entity"), False),
        (Correction("show", "Peter Novak"), False),
        (Correction("type", "Lena Okafor", "organization", "spelling"), True),
        (Correction("unlink", "Peter Novak", scope="spelling"), True),
        (Correction("drop", "Peter Novak", scope="spelling"), True),
    ],
)
def test_a_link_is_broken_only_by_what_parts_its_two_ends(later, is_broken):
    link = Correction("link", "Peter Novak", "Lena Okafor", "spelling")
    pair = annotate("Lena Okafor won.", "Peter Novak won.")
    assert broken_links(pair, OANER, [link, later]) == ([link] if is_broken else [])
