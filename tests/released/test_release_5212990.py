"""What release 5212990 wrote still opens whole. These tests stay for good.

Every file in fixtures/ was written by that release, from pairs.csv.
"""

import csv
import hashlib
import json
from dataclasses import asdict
from pathlib import Path

import pytest

import delex as library
from delex.corpora.io.sources import Source
from delex.corpora.loading import load_corpus
from delex.language.annotation import annotate
from delex.language.bulk import Work
from delex.language.tokens import AnnotatedPair, AnnotatedText
from delex.masking.corrections import Correction
from delex.masking.masker import mask_pair
from delex.masking.policy import policy_named
from delex.nli.loading import load_models
from delex.scoring.evaluation import evaluate
from delex.studies.errors.pins import read_saved

FIXTURES = Path(__file__).with_name("fixtures")
PAIR = "Lena Okafor won the race.", "Okafor came first in Lagos in 2019."


def stored(name):
    text = (FIXTURES / name).read_text("utf-8")
    return list(map(json.loads, text.splitlines())) if name.endswith(".jsonl") else json.loads(text)


def as_json(record):
    return json.loads(json.dumps(asdict(record)))


def holds(now, then):
    """Whether every field that was stored is still there, with its value."""
    if isinstance(then, dict):
        return all(name in now and holds(now[name], value) for name, value in then.items())
    return now == then


def test_a_model_folder_opens_whole_and_gives_its_old_probabilities(delex):
    model = library.load_model(FIXTURES / "model")
    assert holds(as_json(model.card), stored("model/card.json"))
    assert model.training_counts.totals == {"supports": 4, "refutes": 4}
    ran = delex("predict", FIXTURES / "pairs.csv", "--model", FIXTURES / "model", "--processes", 1)
    for now, then in zip(map(json.loads, ran.out.splitlines()), stored("predictions.jsonl"), strict=True):
        assert now == then | {"probabilities": pytest.approx(then["probabilities"], abs=1e-4)}
    scored = delex("evaluate", FIXTURES / "pairs.csv", "--model", FIXTURES / "model", "--processes", 1)
    assert "was trained on 8 of these 8 rows" in scored.err


def test_a_policy_opens_whole_and_masks():
    file = str(FIXTURES / "policy.json")
    assert holds(as_json(policy_named(file)) | {"format_version": 1}, stored("policy.json"))
    assert (
        library.mask("Lena Okafor had soup in 2019.", "No.", file).claim.text
        == "person-c had dish-c in 2019."
    )


def test_pinned_cases_open_whole():
    (pin,) = read_saved(Source(FIXTURES / "cases.json")).cases
    assert holds(as_json(pin) | {"category": pin.code}, stored("cases.json")["cases"][0])


def test_a_masked_corpus_opens_whole_and_is_written_alike(delex, tmp_path):
    def rows(file):
        return list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))

    corpus, out = load_corpus(FIXTURES / "masked.csv"), tmp_path / "masked.csv"
    assert [row.fields for row in corpus.rows] == rows(FIXTURES / "masked.csv")
    delex("mask", FIXTURES / "pairs.csv", "-o", out, "--processes", 1)
    first, *others = rows(FIXTURES / "masked.csv")  # that release took the adverb "first" for an ordinal
    assert rows(out) == [first | {"evidence": first["evidence"].replace("ordinal-e1", "first")}, *others]
    then, now = stored("masked.csv.manifest.json"), json.loads(Path(f"{out}.manifest.json").read_text())
    assert then["input"][0]["sha256"] == hashlib.sha256((FIXTURES / "pairs.csv").read_bytes()).hexdigest()
    assert then.pop("versions").keys() <= now["versions"].keys()
    assert holds(now, then)


def test_predictions_open_whole_and_are_scored():
    corpus = load_corpus(FIXTURES / "pairs.csv")
    scored = evaluate(load_models([FIXTURES / "predictions.jsonl"], corpus)[0], corpus, Work())
    assert scored.scores["accuracy"] == 1
    assert scored.decisions.confidence == pytest.approx(
        [max(r["probabilities"].values()) for r in stored("predictions.jsonl")]
    )


@pytest.mark.parametrize(("name", "probabilities"), stored("models.json").items())
def test_a_model_s_name_gives_that_model(name, probabilities):
    """It is given the masks of that release, which took "race" for a group and "first" for an ordinal."""
    model, pair = library.load_model(name), annotate(*PAIR)
    tokens = (t._replace(supersense="group") if t.text == "race" else t for t in pair.claim.tokens)
    pair = AnnotatedPair(AnnotatedText(PAIR[0], tuple(tokens)), pair.evidence)
    masked = mask_pair(pair, model.policy, [Correction("type", "first", "ordinal")])
    assert model.verdict(model.tokenize(pair, masked)).probabilities == pytest.approx(probabilities, abs=1e-3)


def test_a_masked_pair_and_a_classifier_keep_their_attributes():
    pair = library.mask(*PAIR, masking="OA-NER")
    span = pair.evidence.spans[0]
    assert (pair.claim.text, pair.claim.original) == ("person-c1 won the race.", PAIR[0])
    assert (pair.evidence.words(span), span.start, span.end, str(span.tag)) == ("Okafor", 0, 6, "person-c1")

    model = library.Classifier(
        "mine", ["Yes", "No"], lambda pairs: [[0.25, 0.75]] * len(pairs), masking="oaner"
    )
    prediction = model.predict(claim=PAIR[0], evidence=PAIR[1])
    assert (model.name, model.labels) == ("mine", ("yes", "no"))
    assert (prediction.label, prediction.probabilities) == ("no", {"yes": 0.25, "no": 0.75})
    with pytest.raises(library.DelexError):
        library.load_model("no-such-model")
