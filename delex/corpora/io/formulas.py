"""In CSV, a leading apostrophe keeps a spreadsheet from running a cell as a formula."""

import re

_FORMULA = re.compile(r"(?!-[\d.]*(?:e[+-]?\d+)?\Z)'*\s*[=+@-]")  # but not "-" or a negative number


def as_text(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def as_typed(cell: str) -> str:
    """Undoes `as_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell
