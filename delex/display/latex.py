"""A table as LaTeX that needs no package, and fits the full width of a two-column paper."""

import math
import unicodedata
from collections.abc import Iterator

_MATHS = {
    **dict(zip("≤≥≠≈→←↔↑↓×±·∞", "leq geq neq approx rightarrow leftarrow leftrightarrow uparrow downarrow times pm cdot infty".split(), strict=True)),
    **dict(zip("αβγδκλμπρστχΔ", "alpha beta gamma delta kappa lambda mu pi rho sigma tau chi Delta".split(), strict=True)),
}  # fmt: skip
_SPELLINGS = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", '"': "''"},
    **{"“": "``", "”": "''", "‘": "`", "’": "'", "–": "--", "—": "---", "…": r"\ldots{}", "−": "$-$"},
    **{
        "£": r"\pounds{}",
        "€": r"\texteuro{}",
        "°": r"$^\circ$",
        "§": r"\S{}",
        "†": r"\dag{}",
        "‡": r"\ddag{}",
    },
    **{"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "ł": r"\l{}", "Ł": r"\L{}"},
    **{mark: f"$\\{name}$" for mark, name in _MATHS.items()},
    **{mark: f"$^{digit}$" for digit, mark in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)

# In points. Papers are 450 to 510 wide and over 600 high, and their largest fonts have these sizes.
_WIDTH, _HEIGHT, _GAP = 440, 500, 6
_SIZES = {r"\small": 10, r"\footnotesize": 9, r"\scriptsize": 8}
_LONGEST_WORD = 9  # ems: a column need not be widened for a longer one, which is broken
_FLOATS = 10  # parts of a table that may wait for a page at once


def latex_table(cells: list[list[str]], title: str) -> str:
    """Write rows of cells as a LaTeX table.

    The first row is the header. Cells wrap, and a table too high for a page goes on in another float.
    """
    rows = [[_settable(cell) for cell in row] for row in cells]
    columns = list(zip(*rows, strict=True))
    least = [min(max((_ems(w) for cell in each for w in cell), default=1), _LONGEST_WORD) for each in columns]
    most = [max(1, *(_ems(" ".join(cell)) for cell in each)) for each in columns]
    gap = min(_GAP, _WIDTH / len(columns) / 4)
    room = _WIDTH - gap * len(columns)
    size = next((name for name in _SIZES if sum(least) * _SIZES[name] <= room), r"\scriptsize")
    points = _SIZES[size]
    widths = _widths(least, most, room / points)

    kinds = "".join(
        rf"p{{\dimexpr{math.floor((width * points + gap) / _WIDTH * 1e4) / 1e4:.4f}\linewidth-2\tabcolsep}}"
        for width in widths
    )
    caption = _words(_settable(title), _WIDTH / 2 / points)
    height = max(_HEIGHT / (1.2 * points) - len(_lines(title.split(), _WIDTH / 12)) * 1.5, 20)
    height -= max(len(_lines(cell, width)) for cell, width in zip(rows[0], widths, strict=True))
    lines = []
    for number, part in enumerate(_parts(rows[1:], widths, max(int(height), 5))):
        lines += [r"\clearpage"] * (number > 0 and number % _FLOATS == 0)
        lines += r"\begin{table*}[tp]", rf"\centering{size}\setlength{{\tabcolsep}}{{{gap / 2:.2f}pt}}"
        lines += [r"\addtocounter{table}{-1}"] * (number > 0)
        lines += rf"\caption{{{caption}{' (continued)' * (number > 0)}}}", rf"\begin{{tabular}}{{{kinds}}}"
        lines += r"\hline", _row(rows[0], widths), r"\hline", *(_row(row, widths) for row in part), r"\hline"
        lines += r"\end{tabular}", r"\end{table*}"
    return "\n".join([*lines, ""])


def latex_text(text: str) -> str:
    """Escape running text for LaTeX, so that no character is a command."""
    return _words(_settable(text), _WIDTH / 2 / max(_SIZES.values()))


def _widths(least: list[float], most: list[float], room: float) -> list[float]:
    """Share the page's width among the columns.

    Each column gets its longest word. What room is left goes more to those with longer cells.
    """
    if sum(most) <= room:
        return most
    if sum(least) >= room:
        return [each * room / sum(least) for each in least]
    wants = [math.sqrt(max(high - low, 0)) for low, high in zip(least, most, strict=True)]
    return [low + (room - sum(least)) * want / sum(wants) for low, want in zip(least, wants, strict=True)]


def _parts(rows: list[list[list[str]]], widths: list[float], height: int) -> Iterator[list[list[list[str]]]]:
    """The rows, divided into parts of at most `height` lines. A higher row is itself divided."""
    part: list[list[list[str]]] = []
    used = 0
    for row in rows:
        cells = [_lines(cell, width) for cell, width in zip(row, widths, strict=True)]
        for start in range(0, tallest := max(map(len, cells)), height):
            if used + (needed := min(tallest - start, height)) > height:
                yield part
                part, used = [], 0
            part.append([[word for line in cell[start : start + height] for word in line] for cell in cells])
            used += needed
    yield part


def _lines(words: list[str], width: float) -> list[list[str]]:
    """The words that start on each line, roughly as LaTeX will wrap them."""
    lines: list[list[str]] = [[]]
    used = 0.0
    for word in words:
        if used and used + _ems(word) > width + 0.01:
            lines.append([])
            used = 0
        lines[-1].append(word)
        used += _ems(word)
        while used > width + 0.01:
            lines.append([])
            used -= width
        used += _ems(" ")
    return lines


def _row(row: list[list[str]], widths: list[float]) -> str:
    cells = (rf"\raggedright {_words(cell, width)}" for cell, width in zip(row, widths, strict=True))
    return " & ".join(cells) + r" \tabularnewline"


def _words(words: list[str], width: float) -> str:
    """Write words as LaTeX. A word that may be wider than the column can break between any two letters, if it must."""
    return " ".join((r"\penalty99{}" * (_ems(word) > width + 0.01)).join(map(_spelt, word)) for word in words)


def _settable(text: str) -> list[str]:
    """Split a text into words that LaTeX can set.

    A character that LaTeX's standard fonts lack is written as its code point.
    """
    words = unicodedata.normalize("NFC", text).split()
    return ["".join(each if _spelt(each) else f"(U+{ord(each):04X})" for each in word) for word in words]


def _spelt(character: str) -> str:
    """A character as LaTeX spells it, or "" if LaTeX cannot set it."""
    if character in _SPELLINGS or " " <= character <= "~":
        return _SPELLINGS.get(character, character)
    base, *marks = list(unicodedata.normalize("NFD", character))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    return ""


def _ems(text: str) -> float:
    """An upper bound on a text's width in ems, in Computer Modern or Times."""
    return sum(map(_character_ems, text))


def _character_ems(character: str) -> float:
    if character in " fijl.,:;!'":
        return 0.36
    if character in "rst()-":
        return 0.45
    if character.isascii() and character not in "mw" and (character.islower() or character.isdigit()):
        return 0.58
    return 1.35 if character in "MW—…→←↔" else 0.9
