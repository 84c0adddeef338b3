"""Explain the answers of one or two models to single pairs, as in Tables 5 and 8 of Panenghat et al. (2020)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from delex.corpora.corpus import whole_name
from delex.corpora.pairs import texts_of
from delex.errors import DelexError
from delex.language.bulk import Work, each_pair
from delex.language.tokens import AnnotatedPair
from delex.nli.attribution.importance import Importance, explain
from delex.nli.interface import NLIModel
from delex.studies.errors.cause_finder import CauseFinder
from delex.studies.errors.codebook import CaseOutcome, CodedCase
from delex.studies.errors.paired_predictions import OUTCOMES, PairedPredictions
from delex.studies.errors.shortcut_errors import ShortcutErrors, shortcut_errors
from delex.terms.counts import Counts

_PAGES_KEPT = 8
MOST_CASES = 200  # in a Table 5: each costs an explanation from both models


class ExplainedAnswer(NamedTuple):
    """One model's probabilities for one pair, with the words that mattered most to it."""

    probabilities: dict[str, float]
    top: list[str]  # the tokens that mattered most
    importance: Importance | None = None

    @classmethod
    def of(cls, model: NLIModel, id_: str, pair: AnnotatedPair) -> "ExplainedAnswer":
        """Explain a model's answer by its first importance method, or read it from its file of predictions.

        A pair that is too long to explain keeps its probabilities.
        """
        if not model.runs:
            answer = model.recorded(id_)
            return cls(answer.probabilities, answer.top()) if answer else cls({}, [])
        tokenized = model.tokenize(pair)
        try:
            importance = explain(model, tokenized, model.methods[0])
        except DelexError:
            return cls(model.verdict(tokenized).probabilities, [])
        return cls(importance.prediction.probabilities, importance.top(), importance)


@dataclass(frozen=True)
class Casebook:
    """Explains, pins and prepares for coding the single pairs that one or two models answered."""

    paired: PairedPredictions
    models: Sequence[NLIModel]
    counts: Counts  # in which the leans of names are looked up
    work: Work

    @cached_property
    def causes(self) -> CauseFinder:
        """The causes of fixed and broken pairs. Only two models have any."""
        return CauseFinder(self.paired.board, self.models, self.work)

    def has_cause(self, row: int) -> bool:
        """Whether a cause can be found for this row: two models run here, and only one of them is right."""
        return len(self.models) > 1 and not self.causes.obstacle and row in self.causes.changes

    @cached_property
    def shortcuts(self) -> ShortcutErrors:
        return shortcut_errors(self.paired, self.counts)

    @cached_property
    def follows(self) -> list[NDArray[np.bool_]]:
        """For each model, flag the rows where its wrong answer follows a name whose lean it could have learnt."""
        return [matches & self._could_follow(which) for which, matches in enumerate(self.shortcuts.matches)]

    def _could_follow(self, which: int) -> NDArray[np.bool_]:
        """Flag the rows whose leaning name one model could have learnt.

        Nothing rules that out for a file of predictions.
        """
        model, leans = self.models[which], self.shortcuts.leans
        if model.identity.corpus not in ("", whole_name(self.counts.corpus)):
            return np.zeros(len(leans), bool)
        return np.array([lean is not None and lean.type not in model.policy.entity_types for lean in leans])

    def explained(self, rows: Sequence[int], in_full: bool = False) -> dict[int, list[ExplainedAnswer]]:
        """Each model's explanation of these rows. A served model gives one only `in_full`: it costs a call a word."""
        corpus = self.paired.corpus

        def answer(model: NLIModel, row: int, pair: AnnotatedPair) -> ExplainedAnswer:
            if model.identity.host and not in_full:
                return ExplainedAnswer({}, [])
            return ExplainedAnswer.of(model, corpus.ids[row], pair)

        recognizers = [model.policy.recognizer for model in self.models]
        pairs = each_pair(texts_of(corpus.pairs[row] for row in rows), self.work, "Explaining", recognizers)
        return {
            row: [answer(model, row, pair) for model in self.models]
            for row, pair in zip(rows, pairs, strict=True)
        }

    @cached_property
    def explained_page(self) -> Callable[..., dict[int, list[ExplainedAnswer]]]:
        """A version of `explained` that caches its latest few results, since each row costs every model a pass."""
        return lru_cache(_PAGES_KEPT)(self.explained)

    def table5(self, rows: Sequence[int]) -> pd.DataFrame:
        """These rows in the columns of the paper's Table 5, after their ids. Empty columns are left out."""
        places = ["first model", "second model"] if len(self.models) > 1 else ["model"]
        columns = ["id", "claim", "gold", *places, "a name's labels in training"]
        columns += [f"top tokens, {place}" for place in places]
        corpus, table = self.paired.corpus, []
        for row, answers in self.explained(rows).items():
            pair, lean = corpus.pairs[row], self.shortcuts.leans[row]
            shares = f"{lean.entity}: {lean.shares}" if lean else ""
            said, tokens = self.paired.answers(row), (", ".join(answer.top) for answer in answers)
            table.append([corpus.ids[row], pair.claim, pair.label, *said, shares, *tokens])
        frame = pd.DataFrame(table, columns=columns)
        return frame.loc[:, frame.ne("").any()] if table else frame

    def table8(self, row: int, explained: Sequence[ExplainedAnswer]) -> pd.DataFrame:
        """One pair as each model read and judged it, as in the paper's Table 8."""
        pair = self.paired.corpus.pairs[row]
        lines = [("claim", pair.claim), ("evidence", pair.evidence), ("gold", str(pair.label))]
        for name, answer, each in zip(self.paired.names, self.paired.answers(row), explained, strict=True):
            masked = each.importance.read.masked if each.importance else None
            if masked and masked.claim.spans + masked.evidence.spans:
                lines += (f"{name}: claim", masked.claim.text), (f"{name}: evidence", masked.evidence.text)
            probabilities = ", ".join(f"{label} {p:.0%}" for label, p in each.probabilities.items())
            lines.append((f"{name}: prediction", f"{answer} ({probabilities})" if probabilities else answer))
            if each.top:
                lines.append((f"{name}: top tokens", ", ".join(each.top)))
        return pd.DataFrame(lines, columns=["field", "value"])

    def to_code(self, rows: Sequence[int]) -> list[CodedCase]:
        """Turn these rows into uncoded cases, to code or to pin. A group is named by the id of its first pair."""
        paired, outcomes = self.paired, {rights: name for name, rights in OUTCOMES.items()}
        corpus, ids = paired.corpus, [model.identity.id for model in self.models]
        models = ids if len(set(ids)) > 1 else paired.names
        is_right = np.transpose([each.is_right for each in paired.evaluations])
        leaders = dict(zip(*np.unique(paired.groups, return_index=True), strict=True))
        return [
            CodedCase(
                corpus.name,
                corpus.ids[row],
                corpus.pairs[row].claim,
                corpus.pairs[row].evidence,
                gold=str(corpus.pairs[row].label),
                predictions=dict(zip(models, paired.answers(row), strict=True)),
                outcome=cast(CaseOutcome, outcomes[tuple(is_right[row].tolist())]),
                group=corpus.ids[leaders[paired.groups[row]]],
            )
            for row in rows
        ]
