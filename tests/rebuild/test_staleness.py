"""A shipped figure counts as stale when the masks or the swaps change, though no file in models/ does."""

from functools import cache

import pytest

from delex.edits import swap_targets
from delex.language.wordnet.supersenses import Senses
from delex.masking import entities
from delex.shipped.recipes import RECIPES
from rebuild.experiments import runs, staleness


@pytest.mark.parametrize(
    ("module", "name", "changed"), [(entities, "link", lambda *_: {}), (swap_targets, "SURE", 2)]
)
def test_a_change_to_the_masks_or_the_swaps_changes_the_digest(monkeypatch, module, name, changed):
    before = staleness.Inputs().digest()
    monkeypatch.setattr(module, name, changed)
    monkeypatch.setattr(staleness, "masker_digest", staleness.masker_digest.__wrapped__)
    assert staleness.Inputs().digest() != before


def test_other_supersenses_make_stale_only_what_masks_nouns_and_verbs(monkeypatch):
    inputs = [staleness.Inputs(), staleness.Inputs(reads_supersenses=True)]
    before = [each.digest() for each in inputs]
    monkeypatch.setattr(Senses, "in_context", lambda senses, token, _: senses.first_sense(token))
    afresh = cache(staleness.masker_digest.__wrapped__)
    monkeypatch.setattr(staleness, "masker_digest", afresh)
    monkeypatch.setattr(runs, "masker_digest", afresh)
    assert [each.digest() == was for each, was in zip(inputs, before, strict=True)] == [True, False]
    names = "da-fever-oaner", "deberta-fever-lex", "da-fever-oaner-ss", "da-fever-hypernyms-dial"
    assert [runs.is_stale(RECIPES[name]) for name in names] == [False, False, True, True]
