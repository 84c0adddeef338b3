"""A file of predictions that were made elsewhere, as a model that cannot answer new pairs."""

from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import replace
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from delex.corpora.corpus import Corpus
from delex.corpora.io.columns import listed
from delex.corpora.io.prediction_matching import matched, pair_id, some_ids
from delex.corpora.io.prediction_reader import AnswerTable, PredictionRow, label_key
from delex.corpora.io.sources import Source
from delex.corpora.labels import NO_LABEL, Meaning, are_scores, in_order, meaning_of, require_single_labels
from delex.corpora.pairs import Pair
from delex.errors import DelexError, setting
from delex.language.bulk import Work
from delex.masking.policy import LEX
from delex.masking.pseudonyms import INVENTED
from delex.nli.identity import Identity, Meanings
from delex.nli.inputs import ModelInput
from delex.nli.interface import Answers, NLIModel, Probabilities
from delex.nli.names import SCORE_OUTPUTS

_WHOLE = 0.98  # probabilities that add up to this leave nothing for a label that the row omits


class PredictionsFile(NLIModel):
    """The answers of a model that ran elsewhere: to the rows of one corpus, or to edited pairs.

    `answers` are by the corpus's ids, or by `pair_id`. `notes` say how the file was read.
    """

    policy, runs, methods = LEX, False, ()

    def __init__(
        self,
        identity: Identity,
        answers: Mapping[str, PredictionRow],
        labels: Sequence[str],
        notes: Sequence[str],
    ) -> None:
        self.identity, self.answers, self._notes = identity, answers, notes
        self.outputs = {label: label for label in labels}

    @property
    def warning(self) -> str:
        # The notes have the file's bare name, which another file may share.
        notes = [note.replace(self.identity.id, self.name, 1) for note in self._notes]
        if not any(answer.probabilities for answer in self.answers.values()):
            notes.append("It has no probabilities, so each verdict counts as certain.")
        elif self._lacking:
            notes.append(f"Rows that lack some of their probabilities: {some_ids(self._lacking)}.")
        return " ".join(notes)

    def recorded(self, id_: str) -> PredictionRow | None:
        return self.answers.get(id_)

    def can_answer(self, pairs: Sequence[Pair]) -> bool:
        return all(pair_id(pair) in self.answers for pair in pairs)

    def answer_rows(self, corpus: Corpus, work: Work) -> tuple[Corpus, Answers]:
        rows = zip(corpus.ids, corpus.pairs, strict=True)
        by_row = [self.answers.get(id_) or self.answers.get(pair_id(pair)) for id_, pair in rows]
        if not (answers := list(filter(None, by_row))):
            raise DelexError(
                f"No pair of {corpus.name} has a prediction. Its ids look like: {', '.join(corpus.ids[:3])}. "
                f"Choose its id column with {setting('id_column')}, or load predictions with these ids."
            )
        answered = corpus.keeping([place for place, answer in enumerate(by_row) if answer])
        return answered, Answers(self._given(answers), None, self._stated(answers))

    def forward(self, inputs: Sequence[ModelInput]) -> Probabilities:
        pairs = [Pair(read.masked.claim.original, read.masked.evidence.original) for read in inputs]
        return self.forward_corpus(pairs, Work()).probabilities

    def forward_corpus(self, pairs: Sequence[Pair], work: Work) -> Answers:
        """Look up edited pairs. A test on them compares probabilities, so every row must have them, or none."""
        ids = list(map(pair_id, pairs))
        if missing := set(ids) - set(self.answers):
            raise DelexError(
                f"{self.name} has no prediction for {len(missing):,} of the {len(set(ids)):,} pairs of this test. "
                f"Run the same command with {setting('write_pairs')}, and predict every row of that file, keeping its ids."
            )
        answers = [self.answers[id_] for id_ in ids]
        if len(self._lacking) == len(self.answers):
            return Answers(np.eye(len(self.outputs), dtype=np.float32)[self._stated(answers)], None)
        if self._lacking:
            raise DelexError(
                f"{self.name} has every label's probability in most rows, but not at these ids: "
                f"{some_ids(self._lacking)}. Fill them in, or remove the probabilities from all rows."
            )
        given = self._given(answers)
        return Answers(given / given.sum(1, keepdims=True), None)

    @cached_property
    def _lacking(self) -> list[str]:
        """The ids of the rows whose probabilities do not add up to 1."""
        sums = self._given(self.answers.values()).sum(1)
        return [
            id_ for id_, total in zip(self.answers, sums, strict=True) if not abs(total - 1) <= 1 - _WHOLE
        ]

    def _given(self, answers: Collection[PredictionRow]) -> Probabilities:
        """The probabilities that these rows give, of shape (answers, labels), with NaN for one that is not known."""
        keys = {key for answer in answers for key in answer.probabilities}
        columns = [_key_for(label, keys) for label in self.outputs]
        given = np.array(
            [[answer.probabilities.get(key, np.nan) for key in columns] for answer in answers], np.float32
        )
        return np.where(np.nansum(given, 1, keepdims=True) >= _WHOLE, np.nan_to_num(given), given)

    def _stated(self, answers: Sequence[PredictionRow]) -> NDArray[np.intp]:
        """The place among the outputs of each row's own prediction."""
        places = {label: place for place, label in enumerate(self.outputs)}
        return np.array([places[answer.label] for answer in answers])


def predictions_model(
    source: Source, table: AnswerTable, corpus: Corpus | None, meanings: Meanings = ()
) -> PredictionsFile:
    """Make a model of a file of predictions.

    Args:
        table: the file's rows, from `read_answers`.
        corpus: the corpus that they were made for, or any part of it. None for the edits of a typed pair.
        meanings: what the user says that its `outputs_of` stand for.
    """
    whole = corpus and (corpus.whole or corpus)
    table = _as_scores(table, corpus)
    _require_labels(source.name, table, {*dict(meanings), *(whole.own_labels if whole else ())})
    table, meanings = _relabelled(source.name, table, meanings)
    answers, notes = matched(source.name, table, whole, list(chain(*INVENTED.values())))
    gold = whole.labels if whole else ()
    labels = _labels(answers.values(), gold)
    unknown = [label for label in labels if not meaning_of(label) and label not in (*gold, NO_LABEL)]
    if gold and unknown:
        raise DelexError(
            f"The column {table.prediction_column} of {source.name} has labels that are not known: "
            f"{listed(unknown)}. The corpus has {listed(gold)}. Write the predictions in the "
            f"corpus's labels, or say what each means with {setting('outputs')}."
        )
    identity = Identity(
        source.name,
        "predictions",
        "File of predictions",
        source=str(source.path),
        revision=source.revision,
        meanings=meanings,
    )
    return PredictionsFile(identity, answers, labels, [*source.notes, *notes])


def outputs_of(table: AnswerTable, corpus: Corpus | None) -> tuple[str, ...]:
    """The different predictions in a file, as its user names them when saying what they mean."""
    answers = [answer for _, answer in _as_scores(table, corpus).answers]
    is_score = tuple(answers[0].probabilities) == SCORE_OUTPUTS
    return SCORE_OUTPUTS if is_score else in_order(answer.label for answer in answers)


def _as_scores(table: AnswerTable, corpus: Corpus | None) -> AnswerTable:
    """Read predictions as a single score if they are fractions from 0 to 1, and not the corpus's labels."""
    values = {answer.label for _, answer in table.answers}
    scores = {value: score for value in values if (score := _score(value)) is not None}
    are_labels = values <= set(corpus.own_labels if corpus else ()) or set(scores.values()) <= {0, 1}
    if are_labels or len(scores) < len(values):
        return table
    high, low = SCORE_OUTPUTS

    def scored(answer: PredictionRow) -> PredictionRow:
        score = scores[answer.label]
        return replace(
            answer, label=high if score >= 0.5 else low, probabilities={high: score, low: 1 - score}
        )

    return table._replace(answers=[(id_, scored(answer)) for id_, answer in table.answers])


def _require_labels(name: str, table: AnswerTable, known: Set[str]) -> None:
    """Raise with the cause if the predictions, but for those that are `known`, are lists or unreadable scores."""
    column = f"The column {table.prediction_column} of {name}"
    others = {answer.label for _, answer in table.answers} - known
    require_single_labels(
        column, sorted(others), f"Choose a column of labels with {setting('prediction_column')}."
    )
    if are_scores(others) and (
        faults := {id_: a.label for id_, a in table.answers if _score(a.label) is None}
    ):
        raise DelexError(
            f"{column} holds scores, but at these ids it has no number from 0 to 1: {some_ids(list(faults))}. The "
            f"first has “{next(iter(faults.values()))}”. Give each a score from 0 to 1, or remove those rows and give "
            "the others their ids."
        )


def _score(prediction: str) -> float | None:
    try:
        score = float(prediction.replace(",", "."))
    except ValueError:
        return None
    return score if 0 <= score <= 1 else None


def _relabelled(name: str, table: AnswerTable, meanings: Meanings) -> tuple[AnswerTable, Meanings]:
    """Give a file's outputs their meanings, and return it with the meanings that were used.

    A meaning for an output that the file lacks is refused, unless all that it has are given one: a model need not
    give every answer.
    """
    if not meanings:
        return table, ()
    given, labels = dict(meanings), in_order(answer.label for _, answer in table.answers)
    # A file may spell one output in two ways, as with the prediction "supports" and the column p_entailment.
    spelt = {*labels, *(key for _, answer in table.answers for key in answer.probabilities)}
    named = {output: key for output in spelt if (key := _entry_for(output, given))}
    spare = [key for key in given if key not in named.values()]
    is_repeated = any(meaning_of(key) in set(map(meaning_of, spelt)) - {None} for key in spare)
    if spare and (is_repeated or not named.keys() >= set(labels)):
        raise DelexError(f"{name} has no output named {listed(spare)}. Its outputs are: {listed(labels)}.")
    mapping = {output: given[key] for output, key in named.items()}
    answers = [(id_, answer.relabelled(mapping)) for id_, answer in table.answers]
    return table._replace(answers=answers), tuple(entry for entry in meanings if entry[0] not in spare)


def _entry_for(output: str, keys: Collection[str]) -> str:
    """The key of a user's meanings that names an output: by its spelling, as "0" names "label_0", or by its meaning."""
    alike = (key for key in keys if label_key(output) in (label_key(key), label_key(f"label_{key}")))
    same = (key for key in keys if meaning_of(key) and meaning_of(key) is meaning_of(output))
    return output if output in keys else next(chain(alike, same), "")


def _labels(answers: Collection[PredictionRow], corpus_labels: Sequence[str]) -> tuple[str, ...]:
    """The labels that the model chose among.

    It may never have chosen one of the corpus's, or one with a probability.
    """
    labels = {answer.label for answer in answers}
    if labels <= {*corpus_labels, NO_LABEL}:
        labels |= set(corpus_labels)
    meanings = {meaning_of(key) for answer in answers for key in answer.probabilities}
    has_words = {meaning_of(label) for label in labels - {NO_LABEL}}
    more = meanings - has_words if None not in has_words else ()
    return in_order([*labels, *(meaning.value for meaning in Meaning if meaning in more)])


def _key_for(label: str, keys: Collection[str]) -> str:
    """The key of a label's probability: its own spelling, or else another word of the same meaning."""
    alike = (key for key in keys if meaning_of(label) and meaning_of(key) is meaning_of(label))
    return label_key(label) if label_key(label) in keys else min(alike, default="")
