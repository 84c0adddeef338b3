"""Paths such as `passages[].text`, which name a field inside a column of lists or objects."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

_STEP = re.compile(r"(?:\[\])*\.|(?:\[\])+$")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_DEEPEST = 8


def steps_of(path: str) -> list[str]:
    """The column, and then each field. The brackets are optional."""
    return [step for step in _STEP.split(path) if step] or [path]


def value_at(fields: Mapping[str, Any], path: str | None) -> Any:
    """A column's value, or what a path leads to: one value, a list of several, or None."""
    if path is None or path in fields:
        return None if path is None else fields[path]
    column, *steps = steps_of(path)
    found = list(_follow(_parsed(fields.get(column)), steps))
    return found if len(found) > 1 else next(iter(found), None)


def without(value: Any, steps: list[str]) -> Any:
    """A column's value less the field at these steps, or None if nothing else is in it."""
    value = _parsed(value)
    if not steps:
        return None
    if isinstance(value, list):
        items = [without(item, steps) for item in value]
        return items if any(item is not None for item in items) else None
    if isinstance(value, dict) and steps[0] in value:
        rest = value | {steps[0]: without(value[steps[0]], steps[1:])}
        return {key: each for key, each in rest.items() if key != steps[0] or each is not None} or None
    return value


def text_paths(rows: Iterable[Mapping[str, Any]]) -> dict[str, list[str]]:
    """The path of each nested field that holds text in these rows, with its texts."""
    found = defaultdict(list)
    for fields in rows:
        for column, value in fields.items():
            for path, text in _leaves(_parsed(value), column, _DEEPEST):
                if "." in path.removeprefix(column):
                    found[path].append(text)
    return dict(found)


def _follow(value: Any, steps: list[str]) -> Iterator[Any]:
    if isinstance(value, list):
        for item in value:
            yield from _follow(item, steps)
    elif steps and isinstance(value, dict):
        yield from _follow(value.get(steps[0]), steps[1:])
    elif value is not None and (not steps or isinstance(value, str)):  # some rows hold the text itself
        yield value


def _leaves(value: Any, path: str, depth: int) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield path, value
    elif depth and isinstance(value, list):
        for item in value:
            yield from _leaves(item, f"{path}[]", depth - 1)
    elif depth and isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, f"{path}.{key}", depth - 1)


def _parsed(value: Any) -> Any:
    """A spreadsheet's cell holds objects as JSON."""
    if isinstance(value, str) and _JSON.match(value):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value
