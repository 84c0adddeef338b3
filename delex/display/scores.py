"""Several models' scores on one corpus, as a table, as a record and in sentences."""

from typing import Any

import pandas as pd

from delex.corpora.corpus import Corpus
from delex.corpora.metrics import MEASURE_TITLES
from delex.display import conditions
from delex.display.estimates import interval_text, percent, points, signed
from delex.scoring.evaluation import Evaluation, Scoreboard, gain
from delex.scoring.linear_classifier import FOLDS
from delex.statistics import Estimate

HARD, AS_ANSWERED = "accuracy on hard subset", "accuracy as answered"
_VERSUS = "minus first model's (95% interval)"


def record(board: Scoreboard) -> dict[str, Any]:
    """The scores as the record that `delex evaluate --json` prints."""
    hard = board.hard_subset
    subset = hard and {
        "rows": len(hard.corpus),
        "claim_only_accuracy": round(hard.claim_only_accuracy, 4),
        "beats_chance": hard.score.is_clear,
    }
    return {
        "corpus": board.corpus.name,
        "rows": len(board.corpus),
        "hard_subset": subset,
        "models": [_model_record(each, board) for each in board.evaluations],
        "conditions": conditions.record(board.conditions),
    }


def table(board: Scoreboard) -> pd.DataFrame:
    """The models' scores in percent, beside the constant baselines. Each later model has its gain over the first."""
    first, hard, rows = board.evaluations[0], hard_rows(board), list[dict[str, object]]()
    sets_aside = any(each.sets_aside for each in board.evaluations)
    for each in board.evaluations:
        rows.append({"model": each.model, **_percent(each.scores)})
        if sets_aside:
            rows[-1][AS_ANSWERED] = round(100 * each.as_answered.scores["accuracy"], 2)
        if hard:
            rows[-1][HARD] = round(100 * each.part(hard).scores["accuracy"], 2)
        if difference := _gain(first, each):
            rows[-1][f"{MEASURE_TITLES[first.measure]} {_VERSUS}"] = points(difference)
            if sets_aside:
                as_answered = gain(first.as_answered, each.as_answered, "accuracy")
                rows[-1][f"as answered {_VERSUS}"] = points(as_answered)
    schemes = {each.alignment.scored_labels: each for each in board.evaluations}
    for labels, each in schemes.items():
        way = f" ({len(labels)}-way)" if len(schemes) > 1 else ""
        for label in labels:
            rows.append({"model": f"always {label}{way}", **_percent(each.baselines[label])})
            if hard:
                rows[-1][HARD] = round(100 * each.part(hard).baselines[label]["accuracy"], 2)
    return pd.DataFrame(rows)


def answer(board: Scoreboard) -> str:
    """Sentences on the first model's accuracy, and on how each later model compares with it."""
    first, *others = board.evaluations
    said = [f"{first.model} is right on {first.scores['accuracy']:.1%} of these pairs."]
    for other in others:
        if difference := _gain(first, other):
            said.append(comparison(other.model, first.model, MEASURE_TITLES[first.measure], difference))
    return " ".join(said)


def hard_rows(board: Scoreboard) -> Corpus | None:
    """The hard subset, where it has rows and means something."""
    hard = board.hard_subset
    return hard.corpus if hard and hard.score.is_clear and hard.corpus else None


def hard_sentence(board: Scoreboard) -> str:
    """A sentence on what the table's hard subset is, or why it has none."""
    if (hard := board.hard_subset) is None:
        return f"There is no hard subset: that needs two labels, each in {FOLDS} groups of pairs that share no text."
    figures = f"has a balanced accuracy of {hard.score.accuracy.value:.0%}, where guessing gives {hard.score.chance:.0%}"
    if not hard.score.is_clear:
        return (
            "No hard subset is shown, since the claims alone are not shown to give the label away: a classifier "
            f"that reads only them {figures}."
        )
    if not hard.corpus:
        return "The hard subset is empty: a classifier that reads the claim alone gets every row right, without having trained on it."
    return (
        f"The hard subset is the {len(hard.corpus):,} of {len(board.corpus):,} rows that a classifier gets wrong "
        f"from the claim alone, when it has not trained on them. Over all rows, that classifier {figures}."
    )


def cautions(board: Scoreboard) -> list[str]:
    """What a reader must know before trusting these scores."""
    doubts = [doubt for each in board.evaluations for doubt in _misordered(each)]
    return [*doubts, *conditions.cautions(board.conditions)]


def comparison(first: str, second: str, measure: str, difference: Estimate) -> str:
    """One sentence on `first`'s score minus `second`'s, which claims no more than its interval."""
    if difference.low is None or difference.high is None:
        return (
            f"{first} differs from {second} by {signed(difference.value)} points in {measure}, but the pairs are "
            "too few, or share too many texts, to tell whether that is chance."
        )
    if difference.could_be_zero:
        return (
            f"{first} is not clearly better or worse than {second} in {measure}: the difference of "
            f"{points(difference)} points could be chance."
        )
    size = Estimate(abs(difference.value), *sorted((abs(difference.low), abs(difference.high))))
    ends = interval_text(size).replace("+", "")
    verb = "beats" if difference.value > 0 else "falls short of"
    return f"{first} {verb} {second} in {measure}, by {percent(size.value)} points ({ends})."


def _model_record(each: Evaluation, board: Scoreboard) -> dict[str, Any]:
    first, hard = board.evaluations[0], board.hard_subset and board.hard_subset.corpus
    gained, gained_as_answered = _gain(first, each), _gain(first.as_answered, each.as_answered)
    return {
        "model": each.model,
        **each.scores,
        "accuracy_as_answered": each.as_answered.scores["accuracy"],
        "cut": each.run.cut,
        "no_label": each.run.no_label,
        **_confusion(each, ""),
        **_confusion(each.as_answered, "_as_answered"),
        "baselines": each.baselines,
        "alignment": conditions.label_rule(each.run),
        "trained_on": each.trained_on,
        "notes": [*each.notes, *_misordered(each)],
        "gain": gained and gained._asdict(),
        "gain_as_answered": gained_as_answered and gained_as_answered._asdict(),
        "hard": {"rows": len(hard), **each.part(hard).scores} if hard else None,
    }


def _misordered(each: Evaluation) -> list[str]:
    doubt = (
        f"{each.model} is right on only {each.scores['accuracy']:.1%}, and its errors are too regular for chance. "
        "Check that its labels are in the right order, and that the corpus's labels mean what they were read as."
    )
    return [doubt] if each.labels_seem_misordered else []


def _confusion(each: Evaluation, ending: str) -> dict[str, object]:
    """A model's confusion matrix and its labels, as fields of JSON.

    A label that is set aside is left out, unless some row is scored with it.
    """
    size = max(len(each.alignment.scored_labels), int(each.predicted.max()) + 1)
    return {
        f"labels{ending}": each.labels[:size],
        f"confusion{ending}": each.confusion()[:size, :size].tolist(),
    }


def _gain(first: Evaluation, other: Evaluation) -> Estimate | None:
    is_comparable = other.model != first.model and other.is_comparable(first)
    return gain(first, other, first.measure) if is_comparable else None


def _percent(scores: dict[str, float]) -> dict[str, float]:
    return {
        title: round(100 * scores[measure], 2)
        for measure, title in MEASURE_TITLES.items()
        if measure in scores
    }
