"""A claim with its evidence."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from delex.errors import DelexError, require_text

MAX_CHARACTERS = 30_000

_BROKEN = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Pair:
    """A claim (NLI's hypothesis) with its evidence (the premise)."""

    claim: str
    evidence: str
    label: str | None = None
    group: str | None = field(default=None, compare=False, repr=False)  # shared by pairs that belong together

    def __post_init__(self) -> None:
        for side, text in (("claim", self.claim), ("evidence", self.evidence)):
            require_text(side, text)
            if len(text) > MAX_CHARACTERS:
                raise DelexError(
                    f"The {side} has {len(text):,} characters and the limit is "
                    f"{MAX_CHARACTERS:,}. Shorten it to the passage that matters."
                )
            if not text.isascii() and _BROKEN.search(text):
                raise DelexError(f"The {side} holds half a character. Type it again, or save it as UTF-8.")

    @property
    def empty_side(self) -> str | None:
        """The first of "claim" and "evidence" that has no text, if either."""
        return "claim" if not self.claim.strip() else None if self.evidence.strip() else "evidence"


def texts_of(pairs: Iterable[Pair]) -> list[tuple[str, str]]:
    return [(pair.claim, pair.evidence) for pair in pairs]
