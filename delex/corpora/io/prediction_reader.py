"""Read a file of predictions: find its columns, and parse each row's answer."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from delex.corpora.io.columns import (
    CLAIM_KEYS,
    ID_KEYS,
    LABEL_KEYS,
    ColumnsError,
    column_key,
    listed,
    words_of,
)
from delex.corpora.io.formats import records
from delex.corpora.io.frames import FrameSource
from delex.corpora.io.sources import BadRow, Record, Source
from delex.corpora.labels import own_label, plain_cell
from delex.errors import DelexError

# Patterns for one word of a column's name.
_PREDICTED = re.compile(r"y?pred(?:s|ict|icted|ictions?)?(?:label|class)?\d*|y?hat|guess")
_GOLD = re.compile(r"(?:gold|true|truth|groundtruth|actual|target|expected|reference|ytrue)(?:label)?")
_NO_LABEL = re.compile(
    r"prob\w*|scores?|conf|confidence|logits?|tokens|evidence|sentences|pages|correct|time"
)
_ID = re.compile(r"(?:u|uu|gu)?id|idx|index|no|nr|num|number|key|row|line")
_COUNTER = re.compile(r"row|line|column1|unnamed0")  # a whole name; pandas leaves its index unnamed
_CODE = re.compile(r"[\w:/#-]*\d[\w:/#-]*")


@dataclass(frozen=True, slots=True)
class PredictionRow:
    """One row of a file of predictions."""

    label: str
    probabilities: dict[str, float]  # by each label's `label_key`
    tokens: list[tuple[str, float]]  # each text with its score
    gold: str | None  # where the file repeats the gold label
    claim: str  # likewise

    def relabelled(self, mapping: Mapping[str, str]) -> "PredictionRow":
        """This answer with some labels renamed. The probabilities of labels that become one are summed."""
        keys = {label_key(old): label_key(new) for old, new in mapping.items()}
        probabilities: dict[str, float] = defaultdict(float)
        for key, probability in self.probabilities.items():
            probabilities[keys.get(key, key)] += probability
        return replace(self, label=mapping.get(self.label, self.label), probabilities=dict(probabilities))

    def top(self, count: int = 3) -> list[str]:
        ranked = (text for text, _ in sorted(self.tokens, key=lambda token: -token[1]))
        return list(dict.fromkeys(text for text in ranked if any(map(str.isalnum, text))))[:count]


class AnswerTable(NamedTuple):
    """The rows of a file of predictions, and the columns that they came from."""

    answers: list[tuple[str, PredictionRow]]  # each with its id, or else its place from 1
    names: list[str]
    id_column: str | None
    prediction_column: str
    frame_index: pd.Index | None = None  # of the DataFrame that held them


def label_key(label: str) -> str:
    """A key for comparing labels, under which p_not_enough_info fits its label and -1 still differs from 1."""
    return ("-" if label.startswith("-") else "") + column_key(label)


def looks_like_id(name: str) -> bool:
    return _says(_ID, name)


def read_answers(
    source: Source, prediction: str | None, id_: str | None, corpus_id: str | None
) -> AnswerTable:
    """Read a file of predictions.

    `prediction` and `id_` are the columns that the user chose, if any.
    """
    rows: list[Record] = []
    for record in records(source, partial(_is_header, prediction)):
        if isinstance(record, BadRow):
            raise DelexError(f"{source.name}, {record}. Mend it there.")
        if not record.is_empty:
            rows.append(record)
    if not rows:
        raise DelexError(f"{source.name} has no rows. Give a file with a prediction for each pair.")
    names, rows = _spelt_alike(rows)
    asked, id_ = id_, _id_column(source.name, names, id_, corpus_id)
    prediction = _prediction_column(source.name, names, prediction, id_)
    if id_ is None and asked is None:
        _check_no_ids(source.name, names, prediction, rows)
    others = [name for name in names if name not in (prediction, id_) and not _says(_PREDICTED, name)]
    gold = next(iter([name for name in others if _says(_GOLD, name)] or _named(others, LABEL_KEYS)), "")
    claim, answers = next(iter(_named(others, CLAIM_KEYS)), ""), []
    for place, row in enumerate(rows, 1):
        try:
            if id_ and not plain_cell(row.fields.get(id_)):
                raise DelexError(f"it has no {id_}")
            answer = _answer(row.fields, prediction, gold, claim)
        except DelexError as error:
            raise DelexError(f"{source.name}, {row.place}: {error}. Mend it there.") from error
        answers.append((plain_cell(row.fields[id_]) if id_ else str(place), answer))
    index = source.index if isinstance(source, FrameSource) else None
    return AnswerTable(answers, names, id_, prediction, index)


def _is_header(prediction: str | None, cells: Iterable[str]) -> bool:
    names = list(cells)
    keys = set(map(column_key, names))
    if prediction and not prediction.isdigit():  # numbers name the columns of a file with no header
        return column_key(prediction) in keys
    short = [name for name in names if len(name.split()) <= 2]
    is_named = any(_says(_PREDICTED, name) or column_key(name) in ("label", "labels") for name in short)
    return is_named or (len(names) > 1 and not keys.isdisjoint(ID_KEYS))


def _spelt_alike(rows: list[Record]) -> tuple[list[str], list[Record]]:
    """The columns' names, and the rows under those names. In JSON, each row may spell a name in its own way."""
    spellings = {name: None for row in rows for name in row.fields}
    first: dict[str, str] = {}
    usual: dict[str, str] = {}
    for name in spellings:
        earlier = first.setdefault(
            label_key(name[2:]) + " p" if _is_probability(name) else column_key(name), name
        )
        are_two_columns = any(name in row.fields and earlier in row.fields for row in rows)
        usual[name] = name if are_two_columns else earlier
    names = list(dict.fromkeys(usual.values()))
    if len(names) < len(spellings):
        rows = [Record(row.place, {usual[name]: cell for name, cell in row.fields.items()}) for row in rows]
    return names, rows


def _id_column(file: str, names: list[str], wish: str | None, corpus_id: str | None) -> str | None:
    if wish is not None:
        return _chosen(file, names, wish, "prediction-id") if wish else None
    return next(iter(_named(names, [column_key(corpus_id or ""), *ID_KEYS])), None)


def _check_no_ids(file: str, names: list[str], prediction: str, rows: list[Record]) -> None:
    """Refuse to match rows by order if a column may hold their ids, unless that column only counts the rows."""
    countings = [list(map(str, range(first, first + len(rows)))) for first in (0, 1)]
    for name in names:
        values = [plain_cell(row.fields.get(name)) for row in rows]
        if name == prediction or _is_probability(name) or len(set(values)) < len(values):
            continue
        is_counter = _COUNTER.fullmatch(column_key(name)) and values in countings
        is_code = not _says(_NO_LABEL, name) and all(map(_CODE.fullmatch, values))
        if (looks_like_id(name) or is_code) and not is_counter:
            cause = f'In {file}, {name} may be the id. With no id column (""), rows are matched by order.'
            raise ColumnsError(cause, "prediction-id", names)


def _prediction_column(file: str, names: list[str], wish: str | None, id_: str | None) -> str:
    if wish:
        return _chosen(file, names, wish, "prediction")
    free = [
        name for name in names if name != id_ and not _says(_NO_LABEL, name) and not _is_probability(name)
    ]
    named = _named(free, ["prediction"]) or [name for name in free if _says(_PREDICTED, name)]
    left = [
        name
        for name in free
        if not _says(_GOLD, name) and not looks_like_id(name) and not _COUNTER.fullmatch(column_key(name))
    ]
    if len(named or left) == 1:
        return (named or left)[0]
    doubt = "several columns that could be" if named else "no column that is clearly"
    raise ColumnsError(f"{file} has {doubt} the prediction: {listed(named or names)}.", "prediction", names)


def _chosen(file: str, names: list[str], wish: str, role: str) -> str:
    if len(matches := [wish] if wish in names else _named(names, [column_key(wish)])) != 1:
        raise ColumnsError(
            f"{file} has no column named {wish!r}. Its columns are: {listed(names)}.", role, names
        )
    return matches[0]


def _named(names: Sequence[str], keys: Iterable[str]) -> list[str]:
    return [name for key in keys for name in names if column_key(name) == key]


def _says(word: re.Pattern[str], name: str) -> bool:
    return any(map(word.fullmatch, words_of(name)))


def _is_probability(name: str) -> bool:
    return name[:2].lower() in ("p_", "p ", "p-")


def _answer(fields: dict[str, Any], prediction: str, gold: str, claim: str) -> PredictionRow:
    """Parse one row of predictions. Probabilities are an object under `probabilities`, or columns named `p_LABEL`."""
    if (label := own_label(fields.get(prediction))) is None:
        raise DelexError("it has no prediction")
    columns = {name[2:]: v for name, v in fields.items() if _is_probability(name) and v not in (None, "")}
    plain = {name.lower(): value for name, value in fields.items()}
    try:
        given = (_parsed(plain.get("probabilities")) or columns).items()
        probabilities = {label_key(name): _probability(str(p)) for name, p in given}
        if not all(0 <= p <= 1 for p in probabilities.values()):
            raise ValueError
    except (AttributeError, TypeError, ValueError) as error:
        raise DelexError("its probabilities are not numbers from 0 to 1, each under its label") from error
    try:
        tokens = [(str(t["text"]), float(t["score"])) for t in _parsed(plain.get("tokens")) or []]
        if not all(math.isfinite(score) for _, score in tokens):
            raise ValueError
    except (KeyError, TypeError, ValueError) as error:
        raise DelexError('its tokens are not a list of {"text": …, "score": …}') from error
    return PredictionRow(
        label, probabilities, tokens, own_label(fields.get(gold)), plain_cell(fields.get(claim))
    )


def _probability(text: str) -> float:
    return float(text.replace(",", ".").removesuffix("%")) / (100 if text.endswith("%") else 1)


def _parsed(value: Any) -> Any:
    """Parse a value as JSON if it is text, which is how a spreadsheet's cell holds a list or an object."""
    return json.loads(value) if isinstance(value, str) and value else value
