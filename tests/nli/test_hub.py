"""Where a Hugging Face model comes from. The hub is its own cache folder here, and is never called."""

import json
import shutil

import pytest
from huggingface_hub import constants, errors

from delex import DelexError, load_model
from delex.nli.pretrained import hub
from delex.training import trainer

TEXTS = "The good.", "The bad."


@pytest.fixture
def publish(tmp_path, monkeypatch, encoder):
    """Makes a folder the newest commit of the model someone/NAME."""
    monkeypatch.setenv("DELEX_BASE", str(encoder))  # the masker needs it, and the hub below lacks it
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)

    def commit(name, folder, digit):
        repository = tmp_path / "hub" / f"models--someone--{name}"
        shutil.copytree(folder, repository / "snapshots" / (digit * 40))
        (repository / "refs").mkdir(exist_ok=True)
        (repository / "refs" / "main").write_text(digit * 40)

    return commit


def trained(delex, moods, base):
    return json.loads(
        delex("train", moods, "--base", base, "--epochs", 1, "--rows", 12, "--processes", 1).out
    )


def test_a_hub_model_s_commit_is_recorded_and_an_adapter_stays_on_it(publish, tiny_encoder, delex, moods):
    publish("nli", tiny_encoder("bert"), "a")
    classifier, name = load_model("hf:someone/nli"), trained(delex, moods, "someone/nli")["model"]
    publish("nli", tiny_encoder("bert", hidden_size=8), "b")
    adapter = load_model(name)
    assert classifier.identity.revision == adapter.identity.base_revision == "a" * 40
    assert adapter.transformer.config.hidden_size == 16


def test_an_adapter_refuses_a_folder_whose_weights_have_changed(tiny_encoder, delex, moods):
    name = trained(delex, moods, base := tiny_encoder("bert"))["model"]
    shutil.copy(tiny_encoder("bert", initializer_range=0.1) / "model.safetensors", base)
    with pytest.raises(DelexError, match="have changed since this adapter was trained"):
        load_model(name)


def test_a_kill_while_the_counts_are_made_leaves_no_model(tiny_encoder, delex, moods, home, monkeypatch):
    def killed(*_):
        raise SystemExit(143)

    monkeypatch.setattr(trainer, "training_counts", killed)
    assert delex("train", moods, "--base", tiny_encoder("bert"), "--epochs", 1, "--processes", 1).code == 143
    assert not list(home.glob("models/*/*"))


def test_a_folder_may_be_under_home_and_hold_an_at_sign(tiny_encoder, tmp_path, monkeypatch):
    shutil.copytree(tiny_encoder("bert"), tmp_path / "me@work" / "model")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    assert load_model("hf:~/me@work/model").name == "model-lex"
    assert load_model("hf:~/me@work/model@oaner").name == "model-oaner"
    with pytest.raises(DelexError, match="There is no such folder"):
        load_model("hf:~/me@work/other")


def test_each_failure_of_the_hub_gets_its_own_remedy(publish):
    with pytest.raises(DelexError, match="hub cannot be reached"):
        load_model("hf:someone/absent")
    for kind, remedy in {
        errors.GatedRepoError: "accept its terms",
        errors.RepositoryNotFoundError: "Check the name",
    }.items():
        with pytest.raises(DelexError, match=remedy), hub.loading("someone/other"):
            raise OSError("as transformers words it") from kind.__new__(kind)
