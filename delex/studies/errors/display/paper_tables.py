"""The section that `delex tables` writes: Tables 5 to 9 of the masking paper, and every fixed and broken case."""

import numpy as np

from delex.display.document import Section, Table
from delex.studies.bias.tables import commonest_tags
from delex.studies.errors.casebook import MOST_CASES, Casebook
from delex.studies.errors.confusion_tables import table6, table7
from delex.studies.errors.display import causes
from delex.studies.errors.display.sentences import shortcut_sentences
from delex.studies.errors.paired_predictions import PairedPredictions
from delex.studies.errors.section import cases_table, outcomes_finding
from delex.studies.errors.shortcut_errors import shortcut_errors
from delex.studies.errors.slices import slice_features
from delex.studies.subject import Subject
from delex.terms.counts import count_terms
from delex.terms.extraction import index_terms
from delex.vocabulary import MASKING_PAPER


def section(subject: Subject) -> Section:
    """The tables of two models, with bias counted on the subject's training rows and errors on its scored pairs."""
    corpus, train, work = subject.corpus, subject.train or subject.corpus, subject.work
    paired = PairedPredictions.of(subject.board, corpus, slice_features(corpus.pairs, work))
    counts = count_terms(train, index_terms(train.pairs, work))
    book = Casebook(paired, subject.models, shortcut_errors(paired, counts), work)
    outcomes, changed = paired.outcomes(np.arange(len(corpus))).rows, list(book.causes.changes)
    if not book.causes.obstacle:
        book.causes.work_out(changed)

    fixed = book.shortcuts.followers_first(outcomes["fixed"]).tolist()
    wrong = [*outcomes["broke"], *outcomes["both wrong"], 0]
    (case,), second = book.cases([int(wrong[0])], in_full=True), paired.evaluations[1]
    of_both, of_second = f"{corpus.title}: {', '.join(paired.names)}", f"{corpus.title}: {second.model}"
    only_second = (
        f"{min(len(fixed), MOST_CASES)} of the {len(fixed):,} pairs that only the second model got right"
    )
    confusion = second.confusion()
    tables = [
        Table("table5", f"{only_second}. {of_both}", book.table5(fixed[:MOST_CASES]), is_on_page=False),
        Table("table6", f"Errors by predicted label. {of_second}", table6(confusion, second.labels)),
        Table(
            "table7",
            f"Errors by predicted and gold label. {of_second}",
            table7(confusion, second.labels, errors_only=True),
        ),
        Table("table8", f"One pair in full. {of_both}", book.table8(case)),
        Table(
            "table9",
            f"Label shares of the commonest tags, in {counts.title}",
            commonest_tags(counts),
            is_on_page=False,
            has_conditions=False,
        ),
        cases_table(book.causes),
    ]
    sizes = {name: len(rows) for name, rows in outcomes.items()}
    findings = [outcomes_finding(subject.board, sizes), *shortcut_sentences(book)]
    findings += filter(None, [causes.headline(book.causes, changed)])
    left_out = [book.causes.obstacle] if book.causes.obstacle else []
    note = (
        f"In order, these are laid out like Tables 5 to 9 of {MASKING_PAPER}. The wide ones are only linked."
    )
    return Section("Tables 5 to 9", findings, [note], tables, left_out=left_out, record={"outcomes": sizes})
