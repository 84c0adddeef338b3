import json

import pytest

from delex import Classifier, DelexError, load_model, mask
from delex.analysis.evaluation import swap_test
from delex.corpora.corpus import Corpus, Row
from delex.corpora.pairs import Pair
from delex.language.annotation import annotate
from delex.language.bulk import Work
from delex.masking.corrections import Correction
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER
from delex.perturbation import name_swaps
from delex.perturbation.replacement_names import REPLACEMENT_NAMES
from delex.render import swap_text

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


def test_every_mention_is_replaced_in_its_own_form():
    entity = name_swaps.entity_named(mask(*PAIR), "okafor")
    assert entity.swapped("Wei Zhang", "both") == Pair(
        "Wei Zhang won in Lagos.", "Zhang's win in Lagos made Wei famous."
    )
    assert entity.swapped(r"\1 $5", "claim") == Pair(r"\1 $5 won in Lagos.", PAIR[1])
    assert entity.usable(["Ada Lagos", "Wei Zhang"]) == ["Wei Zhang"]


def test_swapped_text_meets_the_recognizer_again():
    table = swap_test.swap_table(
        name_swaps.entity_named(mask(*PAIR), None), ["Wei Zhang", "somebody"], "both", MODELS[1:2]
    )
    assert table["flipped"].tolist() == [False, False, True]
    assert table["masked alike"].tolist() == [True, True, False]


def test_flip_rates_tell_three_kinds_of_model_apart():
    pairs = [Pair(f"Lena Okafor won {n} races.", f"Lena Okafor has {n} wins.") for n in range(2, 12)]
    corpus = Corpus("races", [Row(pair, {}) for pair in (*pairs, Pair("It rained.", "It was wet."))])
    rates = swap_test.flip_rates(corpus, MODELS, "person", ["Wei Zhang"], Work()).rates
    assert [rate.rate for rate in rates] == [1, 1, 0, 1, 0, 0]
    assert {rate.swaps for rate in rates} == {10}
    assert 0.2 < rates[2].high < 0.35


@pytest.mark.parametrize(("sides", "verdict"), [("both", "supports"), ("claim", "refutes")])
def test_corrections_hold_for_the_pair_as_typed_and_for_each_swap(sides, verdict):
    fixes = [Correction("type", "gaffer", "person"), Correction("link", "gaffer", "Lena Okafor")]
    masked = mask_pair(annotate("Lena Okafor won.", "The gaffer won."), OANER, fixes)
    (entity,) = name_swaps.entities_of(masked, fixes)
    table = swap_test.swap_table(entity, ["somebody"], sides, MODELS[1:2])
    assert table["verdict"].tolist() == ["supports", verdict]


def test_a_flip_shows_each_verdict_with_its_own_probability():
    def function(pairs):
        return [[0.9, 0.1] if "Okafor" in claim else [0.3, 0.7] for claim, _ in pairs]

    model, entity = (
        Classifier("m", ["supports", "refutes"], function),
        name_swaps.entity_named(mask(*PAIR), None),
    )
    (flip,) = swap_text.flips_table(swap_test.swap_table(entity, ["Wei Zhang"], "both", [model])).to_dict(
        "records"
    )
    assert (flip["as typed"], flip["with this name"]) == ("supports (90%)", "refutes (70%)")


@pytest.mark.parametrize(
    ("name", "place", "said"),
    [("Wei Zhang", 1, "cannot follow"), ("somebody", 1, "changes with somebody"), ("somebody", 2, "holds")],
)
def test_the_sentence_on_masking_follows_the_result(name, place, said):
    table = swap_test.swap_table(name_swaps.entity_named(mask(*PAIR), None), [name], "both", [MODELS[place]])
    assert said in swap_text.masking_sentence(table)


def test_limits():
    with pytest.raises(DelexError, match="at most 100 names"):
        swap_test.swap_table(name_swaps.entity_named(mask(*PAIR), None), ["Ada"] * 101, "both", MODELS)


def test_the_command(delex):
    words = "swap", "--model", "da-fever-oaner", "--json", "--processes", 1
    one = json.loads(delex(*words, "--claim", PAIR[0], "--evidence", PAIR[1], "--name", "Wei Zhang").out)
    assert [row["claim"] for row in one["rows"]] == [PAIR[0], "Wei Zhang won in Lagos."]
    both, claim = json.loads(delex(*words, "teaching").out)["rows"]
    assert both["rate"] < 0.1 < claim["rate"]


def test_the_shipped_masked_model_seldom_flips(public):
    corpus, models = (
        public("fever:dev").sample(400),
        list(map(load_model, ("da-fever-lex", "da-fever-oaner"))),
    )
    found = swap_test.flip_rates(corpus, models, "person", REPLACEMENT_NAMES["person"], Work())
    rates = {rate.model: rate.rate for rate in found.rates if rate.sides == "both"}
    assert rates["da-fever-oaner"] < 0.02 < rates["da-fever-lex"]
