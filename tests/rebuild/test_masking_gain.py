"""The answer to “When does masking help?” follows its figures, and those follow the shipped scores."""

import copy
import re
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
    ("plain", "ours", "encoder", "verbs"),
    [
        (CLEAR, UNCLEAR, LOSS, ["helps", "does not clearly help", "hurts"]),
        (UNCLEAR, LOSS, CLEAR, ["does not clearly help", "hurts", "helps"]),
        (UNCLEAR, UNCLEAR, UNCLEAR, ["does not clearly help"] * 3),
        (CLEAR, CLEAR, UNCLEAR, ["helps", "helps", "does not clearly help"]),
    ],
)
def test_the_lead_claims_no_more_than_the_intervals(plain, ours, encoder, verbs):
    found = figures(plain, ours)
    found["steps"]["deberta"]["gain"] = encoder
    assert re.findall("helps|hurts|does not clearly help", masking_gain.lead(found)) == verbs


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
