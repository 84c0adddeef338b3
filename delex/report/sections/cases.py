"""The pairs that the second model fixed or broke. With one model there are none."""

import numpy as np

from delex.analysis.attribution.importance import METHOD_TITLES
from delex.analysis.errors.error_tables import Case, Casebook
from delex.analysis.errors.paired_predictions import Outcomes, PairedPredictions
from delex.analysis.errors.shortcut_errors import shortcut_errors
from delex.analysis.errors.slices import slice_features
from delex.analysis.evaluation.scoring import Scoreboard
from delex.corpora.corpus import Corpus
from delex.render import case_markup, markup
from delex.render.text import counted
from delex.report.document import Card, Cards, Section, Table
from delex.report.subject import Subject

_TITLE, _SEED = "Fixed and broken cases", 0
_READ, _EXPORTED, _SHOWN = 200, 20, 5  # of each outcome; a case costs an explanation from both models


def section(subject: Subject) -> Section:
    if len(subject.models) < 2:
        return Section(_TITLE)
    (first, second), random = subject.names, np.random.default_rng(_SEED)
    outcomes = Outcomes.of(subject.board, random.permutation(len(subject.corpus))).rows
    sizes = {name: len(rows) for name, rows in outcomes.items()}
    finding = (
        f"Against {first}, {second} fixes {counted(sizes['fixed'], 'pair')} and breaks {sizes['broke']:,}. "
        f"Both are wrong on {sizes['both wrong']:,}."
    )
    record = {"outcomes": sizes, "seed": _SEED}
    if not (sizes["fixed"] or sizes["broke"]):
        return Section(_TITLE, [finding], record=record)

    read = [outcomes[name][:_READ] for name in ("fixed", "broke")]
    book = _casebook(subject, subject.corpus.part(np.sort(np.concatenate(read))))
    rows = book.paired.outcomes(random.permutation(len(book.paired.corpus))).rows
    blocks: list[Cards | Table] = []
    for stem, outcome, verb in (("fixed", "fixed", "right"), ("broken", "broke", "wrong")):
        if chosen := book.shortcuts.followers_first(rows[outcome])[:_EXPORTED].tolist():
            which = f"of {counted(sizes[outcome], 'pair')} that only {second} gets {verb}"
            cards = [_card(book, case) for case in book.cases(chosen[:_SHOWN])]
            blocks.append(Cards(f"{stem.capitalize()}: {len(cards)} {which}", cards))
            title = f"{len(chosen)} {which}, against {first}. {subject.corpus.title}"
            blocks.append(Table(stem, title, book.table5(chosen), is_on_page=False))
    note = (
        f"These are examples, and not a fair sample. Of up to {_READ} pairs of each kind, drawn with seed {_SEED}, "
        f"those come first whose wrong answer is the label that a name of the claim leans to in {book.shortcuts.source}. "
        "⚑ marks such an answer from a model that could have learnt the lean. Under an answer are the tokens that "
        "mattered most to it, where they are known."
    )
    return Section(_TITLE, [finding], [note], blocks, record=record)


def _casebook(subject: Subject, corpus: Corpus) -> Casebook:
    work, answers = subject.during("Reading cases"), [each.part(corpus) for each in subject.board.evaluations]
    paired = PairedPredictions.of(Scoreboard.of(corpus, answers), corpus, slice_features(corpus.pairs, work))
    counts = next(filter(None, subject.training_counts), None) or subject.counts
    return Casebook(paired, subject.models, shortcut_errors(paired, counts), work)


def _card(book: Casebook, case: Case) -> Card:
    shaded = (
        markup.fields(
            [
                (
                    f"{model.name}, shaded by {METHOD_TITLES[model.methods[0]]}",
                    markup.shaded_pair(found.importance),
                )
            ]
        )
        for model, found in zip(book.models, case.found, strict=True)
        if found.importance
    )
    return Card(case_markup.summary(book, case), "".join(shaded))
