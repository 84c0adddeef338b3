"""The report's section on one model's errors, or on the pairs that a second model fixed or broke."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from delex.display.document import Effect, Figure, PairCard, PairCards, Section, Step, Table
from delex.display.text import counted, joined
from delex.scoring.evaluation import Scoreboard
from delex.scoring.linear_classifier import FOLDS
from delex.studies.errors.cause_finder import CHANGES, CauseFinder
from delex.studies.errors.display import case_markup, causes, model_errors, slices
from delex.studies.errors.model_errors import LabelUse, ModelErrors
from delex.studies.errors.paired_predictions import PairedPredictions, Slice, by_outcome
from delex.studies.subject import Subject

_TITLE = "Fixed and broken cases"
_SHOWN = 5  # cases of each kind
_DIAGNOSED, _SLOW_DIAGNOSED = 400, 100  # cases; each costs a model some six passes
_SEED = 0  # of the random order of a finder's `changes`


def section(subject: Subject) -> Section:
    return _of_two_models(subject) if len(subject.models) > 1 else _of_one_model(subject)


def _of_two_models(subject: Subject) -> Section:
    """How many pairs the second model fixed and broke, the causes of a sample of them, and a few in full."""
    finder = CauseFinder(subject.board, subject.models, subject.during("Finding causes"))
    changed, sizes = list(finder.changes), outcome_sizes(subject.board)
    findings, record = [outcomes_finding(subject.board)], {"outcomes": sizes, "seed": _SEED}
    if not changed:
        return Section(_TITLE, findings, record=record)
    if finder.obstacle:
        cases: list[PairCards | Table] = [*_cards(finder, changed), cases_table(finder)]
        return Section(_TITLE, findings, blocks=cases, left_out=[finder.obstacle], record=record)

    sample = changed[: _SLOW_DIAGNOSED if finder.is_slow else _DIAGNOSED]
    finder.work_out(sample)
    counts = finder.counts_by_change(sample)
    for change, total, name in zip(CHANGES, (sizes["broke"], sizes["fixed"]), subject.names, strict=True):
        if counts[change]:
            right = "" if finder.is_masking else name
            findings.append(causes.causes_sentence(counts[change], change, total, right))
    about = f"The causes of {len(sample):,} of the {counted(len(changed), 'fixed or broken pair')}. {subject.corpus.title}"
    figure = Figure(
        "causes", about, causes.chart(counts, causes.short_names(finder)), causes.counts_table(counts)
    )
    method = Step(
        f"For {len(sample):,} of the pairs that only one model got right, drawn with seed {_SEED}, we tried three "
        "harmless edits, and where the difference survived those we searched for a minimal set of names, numbers or words whose masking decides the verdict"
    )
    blocks: list[PairCards | Table | Figure] = [figure, *_cards(finder, sample), cases_table(finder)]
    return Section(_TITLE, findings, causes.METHOD, blocks, [method], record=record | {"causes": counts})


def _cards(finder: CauseFinder, rows: Sequence[int]) -> Iterator[PairCards]:
    """Yield the first few broken pairs of these rows, and then the fixed ones, each with its cause if that can be found."""
    card = partial(case_markup.with_cause, finder)
    if finder.obstacle:
        card = partial(case_markup.as_read, finder.board, finder.models, work=finder.work)
    for change in CHANGES:
        if shown := [row for row in rows if finder.changes[row] == change][:_SHOWN]:
            total = counted(list(finder.changes.values()).count(change), "pair")
            cards = [PairCard(card(row)) for row in shown]
            yield PairCards(f"{change.capitalize()}: a random {len(cards)} of {total}", cards)


def _of_one_model(subject: Subject) -> Section:
    work, title = subject.during("Analysing errors"), subject.corpus.title
    errors = ModelErrors(PairedPredictions.of(subject.board, work), subject.models[0])
    name, wrong = errors.model.name, counted(len(errors.rows), "error")
    findings = [model_errors.headline(errors), *model_errors.details(errors)]
    answers = f"How often {name} gives each label, and how often it should. {title}"
    precision = f"Precision and recall of {name}, with 95% intervals. {title}"
    blocks: list[PairCards | Table | Figure] = [
        Figure("answers", answers, model_errors.chart(errors)),
        Table("precision-recall", precision, model_errors.labels_table(errors)),
    ]
    if shown := errors.rows[:_SHOWN].tolist():
        if errors.slices:
            about = f"Slices of pairs, by the error rate of {name}. {title}"
            chart, table = slices.chart(errors.slices, Slice()), slices.table(errors.slices, [name])
            blocks.append(Figure("slices", about, chart, table))
        cards = [PairCard(case_markup.as_read(subject.board, subject.models, row, work)) for row in shown]
        cases = model_errors.cases_table(errors, work).rename(columns=lambda column: column.replace("_", " "))
        blocks.append(PairCards(f"A random {len(cards)} of {wrong}", cards))
        blocks.append(Table("errors", f"All {wrong} of {name}. {title}", cases, is_on_page=False))
    step = Step(
        "We multiplied each label's probability by the weight that gave the best accuracy, and scored this shift of "
        f"thresholds in {FOLDS}-fold cross-validation by group"
    )
    notes = [*model_errors.METHOD[1:], slices.KEY] if shown and errors.slices else model_errors.METHOD[1:]
    effects = []
    if isinstance(top := errors.largest, LabelUse):
        effects.append(Effect(findings[0], top.excess, "answers"))
    elif top:
        effects.append(Effect(findings[0], top.difference, "slices"))
    methods = [step] if errors.shift else []
    return Section(
        "Errors", findings, notes, blocks, methods, record=model_errors.record(errors), effects=effects
    )


def outcome_sizes(board: Scoreboard) -> dict[str, int]:
    return {outcome: len(rows) for outcome, rows in by_outcome(board, np.arange(len(board.corpus))).items()}


def outcomes_finding(board: Scoreboard) -> str:
    """Sentences on how many pairs the second model fixes and breaks."""
    (first, second), sizes = board.names, outcome_sizes(board)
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
