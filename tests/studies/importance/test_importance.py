import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch

from delex import Classifier, DelexError, load_model
from delex.corpora.corpus import Corpus, Row
from delex.corpora.pairs import Pair
from delex.display import markup
from delex.language.annotation import annotate
from delex.language.bulk import Work
from delex.language.vectors import word_vectors
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER
from delex.nli.attribution import integrated_gradients
from delex.nli.attribution.importance import explain
from delex.nli.families.word_vectors import WordVectorModel
from delex.nli.interface import METHODS
from delex.nli.networks.layers import Network, Output, align
from delex.shipped.figures import read_figures
from delex.studies.importance import faithfulness, wording
from delex.studies.importance.corpus_importance import corpus_importance
from rebuild.experiments.model_figures import rank_agreement

PAIR = "Lena Okafor won the race in 2019.", "Okafor did not win the 2019 race, which was held in Lagos."


class HearsNot(Network):
    """Refutes if the evidence has "not", which is also all that the claim attends to."""

    def __init__(self):
        super().__init__(Flag(int(word_vectors().rows(["not"])[0])))

    def classify(self, claim, evidence, claim_mask, evidence_mask):
        scores = 20 * evidence.transpose(1, 2) + 0 * claim
        heard = scores[:, 0].sum(1) / 20
        return Output(torch.stack([0 * heard + 2, 4 * heard], -1), *align(scores, claim_mask, evidence_mask))


class Flag(torch.nn.Module):
    def __init__(self, row):
        super().__init__()
        self.row, self.vectors = row, torch.zeros(1)

    def forward(self, tokens):
        return (tokens[..., :1] == self.row).float()


@pytest.fixture
def known():
    model = load_model("da-fever-lex")
    card = replace(model.card, outputs={"supports": "supports", "refutes": "refutes"})
    return WordVectorModel(card, model.folder, HearsNot())


def masked():
    return mask_pair(annotate(*PAIR), OANER)


def explained(model, method, target=None):
    return explain(model, model.tokenize(annotate(*PAIR)), method, target)


@pytest.mark.parametrize("method", METHODS)
def test_each_method_finds_the_one_word_that_a_model_hears(known, method):
    found = explained(known, method)
    assert (found.target, found.top(1)) == ("refutes", ["not"])
    if method != "attention":
        change = float(torch.sigmoid(torch.tensor(2.0)) - torch.sigmoid(torch.tensor(-2.0)))
        assert sorted(found.scores) == pytest.approx([0] * (len(found.scores) - 1) + [change], abs=1e-3)
        assert explained(known, method, "agree").scores == pytest.approx(-found.scores, abs=1e-3)


@pytest.mark.parametrize(("effect", "deepest"), [(0.004, 0), (0.05, 33), (0.5, 165)])
def test_a_word_is_shaded_by_how_far_it_moves_the_verdict_and_occlusion_says_what_gains(effect, deepest):
    def function(pairs):
        return [
            [0.9, 0.05, 0.05] if "not" in text else [0.9 - effect, 0.05, 0.05 + effect] for _, text in pairs
        ]

    found = explained(Classifier("m", ["refutes", "supports", "neutral"], function), "occlusion")
    html, is_flat = markup.shaded_pair(found), not deepest
    assert max(int(each, 16) for each in re.findall(r"--shade: #\w{6}(\w\w)", html)) == deepest
    assert ("No single word" in html, "No single word" in wording.answer({"m": found}, masked())) == (
        is_flat,
        is_flat,
    )
    gains = {token["text"]: token["gains"] for token in found.record()["tokens"] if token["gains"]}
    assert (gains, found.top()) == (({}, []) if is_flat else ({"not": "neutral"}, ["not"]))
    assert ("“neutral” gains most" in wording.without_top_word(found, masked())) != is_flat


@pytest.mark.parametrize(
    ("heard", "said", "deleted"),
    [
        (
            {"not": 0.3, "Lagos": 0.1},
            "The name “Lagos” counts toward “refutes” for m, and no name counts",
            "Lagos",
        ),
        ({"not": 0.3, "2019": 0.1}, "“not” counts most toward “refutes” for m, and “not” counts", "not"),
        ({"not": 0.2, "win": 0.1, "held": 0.1, "Lagos": 0.05}, "“not” counts most", "not"),
    ],
)
def test_a_name_among_the_top_words_leads_the_answer(heard, said, deleted):
    def hearing(weights):
        def function(pairs):
            shares = [0.5 + sum(w for word, w in weights.items() if word in text) for _, text in pairs]
            return [[share, 1 - share] for share in shares]

        return explained(Classifier("m", ["refutes", "supports"], function), "occlusion")

    first = hearing(heard)
    assert wording.answer({"m": first, "other": hearing({"not": 0.3})}, masked()).startswith(said)
    caption = wording.without_top_word(first, masked())
    assert caption.startswith(f"Without “{deleted}”")
    assert caption.endswith("“not” matters more still.") == (deleted != "not")


def test_shades_for_a_label_that_is_not_the_verdict_are_said_to_be(known):
    assert wording.other_label_note(explained(known, "occlusion")) == ""
    assert "“supports”, which it gives 12%" in wording.other_label_note(
        explained(known, "occlusion", "supports")
    )


@pytest.mark.parametrize("name", ["faithfulness", "encoder-faithfulness"])
def test_the_advice_to_believe_occlusion_holds_for_the_shipped_figures(name):
    for figures in read_figures(name)["models"].values():
        assert max(METHODS, key=figures["falls"].get) == "occlusion"


@pytest.mark.parametrize(
    ("best", "said"), [(0.6, "No method's top tokens"), (0.2, "Random ones raise it by 23.")]
)
def test_a_rise_is_never_called_a_negative_fall(best, said):
    curves = {"occlusion": np.array([0.5, best]), faithfulness.RANDOM: np.array([0.5, 0.73])}
    assert said in wording.deletion_effect(curves, "supports")


def test_even_attention_is_one_whatever_the_lengths(known):
    read = known.tokenize(annotate("She won.", "The race was long and the day was hot."))
    assert explain(known, read, "attention").scores == pytest.approx(1)


def test_deleting_the_top_token_beats_random_deletion(known):
    found = {method: explained(known, method) for method in METHODS}
    falls = {
        name: faithfulness.mean_fall(c) for name, c in faithfulness.deletion_curves(known, found).items()
    }
    assert falls["occlusion"] == pytest.approx(0.7616, abs=1e-3)
    assert falls["random"] < 0.5
    assert rank_agreement(found)["integrated-gradients", "occlusion"] == pytest.approx(1)


def test_importance_is_shared_out_by_kind(known):
    found = corpus_importance(known, Corpus("one", [Row(Pair(*PAIR), {})]), "occlusion", Work())
    assert found.kinds.set_index("kind")["importance"]["negation"] == pytest.approx(1)
    assert found.terms["term"][0] == "not"


@pytest.mark.parametrize("name", ["da-fever-oaner", "esim-fever-lex"])
def test_integrated_gradients_sum_to_the_change_in_probability(name):
    model = load_model(name)
    found = explained(model, "integrated-gradients")
    embedded = model.embedded(found.read)
    start = model.prediction(embedded.forward(*embedded.baselines)[0].numpy()).probabilities[found.target]
    change = model.predict(*PAIR).probabilities[found.target] - start
    assert found.scores.sum() == pytest.approx(change, abs=integrated_gradients.TOLERANCE)


def test_too_few_steps_are_flagged(known, monkeypatch):
    exact = explained(known, "integrated-gradients")
    monkeypatch.setattr(integrated_gradients, "_STEPS", 2)
    in_stretches = explained(known, "integrated-gradients")
    assert in_stretches.has_converged and in_stretches.scores == pytest.approx(exact.scores, abs=0.02)
    monkeypatch.setattr(integrated_gradients, "_MOST_STRETCHES", 1)
    assert not explained(known, "integrated-gradients").has_converged


def test_a_slow_model_s_rule_gives_the_same_scores(known, monkeypatch):
    exact = explained(known, "integrated-gradients")
    monkeypatch.setattr(type(known), "pairs_a_second", 10)
    assert explained(known, "integrated-gradients").scores == pytest.approx(exact.scores, abs=0.005)


def test_visitors_who_explain_at_once_get_the_same_scores():
    model = load_model("da-fever-oaner")
    tasks = [(method, label) for method in METHODS for label in model.labels] * 2
    with ThreadPoolExecutor(4) as visitors:
        together = list(visitors.map(lambda task: explained(model, *task).scores, tasks))
    np.testing.assert_allclose(together, [explained(model, *task).scores for task in tasks], atol=1e-6)


@pytest.mark.parametrize("method", METHODS)
def test_the_command_gives_each_tag_its_words(delex, write, method):
    file = write("pairs.jsonl", json.dumps(dict(zip(("claim", "evidence"), PAIR, strict=True))))
    record = json.loads(delex("explain", file, "--model", "da-fever-oaner", "--method", method).out)
    assert record["target"] == load_model("da-fever-oaner").predict(*PAIR).label
    assert [record["tokens"][0][key] for key in ("side", "text", "words")] == [
        "claim",
        "person-c1",
        "Lena Okafor",
    ]


def test_any_function_is_a_model_with_the_methods_that_it_supports():
    def function(pairs):
        return [[0.1, 0.9] if "location-e1" in evidence else [0.8, 0.2] for _, evidence in pairs]

    model = Classifier("mine", ["Yes", "No"], function, masking="oaner")
    assert explained(model, "occlusion").top(1) == ["location-e1"]
    with pytest.raises(DelexError, match="Use occlusion"):
        explained(model, "attention")
    with pytest.raises(DelexError, match="probabilities that sum to 1"):
        Classifier("mine", ["a", "b"], lambda pairs: [[3, 4]]).predict(*PAIR)
