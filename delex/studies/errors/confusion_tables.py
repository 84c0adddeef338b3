"""Tables 6 and 7 of Panenghat et al. (2020), for any confusion matrix."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray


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


def matrix_cells(confusion: NDArray[np.intp], labels: Sequence[str], errors_only: bool) -> pd.DataFrame:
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
    cells = matrix_cells(confusion, labels, errors_only).itertuples(index=False)
    written = {
        (predicted, gold): f"{100 * share:.1f}% ({pairs:,})" for predicted, gold, pairs, share in cells
    }
    golds = [label for label, row in zip(labels, confusion, strict=True) if row.any()]
    rows = [[predicted, *(written.get((predicted, gold), "") for gold in golds)] for predicted in labels]
    return pd.DataFrame(rows, columns=["predicted", *(f"gold: {label}" for label in golds)])
