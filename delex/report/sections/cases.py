"""The pairs that the second model fixed or broke. With one model there are none."""

import numpy as np

from delex.analysis.attribution.importance import METHOD_TITLES
from delex.analysis.errors.error_tables import Case, Casebook
from delex.analysis.errors.paired_predictions import PairedPredictions
from delex.analysis.errors.shortcut_errors import shortcut_errors
from delex.analysis.errors.slices import slice_features
from delex.render import case_markup, markup
from delex.report import wording
from delex.report.document import Card, Cards, Section, Table
from delex.report.subject import Subject

_TITLE, _SEED = "Fixed and broken cases", 0
_SHOWN, _EXPORTED = 5, 20  # of each outcome; a case costs an explanation from both models


def section(subject: Subject) -> Section:
    if len(subject.predictors) < 2:
        return Section(_TITLE)
    corpus, work, (first, second) = subject.corpus, subject.during("Reading cases"), subject.names
    paired = PairedPredictions.of(corpus, subject.evaluations, slice_features(corpus.pairs, work))
    counts = next(filter(None, subject.training_counts), None) or subject.counts
    book = Casebook(paired, subject.predictors, shortcut_errors(paired, counts), work)
    rows = paired.outcomes(np.random.default_rng(_SEED).permutation(len(corpus))).rows

    blocks: list[Cards | Table] = []
    for stem, outcome, verb in (("fixed", "fixed", "right"), ("broken", "broke", "wrong")):
        if chosen := book.shortcuts.followers_first(rows[outcome])[:_EXPORTED].tolist():
            which = f"of {wording.counted(len(rows[outcome]), 'pair')} that only {second} gets {verb}"
            cards = [_card(book, case) for case in book.cases(chosen[:_SHOWN])]
            blocks.append(Cards(f"{stem.capitalize()}: {len(cards)} {which}", cards))
            title = f"{len(chosen)} {which}, against {first}. {corpus.title}"
            blocks.append(Table(stem, title, book.table5(chosen), is_on_page=False))
    finding = (
        f"Against {first}, {second} fixes {wording.counted(len(rows['fixed']), 'pair')} and breaks {len(rows['broke']):,}. "
        f"Both are wrong on {len(rows['both wrong']):,}."
    )
    note = (
        f"These are examples, and not a fair sample: first come wrong answers that give the label which a name of "
        f"the claim leans to in {counts.corpus}, and then others at random. ⚑ marks such an answer from a model "
        "that could have learnt the lean. Under an answer are the tokens that mattered most to it, where they are known."
    )
    record = {"outcomes": {name: len(found) for name, found in rows.items()}, "seed": _SEED}
    return Section(_TITLE, [finding], [note], blocks, record=record)


def _card(book: Casebook, case: Case) -> Card:
    read = "".join(
        markup.fields(
            [
                (
                    f"{name}, shaded by {METHOD_TITLES[each.model.methods[0]]}",
                    markup.shaded_pair(found.importance),
                )
            ]
        )
        for name, each, found in zip(book.names, book.models, case.found, strict=True)
        if each.model and found.importance
    )
    return Card(case_markup.summary(book, case), read)
