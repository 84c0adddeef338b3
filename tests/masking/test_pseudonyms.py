"""Pseudonyms: which words are replaced, by what, and what files then hold."""

import json
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import combinations

import pytest

from delex.language.annotation import annotate
from delex.language.lexicon import lexicon
from delex.language.wordnet.relations import relations
from delex.masking.corrections import Correction
from delex.masking.masker import mask, mask_pair
from delex.masking.policy import OANER, PSEUDONYMS, Policy, policy_json, policy_named, settled
from delex.masking.pseudonyms import INVENTED
from delex.masking.words import words_of
from delex.nli.loading import load_model
from delex.terms.extraction import terms_of

SURNAME, PLACE, BODY, WORK = (INVENTED[kind][0] for kind in ("surname", "location", "organization", "misc"))


def texts(claim, evidence="", policy=PSEUDONYMS):
    masked = mask_pair(annotate(claim, evidence), policy)
    return masked.claim.text, masked.evidence.text


def test_one_word_has_one_pseudonym_and_leads_back_to_its_places():
    masked = mask(
        "Beethoven wrote 9 symphonies.", "Ludwig van Beethoven died in 1827. He was deaf.", "pseudonyms"
    )
    assert masked.claim.text == f"{SURNAME} wrote 9 symphonies."
    assert masked.evidence.text == f"{INVENTED['male'][0]} van {SURNAME} died in 1827. He was deaf."
    assert [masked.evidence.words(span) for span in masked.evidence.spans] == ["Ludwig", "Beethoven"]
    assert (
        masked.evidence.spans[1].referent
        == masked.claim.spans[0].referent
        != masked.evidence.spans[0].referent
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She studied at Harvard University.", f"She studied at {BODY} University."),
        ("They sailed to the Falkland Islands.", f"They sailed to the {PLACE} Islands."),
        ("They sailed to the Marshall Islands.", f"They sailed to the {PLACE} Islands."),
        ("They sailed to the Cayman Islands.", f"They sailed to the {PLACE} Islands."),
        ("They crossed the Red Sea.", f"They crossed the {PLACE} Sea."),
        ("She works for AT&T in 2020.", f"She works for {BODY} in 2020."),
        ("An Argentine left Argentina.", "A Kestonian left Kestonia."),
        ("A Serb left Serbia.", "A Kestonian left Kestonia."),
        ("A Texan left Texas.", "A Kestonian left Kestonia."),
        ("The French love France.", "The Kestonian love Kestonia."),
        ("Japanese cars are made in Japan.", "Kestonian cars are made in Kestonia."),
        ("An American lives in the United States.", "A Kestonian lives in the Kestonia."),
        ("A French and an Italian film won.", "A Kestonian and a Brenish film won."),
        ("She joined the United States Navy.", f"She joined the {PLACE} Navy."),
        ("She works for L'Ore\u0301al in 2020.", f"She works for {BODY} in 2020."),
        ("The United States is called the U.S.", f"The {PLACE} is called the {PLACE}."),
    ],
)
def test_ordinary_words_stay_and_related_words_stay_related(text, expected):
    annotated = annotate(text, "")
    masked = mask_pair(annotated, PSEUDONYMS).claim
    assert masked.text == expected
    assert "".join(word.text for word in words_of(annotated.claim, masked, 99)) == expected.replace(" ", "")


@pytest.mark.parametrize(
    ("people", "place"), [("Australian", "Austria"), ("Nigerian", "Niger"), ("Indian", "Indiana")]
)
def test_a_nationality_is_not_tied_to_a_place_that_only_looks_like_its_own(people, place):
    first, second = mask(f"The {people} singer lives in {place}.", "", "pseudonyms").claim.spans
    assert first.referent != second.referent


def test_a_name_that_is_also_a_word_is_replaced_only_as_the_name():
    claim, evidence = texts(
        "The guitarist Brian May said that he may tour in May 2020.",
        "Kanye West drove west to West Virginia.",
    )
    assert claim.endswith(f"{SURNAME} said that he may tour in May 2020.")
    assert evidence.endswith(f"{INVENTED['surname'][1]} drove west to West {PLACE}.")


def test_a_title_of_ordinary_words_is_hidden():
    claim, evidence = texts("Due Date is a 2010 film.", "The due date of the film Due Date was moved.")
    title = claim.removesuffix(" is a 2010 film.")
    assert title.split()[0] in {word for listed in INVENTED.values() for word in listed}
    assert evidence == f"The due date of the film {title} was moved."


def test_two_people_in_one_sentence_give_the_same_input():
    found = {
        texts(f"{first} {last} is an {people} singer.", f"{last} was born in 1950. She sings.")
        for first, last, people in (("Amara", "Okafor", "Irish"), ("Barack", "Obama", "American"))
    }
    assert len(found) == 1


def test_given_names_suit_the_pronouns_and_never_the_name():
    assert texts("Sarah Miller sings.", "He was born in 1950.")[0].startswith(INVENTED["male"][0])
    assert texts("James Wilson sings.", "She was born in 1950.")[0].startswith(INVENTED["female"][0])
    assert texts("James Wilson is an actress.")[0].startswith(INVENTED["female"][0])
    assert texts("James Wilson sings.")[0].startswith(INVENTED["given name"][0])


def test_an_initial_follows_the_name_that_it_stands_for():
    claim, evidence = texts("John F. Kennedy was shot.", "John Fitzgerald Kennedy was a president.")
    first, middle, last = evidence.split()[:3]
    assert claim == f"{first} {middle[0]}. {last} was shot."


def test_invented_words_are_unknown_and_unlike_each_other():
    words = [word.lower() for listed in INVENTED.values() for word in listed]
    assert [
        w for w in words if lexicon().usage(w) != "unknown" or relations("en").synsets(w) or w[0] in "aeiou"
    ] == []
    assert [
        (a, b)
        for a, b in combinations(words, 2)
        if a[:3] == b[:3] or SequenceMatcher(None, a, b).ratio() > 0.67
    ] == []


def test_no_pseudonym_is_used_twice_or_is_a_word_of_the_text():
    people = [f"Mr. {SURNAME}", *(f"Mr. Zub{a}{b}ov" for a in "aeiou" for b in "klmnprst")]
    masked = mask(" ".join(f"{each} sang." for each in people), "", "pseudonyms").claim
    invented = [str(span.tag) for span in masked.spans]
    assert len(set(invented)) == len(people)
    assert SURNAME not in invented


def test_the_types_to_hide_can_be_chosen_and_other_types_become_tags():
    text = "Barack Obama visited Kenya in 2015."
    people = Policy("people", ("person",), pseudonyms=True)
    assert texts(text, policy=people)[0].endswith(f"{SURNAME} visited Kenya in 2015.")
    assert not people.writes_tags
    dated = replace(people, entity_types=("person", "date"))
    assert texts(text, policy=dated)[0].endswith(f"{SURNAME} visited Kenya in date-c1.")
    assert dated.writes_tags


def test_a_policy_file_keeps_its_pseudonyms(tmp_path):
    (tmp_path / "mine.json").write_text(policy_json(replace(PSEUDONYMS, name="mine")))
    assert policy_named(str(tmp_path / "mine.json")) == PSEUDONYMS
    assert settled(replace(PSEUDONYMS, pseudonyms=False)).name == "pseudonyms-changed"


def test_corrections_add_a_name_and_spare_one_mention():
    pair = annotate("Barack Obama paid the bill.", "Obama met bill.")
    corrections = [Correction("drop", "Obama", scope="spelling"), Correction("type", "bill", "person")]
    masked = mask_pair(pair, PSEUDONYMS, corrections)
    assert masked.claim.text.endswith(f"{SURNAME} paid the {INVENTED['surname'][1]}.")
    assert masked.evidence.text == f"Obama met {INVENTED['surname'][1]}."


def test_the_commands_take_it(delex, write, tmp_path):
    file, quick = (
        write("named.csv", "claim,evidence\nBarack Obama taught.,Obama taught in 1990.\n"),
        ("--masking", "pseudonyms", "--processes", 1),
    )
    delex("mask", file, "-o", tmp_path / "out.csv", *quick)
    assert "Obama" not in (out := (tmp_path / "out.csv").read_text())
    assert f"{SURNAME} taught in 1990." in out
    delex("policy", "--pseudonyms", "-o", tmp_path / "mine.json")
    assert policy_named(str(tmp_path / "mine.json")) == PSEUDONYMS


def test_the_ledger_counts_a_partly_replaced_name_as_removed():
    terms = terms_of(annotate("She taught at the University of Chicago.", ""), PSEUDONYMS)["claim"]
    assert [term.text for term in terms if term.kind == "entity"] != []
    assert [term.text for term in terms if term.kind == "ss entity"] == []


@pytest.mark.parametrize("policy", [PSEUDONYMS, OANER], ids=lambda policy: policy.name)
def test_a_model_s_card_says_whether_it_was_trained_on_them(delex, moods, policy):
    delex("train", moods, "--masking", policy.name, "--width", 16, "--epochs", 1, "--processes", 1)
    model = load_model(f"da-moods-{policy.name}")
    card = json.loads((model.folder / "card.json").read_text())
    assert (model.policy, card["format_version"]) == (policy, 4)
    assert card["encoder"]["policy"]["pseudonyms"] == (policy is PSEUDONYMS)


def test_variants_of_a_word_overlap_as_they_did():
    claim, evidence = texts("Tim Roth is an actor.", "Timothy Simon Roth is an actor.")
    assert set(claim.split()) < set(evidence.split())
    assert texts("A Floppy disk holds data.", "A floppy disk holds data.")[0] == "A Floppy disk holds data."


def test_a_short_given_name_matches_a_middle_name_of_the_same_person():
    claim, evidence = texts("Will Ferrell is an actor.", "John William Ferrell is an actor.")
    assert set(claim.split()) < set(evidence.split())


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Paul Novak", "Pauline Novak"),
        ("Sam Holm", "Samantha Holm"),
        ("Joseph Novak", "Josephine Novak"),
        ("Chris Novak", "Christine Novak"),
        ("H&M", "M&S"),
        ("New Haven", "New Hampshire"),
    ],
)
def test_different_names_get_different_pseudonyms(one, other):
    claim, evidence = texts(f"They praised {one}.", f"They praised {other}.")
    assert claim != evidence and one not in claim and other not in evidence


@pytest.mark.parametrize("claim", ["She was born in Los Angeles.", "She was born in LA."])
def test_an_abbreviation_does_not_join_two_places(claim):
    masked = mask(claim, "She was born in Louisiana, not LA. Los Angeles is far.", "pseudonyms")
    state, city = masked.evidence.spans[:2]
    assert state.referent != city.referent == masked.claim.spans[0].referent


@pytest.mark.parametrize(
    ("escaped", "plain"),
    [
        ("Conan O&#39;Brien", "Conan O'Brien"),
        ("Ren&eacute; Dubois", "René Dubois"),
        ("Ren&amp;eacute; Dubois", "René Dubois"),
        ("Tara&nbsp;Voss", "Tara Voss"),
        ("AT&amp;T", "AT&T"),
    ],
)
def test_an_html_reference_is_read_as_its_character(escaped, plain):
    claim, evidence = texts(f"{escaped} won &amp; left.", f"{plain} won &amp; left.")
    assert claim.replace("&nbsp;", " ") == evidence
    assert evidence.endswith(" won &amp; left.") and plain not in evidence


def test_an_initial_fits_everyone_whom_it_fitted():
    claim, evidence = texts("J. Smith won.", "John Smith beat James Smith.")
    john, _, _, james, _ = evidence.split()
    assert john != james and claim[0] == john[0] == james[0]
    claim, evidence = texts("J. Brown won.", "John Smith, or J. Smith, beat James Brown.")
    john, _, _, initial, _, _, james, _ = evidence.split()
    assert (initial[0], claim[0]) == (john[0], james[0])


@pytest.mark.parametrize(
    ("evidence", "kind"),
    [
        ("Anna Berg, the daughter of Peter Novak, won. He was proud.", "female"),
        ("Peter Novak lost. Anna Berg was thanked by Novak after she saved his dog.", "female"),
        ("Anna Berg, her husband and their son won.", "female"),
        ("Mrs Berg smiled.", "female"),
        ("Anna Berg lives with Mrs Berg. He acts.", "given name"),
    ],
)
def test_a_given_name_suits_what_is_said_of_that_person(evidence, kind):
    assert texts("Anna Berg won.", evidence)[0].split()[0] in INVENTED[kind]
