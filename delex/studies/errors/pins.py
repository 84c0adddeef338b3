"""Cases that a user has pinned, and the file that keeps them with the codes.

A pin is a coded case with a note. Pins are picked by hand and are no fair sample, so they stay out of the codebook, whose
shares are counted.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from delex.corpora.io.sources import Source
from delex.errors import DelexError, refuse_newer
from delex.studies.errors.codebook import Codebook, CodedCase

# Version 1 has no codebook, the pins of versions 1 and 2 have no outcome or group, and versions 1 to 3 do not say
# whether a suggestion was shown.
FORMAT_VERSION = 4


@dataclass(frozen=True)
class SavedCases:
    """What “Save the cases” writes: a user's pins and codes."""

    cases: Sequence[CodedCase] = ()  # the pins
    codebook: Codebook = field(default_factory=Codebook)

    def to_json(self) -> str:
        return (
            json.dumps({"format_version": FORMAT_VERSION, **asdict(self)}, indent=1, ensure_ascii=False)
            + "\n"
        )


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
