"""Cases that a user has pinned, and the file that keeps them. A case holds its own text."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import pandas as pd
from pydantic import TypeAdapter, ValidationError

from delex.corpora.io.sources import Source
from delex.corpora.pairs import Pair
from delex.errors import DelexError, refuse_newer

FORMAT_VERSION = 1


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
        """The same pair, judged by the same models."""
        return self.claim, self.evidence, *sorted(self.predictions)

    @property
    def pair(self) -> Pair:
        return Pair(self.claim, self.evidence)


_PINS = TypeAdapter(list[Pin])


def to_json(pins: Sequence[Pin]) -> str:
    stored = {"format_version": FORMAT_VERSION, "cases": list(map(asdict, pins))}
    return json.dumps(stored, indent=1, ensure_ascii=False) + "\n"


def read_pins(source: Source) -> list[Pin]:
    remedy = "Give a file from “Save the cases”."
    try:
        with source.text() as text:
            stored = json.load(text)
        refuse_newer(source.name, stored["format_version"], FORMAT_VERSION)
        return _PINS.validate_python(stored["cases"])
    except ValidationError as error:
        first = error.errors()[0]
        raise DelexError(
            f"{source.name} is damaged ({'.'.join(map(str, first['loc']))}: {first['msg']}). {remedy}"
        ) from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise DelexError(f"{source.name} is not a file of saved cases. {remedy}") from error


def merged(pins: Sequence[Pin], more: Sequence[Pin]) -> list[Pin]:
    """Two lists of cases as one. A case that is in both keeps both notes and both categories."""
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
