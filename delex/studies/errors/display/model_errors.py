"""One model's errors as sentences, a chart, tables and a JSON record."""

from typing import Any

import altair as alt
import pandas as pd

from delex.corpora.labels import NO_LABEL
from delex.display import charts, colours, conditions
from delex.display.estimates import points, share_text
from delex.display.text import counted, shortened
from delex.language.bulk import Work
from delex.scoring.linear_classifier import FOLDS
from delex.statistics import Estimate
from delex.studies.errors.display import slices
from delex.studies.errors.display.confusions import commonest_confusion, main_confusion
from delex.studies.errors.model_errors import LabelUse, ModelErrors

METHOD = (
    "The first sentence is the finding that accounts for most errors, among those that chance cannot explain: a label "
    "that the model gives too often, or a slice of pairs on which it is weak. If there is none, it is the commonest error.",
    "Precision is the share of its answers with a label that are right. Recall is the share of the pairs with that "
    "label that it finds. Each has its 95% interval.",
    "A shift of thresholds multiplies each label's probability by a weight before the likeliest is chosen. The pairs are "
    f"cut into {FOLDS} folds that keep groups together, and each fold is scored with the weights that suit the other folds. "
    "Weights also learn how common each label is in this corpus, so they are compared with always giving the commonest.",
)

_SERIES = {"the model's answers": colours.FOR, "the right answers": colours.NEUTRAL}


def headline(errors: ModelErrors) -> str:
    """One sentence on the largest finding."""
    each, top, total = errors.evaluation, errors.largest, len(errors.paired.corpus)
    if top is None:
        return commonest_confusion(each.confusion(), each.labels, each.model)
    if not isinstance(top, LabelUse):
        return slices.headline([top], [each.model])
    if top.label == NO_LABEL:
        return f"{each.model} names no label for {_share(top.answered, total)} of pairs."
    right = (
        f"that is the right answer for {_share(top.gold, total)}" if top.gold else "no pair has that label"
    )
    return f"{each.model} answers “{shortened(top.label)}” on {_share(top.answered, total)} of pairs, where {right}."


def rate_sentence(errors: ModelErrors) -> str:
    """A sentence on how often the model is wrong."""
    right, pairs = errors.evaluation.accuracy, counted(len(errors.paired.corpus), "pair")
    return f"It is wrong on {len(errors.rows):,} of {pairs}, and right on {share_text(right)}."


def details(errors: ModelErrors) -> list[str]:
    """Sentences on the commonest error, unless that is the headline, and on a shift of thresholds."""
    each = errors.evaluation
    if not len(errors.rows):
        return []
    confusion = [commonest_confusion(each.confusion(), each.labels, each.model)] if errors.largest else []
    return [*confusion, shift_sentence(errors)]


def shift_sentence(errors: ModelErrors) -> str:
    """Sentences on how many errors a shift of thresholds would remove, beside always giving the commonest label."""
    if (shift := errors.shift) is None:
        needed = f"{FOLDS} groups of pairs that share no text"
        if not errors.has_probabilities:
            needed = "a probability for each label of every pair"
        return f"No shift of its thresholds was tried, since that needs {needed}."
    counts = f"removes {shift.removed:,} of the {counted(len(errors.rows), 'error')} and adds {shift.added:,}"
    if shift.gain.sign <= 0:
        return (
            f"No shift of its thresholds clearly helps. On pairs that it was not fitted on, the best one {counts}, "
            f"which changes accuracy by {points(shift.gain)} points."
        )
    commonest = max(errors.labels, key=lambda each: each.gold)
    verdict = "clearly better" if shift.over_constant.sign > 0 else "not clearly better"
    return (
        f"On pairs that it was not fitted on, a shift of its thresholds {counts}. Accuracy becomes "
        f"{shift.is_right.mean():.1%}, a gain of {points(shift.gain)} points. That is {verdict} than always answering "
        f"“{shortened(commonest.label)}” ({commonest.gold / len(shift.is_right):.1%})."
    )


def labels_table(errors: ModelErrors) -> pd.DataFrame:
    """Each label's precision and recall."""
    return pd.DataFrame(
        {
            "label": each.label,
            "precision": share_text(each.precision, 0) if each.precision else "never answered",
            "recall": share_text(each.recall, 0) if each.recall else "no such pair",
        }
        for each in errors.labels
    )


def chart(errors: ModelErrors) -> charts.Chart:
    """Two bars for each label: how often the model gives it, and how often it is the right answer."""
    total = len(errors.paired.corpus)
    bars = pd.DataFrame(
        {"label": each.label, "of": of, "pairs": pairs, "written": f"{_share(pairs, total)} ({pairs:,})"}
        for each in errors.labels
        for of, pairs in zip(_SERIES, (each.answered, each.gold), strict=True)
    )
    base = alt.Chart(bars).encode(
        x=alt.X("pairs:Q", axis=None, scale=alt.Scale(domain=[0, 1.35 * bars["pairs"].max()], nice=False)),
        y=charts.rows("label"),
        yOffset=alt.YOffset("of:N", sort=list(_SERIES)),
        tooltip=["label", "of", "pairs"],
    )
    boxes = base.mark_bar(cornerRadiusEnd=3).encode(color=charts.colours("of", _SERIES))
    words = base.mark_text(align="left", dx=6, fontSize=13, color=charts.INK).encode(text="written")
    listed = "; ".join(f"{bar.label}: {bar.written} of {bar.of}" for bar in bars.itertuples())
    layers = (boxes + words).properties(height=alt.Step(18))
    return charts.titled(layers, f"How often the model gives each label, and how often it should. {listed}")


def cases_table(errors: ModelErrors, work: Work) -> pd.DataFrame:
    """Every error in the corpus's order, with the text that the model read and its place in a random order."""
    each, shift, rows = errors.evaluation, errors.shift, sorted(errors.rows.tolist())
    pairs = [each.corpus.pairs[row] for row in rows]
    read = errors.model.texts_read(pairs, work)
    confidence = each.decisions.confidence[rows].tolist()
    columns = {
        "id": [each.corpus.ids[row] for row in rows],
        "gold": [pair.label for pair in pairs],
        "prediction": [each.labels[place] for place in each.predicted[rows]],
        "confidence": [None if pd.isna(value) else round(value, 4) for value in confidence],
        "right_after_shift": shift.is_right[rows].tolist() if shift else [None] * len(rows),
        "sample_order": (errors.rows.argsort() + 1).tolist(),
        "claim": [pair.claim for pair in pairs],
        "evidence": [pair.evidence for pair in pairs],
        "read_claim": [claim for claim, _ in read],
        "read_evidence": [evidence for _, evidence in read],
    }
    return pd.DataFrame(columns, dtype=object)


def record(errors: ModelErrors) -> dict[str, Any]:
    """All that `delex errors --json` prints of one model, but its `cases`."""
    each, shift = errors.evaluation, errors.shift
    confusion = main_confusion(each.confusion(), each.labels)
    return {
        "corpus": each.corpus.name,
        "models": [each.model],
        "rows": len(each.corpus),
        "errors": len(errors.rows),
        "findings": [headline(errors), rate_sentence(errors), *details(errors)],
        "labels": [_fields(use._asdict()) for use in errors.labels],
        "main_confusion": confusion and confusion._asdict(),
        "threshold_shift": shift and _fields({k: v for k, v in shift._asdict().items() if k != "is_right"}),
        "slices": [
            {
                "slice": f"pairs {slices.title(one.slice)}",
                "pairs": one.pairs,
                "error_rate": one.inside,
                "error_rate_elsewhere": one.outside,
                "difference": one.difference._asdict(),
                "q": one.q,
                "significant": bool(one.sign),
            }
            for one in errors.slices
        ],
        "conditions": conditions.record(errors.paired.board.conditions),
    }


def _fields(values: dict[str, Any]) -> dict[str, Any]:
    return {name: each._asdict() if isinstance(each, Estimate) else each for name, each in values.items()}


def _share(pairs: int, total: int) -> str:
    """A share in whole percent, or with a decimal where that would pass for none or all."""
    return f"{pairs / total:.{int(0 < min(pairs, total - pairs) < total / 100)}%}"
