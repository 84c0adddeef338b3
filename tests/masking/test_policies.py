import json
from dataclasses import replace

import pytest
import spacy

from delex import DelexError, load_model, mask
from delex.corpora.pairs import Pair
from delex.guides.dial.policy_effects import policy_effects
from delex.language import other_recognizers
from delex.language.annotation import annotate
from delex.language.annotation_cache import DiskStore
from delex.language.bulk import Work, map_pairs
from delex.masking.masker import mask_pair
from delex.masking.policy import LEX, OANER, OANER_SS, Policy, policy_json, policy_named
from delex.masking.term_lists import TermList
from delex.training.plan import input_format_for

CLAIM, EVIDENCE = "Lena Okafor visited Paris.", "Lena Okafor met Peter Novak in Lagos in 1998."


def masked(policy, claim=CLAIM, evidence=EVIDENCE):
    pair = mask_pair(annotate(claim, evidence, [policy.recognizer]), policy)
    return str(pair.claim), str(pair.evidence)


@pytest.mark.parametrize(
    ("changes", "evidence"),
    [
        ({}, "person-c1 met person-e1 in location-e1 in date-e1."),
        ({"entity_types": ("person",)}, "person-c1 met person-e1 in Lagos in 1998."),
        ({"keeps_type": False}, "entity-c1 met entity-e1 in entity-e2 in entity-e3."),
        ({"keeps_number": False}, "person-c met person-e in location-e in date-e."),
        ({"keeps_side": False}, "person-x1 met person-x2 in location-x2 in date-x1."),
    ],
)
def test_each_setting_of_the_dial(changes, evidence):
    assert masked(replace(OANER, **changes))[1] == evidence


def test_a_deeper_hypernym_is_more_specific():
    texts = "The dog slept.", "A cat and a table stood there."
    shallow, deep = (masked(replace(OANER, lift="hypernym", depth=depth), *texts) for depth in (0, 6))
    assert shallow[0].startswith("The entity-c1")
    assert deep[0].startswith("The animal-c1")
    assert deep[1].startswith("A animal-e1")


def test_a_policy_file_masks_as_the_policy_does(delex, tmp_path):
    file = tmp_path / "people.json"
    assert delex("policy", "-o", file, "--types", "Person", "--no-keep-number").code == 0
    assert json.loads(file.read_text())["format_version"] == 2
    ran = delex("mask", "--claim", CLAIM, "--evidence", EVIDENCE, "--masking", file)
    assert ran.out.splitlines() == ["person-c visited Paris.", "person-c met person-e in Lagos in 1998."]
    assert str(mask(CLAIM, EVIDENCE, masking=str(file)).claim) == "person-c visited Paris."


def test_a_presets_name_always_means_the_preset(write):
    assert policy_named(str(write("a.json", policy_json(replace(OANER_SS, name="mine"))))) == OANER_SS
    changed = policy_named(str(write("b.json", policy_json(replace(OANER, keeps_type=False)))))
    assert changed.name == "oaner-changed"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "not a policy"),
        ("[]", "not a policy"),
        ('{"format_version": 3}', "newer Delex Explorer"),
        ('{"format_version": 1, "name": "a", "lift": "sky"}', "lift"),
        ('{"format_version": 1, "name": "a", "keep_type": false}', "keep_type"),
        ('{"format_version": 1, "name": "a", "entity_types": ["cat"]}', "no entity type"),
    ],
)
def test_a_bad_policy_file_is_named(write, content, cause):
    with pytest.raises(DelexError, match=cause):
        policy_named(str(write("policy.json", content)))


def test_the_medical_list():
    claim, evidence = masked(
        replace(OANER, terms=TermList(medical=True)),
        "Aspirin does not prevent influenza.",
        "Patients with influenza took ibuprofen, and their lungs cleared.",
    )
    assert claim == "drug-c1 does not prevent disease-c1."
    assert evidence == "Patients with disease-c1 took drug-e1, and their body_part-e1 cleared."


@pytest.mark.parametrize(
    "content",
    [
        "term,type\nspike protein,Gene product\nACE2,Gene product\n",
        "spike protein\tGene product\n\nACE2\tgene product\n",
        "My terms\n\nTYPE;TERM\nGene product;spike protein\nGene product;ACE2\n",
    ],
)
def test_a_users_term_list(delex, write, tmp_path, content):
    file = tmp_path / "genes.json"
    assert delex("policy", "-o", file, "--terms", write("terms.csv", content)).code == 0
    assert masked(policy_named(str(file)), "Spike proteins bind ace2.", "The spike protein was seen.") == (
        "gene_product-c1 bind gene_product-c2.",
        "The gene_product-c1 was seen.",
    )


def test_a_term_with_two_types_is_refused(delex, write, tmp_path):
    ran = delex(
        "policy", "-o", tmp_path / "a.json", "--terms", write("t.csv", "cold,disease\nCold,weather\n")
    )
    assert (ran.code, (tmp_path / "a.json").exists()) == (2, False)
    assert "line 2" in ran.err


def test_a_term_list_without_terms_is_refused(delex, write, tmp_path):
    assert (
        "no terms" in delex("policy", "-o", tmp_path / "a.json", "--terms", write("t.csv", "term,type")).err
    )


@pytest.fixture
def chemistry(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "CHEMICAL", "pattern": "lithium"}])
    nlp.to_disk(tmp_path / "chemistry")
    return Policy("chemistry", OANER.entity_types, recognizer=str(tmp_path / "chemistry"))


def test_another_recognizers_labels_become_types(chemistry):
    assert masked(chemistry, "Lena Okafor took lithium.", "She was given lithium.") == (
        "person-c1 took chemical-c1.",
        "She was given chemical-c1.",
    )


def test_another_recognizer_leaves_the_embeddings_alone(chemistry):
    pair = annotate("The doctor smiled.", "The nurse frowned.", [chemistry.recognizer])
    ours, theirs = (input_format_for(policy).encode(pair) for policy in (OANER, chemistry))
    assert [side.tolist() for side in ours] == [side.tolist() for side in theirs]


def test_a_missing_recognizer_is_named(delex, tmp_path):
    ran = delex("policy", "-o", tmp_path / "a.json", "--recognizer", "os")
    assert ran.code == 2
    assert "no spaCy pipeline 'os'" in ran.err


def test_a_card_holds_its_whole_policy(delex, moods, tmp_path):
    file = tmp_path / "food.json"
    file.write_text(policy_json(policy := Policy("food", terms=TermList(own=(("soup", "dish"),)))))
    delex("train", moods, "--masking", file, "--width", 8, "--epochs", 1, "--processes", 1)
    file.unlink()
    assert load_model("da-moods-food").policy == policy


def test_vocabulary_and_collisions():
    pairs = [
        Pair("Lena Okafor won.", "Lena Okafor won.", "supports"),
        Pair("Peter Novak won.", "Peter Novak won.", "refutes"),
        Pair("Peter Novak won.", "Lena Okafor won.", "neutral"),
    ]
    assert policy_effects(pairs, LEX, Work()) == (6, [])
    assert policy_effects(pairs, OANER, Work()) == (4, [[0, 1]])


def test_another_recognizer_runs_in_the_annotation_step_once_and_never_in_masking(chemistry, monkeypatch):
    def masked_claims():
        found = map_pairs(
            lambda pair: pair, [("She took lithium.", "No.")], Work(DiskStore()), [chemistry.recognizer]
        )
        monkeypatch.setattr(other_recognizers, "_pipeline", None)
        return [mask_pair(pair, chemistry).claim.text for pair in found]

    assert masked_claims() == masked_claims() == ["She took chemical-c1."]
