"""A table as LaTeX that needs no package, and is one float across a two-column paper."""

import math
import re
import unicodedata
from itertools import accumulate

from delex.display.text import joined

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

_WIDTH, _GAP = 450, 7  # points. Papers are 450 to 510 wide.
_SIZES = {r"\small": 10, r"\footnotesize": 9, r"\scriptsize": 8}  # in the largest font that papers use
_LONGEST_WORD = 11  # ems: a column need not be widened for a longer one, such as an address, which is broken
_PROSE = 8  # words: a column with a longer cell is prose
_PROSE_NEEDS, _PROSE_WANTS = 8, 14  # ems of width
_LONGEST_CELL = 200  # ems, or about 400 letters
_PAGE, _HALF_PAGE = 44, 30  # the most lines of a table, and of a list with prose
_FEW_ROWS = 5
_SPACE = r"\noalign{\vskip2pt}"
_NUMBER = re.compile(r"[<+−-]?[\d.,]+%?( \([\d,]+\))?|")

CellWords = list[str]  # its words


def latex_table(cells: list[list[str]], caption: str) -> str:
    """Write rows of cells as a LaTeX table. The first row is the header.

    What does not fit is left to the CSV file, and a line under the table says so: the last columns of a wide
    table, all but a few rows of a long list, and the end of a very long cell.
    """
    header, *body = ([_settable(cell) for cell in row] for row in cells)
    shown = body if len(body) <= _PAGE else body[:_FEW_ROWS]
    _, widths = _layout(header, shown)
    is_prose = any(len(cell) > _PROSE for row in shown for cell in row)
    is_list = is_prose and len(header) > 2  # two columns are the fields of one case, and their values
    if sum(heights := _heights(shown, widths)) > (_HALF_PAGE if is_list else _PAGE):
        shown = shown[: max(1, sum(total <= _HALF_PAGE for total in accumulate(heights[:_FEW_ROWS])))]
    if filled := [n for n in range(len(header)) if any(row[n] for row in shown)]:
        header, *shown = ([row[n] for n in filled] for row in (header, *shown))
    size, widths = _layout(header, shown)

    left_out = []
    if len(shown) < len(body):
        left_out.append(f"all {len(body):,} rows")
    if len(widths) < len(cells[0]):
        left_out.append(f"all {len(cells[0]):,} columns")
    if any(_cut(cell) != cell for row in shown for cell in row[: len(widths)]):
        left_out.append("the whole text")
    kinds = "".join(
        rf"p{{\dimexpr{math.floor((width * _SIZES[size] + _GAP) / _WIDTH * 1e4) / 1e4:.4f}\linewidth-2\tabcolsep}}"
        for width in widths
    )
    is_numeric = [all(_NUMBER.fullmatch(" ".join(row[n])) for row in shown) for n in range(len(widths))]
    return "\n".join(
        [
            r"\begin{table*}[tp]",
            rf"\centering{size}\setlength{{\tabcolsep}}{{{_GAP / 2}pt}}",
            rf"\caption{{{latex_text(caption)}}}\smallskip",
            rf"\begin{{tabular}}{{{kinds}}}\hline",
            _SPACE + _row(header, widths, is_numeric) + rf"{_SPACE}\hline{_SPACE}",
            *(_row(row, widths, is_numeric) + (_SPACE if is_prose else "") for row in shown),
            rf"{_SPACE}\hline\end{{tabular}}",
            *([rf"\par\smallskip The CSV file has {joined(left_out)}."] if left_out else []),
            "\\end{table*}\n",
        ]
    )


def latex_text(text: str) -> str:
    """Escape running text for LaTeX, so that no character is a command."""
    return _words(_settable(text), _WIDTH / 2 / max(_SIZES.values()))


def _layout(header: list[CellWords], rows: list[list[CellWords]]) -> tuple[str, list[float]]:
    """The largest font that leaves prose some width, and the widths in ems of as many columns as fit unbroken."""
    least, wanted, most = [], [], []
    for name, *cells in zip(header, *([_cut(cell) for cell in row] for row in rows), strict=True):
        # A name such as "da-fever-lex" may break at a hyphen where it heads a column.
        words = [*re.split(r"(?<=-)| ", " ".join(name)), *(word for cell in cells for word in cell)]
        longest = min(max(1, *map(_ems, words)), _LONGEST_WORD)
        is_prose = any(len(cell) > _PROSE for cell in cells)
        least.append(max(longest, _PROSE_NEEDS) if is_prose else longest)
        wanted.append(_PROSE_WANTS if is_prose else longest)
        most.append(max(least[-1], *(_ems(" ".join(cell)) for cell in (name, *cells))))
    room = _WIDTH - _GAP * len(header)
    size = next((name for name, points in _SIZES.items() if sum(wanted) * points <= room), r"\scriptsize")
    count = sum(total <= _WIDTH for total in accumulate(ems * _SIZES[size] + _GAP for ems in least))
    return size, _widths(least[:count], most[:count], (_WIDTH - _GAP * count) / _SIZES[size])


def _widths(least: list[float], most: list[float], room: float) -> list[float]:
    """Share the page's width among the columns.

    Each column gets its longest word. What room is left goes more to those with longer cells.
    """
    if sum(most) <= room:
        return most
    wants = [math.sqrt(max(high - low, 0)) for low, high in zip(least, most, strict=True)]
    return [low + (room - sum(least)) * want / sum(wants) for low, want in zip(least, wants, strict=True)]


def _cut(cell: CellWords) -> CellWords:
    """A cell, or the start of one that is too long for a paper."""
    text = " ".join(cell)
    kept = sum(total <= _LONGEST_CELL for total in accumulate(map(_character_ems, text[: 3 * _LONGEST_CELL])))
    return cell if kept == len(text) else [*text[:kept].rsplit(" ", 1)[0].split(), "…"]


def _heights(rows: list[list[CellWords]], widths: list[float]) -> list[int]:
    return [max(map(_line_count, map(_cut, row), widths)) for row in rows]


def _line_count(words: CellWords, width: float) -> int:
    """About how many lines LaTeX will wrap these words into."""
    lines, used = 1, 0.0
    for word in words:
        if used and used + _ems(word) > width + 0.01:
            lines, used = lines + 1, 0
        used += _ems(word)
        while used > width + 0.01:
            lines, used = lines + 1, used - width
        used += _ems(" ")
    return lines


def _row(row: list[CellWords], widths: list[float], is_numeric: list[bool]) -> str:
    cells = (
        rf"\ragged{'left' if is_number else 'right'} {_words(_cut(cell), width)}"
        for cell, width, is_number in zip(row, widths, is_numeric, strict=False)
    )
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
