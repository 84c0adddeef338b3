import json

import numpy as np

from delex.corpora.corpus import Corpus, Row
from delex.corpora.pairs import Pair
from delex.scoring.evaluation import hard_subset

# "never" gives the label away, except in every tenth pair.
ODD = np.arange(200) % 20 < 2
PAIRS = [
    Pair(f"Item {n} {('always', 'never')[n % 2]} works.", f"Note {n}.", ("supports", "refutes")[n % 2 ^ odd])
    for n, odd in enumerate(ODD.tolist())
]


def hard(pairs):
    return hard_subset(Corpus("pairs", [Row(pair, {}) for pair in pairs]))


def test_the_hard_rows_are_those_where_the_claim_misleads():
    assert hard(PAIRS).corpus.pairs == [pair for pair, odd in zip(PAIRS, ODD, strict=True) if odd]


def test_a_claim_is_never_judged_by_its_own_group():
    labels = np.random.default_rng(0).choice(["a", "b"], 100)
    pairs = [Pair(f"word{n}", f"Note {n}, {k}.", label) for n, label in enumerate(labels) for k in range(10)]
    assert hard(pairs).claim_only_accuracy < 0.65


def evaluated(delex, write, pairs, *flags):
    rows = (f"{pair.claim},{pair.evidence},{pair.label}" for pair in pairs)
    file = write("pairs.csv", "\n".join(["claim,evidence,label", *rows]))
    answers = {
        "shortcut": ["refutes" if "never" in pair.claim else "supports" for pair in pairs],
        "reader": [pair.label for pair in pairs],
    }
    files = (write(f"{name}.csv", "\n".join(["prediction", *each])) for name, each in answers.items())
    return delex("evaluate", file, *(word for each in files for word in ("--model", each)), *flags).out


def test_evaluate_scores_the_hard_subset(delex, write):
    record = json.loads(evaluated(delex, write, PAIRS, "--json"))
    assert record["hard_subset"] == {"rows": 20, "claim_only_accuracy": 0.9, "beats_chance": True}
    assert [(each["accuracy"], each["hard"]["accuracy"]) for each in record["models"]] == [(0.9, 0), (1, 1)]
    lines = evaluated(delex, write, PAIRS).splitlines()
    assert "accuracy on hard subset" in lines[1]
    assert list(map(float, lines[2].split()[-3:])) == [90, 90, 0]
    assert lines[5].split()[-1] == "50.0"
    assert "the 20 of 200 rows" in lines[7]


def test_evaluate_says_why_there_is_none(delex, write):
    easy = [pair for pair, odd in zip(PAIRS, ODD, strict=True) if not odd]
    for pairs, said in ((easy, "is empty"), (PAIRS[:4], "There is no hard subset")):
        assert said in evaluated(delex, write, pairs)
        assert json.loads(evaluated(delex, write, pairs, "--json"))["models"][0]["hard"] is None


def test_only_the_json_keeps_a_subset_that_is_chance(delex, write):
    labels = np.random.default_rng(0).choice(["supports", "refutes"], 200)
    pairs = [Pair(f"Item {n} works.", f"Note {n}.", label) for n, label in enumerate(labels)]
    printed, record = evaluated(delex, write, pairs), json.loads(evaluated(delex, write, pairs, "--json"))
    assert "accuracy on hard subset" not in printed
    assert "No hard subset is shown" in printed
    assert not record["hard_subset"]["beats_chance"]
    assert record["models"][1]["hard"] == {
        "rows": record["hard_subset"]["rows"],
        "accuracy": 1,
        "macro_f1": 1,
    }
