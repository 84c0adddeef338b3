"""How well the models do: against a constant answer, and against each other."""

from dataclasses import replace

import numpy as np

from delex import __version__
from delex.analysis.errors.error_tables import table7
from delex.analysis.evaluation import scoreboard
from delex.analysis.evaluation.hard_subset import FOLDS
from delex.analysis.evaluation.scoring import Evaluation, gain
from delex.corpora.catalogue import NAMES, entry_of
from delex.corpora.metrics import MEASURE_TITLES, measures_for
from delex.masking.policy import TITLES
from delex.render.error_charts import confusion_matrix
from delex.render.estimates import share_text
from delex.report import references, wording
from delex.report.document import Figure, Section, Step, Table
from delex.report.subject import Subject
from delex.statistics import share


def section(subject: Subject) -> Section:
    evaluations, title = subject.evaluations, subject.corpus.title
    findings = [_alone(each, subject) for each in evaluations]
    if len(evaluations) == 2:
        findings.append(_together(subject))
    findings += _on_hard_subset(subject)
    table = scoreboard.table(evaluations)
    for name in table.select_dtypes("float"):
        table[name] = table[name].map("{:.2f}".format, na_action="ignore")
    blocks: list[Table | Figure] = [Table("scores", f"Scores in percent. {title}", table)]
    for number, each in enumerate(evaluations, 1):
        counts = each.confusion.astype(np.intp)
        about = f"The answers of {each.model}, by gold label. Shares are of a row. {title}"
        chart, cells = confusion_matrix(counts, each.labels, False), table7(counts, each.labels, False)
        blocks.append(Figure(f"confusion-{number}", about, chart, cells))
    return Section(
        "Scores",
        findings,
        [scoreboard.hard_sentence(evaluations)],
        blocks,
        _methods(subject),
        record=scoreboard.record(evaluations),
    )


def _alone(each: Evaluation, subject: Subject) -> str:
    measure = measures_for(each.labels)[0]
    label = max(each.labels, key=lambda label: each.baselines[label][measure])
    constant = replace(each, predicted=np.full_like(each.predicted, each.labels.index(label)))
    accuracy = share(each.predicted == each.gold, subject.groups)
    against = wording.comparison(
        "It",
        f"always answering “{label}”",
        MEASURE_TITLES[measure],
        gain(constant, each, measure),
        len(set(subject.groups)),
    )
    return f"{each.model} is right on {share_text(accuracy)} of {wording.counted(len(each.corpus), 'pair')}. {against}"


def _together(subject: Subject) -> str:
    first, second = subject.evaluations
    if first.labels != second.labels:
        return "The two models are scored on different sets of labels, so their scores cannot be compared."
    measure = measures_for(first.labels)[0]
    difference, groups = gain(first, second, measure), len(set(subject.groups))
    return wording.comparison(second.model, first.model, MEASURE_TITLES[measure], difference, groups)


def _on_hard_subset(subject: Subject) -> list[str]:
    if not (hard := subject.evaluations[0].hard_subset):
        return []
    ids = set(hard.ids)
    is_hard = np.array([id_ in ids for id_ in subject.corpus.ids])
    shares = (
        share((each.predicted == each.gold)[is_hard], subject.groups[is_hard]) for each in subject.evaluations
    )
    said = ", and ".join(
        f"{name} is right on {share_text(accuracy)}"
        for name, accuracy in zip(subject.names, shares, strict=True)
    )
    return [
        f"On the {wording.counted(len(hard), 'pair')} that a classifier gets wrong from the claim alone, {said}."
    ]


def _methods(subject: Subject) -> list[Step]:
    corpus = subject.corpus
    whole = (corpus.whole or corpus).name
    source = f" ({entry_of(whole).citation})" if whole in NAMES else ""
    steps = [
        Step(
            f"We audited {' and '.join(subject.names)} with Delex Explorer {__version__}, on "
            f"{wording.counted(len(corpus), 'labelled pair')} of {whole}{source}{corpus.name.removeprefix(whole)}"
        )
    ]
    for name, model in subject.running.items():
        if not model.policy.masks_nothing:
            masking = TITLES.get(model.policy.name, f"the masking {model.policy.name}")
            steps.append(
                Step(f"{name} read text that was delexicalized with {masking}", [references.DELEXICALIZATION])
            )
    if subject.evaluations[0].hard_subset:
        hard = f"The hard subset holds the pairs that a linear classifier of claims got wrong, in {FOLDS}-fold cross-validation by group"
        steps.append(Step(hard, [references.HARD_SUBSET]))
    paired = ", paired between the models" * (len(subject.names) > 1)
    return [
        *steps,
        Step(
            "Pairs that share a claim or evidence are not independent, so 95% intervals come from "
            f"the jackknife over whole groups of such pairs{paired}, with Student's t and two added pseudo-groups",
            [references.JACKKNIFE, references.PSEUDO_GROUPS],
        ),
        Step(
            "A share has a Wilson interval on the effective sample size",
            [references.WILSON],
        ),
    ]
