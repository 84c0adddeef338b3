"""A table as CSV, Markdown or LaTeX, with a title that says what it was computed from."""

import csv
import io
import re
import unicodedata

import pandas as pd

from delex.corpora.io.formulas import as_text

_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", '"': "''"},
    **{"“": "``", "”": "''", "‘": "`", "’": "'", "–": "--", "—": "---", "…": r"\ldots{}", "−": "$-$"},
    **{"→": r"$\rightarrow$", "×": r"$\times$", "±": r"$\pm$", "·": r"$\cdot$", "£": r"\pounds{}"},
    **{"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "ł": r"\l{}", "Ł": r"\L{}", "⁴": "$^4$"},
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_WRAPPED = 40  # a LaTeX column with longer cells wraps them


def to_csv(table: pd.DataFrame, title: str) -> str:
    """The title is a last column, so that the file stays one plain table."""
    text = io.StringIO()
    rows = _cells(table.assign(source=title), "\n")
    csv.writer(text).writerows([as_text(cell) for cell in row] for row in rows)
    return text.getvalue()


def to_markdown(table: pd.DataFrame, title: str) -> str:
    header, *rows = ([_markdown(cell) for cell in row] for row in _cells(table))
    lines = (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
    return f"{_markdown(title)}\n\n" + "\n".join(lines) + "\n"


def to_latex(table: pd.DataFrame, title: str) -> str:
    """Needs no package. A character that LaTeX's standard fonts lack is written as its code point."""
    cells = _cells(table)
    is_wide = [max(map(len, column)) > _WRAPPED for column in zip(*cells, strict=True)]
    wide = f"p{{{0.6 / max(sum(is_wide), 2):.2f}\\linewidth}}"
    header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in cells)
    tabular = rf"\begin{{tabular}}{{{''.join(wide if each else 'l' for each in is_wide)}}}"
    opening = r"\begin{table}", r"\centering\small", rf"\caption{{{_latex(title)}}}", tabular
    return "\n".join(
        [*opening, r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}", r"\end{table}", ""]
    )


# By the ending of a file's name.
FORMATS = {"csv": to_csv, "md": to_markdown, "tex": to_latex}


def _cells(table: pd.DataFrame, line_break: str = " ") -> list[list[str]]:
    rows = [list(table.columns), *table.astype(object).where(table.notna(), "").to_numpy().tolist()]
    return [[line_break.join(str(cell).splitlines()) for cell in row] for row in rows]


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$~&#]", r"\\\g<0>", text)


def _latex(text: str) -> str:
    def written(character: str) -> str:
        base, *marks = list(unicodedata.normalize("NFD", character))
        if character in _LATEX or " " <= character <= "~":
            return _LATEX.get(character, character)
        if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
            return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
        return f"(U+{ord(character):04X})"

    return "".join(map(written, unicodedata.normalize("NFC", " ".join(text.split()))))
