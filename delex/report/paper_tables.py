"""Write Tables 5 to 9 and every fixed and broken case into a folder, with a manifest of all that made them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from delex import paths
from delex.analysis.errors.casebook import MOST_CASES, Casebook
from delex.analysis.errors.confusion_tables import table6, table7
from delex.analysis.errors.paired_predictions import PairedPredictions
from delex.analysis.errors.shortcut_errors import shortcut_errors
from delex.analysis.errors.slices import slice_features
from delex.analysis.evaluation.scoring import score_models
from delex.corpora.corpus import Corpus
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.nli.interface import NLIModel
from delex.render import causes, conditions, scores
from delex.render.bias_tables import commonest_tags
from delex.render.exports import FORMATS
from delex.render.shortcut_sentences import shortcut_sentences
from delex.report import manifest
from delex.terms.counts import count_terms
from delex.terms.extraction import index_terms

FORMAT_VERSION = 1
_STEMS = (*(f"table{number}" for number in range(5, 10)), "cases")
_FILES = {manifest.NAME, *(f"{stem}.{ending}" for stem in _STEMS for ending in FORMATS)}


def check_replaceable(folder: Path) -> None:
    """Refuse a folder that cannot be written, or that holds anything but earlier tables, since it is replaced whole."""
    paths.check_writable(folder.resolve(), is_folder=True)
    if folder.exists() and not paths.holds_only(folder, _FILES):
        raise DelexError(f"{folder} holds something other than these tables. Choose a new folder.")


def write_tables(
    train: Corpus, test: Corpus, models: Sequence[NLIModel], folder: Path, work: Work
) -> list[str]:
    """Write the paper's tables into a folder, with bias counted on `train` and errors on `test`.

    Returns notes for the reader.
    """
    board, train = score_models(models, test, work), train.labelled()
    paired = PairedPredictions.of(board, board.corpus, slice_features(board.corpus.pairs, work))
    counts = count_terms(train, index_terms(train.pairs, work))
    book, rows = (
        Casebook(paired, models, shortcut_errors(paired, counts), work),
        np.arange(len(paired.corpus)),
    )
    outcomes, second = paired.outcomes(rows), paired.evaluations[1]

    changed = list(book.causes.changes)
    if not book.causes.obstacle:
        book.causes.work_out(changed)
    fixed = book.shortcuts.followers_first(outcomes.rows["fixed"]).tolist()
    wrong = [*outcomes.rows["broke"], *outcomes.rows["both wrong"], 0]
    confusion, tested = second.confusion(), f"{paired.corpus.title}: {', '.join(paired.names)}"
    tables = {
        f"{min(len(fixed), MOST_CASES)} of the {len(fixed):,} pairs that only the second model got right. {tested}": (
            book.table5(fixed[:MOST_CASES])
        ),
        f"Errors by predicted label. {paired.corpus.title}: {second.model}": table6(confusion, second.labels),
        f"Errors by predicted and gold label. {paired.corpus.title}: {second.model}": (
            table7(confusion, second.labels, errors_only=True)
        ),
        f"One pair in full. {tested}": book.table8(book.cases([int(wrong[0])], in_full=True)[0]),
        f"Label shares of the commonest tags, in {counts.title}": commonest_tags(counts),
        f"Every pair that only one model got right, as each read it. {tested}": causes.exported(
            book.causes, changed
        ),
    }
    notes = [*scores.cautions(board), scores.outcomes_sentence(board, outcomes), *shortcut_sentences(book)]
    notes += filter(None, (causes.headline(book.causes, changed), book.causes.obstacle))
    record = {
        "train": manifest.of_corpus(train),
        "test": manifest.of_corpus(paired.corpus),
        "models": list(map(manifest.of_model, models)),
        "conditions": conditions.record(board.conditions),
        "outcomes": {name: len(found) for name, found in outcomes.rows.items()},
        "tables": dict(zip(_STEMS, tables, strict=True)),
        "notes": notes,
    }
    check_replaceable(folder)
    with paths.staged(folder.resolve()) as draft:
        draft.mkdir()
        for stem, (title, table) in zip(_STEMS, tables.items(), strict=True):
            caption = conditions.caption(title, board.conditions if stem != "table9" else None)
            for ending, write in FORMATS.items():
                (draft / f"{stem}.{ending}").write_text(write(table, caption), "utf-8", newline="")
        (draft / manifest.NAME).write_text(manifest.text(FORMAT_VERSION, record), "utf-8")
    return notes
