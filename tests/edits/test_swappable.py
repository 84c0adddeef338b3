"""How a name takes the place of another, and where no swap can be defended."""

from itertools import product

import pytest

from delex import DelexError
from delex.corpora.pairs import MAX_CHARACTERS, Pair
from delex.edits.name_swaps import NameSwaps
from delex.edits.replacement_names import GENDERS
from delex.edits.swap_targets import entities_of, entity_named
from delex.edits.swappable import split_names
from delex.language.annotation import annotate
from delex.language.bulk import Work
from delex.masking.corrections import Correction, Place


def entity(claim, evidence, words=None):
    return entity_named(annotate(claim, evidence), words)


@pytest.mark.parametrize(
    ("claim", "evidence", "name", "expected"),
    [
        (
            "Lena Okafor won in Lagos.",
            "Okafor's win made Lena famous.",
            "Wei Zhang",
            "Wei Zhang won in Lagos. Zhang's win made Wei famous.",
        ),
        (
            "Ludwig van Beethoven was deaf.",
            "Beethoven lost his hearing.",
            "Wei Zhang",
            "Wei Zhang was deaf. Zhang lost his hearing.",
        ),
        (
            "Tim Berners-Lee is British.",
            "Berners-Lee was born in London.",
            "Vincent van Gogh",
            "Vincent van Gogh is British. van Gogh was born in London.",
        ),
        (
            "Paul McCartney sings.",
            "Sir James Paul McCartney founded the McCartney Foundation.",
            "Wei Zhang",
            "Wei Zhang sings. Sir Carlos Wei Zhang founded the Zhang Foundation.",
        ),
        (
            "Tom Reed won.",
            "Reed came first.",
            "Martin Luther King, Jr.",
            "Martin Luther King, Jr. won. King came first.",
        ),
        ("Tom Reed won.", "Reed came first.", "Zendaya", "Zendaya won. Zendaya came first."),
        (
            "Texas is large.",
            "A Texan left the University of Texas.",
            "Ukraine",
            "Ukraine is large. A Ukrainian left the University of Ukraine.",
        ),
        (
            "The United States is large.",
            "An American left the United States.",
            "Chile",
            "Chile is large. A Chilean left Chile.",
        ),
    ],
)
def test_every_form_of_the_old_name_becomes_that_form_of_the_new(claim, evidence, name, expected):
    found = entity(claim, evidence)
    both, in_claim = found.swapped(name, "both"), found.swapped(name, "claim")
    spare = {"Carlos", *(each.split()[0] for each in GENDERS if each != name)} - {"Wei"}
    words = ["Carlos" if word in spare else word for word in f"{both.claim} {both.evidence}".split()]
    assert " ".join(words) == expected
    assert (in_claim, found.doubt) == (Pair(both.claim, evidence), None)


def test_a_name_is_put_in_as_text():
    assert entity("Tom Reed won.", "Reed won.").swapped(r"\1 $5", "both") == Pair(r"\1 $5 won.", "$5 won.")


@pytest.mark.parametrize(("pronoun", "gender"), [("his", "male"), ("her", "female")])
def test_our_names_agree_with_the_pronouns(pronoun, gender):
    names = entity("Robin Okafor won.", f"Okafor kept {pronoun} title.").usable([])
    assert len(names) >= 10 and {GENDERS[name] for name in names} == {gender}


def test_a_typed_name_is_refused_only_where_it_could_merge_two_entities_or_changes_nothing():
    found = entity("Will Ferrell may act in Lagos.", "Ferrell may be an actor.", "Ferrell")
    typed = ["Will Smith", "Brian May", "Ada Lagos", "will ferrell"]
    assert found.usable(typed) == typed[:2]


def test_names_are_parted_by_commas_but_not_before_an_ending():
    typed = "Martin Luther King, Jr., Ada ,, Apple, Inc.; $5,000, Ivy"
    assert split_names(typed) == ["Martin Luther King, Jr.", "Ada", "Apple, Inc.", "$5,000", "Ivy"]


def test_a_mention_that_the_user_set_apart_keeps_its_word():
    pair = annotate("Michael Jordan won.", "Michael Jordan flew to Jordan.")
    fix = Correction("type", "Jordan", "location", "mention", Place(1, 23))
    assert entities_of(pair, [fix])[0].swapped("Wei Zhang", "both").evidence == "Wei Zhang flew to Jordan."


@pytest.mark.parametrize(
    ("claim", "evidence", "reason"),
    [
        ("Eleanor Rigby is old.", "Eleanor Rigby is a song.", "type"),
        ("Tom Baker is an actor.", "Tom Baker lives with Mrs Baker. He acts.", "no name fits"),
        ("William Shakespeare wrote plays.", "Shakespeare wrote Shakespearean sonnets.", "word left"),
        ("Al Jardine sings.", "Alan Charles Jardine is a musician. Jardine sings.", "other given name"),
        ("Sarah Okafor won.", "Okafor thanked her coach.", "no name fits"),
    ],
)
def test_a_swap_that_could_change_more_than_a_name_is_skipped_and_counted(claim, evidence, reason):
    swaps = NameSwaps("person", ["Wei Zhang"]).swaps(
        [Pair(claim, evidence), Pair("It rained.", "Yes.")], Work()
    )
    assert swaps == ([], {reason: 1})


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        pytest.param(
            "Brubaker came out in 1980.",
            "Critics praised Brubaker.",
            marks=pytest.mark.xfail(reason="The shipped tagger takes this film for a person.", strict=True),
        ),
        ("Eleanor Rigby was released in 1966.", "Eleanor Rigby is a song by a band."),
        ("Billie Jean sold well.", 'He recorded "Billie Jean" in 1982.'),
        ("Billie Jean was a hit.", "Billie Jean, a song by Michael Jackson, was a hit."),
        ("Billie Jean sold well.", "Michael Jackson recorded the single Billie Jean in 1982."),
        ("Forrest Gump won six Oscars.", "The 1994 film Forrest Gump won six Oscars."),
        ("Jane Eyre was published in 1847.", "The novel Jane Eyre was published in 1847."),
    ],
)
def test_a_work_with_a_person_s_name_is_not_swapped(claim, evidence):
    swaps, _ = NameSwaps("person", ["Wei Zhang"]).swaps([Pair(claim, evidence)], Work())
    assert swaps == []


@pytest.mark.parametrize(
    ("claim", "evidence", "words", "is_doubted"),
    [
        ("Blue Jasmine was filmed in Lima.", "Blue Jasmine is a 2013 film.", "Jasmine", True),
        ("He won a Golden Globe Award.", "He was nominated for a Golden Globe Award.", "Globe", True),
        ("Paris is a pop album.", "Paris Hilton recorded Paris in 2006.", "Paris", True),
        ("It rains in Norway.", "Norway is a wet country.", "Norway", False),
        ("Verdane Bank failed.", "He left Verdane Bank.", "Verdane", False),
    ],
)
def test_a_place_or_an_organization_needs_more_than_the_recognizer(claim, evidence, words, is_doubted):
    found = entity(claim, evidence, words)
    assert (found.doubt == "type" or found.tag.type == "misc") == is_doubted


def test_a_swap_past_the_limit_of_length_is_skipped():
    evidence = "Tom Reed won.".ljust(MAX_CHARACTERS)
    assert NameSwaps("person", ["Hiroshi Tanaka"]).swaps([Pair("Tom Reed won.", evidence)], Work()) == (
        [],
        {"too long": 1},
    )
    found = entity("Tom Reed won.", evidence)
    assert found.usable(["Hiroshi Tanaka", "Bo Li"]) == ["Bo Li"]
    with pytest.raises(DelexError, match="past the limit"):
        found.usable(["Hiroshi Tanaka"])


@pytest.mark.parametrize("words", ["The singer", "The late", "The film star"])
def test_a_word_that_can_describe_a_person_casts_no_doubt(words):
    assert entity("Tom Reed won.", f"{words} Tom Reed won.").doubt is None


@pytest.mark.parametrize("name", ["Wei Zhang", "Zendaya"])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Paul Novak", "Pauline Novak"),
        ("George W. Bush", "George Bush"),
        ("Mary Jane Watson", "Mary Watson"),
    ],
)
def test_two_people_stay_two(one, other, name):
    swapped = entity(f"{one} won.", f"{one} beat {other}.").swapped(name, "both")
    first, second = swapped.evidence.removesuffix(".").split(" beat ")
    assert swapped.claim == f"{first} won." and first != second and first.endswith(name.split()[-1])


def test_two_places_stay_two():
    found = entity("It is in Los Angeles.", "It is in Los Angeles, not Louisiana. LA is big.")
    assert found.swapped("Lima", "both").evidence == "It is in Lima, not Louisiana. Lima is big."


def test_a_name_with_an_html_reference_is_swapped_like_any_other():
    found = entity("Conan O&#39;Brien won.", "O'Brien is tall.")
    assert found.swapped("Wei Zhang", "both") == Pair("Wei Zhang won.", "Zhang is tall.")
    assert not found.admits("Conan O'Brien")


@pytest.mark.parametrize(("name", "is_used"), [("Will Smith", True), ("Tom Ferrell", False), ("Will", False)])
def test_across_a_corpus_a_typed_name_may_share_a_word_if_it_is_still_another_person(name, is_used):
    swaps, _ = NameSwaps("person", [name]).swaps([Pair("Will Ferrell acts.", "Ferrell is an actor.")], Work())
    assert [swap.edit.pair.claim for swap in swaps] == [f"{name} acts."] * 2 * is_used


def test_a_crowd_offers_fifty_names_to_swap_and_any_other_by_its_words():
    family = ["".join(parts).title() for parts in product("ka lo mi nu pe".split(), repeat=3)]
    pair = annotate("It is so.", " ".join(f"Ann {name} spoke." for name in family))
    assert len(entities_of(pair)) == 50
    assert entity_named(pair, family[-1]).name == f"Ann {family[-1]}"
