"""Find the columns that hold the claim, the evidence, the label and the split."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields

from delex.errors import DelexError

# In order of preference, as `column_key` spells them.
_USUAL = {
    "claim": "claim hypothesis sentence2 sentenceb headline h claims claimtext statement text2",
    "evidence": "evidence evidencesentence premise sentence1 sentencea articlebody body t "
    "evidences evidencetext bodytext article context passage text1",
    "label": "goldlabel label stance entailmentjudgment entailmentlabel entailment verdict labels gold class",
    "split": "split semevalset partition",
}
ID_KEYS = ("id", "pairid", "uid", "guid", "idx", "index")
BODY_ID = "bodyid"  # in FNC-1, a pointer into a second file stands for the evidence


@dataclass(frozen=True)
class Columns:
    """A column's name for each role. As a request, None asks for the usual name and "" for none."""

    claim: str | None = None
    evidence: str | None = None
    label: str | None = None
    split: str | None = None

    def is_header(self, cells: Iterable[str]) -> bool:
        """Whether these cells name a claim and its evidence, or are those of FNC-1's files."""
        keys = set(map(column_key, cells))
        has_claim, has_evidence = (not keys.isdisjoint(_wanted(role, self)) for role in ("claim", "evidence"))
        return has_claim + has_evidence + (BODY_ID in keys) >= 2


class ColumnsError(DelexError):
    """The user has to say which column is which. `names` are the ones to choose from."""

    def __init__(self, cause: str, role: str, names: Sequence[str]) -> None:
        super().__init__(f"{cause} Choose one with --{role}-column.")
        self.cause, self.names = cause, names


def column_key(name: str) -> str:
    """A name without its letter case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name


def find_columns(names: Sequence[str], asked: Columns, file: str) -> Columns:
    found: dict[str, str] = {}
    listed = ", ".join(name[:40] for name in names[:20])
    # Roles that the user named go first, so that no usual name takes their column.
    for role in sorted((f.name for f in fields(Columns)), key=lambda role: getattr(asked, role) is None):
        wish = getattr(asked, role)
        free = [name for name in names if name not in found.values()]
        matches = ([name for name in free if column_key(name) == key] for key in _wanted(role, asked))
        best = [wish] if wish in free else next(filter(None, matches), [])
        if len(best) > 1:
            cause = f"{file} has {len(best)} columns that could be the {role}: {', '.join(best)}."
            raise ColumnsError(cause, role, names)
        if best:
            found[role] = best[0]
        elif wish or role in ("claim", "evidence"):
            lack = f"no free column named {wish!r}" if wish else f"no column that looks like the {role}"
            raise ColumnsError(f"{file} has {lack}. Its columns are: {listed}.", role, names)
    return Columns(**found)


def _wanted(role: str, asked: Columns) -> list[str]:
    wish = getattr(asked, role)
    return _USUAL[role].split() if wish is None else [column_key(wish)] if wish else []
