import numpy as np
import pytest
import torch

from delex.corpora.loading import load_corpus
from delex.language.annotation import annotate
from delex.masking.policy import OANER, PRESETS
from delex.nli.card import Architecture
from delex.nli.families.word_vectors import build_network, output_probabilities
from delex.nli.networks.encoding import Batch, Column
from delex.training.plan import input_format_for


@pytest.fixture(scope="module")
def encoded():
    pairs = [(p.claim, p.evidence) for p in load_corpus("teaching").pairs[:12]] + [
        ("", "Oslo."),
        ("Oslo.", ""),
    ]
    return [input_format_for(OANER).encode(annotate(*pair)) for pair in pairs]


@pytest.fixture(params=["da", "esim"])
def network(request):
    torch.manual_seed(0)
    return build_network(Architecture(request.param, 16), input_format_for(OANER), 3).eval()


def test_padded_equals_unpadded(network, encoded):
    batch = Batch.of(encoded[:1])
    padded = Batch(*(torch.nn.functional.pad(side, (0, 0, 0, 7)) for side in batch))
    plain, other = network(batch), network(padded)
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
