"""The confusion matrix, as a chart."""

from collections.abc import Sequence

import altair as alt
import numpy as np
from numpy.typing import NDArray

from delex.display import charts
from delex.display.colours import FOR
from delex.display.text import counted
from delex.studies.errors.confusion_tables import main_confusion, matrix_cells


def commonest_confusion(confusion: NDArray[np.intp], labels: Sequence[str], model: str = "this model") -> str:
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
    cells = matrix_cells(confusion, labels, errors_only)
    cells["written"] = [
        f"{share:.0%} ({n:,})" for share, n in zip(cells["share"], cells["pairs"], strict=True)
    ]
    cells["chosen"] = [each == chosen for each in zip(cells["gold"], cells["predicted"], strict=True)]
    cell = alt.selection_point("cell", fields=["gold", "predicted"], empty=False)
    golds = alt.Scale(domain=[label for label, row in zip(labels, confusion, strict=True) if row.any()])
    base = alt.Chart(cells).encode(
        x=alt.X(
            "gold:N",
            title="Right answer",
            scale=golds,
            axis=alt.Axis(orient="top", labelAngle=0, labelOverlap=False, labelFlush=False),
        ),
        y=alt.Y("predicted:N", title="The model said", scale=alt.Scale(domain=list(labels))),
        tooltip=["predicted", "gold", "pairs"],
    )
    boxes = base.mark_rect(color=FOR, cursor="pointer", stroke=charts.INK).encode(
        fillOpacity=alt.FillOpacity(
            "pairs:Q",
            scale=alt.Scale(domain=[0, max(cells["pairs"].max(), 1)], range=[0.05, 0.65]),
            legend=None,
        ),
        strokeWidth=alt.when(alt.datum.chosen).then(alt.value(3)).otherwise(alt.value(0)),
    )
    words = base.mark_text(fontSize=14, color=charts.INK, cursor="pointer").encode(text="written")
    layers: alt.LayerChart = (boxes.add_params(cell) + words).properties(height=alt.Step(46))
    return layers
