"""Tables 5 to 9 of Panenghat et al. (2020), for any corpus and any two models."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from delex.analysis import bias
from delex.analysis.counts import Counts
from delex.analysis.following import Following
from delex.analysis.importance import Importance, explain
from delex.analysis.outside import Answer, Outside
from delex.analysis.pins import Pin
from delex.analysis.study import Study
from delex.corpora.pairs import texts_of
from delex.language.bulk import Work, each_pair
from delex.nli.judge import Judge

MOST_CASES = 200  # in a Table 5: each costs an explanation from both models
_TAGS = 12


class Case(NamedTuple):
    row: int
    found: list[Importance | Answer]  # for each model

    def top(self, which: int) -> list[str]:
        return self.found[which].top()

    def probabilities(self, which: int) -> dict[str, float]:
        each = self.found[which]
        return each.probabilities if isinstance(each, Answer) else each.prediction.probabilities


@dataclass(frozen=True)
class Casebook:
    """Reads single pairs of a study closely, by each model's first importance method."""

    study: Study
    models: Sequence[Judge | Outside]
    following: Following
    work: Work

    def cases(self, rows: Sequence[int]) -> list[Case]:
        corpus = self.study.corpus
        texts = texts_of(corpus.pairs[row] for row in rows)
        return [
            Case(
                row,
                [
                    model.answers[corpus.ids[row]]
                    if isinstance(model, Outside)
                    else explain(model, model.read(pair), model.methods[0])
                    for model in self.models
                ],
            )
            for row, pair in zip(rows, each_pair(texts, self.work, "Explaining"), strict=True)
        ]

    def table5(self, rows: Sequence[int]) -> pd.DataFrame:
        names, study = self.names, self.study
        columns = [
            "id",
            "claim",
            "gold",
            *names,
            "most biased entity",
            f"its labels in {self.following.source}",
        ]
        columns += ["wrong answer follows it", *(f"top tokens: {name}" for name in names)]
        table = []
        for case in self.cases(rows):
            pair, lean = study.corpus.pairs[case.row], self.following.leans[case.row]
            followers = [
                n for n, follows in zip(names, self.following.follows, strict=True) if follows[case.row]
            ]
            table.append(
                [
                    *(study.corpus.ids[case.row], pair.claim, pair.label, *study.answers(case.row)),
                    *((lean.entity, lean.shares) if lean else ("", "")),
                    *(", ".join(each) for each in (followers, case.top(0), case.top(1))),
                ]
            )
        return pd.DataFrame(table, columns=columns)

    def table8(self, case: Case) -> pd.DataFrame:
        pair = self.study.corpus.pairs[case.row]
        lines = [("id", self.study.corpus.ids[case.row]), ("claim", pair.claim), ("evidence", pair.evidence)]
        lines.append(("gold", str(pair.label)))
        for which, (name, each) in enumerate(zip(self.names, case.found, strict=True)):
            if (
                isinstance(each, Importance)
                and (masked := each.read.masked).claim.spans + masked.evidence.spans
            ):
                lines += (f"{name}: claim", masked.claim.text), (f"{name}: evidence", masked.evidence.text)
            probabilities = ", ".join(f"{label} {p:.0%}" for label, p in case.probabilities(which).items())
            lines += [
                (f"{name}: prediction", self.study.answers(case.row)[which]),
                (f"{name}: probabilities", probabilities),
                (f"{name}: top tokens", ", ".join(case.top(which))),
            ]
        return pd.DataFrame(lines, columns=["field", "value"])

    def pin(self, row: int) -> Pin:
        corpus, pair = self.study.corpus, self.study.corpus.pairs[row]
        answers = dict(zip(self.names, self.study.answers(row), strict=True))
        return Pin(corpus.name, corpus.ids[row], pair.claim, pair.evidence, str(pair.label), answers)

    @property
    def names(self) -> list[str]:
        first, second = self.study.names
        return [first, second if second != first else f"{second} (second)"]


def table6(confusion: NDArray[np.intp], labels: Sequence[str]) -> pd.DataFrame:
    """Each predicted label's share of the errors. `confusion` is (gold, predicted)."""
    errors = confusion.sum(0) - confusion.diagonal()
    shares = (100 * errors / max(errors.sum(), 1)).round(1)
    return pd.DataFrame({"predicted": labels, "errors": errors, "% of errors": shares})


def matrix_cells(confusion: NDArray[np.intp], labels: Sequence[str], errors_only: bool) -> pd.DataFrame:
    """A row for each cell. `share` is of the cells with its predicted label, as in the paper."""
    cells = pd.DataFrame(
        [
            (predicted, gold, int(confusion[g, p]))
            for p, predicted in enumerate(labels)
            for g, gold in enumerate(labels)
            if not (errors_only and g == p)
        ],
        columns=["predicted", "gold", "pairs"],
    )
    return cells.assign(
        share=cells["pairs"] / cells.groupby("predicted")["pairs"].transform("sum").clip(lower=1)
    )


def table7(confusion: NDArray[np.intp], labels: Sequence[str], errors_only: bool) -> pd.DataFrame:
    """Rows are predicted labels and columns gold ones."""
    cells = matrix_cells(confusion, labels, errors_only).itertuples(index=False)
    written = {
        (predicted, gold): f"{100 * share:.1f}% ({pairs:,})" for predicted, gold, pairs, share in cells
    }
    rows = [[predicted, *(written.get((predicted, gold), "") for gold in labels)] for predicted in labels]
    return pd.DataFrame(rows, columns=["predicted", *(f"gold: {label}" for label in labels)])


def table9(counts: Counts) -> pd.DataFrame:
    """The commonest OA-NER tags."""
    tags = bias.ranked(counts, ["tag"], "both", min_pairs=1)
    return bias.shown(counts, tags.sort_values("pairs", ascending=False, kind="stable")[:_TAGS])
