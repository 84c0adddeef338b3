"""A table as CSV, Markdown or LaTeX, with a title that says what it was computed from."""

import csv
import io
import re

import pandas as pd

from delex.corpora.io.formulas import as_text
from delex.display.latex import latex_table


def to_csv(table: pd.DataFrame, title: str) -> str:
    """A table as CSV. The title is a last column, so that the file stays one plain table."""
    text = io.StringIO()
    rows = cells(table.assign(source=title), "\n")
    csv.writer(text).writerows([as_text(cell) for cell in row] for row in rows)
    # Without a byte-order mark, Excel takes the system's code page.
    return "\ufeff" * (not text.getvalue().isascii()) + text.getvalue()


def to_markdown(table: pd.DataFrame, title: str) -> str:
    header, *rows = ([_markdown(cell) for cell in row] for row in cells(table))
    lines = (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
    return f"{_markdown(title)}\n\n" + "\n".join(lines) + "\n"


def to_latex(table: pd.DataFrame, title: str) -> str:
    return latex_table(cells(table), title)


# By the ending of a file's name.
FORMATS = {"csv": to_csv, "md": to_markdown, "tex": to_latex}


def cells(table: pd.DataFrame, line_break: str = " ") -> list[list[str]]:
    """A table as rows of text, the header first."""
    rows = [list(table.columns), *table.astype(object).where(table.notna(), "").to_numpy().tolist()]
    return [[line_break.join(str(cell).splitlines()) for cell in row] for row in rows]


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$~&#]", r"\\\g<0>", text)
