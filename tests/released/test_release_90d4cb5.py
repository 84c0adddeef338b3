"""What release 90d4cb5 wrote still opens whole. These tests stay for good.

That release wrote every file in fixtures/90d4cb5/ from the pairs.csv there, which is made up: a policy with pseudonyms,
a model trained under it with its counts and predictions, and saved cases with codes.
"""

import json
from pathlib import Path

import pandas as pd
import pytest

import delex as library
from delex.corpora.io.sources import Source
from delex.masking.policy import policy_named
from delex.studies.errors.pins import read_saved
from tests.released.test_release_5212990 import as_json, holds

FIXTURES = Path(__file__).with_name("fixtures") / "90d4cb5"


def stored(name):
    return json.loads((FIXTURES / name).read_text("utf-8"))


def test_cases_open_whole_with_their_codes():
    saved, then = read_saved(Source(FIXTURES / "cases.json")), stored("cases.json")
    pins, codebook = saved.cases, saved.codebook
    cases = zip([*pins, *codebook.cases], then["cases"] + then["codebook"]["cases"], strict=True)
    assert [holds(as_json(now) | {"category": now.code}, old) for now, old in cases] == [True] * 4
    assert list(codebook.names) == then["codebook"]["names"]
    assert codebook.present_name("Knows the name") == "Name, not the evidence"


def test_a_policy_with_pseudonyms_opens_whole_and_masks():
    file = str(FIXTURES / "people.json")
    assert holds(as_json(policy_named(file)) | {"format_version": 2}, stored("people.json"))
    masked = library.mask("Mary Johnson lives in London.", "Mary Johnson has a house in London.", file)
    pseudonym = masked.claim.text.removesuffix(" lives in London.")
    assert masked.evidence.text == f"{pseudonym} has a house in London."
    assert pseudonym.istitle() and not {"Mary", "Johnson"} & set(pseudonym.split())


def test_a_model_with_pseudonyms_opens_whole_and_gives_its_old_probabilities():
    model, pairs = library.load_model(FIXTURES / "model"), library.read_corpus(FIXTURES / "pairs.csv").pairs
    assert holds(as_json(model.card), stored("model/card.json"))
    assert model.trained_on(pairs) == 21
    answers = map(json.loads, (FIXTURES / "predictions.jsonl").read_text("utf-8").splitlines())
    for pair, then in zip(pairs, answers, strict=True):
        now = model.predict(pair.claim, pair.evidence)
        assert now.probabilities == pytest.approx(then["probabilities"], abs=1e-4)


def test_the_counts_in_a_model_s_folder_open_whole():
    counts = library.load_model(FIXTURES / "model").training_counts
    then = pd.read_parquet(FIXTURES / "model/names.parquet")
    pd.testing.assert_frame_equal(counts.table[then.columns], then)
    assert (counts.corpus, counts.totals, len(then)) == ("pairs.csv", {"supports": 12, "refutes": 9}, 48)
    assert counts.by_label(counts.entities(["Mary Johnson"], "claim")).tolist() == [[3, 0]]
    assert [(each["term"], each["claims"]) for each in counts.lengths] == [("5 words", 12), ("7 words", 9)]
