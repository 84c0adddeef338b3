"""What a masking replaces. The three named maskings are presets of one policy record."""

from dataclasses import dataclass
from typing import Literal

from delex.errors import DelexError

ENTITY_TYPES = (
    "person",
    "location",
    "organization",
    "misc",
    "date",
    "time",
    "number",
    "ordinal",
    "money",
    "percent",
)


@dataclass(frozen=True, slots=True)
class Policy:
    name: str
    entity_types: tuple[str, ...] = ()
    lift: Literal["none", "supersense"] = "none"  # what becomes of common nouns and main verbs


LEX = Policy("lex")
OANER = Policy("oaner", ENTITY_TYPES)
OANER_SS = Policy("oaner-ss", ENTITY_TYPES, "supersense")
PRESETS = {policy.name: policy for policy in (LEX, OANER, OANER_SS)}
TITLES = {"lex": "Original", "oaner": "OA-NER", "oaner-ss": "OA-NER+SS"}


def policy_named(name: str) -> Policy:
    """The preset with this name, also as the paper spells it ("OA-NER+SS")."""
    spelling = name.strip().lower().replace("oa-ner", "oaner").replace("+", "-")
    if spelling not in PRESETS:
        raise DelexError(f"There is no masking named {name!r}. Use one of: {', '.join(PRESETS)}.")
    return PRESETS[spelling]
