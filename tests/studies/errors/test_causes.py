"""The causes of errors, on planted models whose causes are known."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import delex as api
from delex import Classifier, DelexError
from delex.edits.replacement_names import NATIONALITIES
from delex.language.bulk import Work
from delex.scoring.evaluation import score_models
from delex.studies.errors import cause_finder
from delex.studies.errors.cause_finder import CauseFinder, find_causes
from delex.studies.errors.display import case_markup, causes

LABELS = ["supports", "refutes"]
PEOPLE = [
    "Lena Okafor",
    "Peter Novak",
    "Amara Diallo",
    "Hana Sato",
    "Omar Haddad",
    "Ines Moreau",
    "Yusuf Demir",
]
PLACES = ["Lisbon", "Nairobi", "Toronto", "Osaka", "Warsaw", "Cairo", "Denver"]
ALIASES = [
    ("Bombay", "Mumbai"),
    ("Peking", "Beijing"),
    ("Madras", "Chennai"),
    ("Leningrad", "Petrograd"),
]  # the masker links only countries' aliases
VERBS = ["sold", "painted", "repaired", "bought"]


def planted(name, masking, is_right, sureness=0.9):
    """Says "supports", which is every pair's label here, where `is_right` holds of the texts that it is given."""

    def judge(pairs):
        return [[sureness, 1 - sureness] if is_right(*pair) else [1 - sureness, sureness] for pair in pairs]

    return Classifier(name, LABELS, judge, masking)


READER = planted("reader", "lex", lambda claim, evidence: True)


def pairs(count=20):
    """Each has what every planted model looks for, among up to six entities that do not matter."""
    random, rows = np.random.default_rng(0), []
    for n in range(count):
        (person, *others), (place, *elsewhere) = random.permutation(PEOPLE), random.permutation(PLACES)
        (old, new), verb, year = ALIASES[n % 4], VERBS[n % 4], str(1950 + n)
        noise = (f" {others[k]} lives in {elsewhere[k]}." for k in range(n % 4))
        rows.append(
            {
                "claim": f"{person} {verb} a house in {old}.",
                "evidence": f"In {year}, {person} flew from {place} to {new}.{''.join(noise)}",
                "label": "supports",
                **{"person": person, "place": place, "old": old, "new": new, "verb": verb, "year": year},
            }
        )
    return pd.DataFrame(rows)


def after(word, text):
    return re.search(rf"\b{word} ([\w-]+)", text)[1]


def sees_person(claim, evidence):
    return any(person in claim for person in PEOPLE)


def sees_year(claim, evidence):
    return bool(re.search(r"In \d", evidence))


def sees_both_places(claim, evidence):
    return after("from", evidence) in PLACES and sees_person(claim, evidence)


def matches_places(claim, evidence):
    places = after("in", claim), after("to", evidence)
    return places[0] == places[1] or places in ALIASES


def sees_verb(claim, evidence):
    return any(verb in claim.split() for verb in VERBS)


def misled(claim, evidence):
    return not any(person.split()[0] in claim or person.split()[1] in claim for person in PEOPLE)


@pytest.mark.parametrize(
    ("first", "second", "outcome", "cause", "deciding"),
    [
        (READER, planted("m", "oaner", sees_person), "broken", "name", ["person"]),
        (READER, planted("m", "oaner", sees_both_places), "broken", "name", ["person", "place"]),
        (READER, planted("m", "oaner", sees_year), "broken", "value", ["year"]),
        (READER, planted("m", "oaner", matches_places), "broken", "link", ["old", "new"]),
        (READER, planted("m", "oaner-ss", sees_verb), "broken", "word", ["verb"]),
        (READER, planted("m", "pseudonyms", sees_person), "broken", "name", ["person"]),
        (READER, planted("m", "oaner", lambda *_: False), "broken", "model", []),
        (READER, planted("m", "lex", lambda *_: False), "broken", "model", []),
        (planted("m", "lex", misled), planted("r", "oaner", misled), "fixed", "name", ["person"]),
        (
            planted("m", "lex", lambda *p: not sees_year(*p)),
            planted("r", "oaner", lambda *p: not sees_year(*p)),
            "fixed",
            "value",
            ["year"],
        ),
        (planted("m", "lex", lambda *_: False), planted("r", "oaner", lambda *_: True), "fixed", "model", []),
        (
            *(planted(each, each, lambda *p: not sees_verb(*p)) for each in ("oaner", "oaner-ss")),
            "fixed",
            "word",
            ["verb"],
        ),
        (
            *(planted(each, each, lambda *p: not sees_year(*p)) for each in ("pseudonyms", "oaner")),
            "fixed",
            "value",
            ["year"],
        ),
    ],
    ids=[
        "name",
        "two names",
        "value",
        "link",
        "word",
        "pseudonyms",
        "model",
        "no masking",
        "misled",
        "misled by a year",
        "better model",
        "two maskings",
        "pseudonyms and tags",
    ],
)
def test_a_planted_cause_is_found_with_its_words(first, second, outcome, cause, deciding):
    corpus = pairs()
    found = api.compare(corpus, [first, second])
    assert found["outcome"].tolist() == [outcome] * len(corpus)
    expected = corpus[deciding].to_numpy().tolist()
    is_right = (found["cause"] == cause).to_numpy() & [
        set(a) == set(b) for a, b in zip(found["deciding"], expected, strict=True)
    ]
    assert is_right.mean() >= 0.95
    assert found["passes"].max() <= 16
    assert not found["near_tie"].any()


def test_a_verdict_that_needs_everything_has_no_clear_cause():
    found = api.compare(pairs(), [READER, planted("m", "oaner-ss", lambda *pair: "-" not in "".join(pair))])
    assert set(found["cause"]) == {"unknown"}


def test_two_things_are_not_linked_just_because_that_would_help():
    """The model takes any shared tag for support, or else the sight of the claim's place."""

    def is_right(claim, evidence):
        return after("in", claim) in evidence or "-" not in after("in", claim)

    assert set(api.compare(pairs(), [READER, planted("m", "oaner", is_right)])["cause"]) == {"name"}


@pytest.mark.parametrize(("other", "cause"), [("Peter Okafor", "name"), ("Lena Okafor II", "link")])
def test_relatives_are_not_taken_for_one_person(other, cause):
    def is_right(claim, evidence):
        return "-" not in claim or claim.split()[-2] in evidence

    corpus = pairs(1).assign(claim="Lena Okafor won.", evidence=f"The winner was {other} in the end.")
    assert api.compare(corpus, [READER, planted("m", "oaner", is_right)])["cause"].tolist() == [cause]


def test_knowing_where_a_city_lies_is_no_missed_link():
    cities = {"Paris": "France", "Tokyo": "Japan", "Nairobi": "Kenya"}

    def is_right(claim, evidence):
        country, city = after("in", claim), after("in", evidence)
        return country in (city, cities.get(city))

    corpus = pd.DataFrame(
        {
            "claim": f"Anna Berg lives in {country}.",
            "evidence": f"Anna Berg lives in {city}.",
            "label": "supports",
        }
        for city, country in cities.items()
    )
    assert api.compare(corpus, [READER, planted("m", "oaner", is_right)])["cause"].tolist() == ["name"] * 3


def test_a_near_tie_is_marked():
    found = api.compare(pairs(2), [READER, planted("m", "oaner", sees_year, 0.52)])
    assert found["near_tie"].all()
    assert "near tie" in found["explanation"][0]
    assert found["deciding"].tolist() == [[], []]


@pytest.mark.parametrize("fickle", [0, 1])
def test_a_difference_that_a_harmless_edit_undoes_is_unstable(fickle):
    """Without that edit, the person would be blamed."""
    models = [
        planted("a", "lex", lambda claim, _: fickle == 1 or claim.endswith(".")),
        planted("b", "oaner", lambda claim, _: sees_person(claim, _) or (fickle == 1 and "," in claim)),
    ]
    found = api.compare(pairs(4), models)
    assert found[["cause", "deciding", "near_tie"]].to_numpy().tolist() == [["unstable", [], True]] * 4
    assert f"the {'masked' if fickle else 'unmasked'} model says" in found["explanation"][0]


def cause_of(claim, evidence, first, second):
    found = api.compare(pairs(1).assign(claim=claim, evidence=evidence), [first, second])
    return found["cause"][0], found["deciding"][0], found["explanation"][0]


@pytest.mark.parametrize(
    ("claim", "mended_by", "said"),
    [
        (
            "It docked with the Russian Mir space station.",
            "with the location-c1(?! space)",
            "“Russian Mir space station” read as one name",
        ),
        ("She works in Marketing.", "Marketing", "“Marketing” read as ordinary words"),
        ("They say that Victoria is lovely.", "person-c1", "“Victoria” read as a person"),
    ],
)
def test_a_case_that_another_reading_mends_is_the_maskers(claim, mended_by, said):
    model = planted("m", "oaner", lambda claim, _: bool(re.search(mended_by, claim)))
    cause, deciding, explanation = cause_of(claim, "It is so.", READER, model)
    assert (cause, bool(deciding)) == ("masker", True)
    assert said in explanation


def test_a_reading_that_is_not_plausible_is_not_tried():
    model = planted("m", "oaner", lambda claim, _: "person" not in claim)
    assert cause_of("Lena Okafor was born in June.", "She was.", READER, model)[:2] == (
        "name",
        ["Lena Okafor"],
    )


@pytest.mark.parametrize(
    ("misleading", "cause"), [({"Mexico"}, "name"), ({"Mexico", *NATIONALITIES}, "unknown")]
)
def test_a_name_misled_only_if_other_real_names_bring_the_right_verdict(misleading, cause):
    """The second model is misled by every real country, and by no invented one."""

    def is_right(claim, evidence):
        return after("in", claim) not in misleading

    models = (planted("m", masking, is_right) for masking in ("lex", "oaner"))
    found = cause_of("The film was shot in Mexico.", "They filmed it in Mexico.", *models)
    assert found[:2] == (cause, ["Mexico"] if cause == "name" else [])
    assert ("in place of “Mexico”" if cause == "name" else "The masks help") in found[2]


def test_a_name_on_both_sides_is_not_blamed_if_an_invented_one_does_as_well():
    model = planted("m", "oaner", lambda claim, _: "person" not in claim)
    assert cause_of("Lena Okafor won.", "Lena Okafor came top.", READER, model)[:2] == ("unknown", [])


@pytest.mark.parametrize(
    ("one", "other", "cause"),
    [
        ("Empire State Building", "Chrysler Building", "name"),
        ("Toy Story", "Toy Story 2", "unknown"),  # invented names do as well
        ("Harlow Bank", "Denby Bank", "name"),
        ("Pharos Lighthouse", "Pharos", "link"),
        ("Ford Escort", "Ford Escort GL", "link"),
    ],
)
def test_only_mentions_that_can_be_one_thing_are_linked(one, other, cause):
    def is_right(claim, evidence):
        tags = re.findall(r"\w+-[ce]\d", f"{claim} {evidence}")
        return not tags or (len(tags) == 2 and tags[0] == tags[1])

    found = cause_of(
        f"We saw the {one}.", f"We went to see the {other}.", READER, planted("m", "oaner", is_right)
    )
    assert found[0] == cause


@pytest.mark.parametrize(("needs", "cause"), [("a shared surname", "unknown"), ("Okafor", "name")])
def test_names_that_overlap_are_blamed_only_if_invented_ones_that_overlap_fail(needs, cause):
    def is_right(claim, evidence):
        surname = claim.split()[-2]
        return f" {surname} " in evidence and "-" not in surname and needs in ("a shared surname", surname)

    claim, evidence = "Lena Okafor won.", "The winner was Peter Okafor in the end."
    assert cause_of(claim, evidence, READER, planted("m", "oaner", is_right))[0] == cause


def test_masking_is_blamed_only_between_models_that_differ_in_nothing_else():
    def headline(*models):
        finder = find_causes(models, api.read_corpus(pairs(2)), Work())
        return causes.headline(finder, list(finder.changes))

    assert (
        headline(READER, planted("m", "oaner", sees_year))
        == "Only reader is right on 2 pairs, and only m on 0."
    )
    assert "Masking broke" not in headline(READER, planted("reader-oaner", "oaner", lambda *_: False))
    board = score_models([READER, READER], api.read_corpus(pairs(1)), Work())
    for first, second, is_masking in [
        ("da-fever-lex", "da-fever-oaner", True),
        ("da-fever-lex", "da-fever-lex@pseudonyms", True),
        ("da-fever-lex", "da-fever-oaner-distilled", False),
        ("da-fever-lex", "da-mnli-oaner", False),
        ("esim-fever-lex", "da-fever-oaner", False),
    ]:
        assert (
            CauseFinder(board, [api.load_model(first), api.load_model(second)], Work()).is_masking
            == is_masking
        )


def test_a_case_marks_its_words_and_keeps_text_as_text():
    corpus = pairs(1).assign(claim="Lena Okafor sold a <b>house</b> in Bombay.")
    finder = find_causes([READER, planted("<i>m", "oaner", matches_places)], api.read_corpus(corpus), Work())
    card = case_markup.with_cause(finder, 0)
    marked = [re.sub("<.*?>", "", each) for each in re.findall(r"<mark.*?</mark>", card)]
    assert marked[:2] == ["Bombay", "Mumbai"]
    assert [tag.partition("-")[0] for tag in marked[2:]] == ["location"] * 2
    assert "With “Mumbai” linked to “Bombay”, the masked model says supports (90%) instead." in card
    assert "<i>" not in card
    assert "<b>house" not in card


def test_the_chart_calls_broken_only_what_the_headline_blames_on_masking():
    bars = causes.chart({"broken": {"name": 1, "unstable": 5}, "fixed": {"unknown": 6}}).data
    assert bars[["right", "written"]].to_numpy().tolist() == [
        ["Only unmasked is right", "1 broken"],
        ["Only masked is right", "6"],
        ["Only unmasked is right", "5"],
    ]


def test_a_file_of_predictions_says_that_it_cannot():
    with pytest.raises(DelexError, match="file of predictions, so the causes"):
        api.compare(pairs(2), [READER, pd.DataFrame({"prediction": ["refutes"] * 2})])


def test_the_command_the_tables_and_python_agree(delex, tmp_path):
    names = "da-fever-lex", "da-fever-oaner"
    words = "--model", names[0], "--model", names[1], "--rows", 80, "--processes", 1
    record = json.loads(delex("errors", "teaching", *words, "--json").out)
    cases = pd.DataFrame(record["cases"])
    assert record["causes"] == cases["cause"].value_counts().to_dict()
    assert set(cases["outcome"]) == {"fixed", "broken"}
    for case in record["cases"]:
        assert all(each in f"{case['claim']} {case['evidence']}" for each in case["deciding"])
    fields = ["id", "outcome", "cause", "second_read_claim"]
    found = api.compare(api.read_corpus("teaching", rows=80), names)
    assert found[fields].to_numpy().tolist() == cases[fields].to_numpy().tolist()
    assert found["second_read_claim"].str.contains("-c1").any()
    delex("tables", "--train", "teaching", "--test", "teaching", *words, "-o", tmp_path / "out")
    exported = pd.read_csv(tmp_path / "out" / "cases.csv")
    cases["cause"] = cases["cause"].map(causes.TITLES)
    assert (
        exported[[each.replace("_", " ") for each in fields]].to_numpy().tolist()
        == cases[fields].to_numpy().tolist()
    )
    assert delex("errors", "teaching", *words).out.startswith("Masking broke")


def test_predictions_hold_the_text_that_was_read_and_can_be_scored():
    corpus = api.read_corpus("teaching", rows=30)
    found = api.predict(corpus, "da-fever-oaner")
    assert found["read_claim"].tolist() == api.mask_corpus(corpus)["claim"].tolist()
    assert found.filter(like="p_").sum(axis="columns").tolist() == pytest.approx([1] * 30, abs=1e-4)
    scores = api.evaluate(corpus, ["da-fever-oaner", found])
    assert scores["accuracy"][0] == scores["accuracy"][1]


def test_causes_that_a_filter_worked_out_are_not_counted_as_a_random_sample(monkeypatch):
    monkeypatch.setattr(cause_finder, "_AT_FIRST", 3)
    models = [READER, planted("reader-oaner", "oaner", sees_year)]
    finder = CauseFinder(score_models(models, api.read_corpus(pairs(8)), Work()), models, Work())
    rows = list(finder.changes)
    finder.work_out(rows[-2:])
    assert causes.headline(finder, rows) == "Only reader is right on 8 pairs, and only reader-oaner on 0."
    assert "Masking broke 2 and fixed 0 of the 2 pairs" in causes.headline(finder, rows[-2:])
    finder.work_out(finder.first_sample(rows))
    assert "broke 3 and fixed 0 of a random 3 of the 8 pairs" in causes.headline(finder, rows)
    finder.work_out(rows)
    assert "broke 8 and fixed 0 of the 8 pairs" in causes.headline(finder, rows)
