"""The policy record, which says what a masking replaces. The named maskings are presets of it."""

import json
import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Literal

from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config

from delex.errors import DelexError, refuse_newer, require_text
from delex.masking.term_lists import TermList

FORMAT_VERSION = 2  # version 1 has no pseudonyms
DEEPEST = 12

NAME_TYPES = ("person", "location", "organization", "misc")
ENTITY_TYPES = (
    *NAME_TYPES,
    "date",
    "time",
    "number",
    "ordinal",
    "money",
    "percent",
)


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True, slots=True)
class Policy:
    """The settings of one masking."""

    name: str
    entity_types: tuple[str, ...] = ()  # the types of a term list or a recognizer are always masked
    lift: Literal["none", "hypernym", "supersense"] = "none"  # what becomes of common nouns and main verbs
    depth: int = 0  # of the hypernym, in steps below WordNet's root
    keeps_type: bool = True
    keeps_side: bool = True
    keeps_number: bool = True
    terms: TermList = field(default_factory=TermList)
    recognizer: str = ""  # a spaCy pipeline's name or folder, whose entities are used
    pseudonyms: bool = False  # names of the `entity_types` become invented words, where all else becomes tags

    def __post_init__(self) -> None:
        if unknown := set(self.entity_types) - set(ENTITY_TYPES):
            raise DelexError(f"{min(unknown)!r} is no entity type. Use: {', '.join(ENTITY_TYPES)}.")
        if not 0 <= self.depth <= DEEPEST:
            raise DelexError(f"Give a depth from 0 to {DEEPEST}.")
        if not re.fullmatch(r"[\w.+-]{1,60}", self.name):
            raise DelexError("Name a policy in letters, digits and hyphens.")

    @property
    def masks_nothing(self) -> bool:
        return not (self.entity_types or self.terms or self.recognizer) and self.lift == "none"

    @property
    def writes_tags(self) -> bool:
        """Whether this policy writes tags, so that a model must be trained for it.

        Unmasked text and pseudonyms suit any model.
        """
        tagged = set(self.entity_types) - set(NAME_TYPES if self.pseudonyms else ())
        return not replace(self, entity_types=tuple(tagged)).masks_nothing

    def is_like(self, other: "Policy") -> bool:
        """Whether the two mask alike, whatever they are named."""
        return self._settings() == other._settings() or (self.masks_nothing and other.masks_nothing)

    def _settings(self) -> "Policy":
        types = tuple(sorted(set(self.entity_types)))
        used = replace(self, name="-", entity_types=types, depth=self.depth * (self.lift == "hypernym"))
        if not self.writes_tags:
            return replace(used, keeps_type=True, keeps_side=True, keeps_number=True)
        return replace(used, pseudonyms=self.pseudonyms and not set(types).isdisjoint(NAME_TYPES))


LEX = Policy("lex")
OANER = Policy("oaner", ENTITY_TYPES)
OANER_SS = Policy("oaner-ss", ENTITY_TYPES, "supersense")
PSEUDONYMS = Policy("pseudonyms", NAME_TYPES, pseudonyms=True)

PRESETS = {policy.name: policy for policy in (LEX, OANER, OANER_SS)}  # the paper's three
ALL_PRESETS = PRESETS | {PSEUDONYMS.name: PSEUDONYMS}


def policy_named(name: str) -> Policy:
    """A preset, also as the paper spells it ("OA-NER+SS"), or the policy in a file."""
    require_text("masking", name)
    if preset := preset_named(name):
        return preset
    if not name.lower().endswith(".json"):
        raise DelexError(
            f"There is no masking named {name!r}. Use {', '.join(ALL_PRESETS)}, or a policy's .json file."
        )
    return _read(Path(name).expanduser())


def preset_named(name: str) -> Policy | None:
    return ALL_PRESETS.get(name.strip().lower().replace("oa-ner", "oaner").replace("+", "-"))


def policy_json(policy: Policy) -> str:
    return (
        json.dumps({"format_version": FORMAT_VERSION, **asdict(policy)}, indent=1, ensure_ascii=False) + "\n"
    )


def settled(policy: Policy) -> Policy:
    """Name a policy after the preset that it equals, or rename it if it has a preset's name but other settings.

    A preset's name always means that preset, so that no model is shown under a masking that it lacks.
    """
    if preset := next((preset for preset in ALL_PRESETS.values() if preset.is_like(policy)), None):
        return preset
    return replace(policy, name=f"{policy.name}-changed") if policy.name in ALL_PRESETS else policy


def _read(file: Path) -> Policy:
    remedy = "Mend it, or write one with `delex policy`."
    try:
        stored = json.loads(file.read_bytes())
        refuse_newer(file, stored.pop("format_version"), FORMAT_VERSION)
        return settled(TypeAdapter(Policy).validate_python(stored))
    except OSError as error:
        raise DelexError(f"Cannot open {file}: {error.strerror}. Check the path.") from error
    except ValidationError as error:
        first = error.errors()[0]
        raise DelexError(f"{file}, {'.'.join(map(str, first['loc']))}: {first['msg']}. {remedy}") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise DelexError(
            f"{file} is not a policy: it must be JSON with a format_version. {remedy}"
        ) from error
