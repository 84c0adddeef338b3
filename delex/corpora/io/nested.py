"""Read a cell that holds a list or an object, in the same way for every file format.

A path such as `passages[].text` names a field inside such a cell.
"""

import ast
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any

import numpy as np

from delex.corpora.io.columns import AND, SENTENCE, column_key, prose_rank, steps_of
from delex.corpora.io.treebank import detokenize, is_tokenized
from delex.errors import DelexError

MAX_DEPTH = 100  # of lists and objects inside each other, well within what Python's recursion allows
_DEEPEST = 8  # at which a text is looked for
_LONGEST_LITERAL = 1_000_000  # characters; Python's parser needs a hundred times as much memory
_BRACKETED = re.compile(r"\s*(?:\[\s*\]|[\[{(](?=.*['\"]).*[\]})])\s*", re.DOTALL)
# An item's end, with any space that NumPy prints in place of a comma; or a word that is no part of a literal.
_PRINTED = re.compile(
    r"""(?P<end>'(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?|[\]})]|\bNone\b|\bnan\b)(?P<gap>\s+(?=[\w'"\[{]))?"""
    r"""|\b(?:array|list|np\.\w+)(?=\()|,\s+dtype=[^)]*"""
)
_SENTENCE_END = re.compile(r"(?<![. ][A-Z])(?<!\b(?:Jr|Sr|St|Co))(?<!\b(?:Inc|Ltd))[.!?…][\"'”’)\]]*\s*$")


def value_at(fields: Mapping[str, Any], path: str | None) -> Any:
    """A column's value, or what a path leads to: one value, a list of several, or None."""
    if path is None:
        return None
    if path in fields:
        return fields[path]
    if AND in path:
        parts = [[part] if part in fields else steps_of(part) for part in path.split(AND)]
        return list(_in_turn(dict(fields), parts))
    column, *steps = steps_of(path)
    values = list(_follow(_parsed(fields.get(column)), steps))
    return values if len(values) > 1 else next(iter(values), None)


def text_of(value: Any, side: str, is_running_text: bool = False) -> str:
    """A claim or evidence as one text, from a plain value, a list of sentences, or a table's rows of cells.

    Whole sentences are joined by a space. Any other item ends its line, and a table's cells are parted by " | ", so
    that no name runs across two. The items of `is_running_text` are all joined by a space.
    `side` names the value in the error for one that holds no text.
    """
    value = _parsed(value)
    if isinstance(value, dict | bytes):
        raise DelexError(f"the {side} is not text")
    if not isinstance(value, list):
        return "" if value is None else str(value)
    if not _holds_text(value, _DEEPEST):
        raise DelexError(
            f"the {side} is a list of neither sentences nor rows of text "
            "(FEVER's own files hold pointers: use `delex data get fever`)"
        )
    items = [item for item in value if item is not None and str(item).strip()]
    if any(isinstance(item, list) for item in items):
        return "\n".join(filter(None, map(_item_text, items)))
    return _joined(list(map(_item_text, items)), " " if is_running_text else "\n")


def without(value: Any, steps: list[str]) -> Any:
    """Remove the nested field at these steps from a column's value. Returns None if nothing else is in it."""
    if not steps:
        return None
    value = _parsed(value)
    if isinstance(value, list):
        items = [without(item, steps) for item in value]
        return items if any(item is not None for item in items) else None
    if not isinstance(value, dict):
        return None  # the text itself, which some rows hold in place of an object
    key = _key_for(steps[0], value)
    rest = value | {key: without(value.get(key), steps[1:])}
    return {k: v for k, v in rest.items() if v is not None or not _is_alike(k, key)} or None


def text_paths(rows: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """The path of each nested field that holds text in these rows, as it is first spelt.

    Each comes with the text of it that is most like a sentence.
    """
    texts: dict[str, str] = {}
    for fields in rows:
        for column, value in fields.items():
            if isinstance(value, dict | list) or (isinstance(value, str) and "{" in value):
                for path, text in _leaves(_parsed(value), column, _DEEPEST):
                    if "." in path.removeprefix(column):
                        texts[path] = max(texts.get(path, ""), text, key=prose_rank)
    spellings: dict[tuple[str, ...], str] = {}
    for path in list(texts):
        if (first := spellings.setdefault(tuple(map(column_key, steps_of(path))), path)) != path:
            texts[first] = max(texts[first], texts.pop(path), key=prose_rank)
    return texts


def texts_in(value: Any) -> list[str]:
    """Every text in a cell, however it is nested."""
    return [item for level in levels(_parsed(value)) for item in level if isinstance(item, str)]


def levels(value: Any) -> Iterator[list[Any]]:
    """Yield a value, then what its lists and objects hold, then what theirs hold, and so on, as a list each."""
    level = [value]
    while level:
        yield level
        nested = (holder for holder in level if isinstance(holder, dict | list | tuple | np.ndarray))
        level = [
            item for holder in nested for item in (holder.values() if isinstance(holder, dict) else holder)
        ]


def parse_json(text: str) -> Any:
    return json.loads(text, parse_constant=lambda _: None)  # pandas and Python write NaN for a gap


def is_too_deep(value: Any) -> bool:
    return any(islice(levels(value), MAX_DEPTH, None))


def passed_over(value: Any, steps: list[str]) -> str | None:
    """The name of a field that holds a sentence in an object which has nothing at these steps, if there is one."""
    value = _parsed(value)
    if isinstance(value, list):
        return next(filter(None, (passed_over(item, steps) for item in value)), None)
    if not steps or not isinstance(value, dict):
        return None
    if inner := value.get(_key_for(steps[0], value)):
        return passed_over(inner, steps[1:])
    for key, item in value.items():
        if any(prose_rank(text) == SENTENCE or _SENTENCE_END.search(text[-20:]) for text in texts_in(item)):
            return str(key)
    return None


def _holds_text(items: list[Any], depth: int) -> bool:
    """Whether these items are texts, or the rows of a table.

    Rows may hold numbers if one, such as a header, holds none.
    """
    rows = [item for item in items if isinstance(item, list) and item]
    if not depth or not all(isinstance(item, str | list | None) for item in items):
        return False
    has_objects = any(isinstance(cell, dict | bytes) for row in rows for cell in row)
    return not has_objects and (not rows or any(_holds_text(row, depth - 1) for row in rows))


def _item_text(item: Any) -> str:
    if isinstance(item, list):
        cells = list(map(_item_text, item))
        return _joined(cells, " | ") if any(cells) else ""
    text = "" if item is None else str(item)
    return detokenize(text) if is_tokenized(text) else text


def _joined(texts: list[str], separator: str) -> str:
    """Join texts, with a space after a whole sentence and `separator` after anything else."""
    later = (
        (" " if _SENTENCE_END.search(last[-20:]) else separator) + text for last, text in pairwise(texts)
    )
    return "".join([*texts[:1], *later])


def _is_alike(key: object, other: object) -> bool:
    return column_key(str(key)) == column_key(str(other))


def _key_for(step: str, fields: dict[str, Any]) -> str:
    """Find the key of an object that a step of a path names.

    Objects may spell it differently, and Parquet gives each every spelling.
    """
    return next(
        (key for key in (step, *fields) if fields.get(key) is not None and _is_alike(key, step)), step
    )


def _follow(value: Any, steps: list[str]) -> Iterator[Any]:
    if isinstance(value, list):
        for item in value:
            yield from _follow(item, steps) if steps else [item]
    elif steps and isinstance(value, dict):
        yield from _follow(value.get(_key_for(steps[0], value)), steps[1:])
    elif value is not None and (not steps or isinstance(value, str)):  # some rows hold the text itself
        yield value


def _in_turn(value: Any, paths: list[list[str]]) -> Iterator[Any]:
    """Yield the texts at several paths, each given as its steps, so that those of one object stay together.

    A question is thus followed by its own answers, and only then by the next question.
    """
    if isinstance(value := _parsed(value), list) and all(paths):
        for item in value:
            yield from _in_turn(item, paths)
    elif isinstance(value, dict) and all(paths):
        for step in dict.fromkeys(steps[0] for steps in paths):
            inner = [steps[1:] for steps in paths if steps[0] == step]
            yield from _in_turn(value.get(_key_for(step, value)), inner)
    else:
        for item in value if isinstance(value, list) else [value]:
            yield item if isinstance(item, dict | list | bytes | None) else str(item)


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
    """Parse a text that spells a list or an object, as JSON, pandas or NumPy writes it. Any other value is itself."""
    if isinstance(value, str) and _BRACKETED.fullmatch(value):
        with suppress(ValueError, RecursionError):
            parsed = parse_json(value)
            return value if is_too_deep(parsed) else parsed
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            literal = ast.literal_eval(_PRINTED.sub(_as_python, value[:_LONGEST_LITERAL].strip()))
            if not isinstance(literal, str):  # a quotation in round brackets
                return json.loads(json.dumps(literal))  # with lists for tuples
    return value


def _as_python(match: re.Match[str]) -> str:
    return ("None" if match["end"] == "nan" else match["end"] or "") + ("," if match["gap"] else "")
