"""Run a probe's plan on models, or on files of predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from delex.analysis.evaluation.scoring import Evaluation, evaluate
from delex.analysis.probing.controls import changes_meaning
from delex.analysis.probing.effects import Falls, Verdict, effect, verdict
from delex.analysis.probing.plan import Edits, Plan, Trial
from delex.corpora.label_alignment import align
from delex.corpora.labels import agrees, meaning_of
from delex.corpora.pairs import texts_of
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.nli.interface import Answers, NLIModel
from delex.perturbation.scratch import scratch
from delex.perturbation.term_edits import is_name
from delex.statistics import Estimate, share


class Accuracy(NamedTuple):
    """On so many labelled pairs; None where there are none."""

    pairs: int
    share: Estimate | None


@dataclass(frozen=True, eq=False)
class Finding:
    """What one model makes of one term. A file of predictions gives the accuracies alone."""

    model: str
    trial: Trial
    points_right: Accuracy  # where the term's lean is the gold label
    points_wrong: Accuracy
    effect: Estimate | None = None
    is_masked: bool = False  # a name that the model's masking hides
    before: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))  # for each edited pair, the
    after: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))  # probability of the label

    @property
    def verdict(self) -> Verdict | None:
        return self.effect and verdict(self.effect)

    @property
    def changes_meaning(self) -> bool:
        return changes_meaning(self.trial.target.term)


@dataclass(frozen=True, eq=False)
class Probe:
    """A finding for each model and term."""

    plan: Plan
    findings: Sequence[Finding]
    notes: Sequence[str]  # what a reader must know of the models' answers

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(each.model for each in self.findings))

    def edited_pairs(self, term: str) -> pd.DataFrame:
        """One term's pairs, each with its first edit and each model's probability of the term's label."""
        findings = [each for each in self.findings if each.trial.target.term.text == term]
        edits, corpus = findings[0].trial.edits, self.plan.corpus
        pairs = [corpus.pairs[place] for place in edits.places]
        columns = {
            "claim": [pair.claim for pair in pairs],
            "edited claim": [each[0].claim for each in edits.pairs],
            **{
                f"{each.model}: {when}": values.round(3)
                for each in findings
                if each.effect
                for when, values in (("before", each.before), ("after", each.after))
            },
            "gold": [pair.label for pair in pairs],
            "evidence": [pair.evidence for pair in pairs],
            "edited evidence": [each[0].evidence for each in edits.pairs],
            "id": [corpus.ids[place] for place in edits.places],
        }
        return pd.DataFrame(columns)


def run_probe(plan: Plan, models: Sequence[NLIModel], work: Work) -> Probe:
    findings: list[Finding] = []
    notes: list[str] = []
    work = scratch(replace(work, warn=notes.append))
    for each in models:
        if each.can_answer(plan.pairs) or each.can_answer(plan.pairs[:1]):
            findings += _model_findings(plan, each, work)
        else:
            scored = evaluate(each, plan.corpus, work)
            findings += [
                Finding(each.name, trial, *_accuracies(plan, trial, scored)) for trial in plan.trials
            ]
            notes += scored.notes
    return Probe(plan, findings, list(dict.fromkeys(notes)))


def _model_findings(plan: Plan, model: NLIModel, work: Work) -> list[Finding]:
    corpus, pairs = plan.corpus, plan.pairs
    sums = {trial.target.label: _outputs_for(model, trial.target.label) for trial in plan.trials}
    alignment = align(model.outputs, corpus.labels) if corpus.labels else None
    outputs = dict(zip(texts_of(pairs), model.probabilities(pairs, work), strict=True))

    places = np.unique(np.concatenate([trial.target.places for trial in plan.trials]))
    holding, scored = corpus.part(place for place in places if corpus.pairs[place].label), None
    if alignment and len(holding):
        given = np.array([outputs[texts] for texts in texts_of(holding.pairs)])
        scored = Evaluation.of(model, holding, Answers(given, None))
    if model.warning:
        work.warn(model.warning)

    def probabilities(edits: Edits, label: str) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        before = [outputs[texts] for texts in texts_of(corpus.pairs[place] for place in edits.places)]
        after = [np.mean([outputs[texts] for texts in texts_of(pairs)], 0) for pairs in edits.pairs]
        return np.array(before) @ sums[label], np.array(after) @ sums[label]

    def falls(edits: Edits, label: str) -> Falls:
        return Falls(np.subtract(*probabilities(edits, label)), plan.groups[edits.places], edits.weights)

    findings = []
    for trial in plan.trials:
        term, label = trial.target.term, trial.target.label
        is_masked = is_name(term) and term.type in model.policy.entity_types
        finding = Finding(model.name, trial, *_accuracies(plan, trial, scored), is_masked=is_masked)
        if len(trial.edits.places):
            found = effect(
                falls(trial.edits, label), [falls(c, label) for c in trial.controls], len(plan.trials)
            )
            before, after = probabilities(trial.edits, label)
            finding = replace(finding, effect=found, before=before, after=after)
        findings.append(finding)
    return findings


def _outputs_for(model: NLIModel, label: str) -> NDArray[np.float64]:
    """1 for each of the model's outputs that can mean the label, and else 0."""
    flags = [agrees(name if meaning_of(name) else shown, label) for name, shown in model.outputs.items()]
    if not any(flags):
        raise DelexError(
            f"A term leans to “{label}”, and {model.name} has no such label, only: {', '.join(model.labels)}. "
            "Say what the corpus's labels mean (--label-map), or probe other terms."
        )
    return np.array(flags, float)


def _accuracies(plan: Plan, trial: Trial, scored: Evaluation | None) -> tuple[Accuracy, Accuracy]:
    if scored is None:
        return Accuracy(0, None), Accuracy(0, None)
    is_right = dict(zip(scored.corpus.ids, scored.predicted == scored.gold, strict=True))
    ids, pairs = plan.corpus.ids, plan.corpus.pairs

    def accuracy(points_right: bool) -> Accuracy:
        places = [
            place
            for place in trial.target.places
            if ids[place] in is_right and agrees(str(pairs[place].label), trial.target.label) is points_right
        ]
        flags = np.array([is_right[ids[place]] for place in places], bool)
        return Accuracy(len(places), share(flags, plan.groups[places]) if places else None)

    return accuracy(True), accuracy(False)
