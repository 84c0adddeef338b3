"""Tables 5 to 9 of the masking paper, and the section that `delex tables` writes of them."""

import numpy as np
import pandas as pd

from delex.display.document import Section, Step, Table
from delex.nli.attribution.importance import METHOD_TITLES
from delex.studies.errors.casebook import MOST_CASES, Casebook
from delex.studies.errors.display import causes
from delex.studies.errors.display.confusions import table6, table7
from delex.studies.errors.display.sentences import shortcut_sentences
from delex.studies.errors.paired_predictions import PairedPredictions, by_outcome
from delex.studies.errors.section import cases_table, outcome_sizes, outcomes_finding
from delex.studies.subject import Subject
from delex.terms.bias_significance import ranked
from delex.terms.counts import Counts, count_terms
from delex.terms.extraction import index_terms
from delex.vocabulary import MASKING_PAPER

_TAGS = 8  # in Table 9


def section(subject: Subject) -> Section:
    """The tables of two models, with bias counted on the subject's training rows and errors on its scored pairs."""
    train, work = subject.train or subject.corpus, subject.work
    counts = count_terms(train, index_terms(train.pairs, work))
    book = Casebook(PairedPredictions.of(subject.board, work), subject.models, counts, work)
    blocks, left_out = tables(book)
    changed = list(book.causes.changes)
    if book.causes.obstacle:
        left_out.append(book.causes.obstacle)
    else:
        book.causes.work_out(changed)
    if changed:
        blocks.append(cases_table(book.causes))
    findings = [
        outcomes_finding(subject.board),
        *shortcut_sentences(book),
        causes.headline(book.causes, changed),
    ]
    note = f"These have the columns of Tables 5 to 9 of {MASKING_PAPER}. Long lists are only linked."
    methods = [
        Step(f"The labels of names and tags were counted in {counts.title}"),
        Step(
            "Among the pairs that the second model fixed, we list first those whose wrong answer is the label that a name leans to"
        ),
        *(
            Step(f"The top tokens of {name} are by {METHOD_TITLES[model.methods[0]].lower()}")
            for name, model in subject.running.items()
        ),
    ]
    record = {"outcomes": outcome_sizes(subject.board)}
    return Section("Tables 5 to 9", findings, [note], blocks, methods, left_out, record)


def tables(book: Casebook, most_cases: int = MOST_CASES) -> tuple[list[Table], list[str]]:
    """Those of Tables 5 to 9 that apply to two models, and a sentence on why any other is left out.

    Table 5 has at most `most_cases`, since each costs an explanation from both models.
    """
    paired, counts, made, left_out = book.paired, book.counts, list[Table](), []
    (first, second), title, answers = paired.names, paired.corpus.title, paired.evaluations[1]
    outcomes = by_outcome(paired.board, np.arange(len(paired.corpus)))
    if fixed := book.shortcuts.followers_first(outcomes["fixed"]).tolist():
        which = "Pairs" if len(fixed) <= most_cases else f"{most_cases:,} of the {len(fixed):,} pairs"
        about = f"{which} that the first model ({first}) got wrong and the second ({second}) got right, out of {title}."
        made.append(Table("table5", about, book.table5(fixed[:most_cases]), is_on_page=False))
    else:
        left_out.append(f"Table 5 is left out, since {second} is right on no pair that {first} gets wrong.")

    if wrong := [*outcomes["broke"].tolist(), *outcomes["both wrong"].tolist()]:
        confusion, errors = answers.confusion(), f"The errors of {second} on {title}"
        matrix, row = table7(confusion, answers.labels, errors_only=True), wrong[0]
        one = f"One pair that {second} got wrong (id {paired.corpus.ids[row]}), out of {title}."
        made += (
            Table("table6", f"{errors}, by the label that it gave.", table6(confusion, answers.labels)),
            Table("table7", f"{errors}, by predicted and gold label. Shares are of a row.", matrix),
            Table("table8", one, book.table8(row, book.explained([row], in_full=True)[row])),
        )
    else:
        left_out.append(f"Tables 6 to 8 are left out, since {second} makes no error here.")

    # A file of predictions may come from a model that read tags.
    if not any(model.policy.writes_tags or not model.runs for model in book.models):
        left_out.append("Table 9 is left out, since it is about tags, which neither model reads.")
    elif len(tags := table9(counts)) == 1:
        left_out.append(f"Table 9 is left out, since nothing is masked in {counts.title}.")
    else:
        about = f"The labels of the training pairs that have each of the commonest OA-NER tags, out of {counts.title}."
        made.append(Table("table9", about, tags, has_conditions=False))
    return made, left_out


def table9(counts: Counts) -> pd.DataFrame:
    """Each label's share of all pairs, and of the pairs with each of the commonest tags."""
    tags = ranked(counts, ["tag"], "both", min_claims=1).nlargest(_TAGS, "pairs")
    by_label = np.vstack([list(counts.totals.values()), counts.by_label(tags)])
    shares = {
        f"“{label}”": [f"{row[place] / row.sum():.1%}" for row in by_label]
        for place, label in enumerate(counts.totals)
    }
    return pd.DataFrame({"tag": ["(all pairs)", *tags["term"]], **shares, "pairs": by_label.sum(1)})
