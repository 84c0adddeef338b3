"""Predictions that were made elsewhere, read from a file and matched to a corpus by id."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from delex.analysis.evaluation.predictors import Explained
from delex.analysis.evaluation.scoring import Evaluation
from delex.corpora.corpus import Corpus
from delex.corpora.io.columns import ID_KEYS, column_key
from delex.corpora.io.formats import records
from delex.corpora.io.records import BadRow, Record
from delex.corpora.io.sources import Source
from delex.corpora.label_alignment import align
from delex.corpora.labels import clean_label, in_order, meaning_of, plain_cell
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.language.tokens import AnnotatedPair

_LABEL_KEYS = ("prediction", "predicted", "predictedlabel", "pred", "label")
_NAMED = 5


class Answer(NamedTuple):
    label: str
    probabilities: dict[str, float]  # by each label's column_key, so p_not_enough_info fits its label
    tokens: list[tuple[str, float]]  # each text with its score

    def top(self, count: int = 3) -> list[str]:
        ranked = (text for text, _ in sorted(self.tokens, key=lambda token: -token[1]))
        return list(dict.fromkeys(text for text in ranked if any(map(str.isalnum, text))))[:count]


@dataclass(frozen=True, eq=False)
class ExternalPredictions:
    name: str
    answers: dict[str, Answer]  # by id; an id with answers that differ has none
    repeated: tuple[str, ...]
    model: None = None

    def explained(self, id_: str, pair: AnnotatedPair) -> Explained:
        return Explained(self.answers[id_].probabilities, self.answers[id_].top())

    def report(self, corpus: Corpus) -> list[str]:
        known = set((corpus.whole or corpus).ids)
        faults = {
            "missing, so their pairs are left out": [
                id_ for id_ in corpus.ids if id_ not in self.answers and id_ not in self.repeated
            ],
            "extra, and match no pair": [id_ for id_ in self.answers if id_ not in known],
            "repeated; where their labels differ, the pair is left out": list(self.repeated),
        }
        return [
            f"{self.name}: ids that are {fault}: {len(ids):,} ({', '.join(ids[:_NAMED])}{'…' if len(ids) > _NAMED else ''})."
            for fault, ids in faults.items()
            if ids
        ]

    def _check_numbering(self, corpus: Corpus) -> None:
        """Ids that count from 0 would give every pair its neighbour's answer."""
        ids = (corpus.whole or corpus).ids
        if "0" in self.answers and ids == [str(number) for number in range(1, len(ids) + 1)]:
            raise DelexError(
                f"{self.name} has an id 0, and the rows of {corpus.name} count from 1. Add 1 to each id."
            )

    def evaluation(self, corpus: Corpus, work: Work) -> Evaluation:
        """Of those labelled rows that it has an answer for."""
        self._check_numbering(corpus := corpus.labelled())
        notes, kept = (
            self.report(corpus),
            [place for place, id_ in enumerate(corpus.ids) if id_ in self.answers],
        )
        if not kept:
            raise DelexError(
                f"No pair of {corpus.name} has a prediction. Its ids look like: {', '.join(corpus.ids[:3])}. "
                "Load predictions with these ids, or change the corpus."
            )
        corpus = corpus if len(kept) == len(corpus) else corpus.part(kept)
        answers = [self.answers[id_] for id_ in corpus.ids]
        given = {answer.label for answer in self.answers.values()}
        labels = corpus.labels if given <= set(corpus.labels) else in_order(given)
        if labels != corpus.labels and not all(map(meaning_of, (*labels, *corpus.labels))):
            raise DelexError(
                f"{self.name} has the labels {', '.join(labels[:10])}, and the corpus has "
                f"{', '.join(corpus.labels[:10])}. Write the predictions in the corpus's labels."
            )
        alignment = align({label: label for label in labels}, corpus.labels)
        # The file's label stands. Its probabilities decide only where that label is set aside.
        outputs = np.array(
            [
                [a.probabilities.get(column_key(label), 0) + 2 * (label == a.label) for label in labels]
                for a in answers
            ]
        )
        confidence = np.array([a.probabilities.get(column_key(a.label), np.nan) for a in answers], np.float32)
        return Evaluation(
            self.name, corpus, alignment, alignment.decide(outputs), confidence=confidence, notes=notes
        )


class _Wanted:
    def is_header(self, cells: Iterable[str]) -> bool:
        keys = set(map(column_key, cells))
        return not keys.isdisjoint(ID_KEYS) and not keys.isdisjoint(_LABEL_KEYS)


def read_predictions(source: Source) -> ExternalPredictions:
    found = defaultdict(list)
    for record in records(source, _Wanted()):
        if isinstance(record, Record) and all(value in (None, "") for value in record.fields.values()):
            continue
        try:
            if isinstance(record, BadRow):
                raise DelexError(record.cause)
            fields = {column_key(name): value for name, value in record.fields.items()}
            found[_cell(fields, ID_KEYS)].append(_answer(record.fields, fields))
        except DelexError as error:
            raise DelexError(f"{source.name}, {record.place}: {error}. Mend it there.") from error
    if not found:
        raise DelexError(f"{source.name} has no rows. Give a file with an id and a prediction for each pair.")
    answers = {id_: each[0] for id_, each in found.items() if len({answer.label for answer in each}) == 1}
    return ExternalPredictions(
        source.name, answers, tuple(id_ for id_, each in found.items() if len(each) > 1)
    )


def _cell(fields: dict[str, Any], keys: tuple[str, ...]) -> str:
    value = next((fields[key] for key in keys if key in fields), None)
    if value is None or not str(value).strip():
        raise DelexError(f"it has no {keys[0]} (a column named {' or '.join(keys)})")
    return plain_cell(value)


def _answer(named: dict[str, Any], fields: dict[str, Any]) -> Answer:
    """Probabilities are an object under `probabilities`, or columns named `p_LABEL`."""
    if (label := clean_label(_cell(fields, _LABEL_KEYS))) is None:
        raise DelexError("it has no prediction")
    columns = {
        name[2:]: v for name, v in named.items() if name.lower().startswith("p_") and v not in (None, "")
    }
    try:
        given = (_parsed(fields.get("probabilities")) or columns).items()
        probabilities = {column_key(name): float(str(p).replace(",", ".")) for name, p in given}
        if not all(0 <= p <= 1 for p in probabilities.values()):
            raise ValueError
    except (AttributeError, TypeError, ValueError) as error:
        raise DelexError("its probabilities are not numbers from 0 to 1, each under its label") from error
    try:
        tokens = [(str(t["text"]), float(t["score"])) for t in _parsed(fields.get("tokens")) or []]
        if not all(math.isfinite(score) for _, score in tokens):
            raise ValueError
    except (KeyError, TypeError, ValueError) as error:
        raise DelexError('its tokens are not a list of {"text": …, "score": …}') from error
    return Answer(label, probabilities, tokens)


def _parsed(value: Any) -> Any:
    """A spreadsheet's cell holds JSON as text."""
    return json.loads(value) if isinstance(value, str) and value else value
