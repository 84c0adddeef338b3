"""A table as CSV, Markdown or LaTeX, with its caption.

A table that is exported alone also takes its `provenance`: the sentences that a report has in its methods file.
"""

import csv
import io
import re
import textwrap

import pandas as pd

from delex.corpora.io.formulas import as_text
from delex.display.latex import latex_table


def to_csv(table: pd.DataFrame, title: str, provenance: str = "") -> str:
    """A table as CSV. The title and provenance are a last column, so that the file stays one plain table."""
    text = io.StringIO()
    source = f"{title.rstrip('.')}. {provenance}" if provenance else title
    rows = cells(table.assign(source=source), "\n")
    csv.writer(text).writerows([as_text(cell) for cell in row] for row in rows)
    # Without a byte-order mark, Excel takes the system's code page.
    return text.getvalue() if text.getvalue().isascii() else f"\ufeff{text.getvalue()}"


def to_markdown(table: pd.DataFrame, title: str, provenance: str = "") -> str:
    """A table as Markdown, between its title and its provenance."""
    header, *rows = ([_markdown(cell) for cell in row] for row in cells(without_empty_columns(table)))
    lines = (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
    return "\n\n".join(filter(None, [_markdown(title), "\n".join(lines), _markdown(provenance)])) + "\n"


def to_latex(table: pd.DataFrame, title: str, provenance: str = "") -> str:
    """A table for a paper, which has no use for the ids of rows. Its provenance is a comment above it."""
    comment = "".join(f"% {line}\n" for line in textwrap.wrap(" ".join(provenance.split()), 100))
    shown = without_empty_columns(table.drop(columns="id", errors="ignore"))
    return comment + latex_table(cells(shown), f"{title.rstrip('.')}.")


def without_empty_columns(table: pd.DataFrame) -> pd.DataFrame:
    """A table without the columns that hold nothing. One that holds nothing at all keeps its header."""
    is_filled = [any(column[1:]) for column in zip(*cells(table), strict=True)]
    return table.loc[:, is_filled] if any(is_filled) else table


# By the ending of a file's name.
FORMATS = {"csv": to_csv, "md": to_markdown, "tex": to_latex}


def cells(table: pd.DataFrame, line_break: str = " ") -> list[list[str]]:
    """A table as rows of text, the header first."""
    rows = [list(table.columns), *table.astype(object).where(table.notna(), "").to_numpy().tolist()]
    return [[line_break.join(str(cell).splitlines()) for cell in row] for row in rows]


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$~&#]", r"\\\g<0>", text)
