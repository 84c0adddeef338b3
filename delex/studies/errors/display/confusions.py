"""A confusion matrix as a sentence, a chart, and Tables 6 and 7 of Panenghat et al. (2020)."""

from collections.abc import Sequence
from typing import NamedTuple

import altair as alt
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from delex.display import charts
from delex.display.colours import FOR
from delex.display.text import counted


class MainConfusion(NamedTuple):
    """The error that a model makes most often."""

    gold: str
    predicted: str
    pairs: int
    ties: int  # other errors that are just as common


def main_confusion(confusion: NDArray[np.intp], labels: Sequence[str]) -> MainConfusion | None:
    """The commonest error of a (gold, predicted) matrix, or None if it has no error."""
    errors = confusion * ~np.eye(len(labels), dtype=bool)
    if not (most := int(errors.max())):
        return None
    gold, predicted = divmod(int(errors.argmax()), len(labels))
    return MainConfusion(labels[gold], labels[predicted], most, int((errors == most).sum()) - 1)


def table6(confusion: NDArray[np.intp], labels: Sequence[str]) -> pd.DataFrame:
    """The paper's Table 6: each predicted label's share of the errors. `confusion` is (gold, predicted)."""
    errors = confusion.sum(0) - confusion.diagonal()
    shares = (100 * errors / max(errors.sum(), 1)).round(1)
    return pd.DataFrame({"predicted": labels, "errors": errors, "% of errors": shares})


def _cells(confusion: NDArray[np.intp], labels: Sequence[str], errors_only: bool) -> pd.DataFrame:
    """The confusion matrix as a table with a row for each cell. Gold labels that no pair has are left out.

    `share` is of the cells with its predicted label, as in the paper.
    """
    cells = pd.DataFrame(
        [
            (predicted, gold, int(confusion[g, p]))
            for p, predicted in enumerate(labels)
            for g, gold in enumerate(labels)
            if confusion[g].any() and not (errors_only and g == p)
        ],
        columns=["predicted", "gold", "pairs"],
    )
    return cells.assign(
        share=cells["pairs"] / cells.groupby("predicted")["pairs"].transform("sum").clip(lower=1)
    )


def table7(confusion: NDArray[np.intp], labels: Sequence[str], errors_only: bool) -> pd.DataFrame:
    """The confusion matrix, with predicted labels as rows and gold ones as columns."""
    cells = _cells(confusion, labels, errors_only).itertuples(index=False)
    written = {
        (predicted, gold): f"{100 * share:.1f}% ({pairs:,})" for predicted, gold, pairs, share in cells
    }
    golds = [label for label, row in zip(labels, confusion, strict=True) if row.any()]
    rows = [[predicted, *(written.get((predicted, gold), "") for gold in golds)] for predicted in labels]
    return pd.DataFrame(rows, columns=["predicted", *(f"gold: {label}" for label in golds)])


def commonest_confusion(confusion: NDArray[np.intp], labels: Sequence[str], model: str) -> str:
    """One sentence on the error that a model makes most often. `confusion` is (gold, predicted)."""
    if (main := main_confusion(confusion, labels)) is None:
        return f"On these pairs, {model} makes no error."
    rank = {0: "which is its commonest error", 1: "and one other error is just as common"}
    return (
        f"In {main.pairs:,} of its {counted(int(confusion.sum() - confusion.trace()), 'error')}, {model} says "
        f"“{main.predicted}” where the right answer is “{main.gold}”, "
        f"{rank.get(main.ties, f'and {main.ties:,} other errors are just as common')}."
    )


def confusion_matrix(
    confusion: NDArray[np.intp],
    labels: Sequence[str],
    errors_only: bool,
    chosen: tuple[str, str] | None = None,
) -> alt.LayerChart:
    """The confusion matrix. `chosen` is the gold and predicted label of a cell to outline."""
    cells = _cells(confusion, labels, errors_only)
    cells["written"] = [
        f"{share:.0%} ({n:,})" for share, n in zip(cells["share"], cells["pairs"], strict=True)
    ]
    cells["chosen"] = [each == chosen for each in zip(cells["gold"], cells["predicted"], strict=True)]
    cell = alt.selection_point("cell", fields=["gold", "predicted"], empty=False)
    golds = alt.Scale(domain=[label for label, row in zip(labels, confusion, strict=True) if row.any()])
    above = alt.Axis(orient="top", labelAngle=0, labelOverlap=False, labelFlush=False)
    shades = alt.Scale(domain=[0, max(cells["pairs"].max(), 1)], range=[0.05, 0.65])
    base = alt.Chart(cells).encode(
        x=alt.X("gold:N", title="Right answer", scale=golds, axis=above),
        y=alt.Y("predicted:N", title="The model said", scale=alt.Scale(domain=list(labels))),
        tooltip=["predicted", "gold", "pairs"],
    )
    boxes = base.mark_rect(color=FOR, cursor="pointer", stroke=charts.INK).encode(
        fillOpacity=alt.FillOpacity("pairs:Q", scale=shades, legend=None),
        strokeWidth=alt.when(alt.datum.chosen).then(alt.value(3)).otherwise(alt.value(0)),
    )
    words = base.mark_text(fontSize=14, color=charts.INK, cursor="pointer").encode(text="written")
    layers: alt.LayerChart = (boxes.add_params(cell) + words).properties(height=alt.Step(46))
    return layers
