"""A report as one HTML page, which runs no script and fetches nothing. The template escapes all text."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import jinja2
import pandas as pd

from delex import __version__
from delex.display import markup
from delex.display.document import Figure, Report, Table
from delex.display.exports import cells
from delex.report import methods

RANKING = "Findings that chance cannot explain come first, by the least size that their interval allows."

_HERE = Path(__file__).parent
_ASIDE = re.compile(r"\([+-]?\d[^()]{0,22}\)$")
_NUMBER = re.compile(r"[<+-]? ?\d.*|")


class _Grid(NamedTuple):
    header: list[str]
    rows: list[list[tuple[str, str]]]  # each cell, and the figures in brackets that end it
    is_numeric: list[bool]  # for each column


def html(report: Report, drawn: Mapping[str, str], failed: Mapping[str, str]) -> str:
    """Render the report as one HTML page.

    `drawn` is each figure's SVG, by its stem, and `failed` says why another has none.
    """
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.tests |= {"table": lambda b: isinstance(b, Table), "figure": lambda b: isinstance(b, Figure)}
    return templates.get_template("page.html").render(
        report=report,
        drawn=drawn,
        failed=failed,
        ranking=RANKING,
        grid=_grid,
        style=markup.STYLE_SHEET.read_text("utf-8") + (_HERE / "page.css").read_text("utf-8"),
        methods=methods.paragraph(report.methods),
        references=methods.cited(report.methods),
        version=__version__,
    )


def _grid(frame: pd.DataFrame) -> _Grid:
    header, *rows = cells(frame)
    numeric = [all(_NUMBER.fullmatch(row[place]) for row in rows) for place in range(len(header))]
    return _Grid(header, [list(map(_with_aside, row)) for row in rows], numeric)


def _with_aside(cell: str) -> tuple[str, str]:
    aside = _ASIDE.search(cell)
    return (cell[: aside.start()], aside[0]) if aside else (cell, "")
