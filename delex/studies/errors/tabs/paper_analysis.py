"""The button “The paper's analysis”, and what it shows: our Tables 5 to 9 on FNC-1, beside the masking paper's."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import streamlit as st

from delex.corpora.corpus import corpus_title
from delex.display.document import Table
from delex.display.estimates import judged, percent
from delex.display.text import joined, plain
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.nli.card import PLAIN_DA
from delex.nli.persistence import shipped_counts
from delex.scoring.conditions import Conditions
from delex.scoring.evaluation import score_models
from delex.shipped import published
from delex.shipped.figures import read_figures
from delex.shipped.recipes import Recipe
from delex.shipped.scores import Cell, Results, gain_of
from delex.studies.errors.casebook import Casebook
from delex.studies.errors.display import paper_tables
from delex.studies.errors.display.confusions import table6, table7
from delex.studies.errors.paired_predictions import PairedPredictions
from delex.ui.classroom import is_class
from delex.ui.offers import offered
from delex.ui.state import controls, visit
from delex.ui.state.open_corpus import OpenCorpus
from delex.ui.widgets import conditions, corpus_picker, current_corpus, heading, model_choice, tables

_OPEN = "paper"  # the setting that shows the analysis; a link gives it as paper=True
_CELL = Cell(PLAIN_DA, "fever", "fnc1:test")
_MODELS = [Recipe(_CELL.network, _CELL.corpus, masking).name for masking in ("lex", "oaner")]
_READ, _LISTED = 100, 5  # pairs that the models run on here, and those of them in Table 5
_METHOD = (
    "Tables 6 and 7 count the masked model's stored answers to the whole test set, and Table 9 counts its training data.",
    f"Tables 5 and 8 are examples, and no evidence of how often masking helps. Both models read a random {_READ} pairs "
    "here. Of those that only the masked model gets right, pairs come first whose wrong answer is the label that a name "
    "in the claim leans to.",
    "FNC-1's score gives a quarter point for telling related from unrelated pairs, and the rest for the right stance.",
    published.TAG_NOTE,
)


def offer() -> None:
    """Draw the button beside the page's title. Once it is pressed, the analysis takes the place of the rest of the page."""
    with heading.place("models"):
        if not controls.chosen(_OPEN, (True, False), False):
            about = "Tables 5 to 9 of the masking paper, on real pairs. It downloads FNC-1 if need be."
            if st.button("The paper's analysis", icon=":material/table_view:", help=about):
                controls.put(_OPEN, True)
                try:
                    if not is_class():
                        corpus_picker.download(_CELL.test)
                except DelexError as error:  # three of the tables need no download
                    visit.current().notices.append(str(error))
                st.rerun()
            return
        st.button("Close the paper's analysis", icon=":material/close:", on_click=controls.put, args=(_OPEN,))
    _show()
    st.stop()


def _show() -> None:
    results = Results(read_figures("scores"))
    record, name = results[_CELL, "oaner"], offered().title(_MODELS[1])
    heading.answer(_headline(results))
    st.caption(plain(_gain_sentences(results)))
    confusion, labels = np.array(record["confusion"]), record["labels"]
    errors = f"The errors of {name} on the {record['rows']:,} pairs of {corpus_title(_CELL.test)}"

    with heading.result():
        st.subheader("Table 5. Pairs that only the masked model gets right", anchor=False)
        st.write(plain(_labels_sentence(results)))
        fixed = st.container()
    _beside(
        "Table 6. What the masked model says when it is wrong",
        Table("6", f"{errors}, by the label that it gave", table6(confusion, labels)),
        pd.DataFrame(published.ERROR_SHARES.items(), columns=["predicted", "% of errors"]),
    )
    _beside(
        "Table 7. What it should have said",
        Table("7", f"{errors}. Shares are of a row", table7(confusion, labels, errors_only=True)),
        _in_percent(published.ERROR_MATRIX, "predicted", "gold: {}"),
    )
    st.subheader("Table 8. One of its errors, in full", anchor=False)
    in_full, counts = st.container(), shipped_counts(_CELL.corpus)
    _beside(
        "Table 9. The labels of the training pairs that have each tag",
        Table("9", f"The labels of the pairs with each tag, in {counts.title}", paper_tables.table9(counts)),
        _in_percent(published.TAG_SHARES, "tag", "“{}”"),
    )
    conditions.explain_method(*_METHOD)

    # The tables that hold text come last, so that the others need not wait for a download or for the models.
    with fixed:
        opened = corpus_picker.fetched(_CELL.test)
        may_read = opened is not None and current_corpus.may_show_text(opened)
        made, basis = _examples(opened.labelled().sampled(_READ)) if opened and may_read else ({}, None)
        if may_read:
            _wrapped(made.get("table5"), basis)
    with in_full:
        if may_read:
            _wrapped(made.get("table8"), basis)
        else:
            st.caption("This table also holds FNC-1's text, and appears with Table 5.")


def _headline(results: Results) -> str:
    ours = [percent(results[_CELL, masking]["score"]) for masking in ("lex", "oaner")]
    theirs = published.SCORES["da", _CELL.corpus, _CELL.test]
    return (
        f"Trained on FEVER and tested on FNC-1, the paper's network scores {ours[0]} unmasked and {ours[1]} masked here, "
        f"and {theirs['lex']:.1f} and {theirs['oaner']:.1f} in the paper."
    )


def _gain_sentences(results: Results) -> str:
    said = (
        f"For these two models, masking changes the FNC score by {judged(gain_of(results[_CELL, 'oaner']))}."
    )
    if over_seeds := results.gain_over_seeds(_CELL):
        return f"{said} Over {results.seeds(_CELL)} seeds of training, it changes it by {judged(over_seeds)}."
    return f"{said} That is one seed of training, and another may differ."


def _labels_sentence(results: Results) -> str:
    """A sentence on which labels the masked model gains or loses right answers on."""
    unmasked, masked = (results[_CELL, masking] for masking in ("lex", "oaner"))
    gains = np.diagonal(masked["confusion"]) - np.diagonal(unmasked["confusion"])
    by_size = sorted(zip(masked["labels"], gains.tolist(), strict=True), key=lambda each: -abs(each[1]))
    listed = joined(f"{gain:+,} among the “{label}” pairs" for label, gain in by_size)
    return f"On the whole test set, masking changes the number of right answers by {listed}."


def _examples(opened: OpenCorpus) -> tuple[dict[str, Table], Conditions]:
    """Run both models on these pairs. Returns the paper's tables of them by stem, and what they were computed from."""
    models, corpus = [model_choice.load(offered().by_name[name]) for name in _MODELS], opened.corpus

    def make(work: Work) -> tuple[dict[str, Table], Conditions]:
        board = score_models(models, corpus, work)
        book = Casebook(PairedPredictions.of(board, work), models, shipped_counts(_CELL.corpus), work)
        return {table.stem: table for table in paper_tables.tables(book, _LISTED)[0]}, board.conditions

    return opened.result(("paper's tables", *models), make, shared=True)


def _wrapped(table: Table | None, basis: Conditions | None) -> None:
    """Draw a table of long texts, whose cells wrap."""
    if table is None:
        st.info(f"None of the {_READ} pairs that the models read is of this kind.")
        return
    cells = table.frame.map(lambda cell: " ".join(str(cell).split())).to_html(index=False, border=0)
    st.html(f'<div class="dx-table dx-small">{cells}</div>')
    tables.footer(table.frame, table.title, basis)


def _beside(title: str, ours: Table, theirs: pd.DataFrame) -> None:
    """Draw one of our tables beside the paper's. Its stem is the table's number."""
    st.subheader(title, anchor=False)
    left, right = st.columns(2, gap="medium")
    with left:
        st.write("Ours")
        tables.show(ours.frame, ours.title)
    with right:
        st.write("The paper's")
        tables.show(theirs, f"Table {ours.stem} of {published.PAPER}")


def _in_percent(rows: Mapping[str, Mapping[str, float]], first_column: str, column: str) -> pd.DataFrame:
    """A table of the paper's, with its columns named as ours are."""
    written = {
        row: {column.format(name): f"{share:.2f}%" for name, share in cells.items()}
        for row, cells in rows.items()
    }
    return published.table(written, first_column).fillna("")
