"""The report's section on one model's errors, or on the pairs that a second model fixed or broke."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from delex.corpora.corpus import Corpus
from delex.corpora.draws import random_order
from delex.display.document import Effect, Figure, PairCard, PairCards, Section, Step, Table
from delex.display.text import counted, joined
from delex.scoring.evaluation import Scoreboard
from delex.scoring.linear_classifier import FOLDS
from delex.studies.errors.casebook import Casebook
from delex.studies.errors.cause_finder import CHANGES, CauseFinder
from delex.studies.errors.display import case_markup, causes, model_errors, slices
from delex.studies.errors.model_errors import LabelUse, ModelErrors
from delex.studies.errors.paired_predictions import PairedOutcomes, PairedPredictions, Slice
from delex.studies.errors.shortcut_errors import shortcut_errors
from delex.studies.errors.slices import slice_features
from delex.studies.subject import Subject

_TITLE, _SEED = "Fixed and broken cases", 0
_READ, _EXPORTED, _SHOWN = 200, 20, 5  # of each outcome; a case costs an explanation from both models
_DIAGNOSED, _SLOW_DIAGNOSED = 400, 100  # cases; each costs a model some six passes


def section(subject: Subject) -> Section:
    if len(subject.models) < 2:
        return _of_one_model(subject)
    first, second = subject.names
    outcomes = PairedOutcomes.of(subject.board, random_order(subject.corpus.pairs, _SEED)).rows
    sizes = {name: len(rows) for name, rows in outcomes.items()}
    finding = outcomes_finding(subject.board, sizes)
    record = {"outcomes": sizes, "seed": _SEED}
    if not (sizes["fixed"] or sizes["broke"]):
        return Section(_TITLE, [finding], record=record)

    read = [outcomes[name][:_READ] for name in ("fixed", "broke")]
    book = _casebook(subject, subject.corpus.part(np.sort(np.concatenate(read))))
    finder = CauseFinder(subject.board, subject.models, subject.during("Finding causes"))
    rows = book.paired.outcomes(random_order(book.paired.corpus.pairs, _SEED)).rows
    blocks: list[PairCards | Table] = []
    for stem, outcome, verb in (("fixed", "fixed", "right"), ("broken", "broke", "wrong")):
        if chosen := book.shortcuts.followers_first(rows[outcome])[:_EXPORTED].tolist():
            which = f"of {counted(sizes[outcome], 'pair')} that only {second} gets {verb}"
            if finder.obstacle:
                cards = [PairCard(case_markup.summary(book, case)) for case in book.cases(chosen[:_SHOWN])]
                blocks.append(PairCards(f"{stem.capitalize()}: {len(cards)} {which}", cards))
            title = f"{len(chosen)} {which}, against {first}, with their top tokens. {subject.corpus.title}"
            blocks.append(Table(stem, title, book.table5(chosen), is_on_page=False))
    if finder.obstacle:
        return Section(
            _TITLE, [finding], [_flag_note(book)], blocks, left_out=[finder.obstacle], record=record
        )
    return _with_causes(Section(_TITLE, [finding], causes.METHOD, blocks, record=record), finder)


def _of_one_model(subject: Subject) -> Section:
    work, title = subject.during("Analysing errors"), subject.corpus.title
    found = ModelErrors.of(subject.board, subject.models[0], work)
    name, wrong = found.model.name, counted(len(found.rows), "error")
    findings = [model_errors.headline(found), *model_errors.details(found)]
    blocks: list[PairCards | Table | Figure] = [
        Figure(
            "answers",
            f"How often {name} gives each label, and how often it should. {title}",
            model_errors.chart(found),
        ),
        Table(
            "precision-recall",
            f"Precision and recall of {name}, with 95% intervals. {title}",
            model_errors.labels_table(found),
        ),
    ]
    if shown := found.rows[:_SHOWN].tolist():
        if found.slices:
            about = f"Slices of pairs, by the error rate of {name}. {title}"
            chart, table = slices.chart(found.slices, Slice()), slices.table(found.slices, [name])
            blocks.append(Figure("slices", about, chart, table))
        cards = [PairCard(case_markup.as_read(found.paired, subject.models, row, work)) for row in shown]
        cases = model_errors.cases_table(found, work).rename(columns=lambda column: column.replace("_", " "))
        blocks.append(PairCards(f"A random {len(cards)} of {wrong}", cards))
        blocks.append(Table("errors", f"All {wrong} of {name}. {title}", cases, is_on_page=False))
    step = Step(
        "We multiplied each label's probability by the weight that gave the best accuracy, and scored this shift of "
        f"thresholds in {FOLDS}-fold cross-validation by group"
    )
    notes = [*model_errors.METHOD[1:], slices.KEY] if shown and found.slices else model_errors.METHOD[1:]
    effects = []
    if isinstance(top := found.largest, LabelUse):
        effects.append(Effect(findings[0], top.excess, "answers"))
    elif top:
        effects.append(Effect(findings[0], top.difference, "slices"))
    methods = [step] if found.shift else []
    return Section(
        "Errors", findings, notes, blocks, methods, record=model_errors.record(found), effects=effects
    )


def outcomes_finding(board: Scoreboard, sizes: Mapping[str, int]) -> str:
    """Sentences on how many pairs the second model fixes and breaks. `sizes` has the pairs of each outcome."""
    first, second = board.names
    finding = (
        f"Against {first}, {second} fixes {counted(sizes['fixed'], 'pair')} and breaks {sizes['broke']:,}. "
        f"Both are wrong on {sizes['both wrong']:,}."
    )
    if (shared := board.on_shared_labels) is not board:
        labels = joined(f"“{label}”" for label in shared.evaluations[0].alignment.scored_labels)
        finding += f" This is judged on the labels that both models can tell apart: {labels}."
    return finding


def cases_table(finder: CauseFinder) -> Table:
    """Every fixed and broken case as each model read it, with its cause if that has been found."""
    about = f"The pairs that only one model got right, out of {finder.board.corpus.title}."
    return Table("cases", about, causes.exported(finder, list(finder.changes)), is_on_page=False)


def _with_causes(section: Section, finder: CauseFinder) -> Section:
    """The section, led by the causes of a seeded sample of its pairs and by a few of those pairs."""
    changed, title = list(finder.changes), finder.board.corpus.title
    sample = changed[
        : _SLOW_DIAGNOSED if any(model.pairs_a_second for model in finder.models) else _DIAGNOSED
    ]
    finder.work_out(sample)
    counts = {change: finder.counts(sample, change) for change in CHANGES}
    about = f"The causes of {len(sample):,} of the {counted(len(changed), 'fixed or broken pair')}. {title}"
    findings = list(section.findings)
    blocks: list[PairCards | Table | Figure] = [
        Figure("causes", about, causes.chart(counts), causes.counts_table(counts))
    ]
    for change in CHANGES:
        total = list(finder.changes.values()).count(change)
        if rows := [row for row in sample if finder.changes[row] == change][:_SHOWN]:
            findings.append(causes.causes_sentence(counts[change], change, total, finder.is_masking))
            cards = [PairCard(causes.card(finder, row)) for row in rows]
            blocks.append(
                PairCards(f"{change.capitalize()}: a random {len(cards)} of {counted(total, 'pair')}", cards)
            )
    blocks += cases_table(finder), *section.blocks
    method = Step(
        f"For {len(sample):,} of the pairs that only one model got right, drawn with seed {_SEED}, we tried three "
        "harmless edits, and where the difference survived those we searched for a minimal set of names, numbers or words whose masking decides the verdict"
    )
    return replace(
        section,
        findings=findings,
        blocks=blocks,
        methods=[method],
        record={**section.record, "causes": counts},
    )


def _flag_note(book: Casebook) -> str:
    return (
        f"These are examples, and not a fair sample. Of up to {_READ} pairs of each kind, drawn with seed {_SEED}, "
        f"those come first whose wrong answer is the label that a name of the claim leans to in {book.shortcuts.source}. "
        "⚑ marks such an answer from a model that could have learnt the lean."
    )


def _casebook(subject: Subject, corpus: Corpus) -> Casebook:
    work, answers = subject.during("Reading cases"), [each.part(corpus) for each in subject.board.evaluations]
    paired = PairedPredictions.of(Scoreboard.of(corpus, answers), corpus, slice_features(corpus.pairs, work))
    counts = next(filter(None, subject.training_counts), None) or subject.counts
    return Casebook(paired, subject.models, shortcut_errors(paired, counts), work)
