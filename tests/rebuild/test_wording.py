"""The stored sentences and tables of Results are those of the shipped figures, and no others are shown."""

import json
import shutil

import pytest

from delex import paths
from delex.errors import DelexError
from delex.shipped import wording
from delex.shipped.figures import read_figures
from rebuild.experiments.staleness import write_figures
from rebuild.results import page


@pytest.fixture
def sources(tmp_path, monkeypatch):
    """A folder of figures that holds only those from which the wording is said to be composed."""
    folder = tmp_path / "models" / "results"
    folder.mkdir(parents=True)
    for name in wording.SOURCES:
        shutil.copy(paths.SHIPPED / "results" / f"{name}.json", folder)
    monkeypatch.setattr(paths, "SHIPPED", folder.parent)
    return folder


def test_the_shipped_wording_is_what_the_step_writes(request, delex):
    shipped = json.loads((paths.SHIPPED / "results" / "wording.json").read_bytes())
    folder = request.getfixturevalue("sources")
    ran = delex("reproduce", "wording", "--processes", 1)
    assert ran.code == 0, ran.err
    assert json.loads((folder / "wording.json").read_bytes()) == shipped, "Run: delex reproduce wording"


def test_wording_of_other_figures_is_refused_until_it_is_composed_again(sources):
    page.write_wording()
    swaps = read_figures("family-swaps")
    rates = [rate | {"rate": 0.4321} for rate in swaps["rates"]]
    assert "43.2%" not in wording.names_followed()[1]

    write_figures("family-swaps", swaps | {"rates": rates}, "another run")
    with pytest.raises(DelexError, match="delex reproduce wording"):
        wording.read_wording()
    page.write_wording()
    assert "43.2% of the verdicts of DA" in wording.names_followed()[1]
