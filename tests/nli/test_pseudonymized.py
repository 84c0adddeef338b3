"""`NAME@pseudonyms`, in front of models of every family."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

import delex
from delex import paths
from delex.corpora.pairs import Pair
from delex.errors import DelexError
from delex.language.annotation import annotate
from delex.language.bulk import Work
from delex.masking.masker import mask_pair
from delex.masking.policy import PSEUDONYMS, Policy, policy_json
from delex.nli.attribution.importance import explain
from delex.nli.interface import METHODS
from delex.nli.loading import load_model, with_pseudonyms

CLAIM, EVIDENCE = "Barack Obama is an American.", "Obama was born in Honolulu."


@pytest.fixture(scope="module", params=["shipped", "hf"])
def name(request, tiny_encoder):
    return "da-fever-lex" if request.param == "shipped" else f"hf:{tiny_encoder()}"


def test_it_answers_as_the_model_does_for_the_masked_text(name, caplog):
    model, plain = load_model(f"{name}@pseudonyms"), load_model(name)
    masked = delex.mask(CLAIM, EVIDENCE, "pseudonyms")
    expected = plain.predict(masked.claim.text, masked.evidence.text).probabilities
    assert model.predict(CLAIM, EVIDENCE).probabilities == pytest.approx(expected, abs=1e-5)
    in_bulk = model.by_label(model.probabilities([Pair(CLAIM, EVIDENCE)], Work()))[0]
    assert in_bulk == pytest.approx(list(expected.values()), abs=1e-5)
    assert (model.name, model.identity.masking) == (f"{plain.name}@pseudonyms", "pseudonyms")
    assert not model.warning and not caplog.records
    assert model is load_model(f"{name}@Pseudonyms")


@pytest.mark.parametrize("method", METHODS)
def test_importance_leads_back_to_the_original_words(name, method):
    model = load_model(f"{name}@pseudonyms")
    found = explain(model, model.tokenize(annotate(CLAIM, EVIDENCE)), method)
    words = found.read.words[0]
    assert [CLAIM[word.start : word.end] for word in words if word.span] == ["Barack", "Obama", "American"]
    assert len(found.sides[0]) == len(words)
    assert np.isfinite(found.scores).all()


def test_a_dropped_span_shows_its_word_and_leaves_the_other_pseudonyms():
    model, pair = load_model("da-fever-lex@pseudonyms"), annotate(CLAIM, EVIDENCE)
    masked = mask_pair(pair, PSEUDONYMS)
    given, _, people = masked.claim.spans
    partly = replace(masked, claim=replace(masked.claim, spans=(given,)))
    assert model.tokenize(pair, partly).texts() == (
        f"{given.tag} Obama is an American.",
        masked.evidence.text,
    )
    assert model.tokenize(pair).texts()[0].endswith(f" is a {people.tag}.")


def test_a_function_is_never_shown_a_name():
    seen = []
    own = delex.Classifier("own", ["yes", "no"], lambda pairs: seen.extend(pairs) or [[1, 0]] * len(pairs))
    with_pseudonyms(own).answer([Pair(CLAIM, EVIDENCE)], Work())
    masked = delex.mask(CLAIM, EVIDENCE, "pseudonyms")
    assert seen == [(masked.claim.text, masked.evidence.text)]


def test_an_at_sign_in_a_path_is_no_masking(tmp_path, tiny_encoder):
    for source, prefix in ((paths.SHIPPED / "da-fever-lex", ""), (tiny_encoder("bert"), "hf:")):
        for folder in ("me@work/model", "model@pseudonyms"):
            copied = shutil.copytree(source, tmp_path / f"in{prefix[:2]}" / folder)
            assert load_model(f"{prefix}{copied}").policy.masks_nothing
            assert load_model(f"{prefix}{copied}@pseudonyms").policy == PSEUDONYMS
    policy = tmp_path / "in" / "me@work" / "people.json"
    policy.write_text(policy_json(Policy("people", ("person",), pseudonyms=True)))
    assert load_model(f"da-fever-lex@{policy}").name == "da-fever-lex@people"


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ("da-fever-oaner@pseudonyms", "already reads text under the masking oaner"),
        ("da-fever-lex@pseudonyms@pseudonyms", "already reads text under the masking pseudonyms"),
        ("da-fever-lex@oaner", "Only pseudonyms can be put in front"),
    ],
)
def test_what_cannot_work_is_refused(wrong, message):
    with pytest.raises(DelexError, match=message):
        load_model(wrong)
