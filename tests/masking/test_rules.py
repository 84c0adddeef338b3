"""Each rule of docs/masking.md, on typed text, through the whole pipeline."""

import pytest

import delex
from delex.language.annotation import annotate
from delex.masking.corrections import Correction
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER

AIRBUS = (
    "With Singapore Airlines, the Airbus A380 entered commercial service.",
    "The A380 made its first flight on 27 April 2005 and entered commercial service on 25 October 2007 with Singapore Airlines.",
)


def tags(masked):
    return {text.words(span): span.tag for text in (masked.claim, masked.evidence) for span in text.spans}


def test_the_airbus_pair():
    masked = delex.mask(*AIRBUS)
    assert masked.claim.text == "With organization-c1, the misc-c1 entered commercial service."
    assert masked.evidence.text == (
        "The misc-c1 made its ordinal-e1 flight on date-e1 and entered commercial service on date-e2 with organization-c1."
    )


def test_supersenses_keep_a_word_alike_on_both_sides():
    masked = delex.mask(*AIRBUS, masking="OA-NER+SS")
    found = tags(masked)
    assert str(found["Airbus A380"]) == str(found["A380"]) == "artifact-c1"
    assert (
        masked.claim.text
        == f"With organization-c1, the artifact-c1 {found['entered']} commercial {found['service']}."
    )
    assert f"{found['entered']} commercial {found['service']} on date-e2" in masked.evidence.text
    assert (found["entered"].side, found["flight"].side) == ("c", "e")


def test_lex_changes_nothing():
    masked = delex.mask(*AIRBUS, masking="lex")
    assert (masked.claim.text, masked.evidence.text) == AIRBUS


@pytest.mark.parametrize(
    ("claim", "evidence", "one", "other"),
    [
        ("Okafor resigned.", "Lena Okafor resigned on Monday.", "Okafor", "Lena Okafor"),
        (
            "John Kennedy was shot.",
            "John Fitzgerald Kennedy was shot in Dallas.",
            "John Kennedy",
            "John Fitzgerald Kennedy",
        ),
        (
            "The WHO warned us.",
            "The World Health Organization issued a warning.",
            "WHO",
            "World Health Organization",
        ),
        ("The U.S. signed it.", "The United States signed the treaty.", "U.S.", "United States"),
        ("The US signed it.", "The U.S. signed the treaty.", "US", "U.S."),
        ("She has 5 cats.", "She keeps five cats.", "5", "five"),
        ("He was born in 1973.", "He was born on July 15, 1973.", "1973", "July 15, 1973"),
        ("obama visited kenya", "Barack Obama visited Kenya.", "obama", "Barack Obama"),
        ("OBAMA VISITS KENYA", "Obama went to Kenya.", "KENYA", "Kenya"),
        ("It costs $5.", "It costs five dollars.", "$5", "five dollars"),
    ],
)
def test_one_entity_has_one_tag(claim, evidence, one, other):
    found = tags(delex.mask(claim, evidence))
    assert found[one] == found[other]
    assert found[one].side == "c"


@pytest.mark.parametrize(
    ("claim", "evidence", "one", "other"),
    [
        ("Bill Clinton spoke.", "Hillary Clinton spoke.", "Bill Clinton", "Hillary Clinton"),
        ("She lives in York.", "She lives in New York.", "York", "New York"),
        ("It sold 2 copies.", "It sold 2 million copies.", "2", "2 million"),
        ("It opened in April 2007.", "It opened in October 2007.", "April 2007", "October 2007"),
        ("He lives in India.", "He is an Indian actor.", "India", "Indian"),
        ("She went to Tokyo.", "She went to Tokyo Disneyland.", "Tokyo", "Tokyo Disneyland"),
        (
            "Martin Luther King preached.",
            "Martin Luther King Jr. preached.",
            "Martin Luther King",
            "Martin Luther King Jr.",
        ),
        ("He starred in Men in Black.", "He starred in Men in Black II.", "Men in Black", "Men in Black II"),
        ("He was born on July 15, 1973.", "He was born in 1973.", "July 15, 1973", "1973"),
        ("Clinton spoke.", "Bill Clinton and Hillary Clinton spoke.", "Clinton", "Bill Clinton"),
        ("Clinton spoke.", "Bill Clinton and Hillary Clinton spoke.", "Clinton", "Hillary Clinton"),
    ],
)
def test_different_entities_never_share_a_tag(claim, evidence, one, other):
    found = tags(delex.mask(claim, evidence))
    assert (found[one].side, found[other].side) == ("c", "e")


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("Trump fired Comey over mishandling of Clinton emails.", ["Trump", "Comey", "Clinton"]),
        ("Apple Hires Former Google Engineer To Build Cars", ["Apple", "Google"]),
        ("Maria's dog has only two legs and at least 3 toys.", ["Maria", "two", "3"]),
        ("It is a British-French film of 1998.", ["British", "French", "1998"]),
        ("yeah we moved to dallas from new york", ["dallas", "new york"]),
        ("She was not in the Netherlands.", ["Netherlands"]),
        ("It rose from $5 to $9, or 80%.", ["$5", "$9", "80%"]),
    ],
)
def test_a_span_holds_the_entity_and_no_more(text, spans):
    masked = delex.mask(text, "It is so.").claim
    assert [masked.words(span) for span in masked.spans] == spans


def test_negation_and_function_words_survive_supersenses():
    masked = delex.mask("The dog didn't quickly eat any red meat, and never will.", "No.", "oaner-ss")
    assert masked.claim.text == "The animal-c1 didn't quickly consumption-c1 any red food-c1, and never will."


def test_a_noun_and_a_name_of_one_class_differ():
    found = tags(delex.mask("The teacher met Lena Okafor.", "Nothing.", "oaner-ss"))
    assert (str(found["teacher"]), str(found["Lena Okafor"])) == ("person-c1", "person-c2")


def test_text_that_looks_like_a_tag_never_passes_for_one():
    masked = delex.mask("person-c1 met Lena Okafor.", "Okafor met person-c1.")
    assert masked.claim.text == "person-c1 met person-c2."
    assert list(tags(masked)) == ["Lena Okafor", "Okafor"]


@pytest.mark.parametrize("text", ["", "  \n", "🙂🎉", "<b>bold</b> *and* _so_", "东京是日本的首都"])
def test_text_without_entities_stays_as_typed(text):
    assert delex.mask(text, text).claim.text == text


def test_limits_and_names_are_checked():
    with pytest.raises(delex.DelexError, match="limit is 30,000"):
        delex.mask("a", "b" * 30_001)
    with pytest.raises(delex.DelexError, match="lex, oaner, oaner-ss"):
        delex.mask("a", "b", "ner")


@pytest.mark.parametrize(
    ("corrections", "claim", "evidence"),
    [
        ([], "person-c1 joined the band.", "person-c1 and person-e1 left the band."),
        (
            [("type", "Okafor", "location")],
            "location-c1 joined the band.",
            "location-c1 and person-e1 left the band.",
        ),
        (
            [("type", "band", "organization")],
            "person-c1 joined the organization-c1.",
            "person-c1 and person-e1 left the organization-c1.",
        ),
        ([("drop", "Okafor")], "Okafor joined the band.", "Lena Okafor and person-e1 left the band."),
        (
            [("link", "Tom Reyes", "Okafor")],
            "person-c1 joined the band.",
            "person-c1 and person-c1 left the band.",
        ),
        ([("unlink", "Okafor")], "person-c1 joined the band.", "person-e1 and person-e2 left the band."),
        (
            [("drop", "Tom Reyes"), ("type", "Tom Reyes", "misc")],
            "person-c1 joined the band.",
            "person-c1 and misc-e1 left the band.",
        ),
        ([("drop", "absent (words")], "person-c1 joined the band.", "person-c1 and person-e1 left the band."),
    ],
)
def test_corrections(corrections, claim, evidence):
    pair = annotate("Okafor joined the band.", "Lena Okafor and Tom Reyes left the band.")
    masked = mask_pair(pair, OANER, [Correction(*each) for each in corrections])
    assert (masked.claim.text, masked.evidence.text) == (claim, evidence)


def test_an_article_stays_unless_it_is_a_title_s_own_first_word():
    masked = delex.mask("The Hobbit sold well in the United States.", "Tolkien wrote The Hobbit.")
    assert [masked.claim.words(span) for span in masked.claim.spans] == ["Hobbit", "United States"]
    assert masked.evidence.words(masked.evidence.spans[1]) == "The Hobbit"
    assert masked.evidence.spans[1].tag == masked.claim.spans[0].tag
