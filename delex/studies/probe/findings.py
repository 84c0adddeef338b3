"""Run a probe's plan on models, or on files of predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from delex.corpora.labels import agrees, meaning_of
from delex.edits.interface import Edit
from delex.edits.runner import EditOutcomes
from delex.errors import DelexError, setting
from delex.language.bulk import Work
from delex.nli.interface import NLIModel
from delex.scoring.conditions import Conditions, ModelRun
from delex.scoring.evaluation import Evaluation, evaluate
from delex.statistics import Estimate, share
from delex.studies.probe.controls import changes_meaning
from delex.studies.probe.effects import ProbeVerdict, effect, verdict
from delex.studies.probe.plan import Plan, Trial
from delex.terms.extraction import Term


class SubsetAccuracy(NamedTuple):
    """An accuracy with the number of labelled pairs behind it. `share` is None where there are none."""

    pairs: int
    share: Estimate | None


@dataclass(frozen=True, eq=False)
class Finding:
    """The probe's result for one model and one term. A file of predictions gives the accuracies alone."""

    model: str
    trial: Trial
    points_right: SubsetAccuracy  # where the term's lean is the gold label
    points_wrong: SubsetAccuracy
    effect: Estimate | None = None
    is_masked: bool = False  # a name that the model's masking hides
    probabilities: pd.DataFrame | None = None  # of the label: before, with term, with controls

    @property
    def term(self) -> Term:
        return self.trial.target.term

    @property
    def verdict(self) -> ProbeVerdict | None:
        return self.effect and verdict(self.effect)

    @property
    def changes_meaning(self) -> bool:
        return changes_meaning(self.term)


@dataclass(frozen=True, eq=False)
class Probe:
    """The result of a probe: a finding for each model and term."""

    plan: Plan
    findings: Sequence[Finding]
    conditions: Conditions


def run_probe(plan: Plan, models: Sequence[NLIModel], work: Work) -> Probe:
    """Each model's finding for each term of the plan. A file that answers no edited pair gets accuracies alone."""
    edited, findings, runs = plan.edited, [], []
    answering = [model for model in models if any(model.can_answer([pair]) for pair in edited.pairs)]
    by_model = dict(zip(answering, edited.run(answering, work), strict=True))
    for model in models:
        outcomes, scored = by_model.get(model), None
        if plan.holding:
            scored = evaluate(model, plan.holding if outcomes or model.runs else plan.corpus, work)
        for trial in plan.trials:
            finding = Finding(model.name, trial, *_accuracies(plan, trial, scored))
            findings.append(_with_effect(finding, plan, outcomes) if outcomes and trial.edits else finding)
        run = scored.run if scored else ModelRun.of(model, 0, [])
        if outcomes:
            cut = None if outcomes.is_cut is None else int(outcomes.is_cut.sum()) + (run.cut or 0)
            run = replace(
                run,
                pairs=run.pairs + len(edited.pairs),
                cut=cut,
                no_label=run.no_label + int(outcomes.no_label.sum()),
            )
        runs.append(replace(run, trained_on=model.trained_on(plan.corpus.pairs)))
    return Probe(plan, findings, Conditions(plan.rows, runs))


def _with_effect(finding: Finding, plan: Plan, outcomes: EditOutcomes) -> Finding:
    trial = finding.trial
    outputs = _outputs_for(outcomes.model, trial.target.label)
    before = pd.Series(
        {edit.source: p for edit, p in zip(outcomes.edits, outcomes.before @ outputs, strict=True)}
    )
    after = dict(
        zip(outcomes.edits, np.where(outcomes.is_judged, outcomes.after @ outputs, np.nan), strict=True)
    )

    def probabilities(edits: Sequence[Edit]) -> pd.Series:
        return pd.Series({edit.source: after[edit] for edit in edits})

    own = probabilities(trial.edits)
    before = before[own.index]
    controls = pd.DataFrame({text: probabilities(edits) for text, edits in trial.controls.items()}, own.index)
    judged = own.dropna().index  # the rest got a reply that names no label
    beside = controls.sub(before, axis=0).loc[judged].dropna(axis=1, how="all")
    rises = (own - before)[judged].to_numpy(float), beside.to_numpy(float)
    return replace(
        finding,
        effect=effect(*rises, plan.groups[judged], len(plan.trials)) if len(judged) else None,
        is_masked=finding.term.type in outcomes.model.policy.entity_types,
        probabilities=pd.DataFrame(
            {"before": before, "with term": own, "with controls": controls.mean(axis=1)}
        ),
    )


def _outputs_for(model: NLIModel, label: str) -> NDArray[np.float64]:
    """A vector with 1 for each of the model's outputs that can mean the label, and 0 for the others."""
    flags = [agrees(name if meaning_of(name) else shown, label) for name, shown in model.outputs.items()]
    if not any(flags):
        raise DelexError(
            f"A term leans to “{label}”, and {model.name} has no such label, only: {', '.join(model.labels)}. "
            f"Say what the corpus's labels mean, with {setting('label_map')}, or probe other terms."
        )
    return np.array(flags, float)


def _accuracies(plan: Plan, trial: Trial, scored: Evaluation | None) -> tuple[SubsetAccuracy, SubsetAccuracy]:
    if scored is None:
        return SubsetAccuracy(0, None), SubsetAccuracy(0, None)
    is_right = dict(zip(scored.corpus.ids, scored.is_right, strict=True))
    ids, pairs = plan.corpus.ids, plan.corpus.pairs

    def accuracy(points_right: bool) -> SubsetAccuracy:
        places = [
            place
            for place in trial.target.places
            if ids[place] in is_right and agrees(str(pairs[place].label), trial.target.label) is points_right
        ]
        flags = np.array([is_right[ids[place]] for place in places], bool)
        return SubsetAccuracy(len(places), share(flags, plan.groups[places]) if places else None)

    return accuracy(True), accuracy(False)
