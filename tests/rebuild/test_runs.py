"""Carrying out a recipe whose weights are not shipped, so that its card is recorded apart from them."""

from dataclasses import replace

import pytest

from delex import paths
from delex.corpora.loading import load_corpus
from delex.language.bulk import Work
from delex.nli.persistence import read_card
from delex.shipped.recipes import RECIPES
from rebuild.experiments import runs
from rebuild.experiments.settings import scored_on


@pytest.fixture
def tiny(monkeypatch, tmp_path, no_corpora):
    """Every corpus is a sample of the teaching one, and models/ starts with no model."""
    sample = load_corpus("teaching").labelled().sample(30)
    monkeypatch.setattr(runs, "corpus_named", lambda name: replace(sample, name=name))
    (tmp_path / "language").symlink_to(paths.SHIPPED / "language")
    monkeypatch.setattr(paths, "SHIPPED", tmp_path)


def test_a_resumed_run_keeps_the_test_scores_on_its_card(tiny, monkeypatch):
    recipe = RECIPES["da-mnli-lex-claim-only"]
    with monkeypatch.context() as stopped_early:
        stopped_early.setattr(runs, "scored_on", lambda each: scored_on(each)[:1])
        runs.carry_out(recipe, False, Work())
    before = read_card(recipe.folder).scores
    runs.carry_out(recipe, False, Work())
    assert before.keys() == {"dev", "test"}
    assert read_card(recipe.folder).scores == before
    assert len(runs._stored(recipe).keys() - {runs._MASKS}) == len(scored_on(recipe))


def test_a_run_on_other_rows_than_the_shipped_ones_says_so(tiny, delex, monkeypatch):
    name, said = "da-mnli-lex-claim-only", "are not those that"
    assert said not in delex("reproduce", name, "--processes", 1).err
    more = load_corpus("teaching").labelled().sample(40)
    monkeypatch.setattr(runs, "corpus_named", lambda name: replace(more, name=name))
    assert said in delex("reproduce", name, "--processes", 1).err


def test_under_other_masks_a_masked_model_is_scored_again_and_keeps_its_weights(tiny, monkeypatch):
    masked, unmasked = RECIPES["da-fnc-oaner"], RECIPES["da-fnc-lex"]
    monkeypatch.setattr(runs, "scored_on", lambda _: ("fnc1:test",))
    runs.carry_out(masked, False, Work())
    assert not runs.is_stale(masked)
    monkeypatch.setattr(runs, "masker_digest", lambda with_supersenses: b"another")
    assert (runs.is_stale(masked), runs.is_stale(unmasked)) == (True, False)
    monkeypatch.setattr(runs, "train", lambda *_, **__: pytest.fail("It was trained again."))
    runs.carry_out(masked, False, Work())
    assert not runs.is_stale(masked)


def test_a_run_that_never_sees_its_test_set_still_gets_a_card(tiny, monkeypatch):
    recipe = RECIPES["da-mnli-lex-claim-only"]
    monkeypatch.setattr(runs, "scored_on", lambda each: scored_on(each)[1:])
    runs.carry_out(recipe, False, Work())
    assert read_card(recipe.folder).scores.keys() == {"dev"}
