"""Adapters, on a tiny random encoder."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from safetensors.numpy import load_file

from delex import DelexError, load_model
from delex.corpora.loading import load_corpus
from delex.corpora.pairs import Pair
from delex.language.bulk import Work
from delex.nli.families.lora_encoder import AdapterModel
from delex.nli.pretrained.lora import fit_head
from delex.nli.pretrained.transformer import Transformer
from delex.training import adapters
from delex.training.configuration import Settings, training_for
from delex.training.loop import partial_label_loss
from delex.training.plan import Split
from delex.training.trainer import train
from rebuild.experiments.model_figures import store_predictions

QUICK = "--learning-rate", 0.02, "--processes", 1


def verdicts(model):
    return [
        model.predict(f"The soup was {w}.", f"The bread near the soup was {w}.").label
        for w in ("good", "bad")
    ]


@pytest.mark.parametrize(("kind", "labels"), [("deberta-v2", None), ("bert", ("yes", "no", "neutral"))])
def test_an_adapter_learns_any_labels_with_or_without_a_head(delex, moods, tiny_encoder, kind, labels):
    rows = pd.read_csv(moods)  # so small a network is right on all of dev under only some draws
    is_dev = rows["claim"].isin(["The soup was bad.", "The table was bad."])
    rows.assign(split=np.where(is_dev, "dev", "train")).to_csv(moods, index=False)
    ran = delex("train", moods, "--base", tiny_encoder(kind, labels), "--epochs", 15, *QUICK)
    model = load_model(json.loads(ran.out)["model"])
    assert (model.name, model.card.format_version) == ("tiny-moods-oaner", 4)
    assert verdicts(model) == ["up", "down"]
    assert model.card.scores["dev"]["accuracy"] == 1


def test_seeds_share_one_base_and_visitors_each_get_their_own_model_s_answer(delex, moods, tiny_encoder):
    words = "train", moods, "--base", tiny_encoder(), "--name", "mine", "--seeds", 3, "--epochs", 1, *QUICK
    names = [json.loads(line)["model"] for line in delex(*words).out.splitlines()]
    assert names == ["mine", "mine-seed1", "mine-seed2"]
    assert "Training on" not in delex(*words).err
    models = list(map(load_model, names))
    assert len({id(model.transformer) for model in models}) == 1

    def answer(model):
        return model.predict("The soup was good.", "The soup was bad.").probabilities["up"]

    alone = list(map(answer, models))
    assert len(set(alone)) == 3
    with ThreadPoolExecutor(6) as visitors:
        assert list(visitors.map(answer, models * 8)) == alone * 8


@pytest.mark.usefixtures("like_windows")
def test_a_killed_run_resumes_and_ends_as_an_unbroken_one(moods, tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(adapters, "_STEPS_A_CHECKPOINT", 2)
    training = training_for(load_corpus(moods), None, Settings(base=str(tiny_encoder()), epochs=2))
    training, steps = replace(training, mixed=Split("more", [Pair("The good.", "The bad.", "up")])), []

    def killed(stage, done, total):
        if (stage, done) == ("Training", 5):
            raise KeyboardInterrupt

    train(training, tmp_path / "unbroken", "", Work())
    with pytest.raises(KeyboardInterrupt):
        train(training, tmp_path / "resumed", "", Work(progress=killed))
    train(training, tmp_path / "resumed", "", Work(progress=lambda *step: steps.append(step[:2])))
    assert min(done for stage, done in steps if stage == "Training") == 5
    np.testing.assert_equal(
        *(load_file(tmp_path / name / "weights.safetensors") for name in ("unbroken", "resumed"))
    )


def test_a_head_with_finer_outputs_starts_with_the_base_s_answers(tiny_encoder):
    base, texts = Transformer(str(tiny_encoder())), [("The good.", "The bad was near.")]
    contradiction, entailment, neutral = base.probabilities(texts, None)[0]
    fit_head(base, ["agree", "disagree", "discuss", "unrelated"])
    expected = [entailment, contradiction, neutral / 2, neutral / 2]
    np.testing.assert_allclose(base.probabilities(texts, None)[0], expected, atol=1e-5)


def test_the_loss_of_a_partial_label():
    logits = torch.tensor([[0.5, 0.3, 0.2]]).log().expand(2, -1)
    allowed = torch.tensor([[True, False, False], [False, True, True]])
    torch.testing.assert_close(partial_label_loss(logits, allowed), -torch.tensor([0.5, 0.5]).log())
    torch.testing.assert_close(
        partial_label_loss(logits, ~allowed.roll(1, 1)), -torch.tensor([0.7, 0.3]).log()
    )


def test_stored_predictions_are_used_for_their_very_pairs_alone(
    delex, moods, tiny_encoder, tmp_path, monkeypatch
):
    delex("train", moods, "--base", tiny_encoder(), "-o", tmp_path / "model", "--epochs", 1, *QUICK)
    pairs = load_corpus(moods).pairs[:3]
    store_predictions(tmp_path / "model", pairs[:2], Work())
    model, run, asked = load_model(tmp_path / "model"), AdapterModel.forward_texts, []
    monkeypatch.setattr(
        AdapterModel, "forward_texts", lambda *a, **k: asked.append(len(a[1])) or run(*a, **k)
    )
    found = model.probabilities(pairs, Work())
    assert asked == [1]
    single = [list(model.predict(pair.claim, pair.evidence).probabilities.values()) for pair in pairs]
    np.testing.assert_allclose(found, single, atol=0.02)


def test_an_adapter_that_is_not_its_card_s_is_refused(delex, moods, tiny_encoder, tmp_path):
    delex("train", moods, "--base", tiny_encoder(), "-o", tmp_path / "model", "--epochs", 1, *QUICK)
    card = json.loads((tmp_path / "model" / "card.json").read_text())
    card["adapter"]["rank"] = 4
    (tmp_path / "model" / "card.json").write_text(json.dumps(card))
    with pytest.raises(DelexError, match="damaged"):
        load_model(tmp_path / "model")
