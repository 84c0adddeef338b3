"""A shipped figure counts as stale when the masks or the swaps change, though no file in models/ does."""

import pytest

from delex.edits import swap_targets
from delex.masking import entities
from rebuild.experiments import staleness


@pytest.mark.parametrize(
    ("module", "name", "changed"), [(entities, "link", lambda *_: {}), (swap_targets, "SURE", 2)]
)
def test_a_change_to_the_masks_or_the_swaps_changes_the_digest(monkeypatch, module, name, changed):
    before = staleness.digest([])
    monkeypatch.setattr(module, name, changed)
    monkeypatch.setattr(staleness, "masker_digest", staleness.masker_digest.__wrapped__)
    assert staleness.digest([]) != before
