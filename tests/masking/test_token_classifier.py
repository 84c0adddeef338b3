"""A Hugging Face token classifier as a policy's recognizer."""

import json
from dataclasses import replace

import pytest
import torch

from delex.language.annotation import annotate
from delex.language.other_recognizers import is_folder
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER, policy_named
from delex.training.plan import domain_types

TAGS = {"bad": "B-PER", "good": "I-PER", "near": "B-CHEMICAL", "Person": "B-MISC"}


@pytest.fixture(scope="module")
def tagger(tiny_encoder):
    """A network that reads 128 pieces at once, and gives each word of TAGS its tag wherever it stands."""
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    labels = ("O", *TAGS.values())
    folder = tiny_encoder("bert", labels)
    network = AutoModelForTokenClassification.from_pretrained(folder).requires_grad_(False)
    for name, weights in network.named_parameters():
        weights.fill_("LayerNorm.weight" in name)
    classes = torch.zeros(network.config.vocab_size, dtype=torch.long)
    classes[AutoTokenizer.from_pretrained(folder).convert_tokens_to_ids(list(TAGS))] = torch.arange(1, 5)
    network.get_input_embeddings().weight.copy_(torch.eye(16)[classes])
    network.classifier.weight.copy_(torch.eye(16)[: len(labels)])
    network.save_pretrained(folder)
    return replace(OANER, recognizer=f"hf:{folder}")


def entities(policy, text):
    tokens = annotate(text, "No.", [policy.recognizer]).as_seen_by(policy.recognizer).claim.tokens
    return [(token.start, token.entity, token.opens_entity) for token in tokens if token.entity]


def test_its_labels_are_put_in_our_terms_and_ours_stand_where_it_finds_none(tagger):
    assert entities(tagger, "It was bad good bad in Norway.") == [
        (7, "PERSON", True),
        (11, "PERSON", False),
        (16, "PERSON", True),
        (23, "LOC", True),
    ]


def test_only_a_label_that_we_lack_becomes_a_type(tagger):
    pair = annotate("She took near.", "It was near.", [tagger.recognizer])
    assert mask_pair(pair, tagger).evidence.text == "It was chemical-c1."
    assert domain_types(tagger) == ["chemical"]


def test_a_long_text_is_read_to_its_end_with_its_offsets(tagger):
    sentence = "The café 🙂 was <i class='near'>near</i> the &quot;door&quot;. "
    expected = [number * len(sentence) + sentence.index("near<") for number in range(40)]
    assert [start for start, label, _ in entities(tagger, sentence * 40) if label == "CHEMICAL"] == expected


def test_a_policy_holds_the_full_path_of_its_folder(delex, tagger, tmp_path, monkeypatch):
    monkeypatch.chdir(tagger.recognizer.removeprefix("hf:"))
    delex("policy", "-o", tmp_path / "a.json", "--recognizer", "hf:.")
    assert policy_named(str(tmp_path / "a.json")).recognizer == tagger.recognizer
    assert not is_folder(tagger.recognizer)


def test_a_classifier_of_pairs_is_refused(delex, tiny_encoder, tmp_path):
    ran = delex("policy", "-o", tmp_path / "a.json", "--recognizer", f"hf:{tiny_encoder('bert')}")
    assert ran.code == 2
    assert "does not tag entities" in ran.err


def test_a_models_own_code_is_not_run(delex, tmp_path):
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "own.Config", "AutoModelForTokenClassification": "own.Model"}
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    ran = delex("policy", "-o", tmp_path / "a.json", "--recognizer", f"hf:{tmp_path}")
    assert "needs no code of its own" in ran.err
    assert not (tmp_path / "ran").exists()
