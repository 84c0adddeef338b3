"""The answer to “When does masking help?” follows its figures, and those follow the shipped scores."""

import copy
from statistics import fmean

import pytest

from delex.shipped.figures import read_figures
from delex.shipped.scores import Cell, Results
from rebuild.experiments.masking_gain import ACROSS, WALK
from rebuild.results import masking_gain

CLEAR, UNCLEAR, LOSS = [0.1, 0.05, 0.15], [0.01, -0.04, 0.06], [-0.1, -0.15, -0.05]


def figures(plain, ours, **changes):
    found = copy.deepcopy(read_figures("masking-gain"))
    found["steps"]["da-plain"]["gain"], found["steps"]["da"]["gain"] = plain, ours
    for step, each in found["steps"].items():
        each["change"] = each["change"] and changes.get(step, UNCLEAR)
    return found


@pytest.mark.parametrize(
    ("plain", "ours", "said"),
    [
        (CLEAR, UNCLEAR, "helps the paper's network, and does not clearly help our own."),
        (UNCLEAR, LOSS, "does not clearly help the paper's network, and hurts our own."),
        (UNCLEAR, UNCLEAR, "does not clearly help either the paper's network or our own."),
        (CLEAR, CLEAR, "helps both the paper's network and our own."),
    ],
)
def test_the_lead_claims_no_more_than_the_intervals(plain, ours, said):
    assert masking_gain.lead(figures(plain, ours)).endswith(said)


def test_only_a_step_that_the_seeds_separate_is_named():
    assert "cannot separate any step" in masking_gain.reading(figures(CLEAR, UNCLEAR))
    said = masking_gain.reading(figures(CLEAR, UNCLEAR, overlap=LOSS))
    assert "clearly shrinks with the overlap feature, and the seeds cannot separate the other steps" in said


@pytest.mark.parametrize("step", WALK)
def test_a_step_shows_the_mean_of_its_runs(step):
    results, found = Results(read_figures("scores")), read_figures("masking-gain")["steps"][step]
    cell = Cell(WALK[step].network, "fever", ACROSS, WALK[step].variant)
    assert len(found["by_seed"]) == len(WALK[step].seeds) > 1
    for masking in ("lex", "oaner"):
        assert found[masking][0] == pytest.approx(fmean(results.by_seed(cell, masking)), abs=2e-4)
    assert found["gain"] == pytest.approx(results.gain(cell, "oaner")[:3], abs=2e-4)
