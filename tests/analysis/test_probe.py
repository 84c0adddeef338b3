import csv
import json
import zlib

import numpy as np
import pytest

from delex import Classifier
from delex.analysis.probing import summaries
from delex.analysis.probing.effects import FALSE_ALARMS, Falls, effect, verdict
from delex.analysis.probing.findings import run_probe
from delex.analysis.probing.plan import plan_probe
from delex.corpora.corpus import Corpus, Row
from delex.corpora.pairs import Pair
from delex.language.annotation import annotate
from delex.language.bulk import Work
from delex.perturbation.term_edits import edited
from delex.terms.extraction import Term

LABELS = ["supports", "refutes"]
ADVERBS = "quietly quickly gladly calmly slowly proudly briefly openly".split()
NAMES = ["Anna Berg", "Tom Reed", "Lucy Hale", "Omar Aziz", "Nina Roth", "Paul Kent"]
MODEL = """
import delex
def judge(pairs):
    return [[0.2, 0.8] if "reportedly" in claim or "Clinton" in claim else [0.6, 0.4] for claim, _ in pairs]
model = delex.Classifier("planted", ["supports", "refutes"], judge)
"""


def planted_pairs():
    """Two adverbs lean alike to refutes, and so do two names. No other term leans."""
    random, pairs = np.random.default_rng(0), []
    for n in range(192):
        name, adverb, label = NAMES[n // 2 % 6], ADVERBS[n // 12 % 8], LABELS[n % 2]
        if n >= 96:
            label = "supports" if n % 16 == 0 or n >= 160 else "refutes"
            adverb, name = [
                ("reportedly", name),
                ("allegedly", name),
                (ADVERBS[n % 8], "Hillary Clinton"),
                (ADVERBS[n % 8], "Angela Merkel"),
                *[(ADVERBS[n % 8], name)] * 2,
            ][(n - 96) // 16]
        thing = random.choice("house bridge school garden tower museum".split())
        pairs.append(
            Pair(f"{name} {adverb} visited the {thing} at gate {n}.", f"{name} saw gate {n}.", label)
        )
    return pairs


@pytest.fixture(scope="module")
def work():
    return Work()


@pytest.fixture(scope="module")
def plan(work):
    corpus = Corpus("planted", [Row(pair, {}) for pair in planted_pairs()])
    return plan_probe(corpus, [], work, terms=["reportedly", "Allegedly", "clinton", "Angela  Merkel"])


@pytest.fixture
def file(write):
    rows = [f"{pair.claim},{pair.evidence},{pair.label}" for pair in planted_pairs()]
    return write("planted.csv", "\n".join(["claim,evidence,label", *rows]))


def probed(plan, work, refutes, masking="lex"):
    model = Classifier("m", LABELS, lambda pairs: [[1 - (p := refutes(*pair)), p] for pair in pairs], masking)
    return run_probe(plan, [model], work)


def verdicts(probe):
    return {row["term"]: row["verdict"] for row in summaries.record(probe)["rows"]}


def noise(text, seed=0):
    return np.random.default_rng([seed, zlib.crc32(text.encode())]).uniform(-1, 1)


def test_of_terms_that_lean_alike_it_names_the_used_and_clears_the_others(plan, work):
    probe = probed(
        plan,
        work,
        lambda claim, _: 0.3 + 0.4 * ("reportedly" in claim or "Clinton" in claim) + noise(claim) / 200,
    )
    assert verdicts(probe) == {
        "reportedly": "used",
        "allegedly": "not used",
        "Clinton": "used",
        "Angela Merkel": "not used",
    }
    row = summaries.record(probe)["rows"][0]
    assert (row["label"], row["pairs"], row["lean"]["source"]) == ("refutes", 16, "file")
    assert row["effect"]["low"] < 0.4 < row["effect"]["high"]
    assert [(each["pairs"], each["value"]) for each in row["accuracy"].values()] == [(15, 1), (1, 0)]
    assert set(row["controls"]) == set(ADVERBS)
    assert "It does not use “allegedly” and “Angela Merkel”" in summaries.conclusions(probe)[0]


def test_what_any_deletion_does_is_no_effect(plan, work):
    probe = probed(plan, work, lambda claim, _: len(claim.split()) / 15)
    assert set(verdicts(probe).values()) == {"not used"}


def test_an_edit_that_only_unsettles_a_right_answer_is_no_effect(plan, work):
    """The term's pairs are nearly all refuted, and a control's half, so their labels must be matched."""
    gold = {pair.claim: pair.label for pair in plan.corpus.pairs}
    probe = probed(plan, work, lambda claim, _: {"refutes": 0.9, "supports": 0.1, None: 0.5}[gold.get(claim)])
    assert "used" not in verdicts(probe).values()


def test_a_masked_model_scores_zero_on_names_and_is_said_to(plan, work):
    probe = probed(plan, work, lambda claim, _: 0.3 + 0.4 * ("Clinton" in claim), "oaner")
    row = summaries.record(probe)["rows"][2]
    assert (row["masked"], row["effect"]["value"]) == (True, 0)
    assert any("by construction" in note for note in summaries.limits(probe))


def test_false_alarms_stay_at_the_stated_rate_where_every_word_moves_the_model_a_little(plan, work):
    def alarms(seed):
        weights = {}

        def refutes(claim, _):
            words = [weights.get(w) or weights.setdefault(w, noise(w, seed)) for w in claim.split()]
            return 1 / (1 + np.exp(-sum(words) / 3))

        return "used" in verdicts(probed(plan, work, refutes)).values()

    assert sum(map(alarms, range(20))) <= 20 * FALSE_ALARMS


def test_intervals_hold_for_all_terms_together_when_pairs_come_in_groups():
    random = np.random.default_rng(0)

    def falls(groups):
        ids = np.repeat(random.choice(500, groups, replace=False), 3)
        values = random.normal(0, 0.05) + np.repeat(random.normal(0, 0.1, groups), 3)
        return Falls(values, ids, np.ones(len(ids)))

    found = [effect(falls(12), [falls(4) for _ in range(8)], 1) for _ in range(200)]
    assert 0.01 <= np.mean([not each.could_be_zero for each in found]) <= 0.08
    own, controls = falls(12), [falls(4) for _ in range(8)]
    assert effect(own, controls, 10).high > effect(own, controls, 1).high
    assert verdict(effect(Falls(np.ones(9), np.arange(9) % 4, np.ones(9)), controls, 1)) == "unclear"


@pytest.mark.parametrize(
    ("term", "claim", "expected"),
    [
        (Term("word", "reportedly"), "Reportedly, the dog left.", "The dog left."),
        (Term("word", "art"), "The art dealer sold art, and a cart.", "The dealer sold, and a cart."),
        (Term("word", "n't"), "The dog didn’t leave.", "The dog did leave."),
        (Term("phrase", "at least one"), "It won At  least one prize.", "It won prize."),
        (Term("phrase", "a (b)"), "It won a (b) prize.", "It won prize."),
        (Term("entity", "1999", "date"), "It rained in 1999.", "It rained in."),
        (Term("word", "rain"), "rain", None),
    ],
)
def test_a_deletion_leaves_the_rest_as_it_was(term, claim, expected):
    found = edited(annotate(claim, claim), term, "claim", frozenset(), 0)
    assert found == ([Pair(expected, claim)] if expected else [])


def test_a_name_goes_on_both_sides_and_two_bearers_stay_two():
    pair = annotate("Hillary Clinton met Bill Clinton.", "Bill Clinton saw Hillary Clinton in Oslo.")
    found = edited(pair, Term("entity", "Clinton", "person"), "claim", frozenset({"amara okafor"}), 0)
    assert len(set(found)) == 3
    assert found[0] == Pair("Wei Zhang met Priya Sharma.", "Priya Sharma saw Wei Zhang in Oslo.")


def test_the_command_takes_the_strongest_terms_and_says_where_leans_are_from(delex, file, write):
    model = f"py:{write('mine.py', MODEL)}:model"
    found = json.loads(delex("probe", file, "--model", model, "--json", "--processes", 1).out)
    rows = {row["term"]: row["verdict"] for row in found["rows"]}
    assert (rows["reportedly"], rows["allegedly"]) == ("used", "not used")
    assert (rows["Hillary Clinton"], rows["Angela Merkel"]) == ("used", "not used")
    assert "the probed file" in found["leans"]

    flipped = write(
        "train.csv",
        file.read_text().replace("supports", "x").replace("refutes", "supports").replace(",x", ",refutes"),
    )
    flags = "--term", "reportedly", "--json", "--processes", 1
    (row,) = json.loads(delex("probe", file, "--model", model, "--train", flipped, *flags).out)["rows"]
    assert (row["label"], row["lean"]["source"], row["verdict"]) == ("supports", "train", "unclear")
    assert row["effect"]["value"] == pytest.approx(-0.4)
    ran = delex("probe", file, "--model", model, "--term", "zebra", "--processes", 1)
    assert (ran.code, "“zebra”" in ran.err) == (2, True)


def test_negation_is_marked_and_a_shipped_model_brings_its_own_leans(delex):
    flags = "--term", "not", "--json", "--processes", 1
    found = json.loads(delex("probe", "teaching", "--model", "da-fever-lex", *flags).out)
    assert [(row["label"], row["changes_meaning"], row["lean"]["source"]) for row in found["rows"]] == [
        ("refutes", True, "model")
    ]
    assert any("can change the right answer" in note for note in found["notes"])


def answer(pairs, write, name="answers.jsonl"):
    """As the planted model would, in another order."""
    rows = []
    for row in csv.DictReader(pairs.read_text("utf-8-sig").splitlines()):
        p = 0.8 if "reportedly" in row["claim"] or "Clinton" in row["claim"] else 0.4
        rows.append(
            {
                "id": row["id"],
                "prediction": LABELS[p > 0.5],
                "probabilities": {"supports": 1 - p, "refutes": p},
            }
        )
    return write(name, "\n".join(map(json.dumps, reversed(rows))))


@pytest.mark.parametrize("command", [["probe", "--term", "reportedly", "--term", "Clinton"], ["swap"]])
def test_a_model_that_runs_elsewhere_gets_the_same_result(delex, file, write, tmp_path, command):
    words = *command, file, "--json", "--processes", 1
    assert delex(*words, "--write-pairs", tmp_path / "edits.csv").code == 0
    answers = answer(tmp_path / "edits.csv", write)
    both = delex(*words, "--model", f"py:{write('mine.py', MODEL)}:model", "--read-predictions", answers)
    rows = [
        {key: value for key, value in row.items() if key != "model"} for row in json.loads(both.out)["rows"]
    ]
    assert rows[:2] == rows[2:] and len(rows) == 4

    short = write("short.jsonl", answers.read_text().partition("\n")[2])
    ran = delex(*words, "--read-predictions", short)
    assert (ran.code, "no prediction for 1 of" in ran.err) == (2, True)
    assert delex(*words, "--write-pairs", file).code == 2


def test_one_pairs_swaps_can_be_answered_elsewhere(delex, write, tmp_path):
    words = "swap", "--claim", "Tom Reed won.", "--evidence", "Reed won.", "--name", "Bill Clinton", "--json"
    delex(*words, "--write-pairs", tmp_path / "edits.csv")
    rows = json.loads(delex(*words, "--read-predictions", answer(tmp_path / "edits.csv", write)).out)["rows"]
    assert [(row["verdict"], row["flipped"]) for row in rows] == [("supports", False), ("refutes", True)]


def test_a_file_of_predictions_gives_the_accuracies_alone(delex, file, write):
    answers = write("answers.csv", "\n".join(["prediction", *["refutes"] * 192]))
    flags = "--term", "allegedly", "--processes", 1
    (row,) = json.loads(delex("probe", file, "--model", answers, *flags, "--json").out)["rows"]
    assert (row["effect"]["value"], row["verdict"]) == (None, None)
    assert [(each["pairs"], each["value"]) for each in row["accuracy"].values()] == [(15, 1), (1, 0)]
    assert "answered no edited pair" in delex("probe", file, "--model", answers, *flags).out


def test_importance_over_a_corpus_has_a_command(delex, file, write):
    model = f"py:{write('mine.py', MODEL)}:model"
    found = json.loads(
        delex("importance", file, "--model", model, "--rows", 40, "--json", "--processes", 1).out
    )
    assert {row["term"] for row in found["terms"] if row["importance"]} == {"reportedly", "Clinton"}
    assert sum(row["importance"] for row in found["kinds"]) == pytest.approx(1)
