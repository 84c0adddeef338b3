"""The report's section on the models' scores, against a constant answer and against each other."""

from collections.abc import Iterator

import numpy as np

from delex import __version__
from delex.corpora.catalogue import NAMES, entry_of
from delex.corpora.metrics import MEASURE_TITLES
from delex.display import conditions, references, scores
from delex.display.document import Effect, Figure, Section, Step, Table
from delex.display.estimates import share_text
from delex.display.text import counted
from delex.scoring.evaluation import Evaluation, Scoreboard, gain
from delex.scoring.linear_classifier import FOLDS
from delex.statistics import Estimate
from delex.studies.errors.display.confusions import confusion_matrix, table7
from delex.studies.subject import Subject
from delex.vocabulary import MASKING_TITLES


def section(subject: Subject) -> Section:
    board, title = subject.board, subject.corpus.title
    findings = [*map(_alone, board.evaluations), *_together(board), *_on_hard_subset(board)]
    table = scores.table(board)
    for name in table.select_dtypes("float"):
        table[name] = table[name].map("{:.2f}".format, na_action="ignore")
    blocks: list[Table | Figure] = [Table("scores", f"Scores in percent, on {title}.", table)]
    for number, each in enumerate(board.evaluations, 1):
        counts = each.as_answered.confusion()
        about = f"The answers of {each.model} on {title}, by gold label."
        chart, cells = confusion_matrix(counts, each.labels, False), table7(counts, each.labels, False)
        blocks.append(Figure(f"confusion-{number}", about, chart, cells))
    notes, methods, record = [scores.hard_sentence(board)], _methods(subject), scores.record(board)
    return Section("Scores", findings, notes, blocks, methods, record=record, effects=list(_effects(board)))


def _effects(board: Scoreboard) -> Iterator[Effect]:
    """The gap between two models, and any shortfall from a constant answer. To beat that is no news."""
    for number, each in enumerate(board.evaluations, 1):
        said, difference = _against_constant(each, each.model)
        if difference.sign < 0:
            yield Effect(said, difference, f"confusion-{number}")
    if len(board.evaluations) == 2 and board.evaluations[0].is_comparable(board.evaluations[1]):
        first, second = board.evaluations
        yield Effect(_together(board)[0], gain(first, second, first.measure), "causes")


def _against_constant(each: Evaluation, subject: str) -> tuple[str, Estimate]:
    label = max(each.baselines, key=lambda label: each.baselines[label][each.measure])
    constant = each.predicting(np.full_like(each.predicted, each.labels.index(label)))
    difference = gain(constant, each, each.measure)
    said = scores.comparison(subject, f"always answering “{label}”", MEASURE_TITLES[each.measure], difference)
    return said, difference


def _alone(each: Evaluation) -> str:
    against, _ = _against_constant(each, "It")
    said = f"{each.model} is right on {share_text(each.accuracy)} of {counted(len(each.corpus), 'pair')}"
    if each.sets_aside:
        said += (
            f" with “not enough info” set aside, and on {share_text(each.as_answered.accuracy)} as answered"
        )
    return f"{said}. {against}"


def _together(board: Scoreboard) -> list[str]:
    if len(board.evaluations) < 2:
        return []
    first, second = board.evaluations
    if not first.is_comparable(second):
        return ["The two models are scored on different sets of labels, so their scores cannot be compared."]
    differences = {MEASURE_TITLES[first.measure]: gain(first, second, first.measure)}
    if first.sets_aside or second.sets_aside:
        differences[scores.AS_ANSWERED] = gain(first.as_answered, second.as_answered, "accuracy")
    return [scores.comparison(second.model, first.model, *each) for each in differences.items()]


def _on_hard_subset(board: Scoreboard) -> list[str]:
    if not (hard := scores.hard_rows(board)):
        return []
    said = (f"{each.model} is right on {share_text(each.part(hard).accuracy)}" for each in board.evaluations)
    return [
        f"On the {counted(len(hard), 'pair')} that a classifier gets wrong from the claim alone, {', and '.join(said)}."
    ]


def _methods(subject: Subject) -> list[Step]:
    whole = subject.board.conditions.rows.corpus
    source = f" ({entry_of(whole).citation})" if whole in NAMES else ""
    steps = [
        Step(
            f"We audited {' and '.join(subject.names)} with Delex Explorer {__version__}, on {whole}{source}"
        )
    ]
    steps += [Step(said.removesuffix(".")) for said in conditions.description(subject.board.conditions)]
    for name, model in subject.running.items():
        if not model.policy.masks_nothing and not model.policy.writes_tags:
            types = ", ".join(model.policy.entity_types)
            steps.append(Step(f"{name} read text in which invented words replaced the names of type {types}"))
        elif not model.policy.masks_nothing:
            masking = MASKING_TITLES.get(model.policy.name, f"the masking {model.policy.name}")
            steps.append(
                Step(f"{name} read text that was delexicalized with {masking}", [references.DELEXICALIZATION])
            )
    if scores.hard_rows(subject.board):
        hard = f"The hard subset holds the pairs that a linear classifier of claims got wrong, in {FOLDS}-fold cross-validation by group"
        steps.append(Step(hard, [references.HARD_SUBSET]))
    paired = ", paired between the models" if len(subject.names) > 1 else ""
    return [
        *steps,
        Step(
            "Pairs that share a claim or evidence are not independent, so 95% intervals come from "
            f"the jackknife over whole groups of such pairs{paired}, with Student's t and two added pseudo-groups",
            [references.JACKKNIFE, references.PSEUDO_GROUPS],
        ),
        Step("A share has a Wilson interval on the effective sample size", [references.WILSON]),
    ]
