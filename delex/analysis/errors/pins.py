"""Cases that a user has pinned, and the file that keeps them with the codes. A case holds its own text."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace

import pandas as pd
from pydantic import TypeAdapter, ValidationError

from delex.analysis.errors.codebook import Codebook
from delex.corpora.io.sources import Source
from delex.corpora.pairs import Pair
from delex.errors import DelexError, refuse_newer

FORMAT_VERSION = 2  # version 1 has no codebook


@dataclass(frozen=True)
class Pin:
    """A case that a user has kept, with their category and note."""

    corpus: str
    id: str
    claim: str
    evidence: str
    gold: str
    predictions: dict[str, str]  # by model
    category: str = ""
    note: str = ""

    @property
    def key(self) -> tuple[str, ...]:
        """What identifies the pin: two are the same if they have the same pair and were judged by the same models."""
        return self.claim, self.evidence, *sorted(self.predictions)

    @property
    def pair(self) -> Pair:
        return Pair(self.claim, self.evidence)


@dataclass(frozen=True)
class _Saved:
    cases: list[Pin]
    codebook: Codebook = field(default_factory=Codebook)


_SAVED = TypeAdapter(_Saved)


def to_json(pins: Sequence[Pin], codebook: Codebook | None = None) -> str:
    """The text of a file of saved cases."""
    stored = {"format_version": FORMAT_VERSION, **asdict(_Saved(list(pins), codebook or Codebook()))}
    return json.dumps(stored, indent=1, ensure_ascii=False) + "\n"


def read_pins(source: Source) -> list[Pin]:
    """The pinned cases in a file of saved cases."""
    return _read(source).cases


def read_codes(source: Source) -> Codebook:
    """The codes in a file of saved cases. One that was edited by hand has its names tidied, as if they were typed."""
    return Codebook().joined(_read(source).codebook)


def _read(source: Source) -> _Saved:
    remedy = "Give a file from “Save the cases”."
    try:
        with source.text() as text:
            stored = json.load(text)
        refuse_newer(source.name, stored["format_version"], FORMAT_VERSION)
        return _SAVED.validate_python(stored)
    except ValidationError as error:
        first = error.errors()[0]
        raise DelexError(
            f"{source.name} is damaged ({'.'.join(map(str, first['loc']))}: {first['msg']}). {remedy}"
        ) from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise DelexError(f"{source.name} is not a file of saved cases. {remedy}") from error


def merged(pins: Sequence[Pin], more: Sequence[Pin]) -> list[Pin]:
    """Merge two lists of pinned cases. A case that is in both keeps both notes and both categories."""
    by_key = {pin.key: pin for pin in pins}
    for pin in more:
        old = by_key.get(pin.key, pin)
        by_key[pin.key] = replace(
            old, note=_joined(old.note, pin.note), category=_joined(old.category, pin.category)
        )
    return list(by_key.values())


def table(pins: Sequence[Pin]) -> pd.DataFrame:
    return pd.DataFrame(
        asdict(pin)
        | {"predictions": "; ".join(f"{model}: {label}" for model, label in pin.predictions.items())}
        for pin in pins
    )


def _joined(old: str, new: str) -> str:
    return old if new in old else new if old in new else f"{old} / {new}"
