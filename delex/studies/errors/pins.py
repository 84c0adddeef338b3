"""The cases that a visitor has pinned or coded, and the file that keeps them.

A pin is a coded case with a note. Pins are picked by hand and are no fair sample, so they stay out of the codebook, whose
shares are counted.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from delex.corpora.io.sources import Source
from delex.errors import DelexError, refuse_newer
from delex.studies.errors.codebook import CaseKey, Codebook, CodedCase
from delex.workspace import StudyWork

# Version 1 has no codebook, the pins of versions 1 and 2 have no outcome or group, and versions 1 to 3 do not say
# whether a suggestion was shown.
FORMAT_VERSION = 4


@dataclass(frozen=True)
class SavedCases:
    """What “Save the cases” writes: a user's pins and codes."""

    cases: Sequence[CodedCase] = ()  # the pins
    codebook: Codebook = field(default_factory=Codebook)

    def to_json(self) -> str:
        stored = {"format_version": FORMAT_VERSION, **asdict(self)}
        return json.dumps(stored, indent=1, ensure_ascii=False) + "\n"


@dataclass(eq=False)
class KeptCases(StudyWork):
    """A visitor's pins and codes, beside what their last file holds."""

    pins: dict[CaseKey, CodedCase] = field(default_factory=dict)
    drafts: dict[CaseKey, CodedCase] = field(default_factory=dict)  # notes on cases that are not pinned
    codebook: Codebook = field(default_factory=Codebook)
    saved: SavedCases = field(default_factory=SavedCases)
    suggested: set[CaseKey] = field(default_factory=set)  # the cases for which a code has been suggested
    renaming: tuple[Codebook, Codebook] | None = None  # before and after the last one
    second_coder: tuple[str, Codebook] | None = None  # another person's codes, with their file's name

    def contents(self) -> list[str]:
        counts = {"pinned case": len(self.pins), "coded case": len(self.codebook.cases)}
        listed = [f"{n:,} {thing}{'s' if n > 1 else ''}" for thing, n in counts.items() if n]
        return [self.second_coder[0], *listed] if self.second_coder else listed

    def size(self) -> int:
        theirs = self.second_coder[1].cases if self.second_coder else ()
        cases = *self.pins.values(), *self.drafts.values(), *self.codebook.cases, *theirs
        return sum(len(text) for case in cases for text in (case.claim, case.evidence, case.code, case.note))

    def unsaved(self) -> dict[str, int]:
        saved_pins = {pin.key: pin for pin in self.saved.cases}
        codes, saved_codes = self.codebook.codes, self.saved.codebook.codes
        return {
            "pins": sum(saved_pins.get(key) != pin for key, pin in self.pins.items()),
            "codes": sum(codes.get(key) != saved_codes.get(key) for key in codes | saved_codes),
        }

    def to_save(self) -> SavedCases:
        return SavedCases(list(self.pins.values()), self.codebook)

    def load(self, file: SavedCases) -> int:
        """Add a file's pins and codes. Returns how many of its cases already have another code here, which they keep."""
        self.pins = {pin.key: pin for pin in merged(list(self.pins.values()), file.cases)}
        self.codebook = self.codebook.joined(file.codebook)
        saved_pins = {pin.key: pin for pin in (*self.saved.cases, *file.cases)}
        self.saved = SavedCases(list(saved_pins.values()), self.saved.codebook.joined(file.codebook))
        codes = self.codebook.codes
        return sum(codes[key].casefold() != code.casefold() for key, code in file.codebook.codes.items())

    def noted(self, case: CodedCase) -> CodedCase:
        """The case with the category and note that the visitor gave it, pinned or not."""
        return self.pins.get(case.key) or self.drafts.get(case.key, case)

    def note(self, case: CodedCase, **texts: Any) -> None:
        """Set a case's `code`, which the page calls its category, or its `note`."""
        (self.pins if case.key in self.pins else self.drafts)[case.key] = replace(self.noted(case), **texts)

    def pin(self, case: CodedCase) -> None:
        self.pins[case.key] = self.noted(case)
        self.drafts.pop(case.key, None)

    def unpin(self, case: CodedCase) -> None:
        self.drafts[case.key] = self.noted(case)
        self.pins.pop(case.key, None)

    def rename_code(self, old: str, new: str, offered: Sequence[str]) -> None:
        """Rename a code, or merge it with another that has the new name. It can be undone until the codes change again."""
        self.renaming = self.codebook, self.codebook.with_name(old, new, offered)
        self.codebook = self.renaming[1]

    @property
    def can_undo_renaming(self) -> bool:
        return self.renaming is not None and self.renaming[0] is not self.renaming[1] is self.codebook

    def undo_renaming(self) -> None:
        if self.renaming and self.can_undo_renaming:
            self.codebook = self.renaming[0]


_SAVED = TypeAdapter(SavedCases)


def saved_at(path: str | Path | None) -> SavedCases:
    """Read the cases that were saved at a path. Without a path there are none."""
    return read_saved(Source(Path(path).expanduser())) if path else SavedCases()


def read_saved(source: Source) -> SavedCases:
    """Read a file of saved cases. One that was edited by hand has its codes' names tidied, as if they were typed."""
    remedy = "Give a file from “Save the cases”."
    try:
        with source.text() as text:
            stored = json.load(text)
        refuse_newer(source.name, stored["format_version"], FORMAT_VERSION)
        pins = stored["cases"]
        if stored["format_version"] < 3:
            pins = [{**pin, "outcome": "", "group": "", "code": pin.get("category", "")} for pin in pins]
        if stored["format_version"] < 4 and "codebook" in stored:
            coded = [{**case, "suggestion_shown": None} for case in stored["codebook"].get("cases", ())]
            stored["codebook"]["cases"] = coded
        saved = _SAVED.validate_python(stored | {"cases": pins})
    except ValidationError as error:
        first = error.errors()[0]
        raise DelexError(
            f"{source.name} is damaged ({'.'.join(map(str, first['loc']))}: {first['msg']}). {remedy}"
        ) from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise DelexError(f"{source.name} is not a file of saved cases. {remedy}") from error
    if not all(case.outcome for case in saved.codebook.cases):
        raise DelexError(f"{source.name} is damaged (a coded case has no outcome). {remedy}")
    return replace(saved, codebook=Codebook().joined(saved.codebook))


def merged(pins: Sequence[CodedCase], more: Sequence[CodedCase]) -> list[CodedCase]:
    """Merge two lists of pinned cases. A case that is in both keeps both notes and both categories."""
    by_key = {pin.key: pin for pin in pins}
    for pin in more:
        old = by_key.get(pin.key, pin)
        by_key[pin.key] = replace(old, note=_joined(old.note, pin.note), code=_joined(old.code, pin.code))
    return list(by_key.values())


def _joined(old: str, new: str) -> str:
    return old if new in old else new if old in new else f"{old} / {new}"
