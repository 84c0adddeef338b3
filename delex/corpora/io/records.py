"""The raw records that a file format yields, before any column is known to be the claim or the evidence."""

import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

FENCE = re.compile(r"```\w*\s*")  # a line that comes along when rows are copied from a chat


class HeaderMatcher(Protocol):
    """A protocol for telling the row of column names from a title above it."""

    def is_header(self, cells: Iterable[str]) -> bool: ...


class Record(NamedTuple):
    """One row of a file, by column name."""

    place: str  # "line 7", or "row 7" where the format has no lines
    fields: dict[str, Any]  # tidied: a cell has no spaces around it, and NaN is None
    verbatim: dict[str, Any] | None = None  # the same fields as the file has them, where that differs

    @property
    def is_empty(self) -> bool:
        return all(value in (None, "") for value in self.fields.values())


@dataclass(frozen=True, slots=True)
class BadRow:
    """A row that could not be read, and why."""

    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


def report_skipped(rows: Iterable[BadRow]) -> None:
    for row in rows:
        logging.getLogger(__name__).warning("Skipped %s.", row)
