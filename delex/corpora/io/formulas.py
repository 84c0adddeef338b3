"""Guard CSV cells with a leading apostrophe, which keeps a spreadsheet from running them as formulas."""

import re

# Not a signed number, nor dashes alone: a spreadsheet runs neither.
_FORMULA = re.compile(r"(?!\s*(?:[+-]\d*[.,]?\d+(?:[.,]\d*)*(?:[eE][+-]?\d+)?%?|-+|\+)\s*\Z)\s*[=+@-]")
_GUARDED = re.compile(r"'(?!-[\d.]*(?:e[+-]?\d+)?\Z)'*\s*[=+@-]")


def as_text(cell: str) -> str:
    """Return a cell that no spreadsheet will run, by adding an apostrophe only if it would run without one."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def as_typed(cell: str) -> str:
    """Undo `as_text`: remove a leading apostrophe if `as_text` would put it back."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def unguarded(cell: str) -> str:
    """Remove a cell's guarding apostrophe, even a needless one, as in '+3."""
    return cell[1:] if _GUARDED.match(cell) else cell
