"""Text as people have it: pasted, tokenized by someone else, or run together."""

from dataclasses import replace

import pytest

import delex
from delex.language import annotation
from delex.language.bulk import Work, map_pairs
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER
from delex.masking.pseudonyms import INVENTED


def hidden(text):
    masked = delex.mask(text, "It is so.").claim
    return [masked.words(span) for span in masked.spans]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5G causes COVID-19.", "misc-c1 causes misc-c2."),
        ("3M sells tape.", "organization-c1 sells tape."),
        ("Maria Lopez|Anna Berg|John Smith", "person-c1|person-c2|person-c3"),
        ("Lisbon;Oslo;Nairobi", "location-c1;location-c2;location-c3"),
        ("most adults don ' t realize it .", "most adults don ' t realize it ."),
        ("she doesn ’ t know and won ' t ask .", "she doesn ’ t know and won ' t ask ."),
        ("Baz Luhrmann admires Simón Bolívar.", "person-c1 admires person-c2."),
        ("AC/DC recorded Highway to Hell.", "organization-c1 recorded misc-c1."),
        ("No Country for Old Men won.", "misc-c1 won."),
    ],
)
def test_a_text_is_masked_as_a_reader_would(text, expected):
    assert delex.mask(text, "It is so.").claim.text == expected


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Where was it published It was published on Twitter", ["Twitter"]),
        ("No studies on Velorin Also our search found nothing", ["Velorin"]),
        ("She lives in Tromsø They moved there later", ["Tromsø"]),
    ],
)
def test_the_first_word_of_a_sentence_that_follows_no_full_stop_is_no_name(text, names):
    assert hidden(text) == names


@pytest.mark.parametrize("name", ["Jay Z.", "Mary I.", "World War I.", "Robert Downey Jr."])
@pytest.mark.parametrize(
    "sentence",
    ["They won.", "She died.", "Both left.", "Then it ended.", "Nobody came.", "Critics liked it."],
)
def test_a_name_whose_full_stop_ends_a_sentence_leaves_the_next_word_alone(name, sentence):
    assert hidden(f"He wrote about {name} {sentence}") == [name]


@pytest.mark.parametrize(
    "name", ["Michael J. Fox", "Alfred E. Green", "Dr. Who", "E.T. The Extra-Terrestrial"]
)
def test_an_ordinary_word_after_an_initial_can_still_be_part_of_the_name(name):
    assert hidden(f"He saw {name} in the hall.") == [name]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Coffee causes cancer.", []),
        ("Sugar causes diabetes.", []),
        ("Aspirin prevents strokes.", []),
        ("She is the author of travel guides.", []),
        ("Exercise cures depression.", []),
        ("Green tea cures heart disease.", []),
        ("Shares in banks fell.", []),
        ("They saw dolphins twice.", []),
        ("David Spade starred in something.", ["David Spade"]),
        ("Vitamin C cures colds.", ["Vitamin C"]),
        ("Tylenol causes asthma.", ["Tylenol"]),
        ("Python is a language.", ["Python"]),
        ("She never used Excel.", ["Excel"]),
    ],
)
def test_an_ordinary_word_is_no_name_though_a_name_could_stand_in_its_place(text, names):
    assert hidden(text) == names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Smith/Jones lost.", ["Smith", "Jones"]),
        ("The India/Pakistan border closed.", ["India", "Pakistan"]),
        ("He starred in Face/Off.", ["Face/Off"]),
    ],
)
def test_a_slash_parts_two_people_or_places_but_not_a_title(text, names):
    assert hidden(text) == names


@pytest.mark.parametrize(("product", "shown"), [("Penicillin", "penicillin"), ("Velorin", "misc-c1")])
def test_a_product_is_masked_on_both_sides_or_on_neither_whatever_its_letter_case(product, shown):
    masked = delex.mask(
        f"{product} was found in 1928.", f"Alexander Fleming discovered {product.lower()} in London."
    )
    assert masked.claim.text.lower() == f"{shown} was found in date-c1."
    assert masked.evidence.text == f"person-e1 discovered {shown} in location-e1."


@pytest.mark.parametrize(
    ("text", "type_"),
    [
        ("Marie Curie won the Nobel Prize.", "person"),
        ("Adele won six Grammys.", "person"),
        ("John Lennon was shot in New York.", "person"),
        ("Jaws was shot in Massachusetts.", "misc"),
        ("Kenya hired more nurses.", "location"),
        ("Siemens hired more engineers.", "organization"),
    ],
)
def test_a_well_known_name_keeps_its_type_where_another_kind_of_name_could_stand(text, type_):
    assert delex.mask(text, "It is so.").claim.spans[0].tag.type == type_


@pytest.mark.parametrize("mark", ["\u00ad", "\u200b", "\u200d", "\u2060", "\ufeff"])
@pytest.mark.parametrize("spelling", ["Nora Lind{}qvist", "No{}ra Lindqvist", "Nora {}Lindqvist"])
def test_an_invisible_character_makes_no_other_person(mark, spelling):
    masked = delex.mask("Nora Lindqvist won.", f"{spelling.format(mark)} won.")
    assert masked.evidence.text == "person-c1 won."


def test_a_name_before_a_hanging_hyphen_keeps_its_link():
    masked = delex.mask("It is in Norway and Sweden.", "It is a Norway- and Sweden-based firm.")
    assert masked.evidence.text == "It is a location-c1- and location-c2-based firm."


@pytest.mark.parametrize(
    ("claim", "evidence", "gone"),
    [
        ("The World Health Organization warned us.", "The world was warned.", "World Health Organization"),
        ("Kanye West won.", "West won.", "West"),
    ],
)
def test_pseudonyms_leave_no_name_whole(claim, evidence, gone):
    masked = delex.mask(claim, evidence, "pseudonyms")
    assert gone not in f"{masked.claim.text} {masked.evidence.text}"


def test_two_words_of_one_name_get_two_pseudonyms():
    words = delex.mask(
        "It is on the IUCN Red List.", "The IUCN Red List has it.", "pseudonyms"
    ).claim.text.split()
    invented = [word for word in words if any(word in each for each in INVENTED.values())]
    assert "IUCN" not in words
    assert len(invented) == len(set(invented)) > 0


def test_the_quick_recognizer_leaves_no_proper_noun():
    quick = replace(OANER, recognizer="en_core_web_md")
    masked = mask_pair(
        annotation.annotate("She starred in Due Date and in Side Effects.", "", [quick.recognizer]), quick
    ).claim.text
    assert masked == "She " + masked[4:].lower()


def test_the_quick_recognizer_needs_no_encoder(monkeypatch, tmp_path):
    monkeypatch.setenv("DELEX_BASE", str(tmp_path))
    monkeypatch.setattr(annotation, "tagger", lambda: pytest.fail("The tagger ran."))
    quick, pair = replace(OANER, recognizer="en_core_web_md"), ("Marie Curie lived in Paris.", "She did.")
    (masked,) = map_pairs(lambda each: mask_pair(each, quick), [pair], Work(), [quick.recognizer])
    assert masked.claim.text == "person-c1 lived in location-c1."
    with pytest.raises(delex.DelexError, match=r"DELEX_BASE.*Name a folder with the files"):
        map_pairs(str, [pair], Work())
