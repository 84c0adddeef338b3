"""A treated corpus as a file: written for any trainer, and read back by ours."""

import logging
import math
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np

from delex import paths
from delex.corpora.corpus import TREATMENT_COLUMNS, Corpus, Row
from delex.corpora.io.columns import column_key, steps_of
from delex.corpora.io.copies import copies_of_text, left_out_sentence
from delex.corpora.io.nested import value_at
from delex.corpora.io.writers import Fields, writer_for
from delex.corpora.labels import Meaning, in_order, mapped_label, meaning_of, plain_cell
from delex.corpora.splits import own_splits
from delex.edits.interface import Edit
from delex.errors import DelexError, setting
from delex.language.bulk import Work
from delex.masking.corpus_masking import masked_layout, masked_rows
from delex.masking.policy import LEX
from delex.training.remedies import REWEIGHT, SWAPS, Treatment, treat

WEIGHT, NOT_LABEL, SWAP, SOURCE = TREATMENT_COLUMNS

logger = logging.getLogger(__name__)


def write_treated(
    corpus: Corpus, remedies: Collection[str], out: Path, work: Work, keep: Collection[str] = ()
) -> None:
    """Write every row in order, and then the swaps. Only labelled training rows are treated.

    A column that holds the text again would give a swap its old names, so it is left out unless it is in `keep`.
    """
    refuse_treated(corpus)
    train = training_part(corpus.labelled())
    if copies := copies_of_text(corpus.rows, corpus.columns, keep) if SWAPS in remedies else []:
        logger.warning(left_out_sentence(copies))
    treatment = treat(train.pairs, remedies, work)
    if others := len(corpus) - len(train):
        logger.info("Rows that are unlabelled or not in the train split stay as they are: %s.", f"{others:,}")
    if clashes := [name for name in corpus.other_columns if _renamed(name) != name]:
        logger.warning("To make way for the new columns, “input” is put before: %s.", ", ".join(clashes))
    rows, columns = list(_rows(corpus, train, treatment)), corpus.columns
    declared = {_renamed(name): type_ for name, type_ in corpus.types.items() if name != columns.id}
    left_out = list(map(_renamed, copies))
    layout = masked_layout(rows, columns, declared, left_out)
    with paths.staged(out) as draft, draft.open("wb") as stream:
        writer_for(out.name)(masked_rows(rows, columns, LEX, work, left_out), layout, stream)
    logger.info("Wrote %s rows to %s.", f"{len(rows):,}", out)


def training_part(corpus: Corpus) -> Corpus:
    """The rows that a file's split column calls train, or all of them if it has no such column."""
    parts = own_splits(corpus) or {"train": corpus}
    if "train" not in parts:
        raise DelexError(
            f"The split column of {corpus.name} has no train rows, only: {', '.join(parts)}. "
            f'Name them train, or train on all rows with {setting("split_column")} "".'
        )
    return parts["train"]


def refuse_treated(corpus: Corpus) -> None:
    if corpus.is_treated:
        raise DelexError(
            f"{corpus.name} has been treated already. Give {setting('remedy')} the original file."
        )


def stored_treatment(corpus: Corpus, train: Corpus) -> Treatment:
    """Read the treatment that a treated corpus holds for its `train` rows.

    Swaps of its other rows would leak, and are left out.
    """
    places = {plain_cell(id_): place for place, id_ in enumerate(train.column(SOURCE))}
    labels, swaps, allowed, rows = in_order(str(pair.label) for pair in train.pairs), [], [], [*train.rows]
    whole = corpus.whole or corpus
    made = [(row, sides) for row, sides in zip(whole.rows, whole.column(SWAP), strict=True) if sides]
    for row, sides in made:
        if (source := places.get(plain_cell(row.fields.get(SOURCE)))) is None:
            continue
        excluded = mapped_label(row.fields.get(NOT_LABEL), corpus.label_map)
        if row.pair.label not in labels and (row.pair.label or excluded not in labels):
            raise DelexError(
                f"{corpus.name}, row {row.number}: a swap needs a label or a {NOT_LABEL} that a training row has. "
                "Mend it, or remove the row."
            )
        swaps.append(Edit(source, "same" if sides == "both" else "not supported", row.pair))
        allowed.append((row.pair.label,) if row.pair.label else tuple(x for x in labels if x != excluded))
        rows.append(row)
    weights = np.array([_weight(corpus, row) for row in rows])
    if not weights.any():
        raise DelexError(f"Every training row of {corpus.name} has a {WEIGHT} of 0. Give some a larger one.")
    logger.info(
        "Using the file's weights, and the %s of its %s swaps that were made from the training rows.",
        f"{len(swaps):,}",
        f"{len(made):,}",
    )
    remedies = tuple(name for name, is_used in ((SWAPS, swaps), (REWEIGHT, (weights != 1).any())) if is_used)
    return Treatment(remedies, swaps, allowed, weights / weights.mean())


def _weight(corpus: Corpus, row: Row) -> float:
    cell = plain_cell(row.fields.get(WEIGHT))
    try:
        weight = float(cell.replace(",", "."))  # as a spreadsheet may save it
    except ValueError:
        weight = math.nan
    if not 0 <= weight < math.inf:
        raise DelexError(
            f"{corpus.name}, row {row.number}: the {WEIGHT} is {cell!r}. Give a number, 0 or more."
        )
    return weight


def _rows(corpus: Corpus, train: Corpus, treatment: Treatment) -> Iterator[Row]:
    """Yield the rows of a treated file, and then its swaps.

    Labels are in the file's own words. A claim-only swap keeps no cell that could still tell of the old one.
    """
    columns, weights = corpus.columns, treatment.weights.tolist()
    label, by_id = _renamed(str(columns.label)), dict(zip(train.ids, weights, strict=False))
    cells = {row.pair.label: value_at(row.fields, columns.label) for row in reversed(train.rows)}
    supports = next((cell for own, cell in cells.items() if meaning_of(str(own)) is Meaning.SUPPORTS), None)
    roles = *columns.text_paths(train.rows[0].fields), columns.split, columns.group
    kept = {_renamed(name) for role in roles if role for name in (role, steps_of(role)[0])}

    def fields_of(row: Row) -> Fields:
        own = {_renamed(name): value for name, value in row.fields.items()}
        return own | {label: value_at(row.fields, columns.label)}

    for row, id_ in zip(corpus.rows, corpus.ids, strict=True):
        added = {WEIGHT: by_id.get(id_, 1.0), NOT_LABEL: None, SWAP: None, SOURCE: id_}
        yield Row(row.pair, fields_of(row) | added)
    for swap, weight in zip(treatment.swaps, weights[len(train) :], strict=True):
        fields, id_, excluded = fields_of(train.rows[swap.source]), train.ids[swap.source], None
        sides = "both" if swap.expected == "same" else "claim"
        if sides == "claim":
            fields = {name: value if name in kept else None for name, value in fields.items()}
            fields[label], excluded = cells.get(swap.pair.label), supports
        if columns.id:
            fields[_renamed(columns.id)] = f"{id_}-{sides}"
        yield Row(swap.pair, fields | {WEIGHT: weight, NOT_LABEL: excluded, SWAP: sides, SOURCE: id_})


def _renamed(name: str) -> str:
    return f"input {name}" if column_key(name) in map(column_key, TREATMENT_COLUMNS) else name
