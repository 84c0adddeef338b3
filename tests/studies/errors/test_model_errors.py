"""One model's errors, on simulated answers whose faults are known."""

import json

import numpy as np
import pandas as pd
import pytest

import delex as library
from delex import Classifier
from delex.corpora.corpus import Corpus, Row
from delex.corpora.label_alignment import align
from delex.corpora.pairs import Pair
from delex.language.bulk import Work
from delex.nli.identity import Identity
from delex.scoring.evaluation import Evaluation, Scoreboard, score_models
from delex.statistics import best_weights
from delex.studies.errors.display import case_markup, model_errors
from delex.studies.errors.model_errors import ModelErrors
from delex.studies.errors.paired_predictions import PairedPredictions
from delex.studies.errors.slices import NEGATIONS, NO_TAG, SliceFeatures

LABELS = ["supports", "refutes", "neutral"]


def simulated(groups, seed, weights=(1, 1, 1), skill=1.2, prior=(1 / 3,) * 3, blind_to=None):
    """The analysis of a model whose probabilities are the true ones times `weights`, and the errors that those add.

    The pairs of a group share their evidence and much of their luck. On the topic `blind_to`, it reads noise.
    """
    random = np.random.default_rng(seed)
    group = np.repeat(np.arange(groups), random.geometric(1 / 3, groups))
    gold, topic = random.choice(3, len(group), p=prior), random.integers(0, 4, groups)[group]
    noise = 0.6 * random.normal(size=(groups, 3))[group] + 0.8 * random.normal(size=(len(group), 3))
    true = np.exp(skill * (skill * np.eye(3)[gold] * (topic != blind_to)[:, None] + noise)) * prior
    given = true * weights / (true @ weights)[:, None]
    rows = [
        Row(Pair(f"Claim {n}.", f"Text {each}.", LABELS[gold[n]]), {"topic": f"t{topic[n]}"})
        for n, each in enumerate(group)
    ]
    corpus, alignment = Corpus("simulated", rows), align(dict(zip(LABELS, LABELS, strict=True)), LABELS)
    evaluation = Evaluation(Identity("m"), corpus, alignment, alignment.decide(given), probabilities=given)
    table = pd.DataFrame({"overlap": NO_TAG, "negation": NEGATIONS[0], "length": [6] * len(rows)})
    paired = PairedPredictions(Scoreboard.of(corpus, [evaluation]), SliceFeatures(table, {}))
    added = int((true.argmax(1) == gold).sum() - (given.argmax(1) == gold).sum())
    return ModelErrors(paired, None), added


def test_a_shift_finds_the_planted_weight_and_removes_the_errors_that_it_added():
    found, added = simulated(2000, 0, weights=(1, 1, 12))
    shift = found.shift
    assert shift.removed - shift.added == pytest.approx(added, rel=0.08)
    assert shift.weights["neutral"] == pytest.approx(1 / 12, rel=0.35)
    assert min(shift.weights["supports"], shift.weights["refutes"]) > 0.7
    answered = np.mean(found.evaluation.predicted == 2)
    assert model_errors.headline(found) == (
        f"m answers “neutral” on {answered:.0%} of pairs, where that is the right answer for 33%."
    )
    assert "is clearly better than always answering" in model_errors.shift_sentence(found)


def test_the_interval_of_a_shift_holds_the_true_gain():
    large, added = simulated(20_000, 0, weights=(1, 1, 12))
    truth = added / len(large.paired.corpus)
    gains = [simulated(100, seed, weights=(1, 1, 12))[0].shift.gain for seed in range(100)]
    assert np.mean([each.low <= truth <= each.high for each in gains]) >= 0.88
    assert np.mean([each.sign > 0 for each in gains]) >= 0.8


def test_a_model_with_the_right_thresholds_gains_nothing_out_of_fold_though_it_would_in_fold():
    found = [simulated(40, seed)[0] for seed in range(100)]
    assert np.mean([each.shift.gain.sign > 0 for each in found]) <= 0.05
    assert np.mean([each.shift.gain.value for each in found]) < 0
    assert np.mean([any(use.excess.sign for use in each.labels) for each in found]) <= 0.08

    def in_fold(each):
        weighted = each.evaluation.probabilities * list(each.shift.weights.values())
        return (weighted.argmax(1) == each.evaluation.gold).mean() - each.evaluation.is_right.mean()

    assert np.mean(list(map(in_fold, found))) > 0.02


def test_a_shift_that_only_learns_the_commonest_label_says_so():
    found, _ = simulated(300, 0, weights=(1 / 0.8, 10, 10), skill=0.01, prior=(0.8, 0.1, 0.1))
    assert found.shift.gain.value > 0.3
    assert "not clearly better than always answering “supports”" in model_errors.shift_sentence(found)


def test_a_label_of_no_probability_is_never_chosen():
    probabilities = np.array([[0.9, 0.1, 0], [0.8, 0.2, 0], [0.6, 0.4, 0], [1, 0, 0]])
    weights = best_weights(probabilities, np.array([0, 1, 1, 2]))
    assert (probabilities * weights).argmax(1).tolist() == [0, 1, 1, 0]


def test_the_largest_finding_leads():
    weak, _ = simulated(1000, 0, weights=(1, 1, 1.5), skill=2.5, blind_to=2)
    assert weak.labels[2].excess.sign > 0
    assert "pairs whose topic is “t2”" in model_errors.headline(weak)
    plain, _ = simulated(60, 1)
    assert plain.largest is None
    assert "commonest error" in model_errors.headline(plain) or "as common" in model_errors.headline(plain)


def test_the_command_and_python_give_every_error_of_a_file_of_predictions(delex, write):
    gold, said = "aaaabbbc", "aabbbbaa"
    rows = "".join(f"r{n},Claim {n}.,Text {n}.,{label}\n" for n, label in enumerate(gold))
    pairs = write("pairs.csv", f"id,claim,evidence,label\n{rows}")
    answers = write("run.csv", "id,guess\n" + "".join(f"r{n},{label}\n" for n, label in enumerate(said)))
    words = "errors", pairs, "--model", answers, "--prediction-column", "guess", "--processes", 1
    record = json.loads(delex(*words, "--json").out)
    assert [case["id"] for case in record["cases"]] == ["r2", "r3", "r6", "r7"]
    a, b, c = record["labels"]
    assert (a["precision"]["value"], a["recall"]["value"], b["recall"]["value"]) == (0.5, 0.5, 2 / 3)
    assert (c["precision"], c["recall"]["value"], record["threshold_shift"]) == (None, 0, None)
    assert record["main_confusion"] == {"gold": "a", "predicted": "b", "pairs": 2, "ties": 0}
    printed = delex(*words).out
    assert printed.startswith("In 2 of its 4 errors, run.csv says “b” where the right answer is “a”")
    assert "needs a probability for each label" in printed
    in_order = sorted(record["cases"], key=lambda case: case["sample_order"])
    assert [line[:2] for line in printed.splitlines() if "it says" in line] == [c["id"] for c in in_order]

    frame = library.compare(pairs, pd.DataFrame({"prediction": list(said)}))
    assert (frame.index.tolist(), frame.attrs["labels"]) == ([2, 3, 6, 7], record["labels"])
    assert library.compare(pairs, pd.DataFrame({"prediction": list(gold)})).empty


def test_a_case_shows_the_text_that_each_model_read():
    corpus = Corpus("one", [Row(Pair("Lena Okafor won <b>.", "It rained. " * 300, "refutes"), {})])
    models = [
        library.load_model("da-fever-oaner"),
        Classifier("whole", LABELS, lambda x: [[1, 0, 0]] * len(x)),
    ]
    board = score_models(models, corpus, Work())
    masked, whole = case_markup.as_read(board, models, 0, Work()).split(">claim</div>")[1:]
    assert ">person-c1</span> won &lt;b&gt;." in masked
    assert "[…]" in masked and masked.count("rained") < 100
    assert "Lena Okafor won" in whole and whole.count("rained") == 300
    alone = score_models(models[:1], corpus, Work())
    assert "Lena Okafor won" in case_markup.as_read(alone, models[:1], 0, Work()).split("<details")[1]
