"""Draw each model's confusion matrix, with the pairs of a cell that is clicked."""

from functools import partial
from itertools import product
from typing import Any

import streamlit as st

from delex.display.text import counted, plain
from delex.studies.errors.casebook import Casebook
from delex.studies.errors.display.confusions import (
    commonest_confusion,
    confusion_matrix,
    main_confusion,
    table6,
    table7,
)
from delex.studies.errors.paired_predictions import PairedPredictions
from delex.studies.errors.tabs import cases
from delex.studies.errors.tabs.filters import Selected
from delex.ui.state import controls
from delex.ui.state.open_corpus import OpenCorpus
from delex.ui.widgets import conditions, heading, tables

MatrixCell = tuple[int, str, str]  # which model, the right answer, and the model's

_CELL = "corpus.cell"
_METHOD = "A cell gives its share of the row, and its number of pairs. More pairs have a stronger colour."


def show(opened: OpenCorpus, book: Casebook, selected: Selected) -> None:
    """Draw the matrices, and the pairs of the chosen cell. That is the last model's commonest error at first."""
    paired, last = book.paired, book.paired.evaluations[-1]
    confusion = last.confusion(selected.rows)
    heading.answer(commonest_confusion(confusion, last.labels, last.model))
    cells = (
        (which, gold, said)
        for which, each in enumerate(paired.evaluations)
        for gold, said in product(each.labels, repeat=2)
    )
    main = main_confusion(confusion, last.labels)
    usual = (len(paired.names) - 1, main.gold, main.predicted) if main else None
    cell = next((each for each in cells if tuple(map(str, each)) == controls.get(_CELL)), usual)
    matrices = partial(_draw_matrices, paired, selected, cell)
    if cell:
        which, gold, said = cell
        rows = book.shortcuts.followers_first(paired.cell(which, selected.rows, gold, said))
        called = f"{counted(len(rows), 'pair')} that {paired.names[which]} called “{said}”, where the right answer is “{gold}”"
        cases.browse(opened, book, rows, f"{called}, in {selected.title}", matrices, called)
    else:
        matrices()
    conditions.explain(paired.board.conditions, [_METHOD])


def _draw_matrices(paired: PairedPredictions, selected: Selected, cell: MatrixCell | None) -> None:
    """Draw a matrix for each model, the last first."""

    def pick(which: int, selection: Any) -> None:
        for each in (selection.get("cell") or [])[:1]:
            controls.put(_CELL, which, each["gold"], each["predicted"])

    errors_only = controls.toggle("Errors only", "errors only", True)
    for which, each in reversed(list(enumerate(paired.evaluations))):
        confusion, of = each.confusion(selected.rows), f"{each.model}, in {selected.title}"
        title = f"{'Wrong' if errors_only else 'All'} answers, as shares of each row, of {of}"
        chart = confusion_matrix(
            confusion, each.labels, errors_only, cell[1:] if cell and cell[0] == which else None
        )
        st.caption(plain(f"{each.model}. Click a cell to list its pairs."))
        st.container(key=f"scrolling-matrix-{which}").altair_chart(
            chart, width="stretch", alt=title, **controls.on_select(f"{cell} {title}", partial(pick, which))
        )
        tables.footer(table7(confusion, each.labels, errors_only), title, paired.board.conditions)
        with st.expander("What it said when it was wrong"):
            tables.show(
                table6(confusion, each.labels), f"Wrong answers by label, of {of}", paired.board.conditions
            )
