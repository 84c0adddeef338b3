"""Every study gives the same figures on its page, from its command, from the Python API and in the report.

The command's JSON is the reference. Each other front end is read as its user would read it, in the page's units.
"""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

import pandas as pd
import pytest

import delex as library
from delex.studies.errors.display.causes import TITLES
from tests.ui.driving import said, widget

MODELS = ["da-fever-lex", "da-fever-oaner"]
TWO = f"--model {MODELS[0]} --model {MODELS[1]}"
ENDS = "value", "low", "high"


class Study(NamedTuple):
    """How to get one study's figures from each front end, as a list of numbers in one order."""

    command: str
    from_json: Callable
    page: str
    query: dict
    from_page: Callable
    shown_to: float  # the last digit that the page shows
    from_api: Callable | None = None  # None where the API and the report do not offer the study
    from_report: Callable | None = None  # given the manifest's sections and the folder


def table_with(app, column):
    return next(each.value for each in app.dataframe if column in each.value)


def numbers(cells):
    """The numbers in some cells of a table, row by row."""
    return [
        float(each)
        for each in re.findall(r"[+-]?\d+(?:\.\d+)?", " ".join(map(str, cells.dropna().to_numpy().flat)))
    ]


def flat(frame, scale=1):
    return (frame * scale).to_numpy().ravel().tolist()


def scores_in(record):
    first, second = record["models"]
    return [100 * each for each in (first["accuracy"], second["accuracy"], *map(second["gain"].get, ENDS))]


def scores_on(app):
    table = table_with(app, "macro-F1")
    return [*table["accuracy"][:2], *numbers(table["accuracy minus first model's (95% interval)"])]


def scores_of(frame):
    return flat(frame["accuracy"][:2], 100) + flat(frame.loc[1, ["gain", "low", "high"]], 100)


def leans_in(rows):
    return flat(pd.DataFrame(rows)[["pairs", "lmi"]][:3], [1, 10_000])


def leans_shown(table):
    return flat(table[table["term"] != "(all pairs)"][["pairs", "weight of lean"]][:3])


def leaks_in(sources):
    """The claim's and the evidence's scores, and the pairs of the claim's first term."""
    return [*(100 * each["score"]["value"] for each in sources[:2]), sources[0]["terms"][0]["pairs"]]


def leaks_on(app):
    scores = re.search(r"claim \((\d+)% right\) and the evidence \((\d+)%", said(app)).groups()
    return [*map(int, scores), table_with(app, "found in")["pairs"].iloc[0]]


def effects_in(record):
    return [100 * row["effect"][end] for row in record["rows"] for end in ENDS]


def rates_in(rows):
    people = [row for row in rows if row.get("type", "person") == "person"]
    shares = [
        [
            row["rate"],
            row["low"],
            row["high"],
            *(row["control"] or {}).values(),
            *(row["excess"] or {}).values(),
        ]
        for row in people
    ]
    return [
        n for row, each in zip(people, shares, strict=True) for n in (row["swaps"], *(100 * x for x in each))
    ]


def areas_in(record):
    return [each[part][end] for each in record["models"] for part in ("wording", "names") for end in ENDS]


def precisions_in(record):
    return [
        100 * each[part][end] for each in record["labels"] for part in ("precision", "recall") for end in ENDS
    ]


def causes_in(counts):
    return [counts.get(cause, 0) for cause in TITLES]


def causes_on(app):
    counts = dict(option.rsplit(": ", 1) for option in widget(app, "Cause").options[1:])
    return [int(counts.get(title, 0)) for title in TITLES.values()]


STUDIES = {
    "scores": Study(
        f"evaluate teaching {TWO}",
        scores_in,
        "results",
        {"view": "Score a corpus"},
        scores_on,
        0.1,
        lambda: scores_of(library.evaluate("teaching", MODELS)),
        lambda sections, _: scores_in(sections["scores"]),
    ),
    "bias": Study(
        "bias teaching --kind entity",
        lambda record: leans_in(record["rows"]),
        "bias",
        {"terms": "Entities", "counted": "Current corpus"},
        lambda app: leans_shown(table_with(app, "weight of lean")),
        0.1,
        lambda: leans_in(library.count_bias("teaching", kind="entity")),
    ),
    "sources": Study(
        "bias teaching",
        lambda record: leaks_in(record["sources"]),
        "bias",
        {"counted": "Current corpus"},
        leaks_on,
        1,
        lambda: leaks_in(library.count_bias("teaching").attrs["sources"]),
        lambda sections, _: leaks_in(sections["biases"]["sources"]),
    ),
    "probe": Study(
        f"probe teaching {TWO} --term not",
        effects_in,
        "bias",
        {"terms": "Probe", "probed": "not"},
        lambda app: numbers(table_with(app, "effect in points")["effect in points"]),
        0.1,
        lambda: flat(library.probe("teaching", MODELS, terms="not")[[f"effect_{end}" for end in ENDS]], 100),
        lambda sections, _: effects_in(sections["probe"]),
    ),
    "swaps": Study(
        f"swap teaching {TWO}",
        lambda record: rates_in(record["rows"]),
        "swaps",
        {"swaps": "Across the corpus"},
        lambda app: numbers(table_with(app, "flipped").loc[:, "swaps":]),
        0.1,
        lambda: rates_in(library.swap("teaching", MODELS).attrs["rates"]),
        lambda sections, _: rates_in(sections["name-swaps"]["rows"]),
    ),
    "ablation": Study(
        f"ablate teaching {TWO}",
        areas_in,
        "swaps",
        {"swaps": "Does it read the evidence?"},
        lambda app: numbers(table_with(app, "wording")[["wording", "names"]]),
        0.01,
        lambda: flat(library.ablate("teaching", MODELS).filter(regex="^(wording|names)_")),
        lambda sections, _: areas_in(sections["without-the-evidence"]),
    ),
    "causes": Study(
        f"errors teaching {TWO}",
        lambda record: causes_in(record["causes_by_outcome"]["fixed"]),
        "errors",
        {"outcome": "fixed"},
        causes_on,
        1,
        lambda: causes_in(
            library.compare("teaching", MODELS).query("outcome == 'fixed'")["cause"].value_counts()
        ),
        lambda sections, _: causes_in(sections["fixed-and-broken-cases"]["causes"]["fixed"]),
    ),
    "errors": Study(
        f"errors teaching --model {MODELS[0]}",
        precisions_in,
        "errors",
        {"of": "first"},
        lambda app: numbers(table_with(app, "recall")[["precision", "recall"]]),
        1,
        lambda: precisions_in(library.compare("teaching", MODELS[0]).attrs),
    ),
    "ledger": Study(
        "ledger teaching",
        lambda record: [*leans_in(record["removed"]), 100 * record["shortcuts"]["names alone"]["lex"]],
        "bias",
        {"terms": "Ledger", "counted": "Current corpus"},
        lambda app: [*leans_shown(table_with(app, "weight of lean")), table_with(app, "guessing").iloc[0, 2]],
        0.1,
    ),
    "importance": Study(
        f"importance teaching --model {MODELS[0]}",
        lambda record: [100 * each["importance"] for each in record["terms"]],
        "importance",
        {"importance": "Across the corpus"},
        lambda app: flat(table_with(app, "importance %")["importance %"]),
        0.01,
    ),
    "impact": Study(
        "impact teaching",
        lambda record: sorted(row["rid"] for row in record["rows"]),
        "impact",
        {},
        lambda app: sorted(table_with(app, "RID")["RID"]),
        0.1,
    ),
}


@pytest.fixture(scope="module")
def report(tmp_path_factory, new_home):
    """The sections of a report's manifest, and its folder."""
    folder = tmp_path_factory.mktemp("same") / "report"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DELEX_HOME", str(new_home()))
        library.write_report("teaching", MODELS, folder, terms="not")
    return json.loads((folder / "manifest.json").read_text("utf-8"))["sections"], folder


@pytest.mark.parametrize("name", STUDIES)
def test_every_front_end_gives_the_same_figures(name, delex, visit, report):
    study = STUDIES[name]
    ran = delex(*study.command.split(), "--json", "--processes", 1)
    assert ran.code == 0, ran.err
    printed = study.from_json(json.loads(ran.out))
    assert len(set(printed)) > 2

    rounded = pytest.approx(printed, abs=0.51 * study.shown_to)
    assert study.from_page(visit(study.page, **study.query)) == rounded
    if study.from_api:
        assert study.from_api() == pytest.approx(printed, abs=1e-4)
    if study.from_report:
        assert study.from_report(*report) == pytest.approx(printed, abs=1e-4)
