"""Predictions that were made elsewhere, matched to a corpus by id or by order, and scored."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from delex.analysis.evaluation.predictors import Explained
from delex.analysis.evaluation.scoring import Evaluation
from delex.corpora.corpus import Corpus
from delex.corpora.io.columns import ColumnsError, listed
from delex.corpora.io.prediction_reader import Answer, label_key, looks_like_id, read_answers
from delex.corpora.io.sources import Source
from delex.corpora.label_alignment import align
from delex.corpora.labels import agrees, in_order, mapped_label, meaning_of, own_label, plain_cell
from delex.corpora.pairs import Pair
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.language.tokens import AnnotatedPair

_NAMED = 5


class _Match(NamedTuple):
    keys: dict[str, str]  # for each id of the whole corpus, the id that the predictions know its row by
    how: str
    spare: frozenset[str] = frozenset()  # the predictions' ids for rows that were skipped


@dataclass(frozen=True, eq=False)
class ExternalPredictions:
    """A file's answers. It stands in for a model wherever one is scored."""

    name: str
    answers: dict[str, Answer]  # by id, or else by place from 1; an id with answers that differ has none
    repeated: tuple[str, ...]
    id_column: str | None
    prediction_column: str
    column_names: Sequence[str]  # all that the file has
    note: str  # which columns were used
    model: None = None
    _scored: dict[str, Answer] = field(default_factory=dict, repr=False)  # by the corpus's ids

    def explained(self, id_: str, pair: AnnotatedPair) -> Explained:
        """For a row of the corpus that it was evaluated on."""
        return Explained(self._scored[id_].probabilities, self._scored[id_].top())

    def report(self, corpus: Corpus) -> list[str]:
        """The ids that are missing, extra or repeated."""
        return self._faults(corpus, self._match(corpus.whole or corpus))

    def evaluation(self, corpus: Corpus, work: Work) -> Evaluation:
        """Of those labelled rows that it has an answer for."""
        whole, corpus = corpus.whole or corpus, corpus.labelled()
        match = self._match(whole)
        found = {
            id_: self.answers[k] for id_ in whole.labelled().ids if (k := match.keys[id_]) in self.answers
        }
        notes = [f"{self.note} {match.how}", *self._faults(corpus, match)]
        kept = [place for place, id_ in enumerate(corpus.ids) if id_ in found]
        if not kept:
            raise DelexError(
                f"No pair of {corpus.name} has a prediction. Its ids look like: {', '.join(corpus.ids[:3])}. "
                "Choose its id column (--id-column), or load predictions with these ids."
            )
        corpus = corpus if len(kept) == len(corpus) else corpus.part(kept)
        found = in_corpus_labels(found, whole)
        labels, answers = self._labels(found, corpus), [found[id_] for id_ in corpus.ids]
        self._scored.update(found)
        alignment = align({label: label for label in labels}, corpus.labels)
        # The file's label stands. Its probabilities decide only where that label is set aside.
        outputs = np.array(
            [
                [a.probabilities.get(label_key(label), 0) + 2 * (label == a.label) for label in labels]
                for a in answers
            ]
        )
        confidence = np.array([a.probabilities.get(label_key(a.label), np.nan) for a in answers], np.float32)
        notes += self._mismatches(answers, corpus)
        return Evaluation(
            self.name, corpus, alignment, alignment.decide(outputs), confidence=confidence, notes=notes
        )

    def _match(self, whole: Corpus) -> _Match:
        if self.id_column is None:
            return self._match_by_order(whole)
        given, ids = {*self.answers, *self.repeated}, whole.ids
        counted = [str(number) for number in range(1, len(ids) + 1)]
        if whole.columns.id is None:
            self._check_other_ids(whole, given)
        # Delex Explorer 0.1 numbered only the rows that it kept, and did so too where an id was repeated.
        own = set(map(plain_cell, whole.column(whole.columns.id))) - {""} if whole.columns.id else None
        is_renumbered = bool(whole.skipped) if own is None else len(own) < len(ids)
        if is_renumbered and given == set(counted) != set(ids):
            how = (
                f"Its ids count the {len(ids):,} rows that were read, as Delex Explorer 0.1 wrote them, "
                "and are matched so."
            )
            return _Match(dict(zip(ids, counted, strict=True)), how)
        same = dict(zip(ids, ids, strict=True))
        if whole.columns.id:
            return _Match(same, f"They are matched to the corpus's {whole.columns.id}.")
        if "0" in given:
            raise DelexError(
                f"{self.name} has an id 0, and the rows of {whole.name} count from 1. Add 1 to each id."
            )
        skipped = frozenset(map(str, range(1, len(ids) + len(whole.skipped) + 1))) - set(ids)
        if given & skipped and given <= set(counted):
            raise DelexError(
                f"{self.name} has an id {min(given & skipped, key=int)}, and that row of {whole.name} was skipped. "
                "Its ids may count only the rows that were read, as Delex Explorer 0.1 did. Predict again, "
                "or number each row by its place in the file."
            )
        return _Match(same, "They are matched to the corpus's row numbers.", skipped)

    def _match_by_order(self, whole: Corpus) -> _Match:
        count, labelled = len(self.answers), whole.labelled()
        if whole.skipped and count == len(whole) + len(whole.skipped):
            keys = {id_: str(row.number) for id_, row in zip(whole.ids, whole.rows, strict=True)}
            how = "They are matched by order to the file's rows, the skipped ones included."
            return _Match(keys, how, frozenset(self.answers) - set(keys.values()))
        for rows, kind in ((whole, "rows"), (labelled, "labelled rows")):
            if count == len(rows):
                keys = dict.fromkeys(whole.ids, "") | dict(zip(rows.ids, self.answers, strict=True))
                return _Match(keys, f"They are matched by order to the corpus's {count:,} {kind}.")
        raise DelexError(
            f"{self.name} has {count:,} predictions and no ids, and {whole.name} has {len(whole):,} rows. "
            "Give one prediction for each row, in order, or add an id column."
        )

    def _check_other_ids(self, whole: Corpus, given: set[str]) -> None:
        """Ids that come from one of the corpus's columns must not be taken for row numbers."""
        for name in whole.other_columns:
            values = list(map(plain_cell, whole.column(name)))
            overlap, as_numbers = len(given & set(values)), len(given & set(whole.ids))
            fits = overlap > as_numbers or (overlap == as_numbers > 0 and looks_like_id(name))
            if fits and values != whole.ids and len(set(values)) == len(values):
                raise ColumnsError(
                    f"The ids of {self.name} could be those in the column {name} of {whole.name}, or its row "
                    'numbers (no column, "").',
                    "id",
                    whole.column_names,
                )

    def _labels(self, answers: Mapping[str, Answer], corpus: Corpus) -> tuple[str, ...]:
        """Those that the predicting model chose among."""
        given = in_order(answer.label for answer in answers.values())
        if set(given) <= set(corpus.labels):
            return corpus.labels
        if unknown := [label for label in given if not meaning_of(label) and label not in corpus.labels]:
            raise DelexError(
                f"The column {self.prediction_column} of {self.name} has labels that are not known: "
                f"{listed(unknown)}. The corpus has {listed(corpus.labels)}. Write the predictions in the "
                "corpus's labels, or say what each means (--label-map)."
            )
        return given

    def _faults(self, corpus: Corpus, match: _Match) -> list[str]:
        known, given = {*match.keys.values(), *match.spare}, {*self.answers, *self.repeated}
        faults = {
            "missing, so their pairs are left out": [i for i in corpus.ids if match.keys[i] not in given],
            "extra, and match no pair": [id_ for id_ in self.answers if id_ not in known],
            "repeated; where their labels differ, the pair is left out": list(self.repeated),
        }
        return [f"{self.name}: ids that are {fault}: {_some(ids)}." for fault, ids in faults.items() if ids]

    def _mismatches(self, answers: list[Answer], corpus: Corpus) -> list[str]:
        """A file that repeats the gold labels or the claims shows whether its rows were matched rightly."""
        pairs = (corpus.whole or corpus).pairs if any(answer.claim for answer in answers) else []
        claims = {plain_cell(pair.claim) for pair in pairs}

        def differs(answer: Answer, pair: Pair) -> bool:
            gold = mapped_label(answer.gold, corpus.label_map)
            if gold and (gold in corpus.labels or meaning_of(gold)) and not agrees(gold, str(pair.label)):
                return True
            return answer.claim in claims and answer.claim != plain_cell(pair.claim)

        differing = list(compress(corpus.ids, map(differs, answers, corpus.pairs)))
        fault = f"{self.name} may be matched to the wrong rows: its gold labels or claims differ from the corpus's"
        if differing and self.id_column is None:
            raise DelexError(f"{fault} at these ids: {_some(differing)}. Give it an id column.")
        return [f"{fault} at these ids: {_some(differing)}."] if differing else []


def read_predictions(
    source: Source,
    prediction_column: str | None = None,
    id_column: str | None = None,
    corpus_id_column: str | None = None,
) -> ExternalPredictions:
    """Columns are found by name, or else a ColumnsError asks. With `id_column=""` rows match by order.

    `corpus_id_column` is the corpus's id column: a column of that name here is the id too.
    """
    table = read_answers(source, prediction_column, id_column, corpus_id_column)
    found = defaultdict(list)
    for id_, answer in table.answers:
        found[id_].append(answer)
    ids = f"ids from {table.id_column}" if table.id_column else "there are no ids"
    return ExternalPredictions(
        source.name,
        {id_: each[0] for id_, each in found.items() if len({answer.label for answer in each}) == 1},
        tuple(id_ for id_, each in found.items() if len(each) > 1),
        table.id_column,
        table.prediction_column,
        table.names,
        " ".join(
            [*source.notes, f"{source.name}: predictions are from {table.prediction_column}, and {ids}."]
        ),
    )


def in_corpus_labels(answers: dict[str, Answer], whole: Corpus) -> dict[str, Answer]:
    """Predictions in the file's own labels are mapped as its gold labels are. Of others, only unknown ones."""
    are_own = {answer.label for answer in answers.values()} <= {*whole.own_labels, *whole.label_map}
    mapping = {
        old: label
        for old, new in whole.label_map.items()
        if (label := own_label(new)) and (are_own or not (meaning_of(old) or old in whole.labels))
    }
    if not mapping:
        return answers
    keys = {label_key(old): label_key(new) for old, new in mapping.items()}

    def mapped(answer: Answer) -> Answer:
        probabilities: dict[str, float] = defaultdict(float)
        for key, probability in answer.probabilities.items():
            probabilities[keys.get(key, key)] += probability
        return replace(
            answer, label=mapping.get(answer.label, answer.label), probabilities=dict(probabilities)
        )

    return {id_: mapped(answer) for id_, answer in answers.items()}


def _some(ids: Sequence[str]) -> str:
    return f"{len(ids):,} ({', '.join(ids[:_NAMED])}{'…' if len(ids) > _NAMED else ''})"
