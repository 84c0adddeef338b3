"""Several models' evaluations on one corpus, as a table, as a record, and with their notes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from delex.analysis.evaluation.hard_subset import FOLDS
from delex.analysis.evaluation.scoring import Evaluation, gain
from delex.corpora.corpus import Corpus
from delex.corpora.metrics import MEASURE_TITLES, measures_for
from delex.errors import DelexError
from delex.render.estimates import points
from delex.statistics import Estimate

HARD = "accuracy on hard subset"


def on_common_rows(evaluations: Sequence[Evaluation]) -> list[Evaluation]:
    """Scores compare only on the same rows, and a file of predictions may lack some."""
    first, common = evaluations[0].corpus, set.intersection(*(set(each.corpus.ids) for each in evaluations))
    if not common:
        raise DelexError(f"No pair of {first.name} has every prediction. Give files for the same pairs.")
    shared = first.part(place for place, id_ in enumerate(first.ids) if id_ in common)
    note = f"All are scored on the {len(shared):,} rows that each has a prediction for."
    return [
        each if len(each.corpus) == len(shared) else replace(each.part(shared), notes=[*each.notes, note])
        for each in evaluations
    ]


def record(evaluations: Sequence[Evaluation]) -> dict[str, Any]:
    corpus, hard = evaluations[0].corpus, evaluations[0].hard_subset
    models = [
        {
            "model": each.model,
            **each.scores,
            "labels": each.labels,
            "confusion": each.confusion.astype(int).tolist(),
            "baselines": each.baselines,
            "alignment": each.alignment.note,
            "trained_on": each.trained_on,
            "notes": list(each.notes),
            "gain": difference._asdict() if (difference := _gain(evaluations[0], each)) else None,
            "hard": {"rows": len(hard), **each.part(hard).scores} if hard else None,
        }
        for each in evaluations
    ]
    subset = None
    if hard is not None:
        subset = {"rows": len(hard), "claim_only_accuracy": round(1 - len(hard) / len(corpus), 4)}
    return {"corpus": corpus.name, "rows": len(corpus), "hard_subset": subset, "models": models}


def table(evaluations: Sequence[Evaluation]) -> pd.DataFrame:
    """The models' scores beside the constant baselines.

    In percent. Each later model has its difference from the first in the corpus's own measure.
    """
    first, hard, rows = evaluations[0], evaluations[0].hard_subset, []
    title = f"{MEASURE_TITLES[measures_for(first.labels)[0]]} minus first model's (95% interval)"
    for each in evaluations:
        rows.append({"model": each.model, **_percent(each.scores)})
        if hard:
            rows[-1][HARD] = round(100 * each.part(hard).scores["accuracy"], 2)
        if difference := _gain(first, each):
            rows[-1][title] = points(difference)
    schemes = {each.labels: each for each in evaluations}
    for labels, each in schemes.items():
        way = f" ({len(labels)}-way)" if len(schemes) > 1 else ""
        on_hard = each.part(hard).baselines if hard else None
        for label in labels:
            rows.append({"model": f"always {label}{way}", **_percent(each.baselines[label])})
            if on_hard:
                rows[-1][HARD] = round(100 * on_hard[label]["accuracy"], 2)
    return pd.DataFrame(rows)


def hard_sentence(evaluations: Sequence[Evaluation]) -> str:
    """What the table's hard subset is, or why it has none."""
    corpus, hard = evaluations[0].corpus, evaluations[0].hard_subset
    if hard is None:
        return (
            f"There is no hard subset: that needs two labels, and {FOLDS} groups of pairs that share no text."
        )
    if not hard:
        return "The hard subset is empty: a classifier that reads the claim alone gets every row right, out of fold."
    return (
        f"The hard subset is the {len(hard):,} of {len(corpus):,} rows that a classifier gets wrong from the claim "
        f"alone, out of fold. It is right on {1 - len(hard) / len(corpus):.1%}, and the commonest label on "
        f"{max(corpus.label_counts.values()) / len(corpus):.1%}."
    )


def notes(evaluations: Sequence[Evaluation], corpus: Corpus) -> list[str]:
    found = [warning for each in evaluations for warning in each.warnings]
    found += [f"{each.model}: {each.alignment.note}" for each in evaluations if each.alignment.note]
    if unlabelled := corpus.label_counts.get(None):
        found.append(f"Unlabelled rows left out of the scores: {unlabelled:,}.")
    return list(dict.fromkeys(found))


def _gain(first: Evaluation, other: Evaluation) -> Estimate | None:
    comparable = other is not first and other.labels == first.labels
    return gain(first, other, measures_for(first.labels)[0]) if comparable else None


def _percent(scores: dict[str, float]) -> dict[str, float]:
    return {
        title: round(100 * scores[measure], 2)
        for measure, title in MEASURE_TITLES.items()
        if measure in scores
    }
