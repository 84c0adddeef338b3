from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import torch

from delex.corpora.loading import load_corpus
from delex.language.annotation import annotate
from delex.masking.policy import LEX, OANER, PRESETS
from delex.nli.card import PLAIN_DA, Architecture
from delex.nli.families.word_vectors import build_network, output_probabilities
from delex.nli.networks.encoding import Batch, Column, vocabulary_of, word_ids
from delex.training.plan import input_format_for
from rebuild.experiments.settings import STEP_NETWORKS


@pytest.fixture(scope="module")
def encoded():
    pairs = [(p.claim, p.evidence) for p in load_corpus("teaching").pairs[:12]] + [
        ("", "Oslo."),
        ("Oslo.", ""),
    ]
    return [input_format_for(OANER).encode(annotate(*pair)) for pair in pairs]


PLAIN = Architecture(PLAIN_DA, 16, overlap_feature=False)


@pytest.fixture(params=[Architecture("da", 16), Architecture("esim", 16), PLAIN, STEP_NETWORKS["overlap"]])
def network(request, encoded):
    return built(request.param, None if request.param.has("every vector") else vocabulary_of(encoded[:6]))


def built(architecture, vocabulary=None):
    torch.manual_seed(0)
    return build_network(architecture, input_format_for(OANER), 3, vocabulary).eval()


def batch(claim, evidence="It is so.", policy=LEX):
    return Batch.of([input_format_for(policy).encode(annotate(claim, evidence))])


def test_the_plain_network_reads_lower_case_and_has_one_word_for_all_that_training_lacked():
    seen = batch("the cat sat on a dog, zqxv and wkjp")
    vocabulary = word_ids(seen.claim).unique().int()
    tokens = batch("Cat cat dog zqxv wkjp horse piano vvvq").claim
    cat, lower, *known, horse, piano, strange = built(PLAIN, vocabulary).embed(tokens)[0, 1:]
    assert torch.equal(cat, lower)
    assert torch.equal(horse, piano)
    assert torch.equal(horse, strange)
    assert len(torch.stack([cat, *known, horse]).unique(dim=0)) == 5
    assert len(built(STEP_NETWORKS["every-vector"]).embed(tokens)[0, 1:].unique(dim=0)) == 7


def test_the_plain_network_gives_each_tag_a_vector_unlike_the_others():
    claim = batch(" and ".join(map(str, range(100, 112))), policy=OANER).claim[:, 1::2]
    vectors = torch.nn.functional.normalize(built(STEP_NETWORKS["every-vector"]).embed(claim)[0])
    assert len(vectors) == 12
    assert (vectors @ vectors.T).triu(1).abs().max() < 0.6


@pytest.mark.parametrize(("step", "is_told"), [("every-vector", False), ("overlap", True)])
def test_only_the_overlap_feature_tells_a_word_what_the_other_side_holds(step, is_told):
    embed = built(STEP_NETWORKS[step]).embed
    assert torch.equal(embed(batch("a cat", "a cat").claim), embed(batch("a cat", "no dog").claim)) != is_told


def test_the_steps_from_the_plain_network_change_one_thing_each_and_end_on_ours(encoded):
    last = replace(
        STEP_NETWORKS["product"], additions=(*STEP_NETWORKS["product"].additions, "learnt vectors")
    )
    walk = [
        {*each.additions, *["overlap"] * each.overlap_feature}
        for each in (PLAIN, *STEP_NETWORKS.values(), last)
    ]
    assert all(before < after and len(after - before) == 1 for before, after in pairwise(walk))
    walked, ours = (built(each).train()(Batch.of(encoded)).logits for each in (last, Architecture("da")))
    assert torch.equal(walked, ours)


def test_padded_equals_unpadded(network, encoded):
    one = Batch.of(encoded[:1])
    padded = Batch(*(torch.nn.functional.pad(side, (0, 0, 0, 7)) for side in one))
    plain, other = network(one), network(padded)
    torch.testing.assert_close(other.logits, plain.logits)
    claim, evidence = plain.claim_attention.shape[1:]
    torch.testing.assert_close(other.claim_attention[:, :claim, :evidence], plain.claim_attention)
    assert not other.claim_attention[..., evidence:].any()


def test_batched_equals_single(network, encoded):
    single = np.concatenate([output_probabilities(network, [pair]) for pair in encoded])
    np.testing.assert_allclose(output_probabilities(network, encoded), single, atol=1e-5)
    assert single.std(0).min() > 1e-4


def test_every_masking_is_cut_at_the_same_place():
    pair = annotate("Ada sang.", "Lena Maria Okafor met Tom Reyes in New York and then flew home.")
    for policy in PRESETS.values():
        read = input_format_for(policy, evidence_tokens=9).tokenize(pair)
        assert pair.evidence.text[: read.words[1][-1].end] == "Lena Maria Okafor met Tom Reyes in New York"
        assert read.cuts == (("evidence", 9, 14, (), False),)


def test_a_tag_with_a_high_number_is_known_and_a_lookalike_is_no_tag():
    claim, evidence = input_format_for(OANER).encode(
        annotate("person-c1", ", ".join(map(str, range(100, 140))))
    )
    assert not claim[:, Column.TAG_TYPE].any()
    assert (evidence[1::2, Column.TAG_TYPE] > 1).all()
    assert evidence[1::2, Column.TAG_NUMBER].all()
