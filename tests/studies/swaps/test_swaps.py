import hashlib
import json

import numpy as np
import pytest

from delex import Classifier, DelexError, load_model, swap
from delex.corpora.corpus import Corpus, Row
from delex.corpora.pairs import Pair
from delex.edits.swap_targets import entities_of, entity_named
from delex.language.annotation import annotate
from delex.language.bulk import Work
from delex.masking.corrections import Correction
from delex.studies.swaps import swap_test
from delex.studies.swaps import wording as swap_text

PAIR = "Lena Okafor won in Lagos.", "Okafor's win in Lagos made Lena famous."


def supporting(name, condition, masking="lex"):
    def function(pairs):
        return [[1, 0] if condition(*pair) else [0, 1] for pair in pairs]

    return Classifier(name, ["supports", "refutes"], function, masking)


MODELS = [
    supporting("biased", lambda claim, _: "Okafor" in claim),
    supporting("overlap", lambda _, evidence: "person-c1" in evidence, "oaner"),
    supporting("blind", lambda *_: True),
]


def lena():
    return entity_named(annotate(*PAIR), None)


def races(count=10):
    pairs = [Pair(f"Lena Okafor won {n} races.", f"Lena Okafor has {n} wins.") for n in range(2, count + 2)]
    doubtful = Pair("Eleanor Rigby is old.", "Eleanor Rigby is a song.")
    return Corpus("races", [Row(pair, {}) for pair in (*pairs, doubtful, Pair("It rained.", "It was wet."))])


def test_swapped_text_meets_the_recognizer_again():
    table = swap_test.swap_table(lena(), ["Wei Zhang", "somebody"], "both", MODELS[1:2])
    assert table["flipped"].tolist() == [False, False, True, False, False, False]
    assert table["masked alike"].tolist()[:3] == [True, True, False]


def test_flip_rates_tell_three_kinds_of_model_apart():
    rates = swap_test.flip_rates(races(), MODELS, "person", ["Wei Zhang"], Work()).rates
    assert [rate.rate for rate in rates] == [1, 1, 0, 1, 0, 0]
    assert {rate.swaps for rate in rates} == {10}
    assert 0.2 < rates[2].high < 0.35


@pytest.fixture(scope="module")
def swapped():
    return swap_test.swapped_corpus(races(60), "person", (), Work())


def tipped(salt, chance, follows=lambda claim: False):
    """A model that any edit tips, by a hash of all that it reads. It supports what it `follows`, whatever the hash."""

    def condition(*pair):
        return follows(pair[0]) or hashlib.sha256(repr((salt, pair)).encode()).digest()[0] < 256 * chance

    return supporting(f"tipped {salt}", condition)


@pytest.mark.parametrize("chance", [0.05, 0.5])
def test_a_model_that_any_edit_can_tip_shows_no_excess(swapped, chance):
    rates = swapped.run([tipped(salt, chance) for salt in range(100)], Work()).rates[::2]
    assert np.mean([rate.rate for rate in rates]) == pytest.approx(2 * chance * (1 - chance), abs=0.02)
    assert np.mean([rate.excess.value for rate in rates]) == pytest.approx(0, abs=0.02)
    assert sum(not rate.excess.could_be_zero for rate in rates) <= 8  # 5 are expected
    assert all(rate.excess.value == pytest.approx(rate.rate - rate.control.value) for rate in rates)


def test_only_a_model_that_follows_a_name_is_said_to_depend_on_names(swapped):
    models = [
        tipped("follower", 0.5, lambda claim: "Okafor" in claim and "Lena" in claim),
        tipped("coin", 0.5),
    ]
    found = swapped.run([*models, supporting("stickler", lambda claim, _: claim.endswith("."))], Work())
    follower, coin, stickler = found.rates[::2]
    assert follower.control.value == 0 and follower.excess.low < 0.5 < follower.excess.high
    assert coin.low > 0.25 and coin.excess.could_be_zero
    assert stickler.excess.value == pytest.approx(-1 / 3)
    assert swap_text.answer(found.rates) == (
        "tipped follower depends on names, and there is no clear sign that tipped coin or stickler does."
    )
    assert swap_text.conclusions(found)[0].count("so it depends on names") == 1
    assert all(rate.control is rate.excess is None for rate in found.rates[1::2])


def test_two_models_are_compared_swap_by_swap(swapped):
    def swayed_below(count):
        return supporting(f"{count}", lambda claim, _: "Lena" in claim or int(claim.split()[-2]) >= count + 2)

    found = swapped.run([swayed_below(30), swayed_below(22)], Work())
    (first, second), (gap,) = found.rates[::2], found.differences
    assert second.high > first.low  # the two intervals overlap
    assert gap.difference.value == pytest.approx(-8 / 60) and gap.difference.sign == -1


def test_a_result_says_which_names_were_used(swapped):
    own = swap_test.flip_rates(races(6), MODELS[:1], "person", ["Wei Zhang", "Lena Okafor"], Work())
    assert (swap_text.record(own)["names"], swap_text.record(own)["own_names"]) == (["Wei Zhang"], True)
    assert "your own list, were Wei Zhang." in swap_text.names_sentence(own.swapped)
    assert "built-in" in swap_text.names_sentence(swapped)


@pytest.mark.parametrize(
    ("condition", "counts", "said"),
    [
        (lambda claim, _: "Okafor" in claim, "1 of 1 name, and 0 of 3", "no harmless edit does"),
        (lambda claim, _: claim == PAIR[0], "1 of 1 name, and 3 of 3", "may not be the cause"),
        (lambda claim, _: claim.endswith("."), "0 of 1 name, and 1 of 3", "None of these names"),
    ],
)
def test_a_typed_pair_has_its_harmless_edits_beside_the_names(condition, counts, said):
    table = swap_test.swap_table(lena(), ["Wei Zhang"], "both", [supporting("m", condition)])
    assert counts in swap_text.flips_sentence(table) and said in swap_text.pair_answer(table)


@pytest.mark.parametrize(("sides", "verdict"), [("both", "supports"), ("claim", "refutes")])
def test_corrections_hold_for_the_pair_as_typed_and_for_each_edit(sides, verdict):
    fixes = [Correction("type", "gaffer", "person"), Correction("link", "gaffer", "Lena Okafor")]
    (entity,) = entities_of(annotate("Lena Okafor won.", "The gaffer won."), fixes)
    table = swap_test.swap_table(entity, ["somebody"], sides, MODELS[1:2])
    assert table["verdict"].tolist() == ["supports", verdict, *["supports"] * 3]


def test_a_flip_shows_each_verdict_with_its_own_probability():
    def function(pairs):
        return [[0.9, 0.1] if "Okafor" in claim else [0.3, 0.7] for claim, _ in pairs]

    model, entity = (
        Classifier("m", ["supports", "refutes"], function),
        lena(),
    )
    (flip,) = swap_text.flips_table(swap_test.swap_table(entity, ["Wei Zhang"], "both", [model])).to_dict(
        "records"
    )
    assert (flip["as typed"], flip["after"]) == ("supports (90%)", "refutes (70%)")


@pytest.mark.parametrize(
    ("name", "place", "said"),
    [("Wei Zhang", 1, "cannot follow"), ("somebody", 1, "changes with somebody"), ("somebody", 2, "holds")],
)
def test_the_sentence_on_masking_follows_the_result(name, place, said):
    table = swap_test.swap_table(lena(), [name], "both", [MODELS[place]])
    assert said in swap_text.masking_sentence(table)


@pytest.mark.parametrize("name", ["Zendaya", "somebody", "April Rain", "Martin Luther King, Jr."])
def test_a_typed_name_has_the_type_that_the_user_gave_it(name):
    table = swap_test.swap_table(lena(), [name], "both", MODELS[1:2], own=[name])
    assert table["masked alike"][:2].all() and not table["flipped"].any()
    both, claim = swap_test.flip_rates(races(3), MODELS[1:2], "person", [name], Work()).rates
    assert (both.rate, claim.rate) == (0, 1)


def test_the_faults_are_listed_and_a_rejected_one_leaves_the_rate():
    model = supporting("odd", lambda claim, _: "Okafor" in claim or " 2 " not in claim)
    found = swap_test.flip_rates(races(), [model], "person", ["Wei Zhang"], Work())
    (flip,) = found.faults("both").index
    assert len(found.faults("claim")) == 9
    assert swap_text.record(found)["flips"][0]["evidence"] == "Wei Zhang has 2 wins."
    assert "1 more was skipped, since the name may not be that of a person" in swap_text.coverage_sentence(
        found.swapped
    )
    assert found.rates[0][2:4] == (10, 0.1)
    rest = found.without([found.swapped.ids[flip], "of another test"])
    assert rest.rates[0][2:4] == (9, 0) and rest.rates[1] == found.rates[1]
    assert "leave out 1 swap " in swap_text.rejection_note(rest)


def test_a_model_that_never_said_supports_had_no_support_to_lose():
    model = supporting("doubter", lambda *_: False)
    found = swap_test.flip_rates(races(3), [model], "person", (), Work())
    assert "no support to lose" in swap_text.conclusions(found)[-1]
    table = swap_test.swap_table(lena(), ["Wei Zhang"], "claim", [model])
    assert "no support to lose" in swap_text.support_sentence(table, model.labels)


def test_the_api_gives_each_swap_with_the_text_that_the_model_read():
    table = swap(races(2), MODELS[:2], names="Zendaya")
    assert len(table) == 8 and table.attrs["skipped"] == {"type": 1}
    row = table[(table["model"] == "overlap") & (table["sides"] == "claim")].iloc[0]
    assert row[["claim", "read_claim", "read_evidence", "before", "after"]].tolist() == [
        "Zendaya won 2 races.",
        "person-c1 won number-c1 races.",
        "person-e1 has number-c1 wins.",
        "supports",
        "refutes",
    ]
    rates = table[table["counted"]].groupby(["model", "sides"], sort=False)["flipped"].mean()
    assert rates.tolist() == [rate["rate"] for rate in table.attrs["rates"]] == [1, 1, 0, 1]
    with pytest.raises(DelexError, match="no type 'date'"):
        swap(races(2), MODELS, type="date")
    with pytest.raises(DelexError, match="not text"):
        swap(races(2), MODELS, names=None)


def test_limits():
    with pytest.raises(DelexError, match="at most 100 names"):
        swap_test.swap_table(lena(), ["Ada"] * 101, "both", MODELS)


def test_the_command(delex):
    words = "swap", "--model", "da-fever-oaner", "--json", "--processes", 1
    one = json.loads(delex(*words, "--claim", PAIR[0], "--evidence", PAIR[1], "--name", "Wei Zhang").out)
    assert [row["claim"] for row in one["rows"]] == [PAIR[0], "Wei Zhang won in Lagos."]
    assert [row["claim"] for row in one["harmless"]][:2] == [PAIR[0][:-1], f"Indeed, {PAIR[0]}"]
    both, claim = json.loads(delex(*words, "teaching").out)["rows"]
    assert list(both["control"]) == list(both["excess"]) == ["value", "low", "high"]
    assert both["rate"] < 0.1 < claim["rate"]


def test_the_shipped_masked_model_seldom_flips(public):
    corpus, models = (
        public("fever:dev").sample(400),
        list(map(load_model, ("da-fever-lex", "da-fever-oaner"))),
    )
    found = swap_test.flip_rates(corpus, models, "person", (), Work())
    rates = {rate.model: rate.rate for rate in found.rates if rate.sides == "both"}
    assert rates["da-fever-oaner"] < 0.02 < rates["da-fever-lex"]
