"""The sentences and tables of the Results page, which `delex reproduce wording` composes from the shipped figures."""

import hashlib
import json
from typing import Any, Literal, NotRequired, TypedDict

from delex.errors import DelexError
from delex.shipped.figures import is_current, read_figures

NAME = "wording"  # of the step, and of its file in models/results
# The figures that it is composed from.
SOURCES = ("scores", "masking-gain", "family-swaps", "causes", "pseudonyms", "remedies")

ChartKind = Literal["causes", "accuracy grid", "gain grid", "losses against flips", "scores by step"]


class PageBlock(TypedDict):
    """One thing that the page draws. A "footer" is a table that is only offered for export."""

    kind: Literal["answer", "heading", "text", "markdown", "caption", "table", "footer", "folded"] | ChartKind
    text: str  # its words, or else its title. Only that of the kind "markdown" is read as Markdown.
    data: NotRequired[dict[Any, Any]]  # a table or a chart's values, by column
    blocks: NotRequired[list["PageBlock"]]  # what is folded away


def sources_digest() -> str:
    """A digest of the figures that the wording is composed from."""
    figures = json.dumps([read_figures(name) for name in SOURCES])
    return hashlib.sha256(figures.encode()).hexdigest()[:16]


def read_wording() -> dict[str, list[PageBlock]]:
    """Read the blocks of each part of the page. It refuses those that were composed from other figures."""
    parts: dict[str, list[PageBlock]] = read_figures(NAME)
    if not is_current(NAME, sources_digest()):
        raise DelexError(
            f"The figures have changed since these results were put into words. Run: delex reproduce {NAME}"
        )
    return parts


def names_followed() -> tuple[str, str]:
    """One sentence on whether DA and the encoder depend on names, and then the figures behind it."""
    answer, details = (block["text"] for block in read_wording()["names followed"])
    return answer, details
