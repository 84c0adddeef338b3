import csv
import json
import zlib

import numpy as np
import pandas as pd
import pytest

import delex as library
from delex import Classifier
from delex.corpora.corpus import Corpus, Row
from delex.corpora.pairs import Pair
from delex.language.bulk import Work
from delex.nli.loading import with_meanings
from delex.nli.persistence import shipped_counts
from delex.statistics import FALSE_ALARMS
from delex.studies.probe import wording as probe_text
from delex.studies.probe.findings import run_probe
from delex.studies.probe.plan import plan_probe
from delex.terms.bias_significance import ranked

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


def corpus_of(pairs):
    return Corpus("planted", [Row(pair, {}) for pair in pairs])


@pytest.fixture(scope="module")
def work():
    return Work()


@pytest.fixture(scope="module")
def plan(work):
    return plan_probe(
        corpus_of(planted_pairs()), [], work, terms=["reportedly", "Allegedly", "clinton", "Angela  Merkel"]
    )


@pytest.fixture
def file(write):
    rows = [f"{pair.claim},{pair.evidence},{pair.label}" for pair in planted_pairs()]
    return write("planted.csv", "\n".join(["claim,evidence,label", *rows]))


def probed(plan, work, refutes, masking="lex"):
    model = Classifier("m", LABELS, lambda pairs: [[1 - (p := refutes(*pair)), p] for pair in pairs], masking)
    return run_probe(plan, [model], work)


def verdicts(probe):
    return {row["term"]: row["verdict"] for row in probe_text.record(probe)["rows"]}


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
    row = probe_text.record(probe)["rows"][0]
    assert (row["label"], row["pairs"], row["lean"]["source"]) == ("refutes", 16, "file")
    assert row["effect"]["low"] < 0.4 < row["effect"]["high"]
    assert [(each["pairs"], each["value"]) for each in row["accuracy"].values()] == [(15, 1), (1, 0)]
    assert set(row["controls"]) == set(ADVERBS)
    said = "no effect of “allegedly” and “Angela Merkel”, but one of up to 14 points could have been missed."
    assert said in probe_text.conclusions(probe)[0]
    assert 0.13 < probe.findings[1].effect.high < 0.14


def test_the_output_that_is_measured_is_the_one_that_the_user_named(plan, work):
    misnamed = Classifier(
        "m", ["contradiction", "entailment"], lambda ps: np.eye(2)[[int("reportedly" in c) for c, _ in ps]]
    )
    model = with_meanings(misnamed, (("contradiction", "supports"), ("entailment", "refutes")))
    assert run_probe(plan, [model], work).findings[0].effect.value == 1


def test_what_any_added_word_does_is_no_effect(plan, work):
    probe = probed(plan, work, lambda claim, _: len(claim.split()) / 15)
    assert set(verdicts(probe).values()) == {"not used"}


def test_an_edit_that_only_unsettles_a_right_answer_is_no_effect(plan, work):
    """Any edit moves this model toward the term's label, in the pairs that have another."""
    gold = {pair.claim: pair.label for pair in plan.corpus.pairs}
    probe = probed(plan, work, lambda claim, _: {"refutes": 0.9, "supports": 0.1, None: 0.5}[gold.get(claim)])
    assert "used" not in verdicts(probe).values()


def test_a_masked_model_scores_zero_on_names_and_is_said_to(plan, work):
    probe = probed(plan, work, lambda claim, _: 0.3 + 0.4 * ("Clinton" in claim), "oaner")
    row = probe_text.record(probe)["rows"][2]
    assert (row["masked"], row["effect"]["value"]) == (True, 0)
    assert any("by construction" in note for note in probe_text.limits(probe))


def test_false_alarms_stay_at_the_stated_rate_where_every_word_moves_the_model_a_little(plan, work):
    def alarms(seed):
        weights = {}

        def refutes(claim, _):
            words = [weights.get(w) or weights.setdefault(w, noise(w, seed)) for w in claim.split()]
            return 1 / (1 + np.exp(-sum(words) / 3))

        return "used" in verdicts(probed(plan, work, refutes)).values()

    assert sum(map(alarms, range(20))) <= 20 * FALSE_ALARMS


@pytest.mark.parametrize("phrase", ["by all accounts", "so the old records say"])
def test_a_phrase_is_found_where_its_own_pairs_are_refuted_anyway(work, phrase):
    """The model is right on every pair but those with the phrase, so deleting it would change one answer in ten."""
    pairs = []
    for n in range(360):
        ending = {0: f", {phrase}", 1: ", in most respects"}.get(n // 30, "")
        is_refuted = n % 10 > 0 if ending else n % 5 < 2
        claim = f"{NAMES[n % 6]} {ADVERBS[n // 6 % 8]} walked to gate {n}{ending}."
        pairs.append(Pair(claim, f"Gate {n} was {'shut' if is_refuted else 'open'}.", LABELS[is_refuted]))
    plan = plan_probe(corpus_of(pairs), [], work)
    probe = probed(plan, work, lambda claim, evidence: float(phrase in claim or "shut" in evidence))
    found = {each.trial.target.wording: each.verdict for each in probe.findings}
    assert (found.pop(phrase), found.pop("in most respects")) == ("used", "not used")
    assert (
        found.pop("Gate", None) is None
    )  # now and then the tagger takes it for a place, which gets no verdict
    assert set(found.values()) <= {"not used"}
    assert {pairs[edit.source].label for edit in plan.edited.edits} == {"supports"}
    assert any("all of that was put in" in note for note in probe_text.limits(probe)) == (
        phrase.count(" ") > 2
    )


def test_a_name_with_a_strong_lean_comes_before_a_common_word_with_a_slight_one(work):
    pairs = [Pair(f"Hillary Clinton won race {n}.", f"Race {n} ended.", "refutes") for n in range(20)]
    for n in range(20, 620):
        verb, share = ("is", 13) if n < 320 else ("was", 7)
        pairs.append(Pair(f"Gate {n} {verb}.", f"Race {n} ended.", LABELS[n % 20 < share]))
    trials = plan_probe(corpus_of(pairs), [], work, most_pairs=5).trials
    terms = [trial.target.term.text for trial in trials]
    assert terms[0] == "Hillary Clinton" and "is" in terms
    assert all(trial.target.lean["significant"] for trial in trials)


def test_where_no_term_leans_it_says_so_and_stops(delex, write, tmp_path, plan, work):
    rows = [f"{pair.claim},{pair.evidence},{pair.label}" for pair in planted_pairs()[:48]]
    words = "probe", write("even.csv", "\n".join(["claim,evidence,label", *rows])), "--processes", 1
    ran = delex(*words, "--model", "da-fever-lex", "--train", words[1])
    assert (ran.code, "No term was probed" in ran.out, "unclear" in ran.out) == (0, True, False)
    assert "No term was probed" in delex(*words, "--write-pairs", tmp_path / "edits.csv").out
    assert not (tmp_path / "edits.csv").exists()
    empty = library.probe(words[1], "da-fever-lex", train=words[1])
    row = probe_text.record(probed(plan, work, lambda *_: 0.5))["rows"][:1]
    assert (len(empty), list(empty)) == (0, list(pd.json_normalize(row, sep="_")))


def test_a_name_that_leans_in_either_corpus_is_no_control_and_one_that_is_absent_can_be_probed(plan, work):
    counts = shipped_counts("fever")

    def controls(pairs):
        (trial,) = plan_probe(corpus_of(pairs), [], work, counts, ["Barack Obama"], most_pairs=5).trials
        assert (len(trial.target.places), len(trial.edits), len(trial.controls)) == (0, 5, 8)
        return list(trial.controls)

    name = controls(plan.corpus.pairs)[0]
    leaning = [Pair(f"{name} won race {n}.", f"Race {n} ended.", "refutes") for n in range(12)]
    assert name not in controls([*plan.corpus.pairs, *leaning])


def test_the_command_takes_the_strongest_terms_and_says_where_leans_are_from(delex, file, write):
    model = f"py:{write('mine.py', MODEL)}:model"
    found = json.loads(delex("probe", file, "--model", model, "--json", "--processes", 1).out)
    rows = {row["term"]: row["verdict"] for row in found["rows"]}
    assert (rows["reportedly"], rows["allegedly"]) == ("used", "not used")
    assert (rows["Hillary Clinton"], rows["Angela Merkel"]) == ("used", "not used")
    assert "the corpus that was probed" in found["leans"]

    flipped = write(
        "train.csv",
        file.read_text().replace("supports", "x").replace("refutes", "supports").replace(",x", ",refutes"),
    )
    flags = "--term", "reportedly", "--json", "--processes", 1
    (row,) = json.loads(delex("probe", file, "--model", model, "--train", flipped, *flags).out)["rows"]
    assert (row["label"], row["lean"]["source"], row["verdict"]) == ("supports", "train", "unclear")
    assert row["effect"]["high"] < -0.15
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


@pytest.mark.parametrize("command", [["probe", "--term", "Clinton", "--pairs-per-term", 5], ["swap"]])
def test_pairs_that_a_model_read_in_part_are_counted_and_said(delex, write, command):
    rows = [
        f"{pair.claim},{pair.evidence}{' It rained.' * 200},{pair.label}"
        for pair in planted_pairs()[120:144:2]
    ]
    file = write("long.csv", "\n".join(["claim,evidence,label", *rows]))
    ran = delex(*command, file, "--model", "da-fever-lex", "--json", "--processes", 1)
    (run,) = json.loads(ran.out)["conditions"]["models"]
    assert run["cut"] == run["pairs"] > 12
    assert f"read only a part of {run['cut']} of" in ran.err


@pytest.mark.parametrize(("name", "alike"), [("İstanbul", "Istanbul"), ("ΟΔΟΣ", "οδοσ")])
def test_terms_that_only_one_rule_of_lower_case_tells_apart_are_two_terms(work, name, alike):
    pairs = [
        Pair(f"Gate {n} is open.", f"It is in {(name, alike)[n % 3 > 0]}.", LABELS[n % 2]) for n in range(9)
    ]
    plan = plan_probe(corpus_of(pairs), [], work, terms=[name, alike])
    assert [len(trial.target.places) for trial in plan.trials] == [3, 6]
    assert ranked(plan.leans.counts, ["entity", "word"], "both", search=name)["pairs"].tolist() == [3]
