import json

import numpy as np
import pytest

from delex import DelexError
from delex.corpora.corpus import Corpus, Row
from delex.corpora.label_alignment import align
from delex.corpora.metrics import constant_baselines, scores_of
from delex.corpora.pairs import Pair
from delex.display.conditions import label_rule
from delex.nli.identity import Identity
from delex.scoring.conditions import ModelRun
from delex.scoring.evaluation import Evaluation, gain

NEI = "not enough info"
FEVER = {"agree": "supports", "disagree": "refutes", "discuss": NEI, "unrelated": NEI}
FNC = {label: label for label in FEVER}
MNLI = {label: label for label in ("entailment", "contradiction", "neutral")}


def test_the_fnc_score_matches_the_published_constants():
    baselines = constant_baselines(np.array([1903, 697, 4464, 18349]), list(FNC))
    assert baselines["unrelated"] == pytest.approx(
        {"fnc_score": 0.3937, "accuracy": 0.7220, "macro_f1": 0.210}, abs=5e-4
    )
    assert baselines["unrelated"]["fnc_score"] == round(0.25 * 18349 / 11651.25, 4)
    assert baselines["discuss"]["fnc_score"] == 0.4389


def test_scores_of_a_few_answers():
    found = scores_of(
        ["agree", "agree", "discuss", "unrelated"], ["agree", "discuss", "unrelated", "unrelated"]
    )
    assert found == pytest.approx(
        {"fnc_score": 1.5 / 3.25, "accuracy": 0.5, "macro_f1": (2 / 3 + 0 + 2 / 3) / 3}, abs=1e-4
    )


@pytest.mark.parametrize(
    ("outputs", "labels", "probabilities", "answer", "note"),
    [
        (FEVER, ["supports", "refutes", NEI], [0.4, 0.1, 0.3, 0.2], NEI, ""),
        (FEVER, list(FNC), [0.4, 0.1, 0.3, 0.2], "agree", ""),
        (FEVER, list(FNC), [0.1, 0.1, 0.3, 0.5], "unrelated", ""),
        (FNC, ["supports", "refutes", NEI], [0.4, 0.1, 0.3, 0.2], NEI, "summed"),
        (FEVER, list(MNLI), [0.1, 0.6, 0.2, 0.1], "contradiction", ""),
        (MNLI, list(FNC), [0.2, 0.2, 0.6], NEI, "cannot tell discuss from unrelated"),
        (MNLI, ["entailment", "non-entailment"], [0.4, 0.3, 0.3], "entailment", "count as non-entailment"),
        (MNLI, ["yes", "no"], [0.3, 0.5, 0.2], "no", "count as non-entailment"),
        (MNLI, ["entails", "neutral"], [0.3, 0.5, 0.2], "neutral", "counts as neutral"),
        (FEVER, ["supports", "refutes"], [0.1, 0.2, 0.4, 0.3], "refutes", "set aside"),
        ({"yes": "yes", "no": "no"}, list(MNLI), [0.2, 0.8], "non-entailment", "count as non-entailment"),
        ({"true": "true", "false": "false"}, ["false"], [0.8, 0.2], "true", ""),
    ],
)
def test_alignment(outputs, labels, probabilities, answer, note):
    alignment = align(outputs, labels)
    assert alignment.labels[alignment.decide(np.array([probabilities])).predicted[0]] == answer
    said = label_rule(ModelRun(Identity("m"), 1, 0, label_rules=alignment.rules))
    assert note in said
    assert bool(note) == bool(said)


def test_integer_labels_are_never_guessed():
    with pytest.raises(DelexError, match="label_map"):
        align(MNLI, ["0", "1", "2"])


def paired(evidence_of):
    """200 pairs. The second model mends the first 20, and is otherwise as the first."""
    corpus = Corpus(
        "c",
        [
            Row(Pair(f"claim {n}", evidence_of(n), ["entailment", "neutral"][n >= 190]), {})
            for n in range(200)
        ],
    )
    alignment = align(MNLI, corpus.labels)
    return [
        Evaluation(
            Identity("m"), corpus, alignment, alignment.decide(np.eye(3)[2 * (np.arange(200) < wrong)])
        )
        for wrong in (20, 0)
    ]


def test_intervals_are_paired_and_resample_groups():
    apart = gain(*paired(lambda n: f"evidence {n}"), "accuracy")
    together = gain(*paired(lambda n: f"evidence {n // 20}"), "accuracy")
    assert apart.value == together.value == pytest.approx(0.1)
    assert (apart.low, apart.high) == pytest.approx((0.06, 0.14), abs=0.011)
    assert (apart.could_be_zero, together.could_be_zero) == (False, True)


def test_predict_and_evaluate_agree(delex, write):
    rows = "Oslo is a city.,Oslo is a city.,0\nOslo is not a city.,Oslo is a city.,1\nOslo is big.,Cats purr.,2\nA b.,C d.,-1\n"
    file = write("a.csv", "claim,evidence,label\n" + rows)
    predicted = list(map(json.loads, delex("predict", file, "--model", "da-fever-oaner").out.splitlines()))
    assert (
        [row["prediction"] for row in predicted[:3]]
        == list(predicted[0]["probabilities"])
        == ["supports", "refutes", NEI]
    )
    assert sum(predicted[3]["probabilities"].values()) == pytest.approx(1)

    models = "--model", "da-fever-lex", "--model", "da-fever-oaner"
    assert delex("evaluate", file, *models).code == 2
    mapped = "evaluate", file, *models, "--label-map", "0=entailment,1=contradiction,2=neutral"
    ran = delex(*mapped, "--json")
    record = json.loads(ran.out)
    assert (record["rows"], record["models"][1]["accuracy"]) == (3, 1)
    assert record["models"][1]["baselines"]["neutral"]["accuracy"] == 0.3333
    assert "left out of the scores: 1" in ran.err
    assert "trained on" not in ran.err
    assert "always neutral" in delex(*mapped).out
