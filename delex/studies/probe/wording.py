"""A probe's findings as sentences, tables and JSON."""

import math
from collections.abc import Iterable
from typing import Any

import pandas as pd

from delex.display import conditions
from delex.display.estimates import points, share_interval_text
from delex.display.text import counted, joined
from delex.statistics import ENDS, FALSE_ALARMS, FEWEST_GROUPS, Estimate, ends
from delex.studies.probe.controls import CONTROLS
from delex.studies.probe.effects import LARGE_EFFECT, SMALL_EFFECT
from delex.studies.probe.findings import Finding, Probe, SubsetAccuracy
from delex.studies.probe.leans import Leans
from delex.studies.probe.plan import Trial
from delex.studies.result import StudyResult

_WHEN = {"before": "before", "with term": "with the term", "with controls": "with neutral terms"}
_COLUMNS = (
    *"model term kind label pairs edited_pairs verdict changes_meaning masked controls".split(),
    *(f"lean_{name}" for name in ("share", "prior", "significant", "source")),
    *(f"effect_{name}" for name in ENDS),
    *(f"accuracy_points_{way}_{name}" for way in ("right", "wrong") for name in ("pairs", *ENDS)),
)
NO_TERM = (
    "No term was probed. No term in these pairs clearly leans to a label, so name one yourself, or count the leans in "
    "more pairs."
)
METHOD = (
    "Each term is put into a random sample of the pairs that lack it, and whose label is not the one that it "
    "leans to. A name replaces another of its kind, in both claim and evidence, and a word or phrase goes where it "
    "usually stands: at the start, the main verb or the end. Any edit moves a model a little, so up to "
    f"{CONTROLS} neutral terms (controls) are each put into the same pairs. They do not lean, and are like the term in "
    "frequency, length and part of speech. The effect is how much higher the probability of the term's label is with "
    "the term than with the neutral terms. Its interval allows for pairs that share a text, for how much the "
    "neutral terms differ, and for a kind of pair that the sample missed. It is widened for the number of terms, "
    f"so that one model's intervals all hold with {1 - FALSE_ALARMS:.0%} confidence. A term is “used” if its effect "
    f"is over {100 * SMALL_EFFECT:g} points and its interval lies above zero. It is “not used” if its effect is within "
    f"{100 * SMALL_EFFECT:g} points of zero and its whole interval is within {100 * LARGE_EFFECT:g}."
)


def result(probe: Probe) -> StudyResult:
    """A probe as every front end displays it."""
    names = joined(run.model.name for run in probe.conditions.models)
    return StudyResult(
        summary(probe),
        conclusions(probe),
        [source_sentence(probe), *limits(probe)],
        f"The probe of {names}, on {probe.plan.corpus.title}",
        table(probe),
        record(probe),
        probe.conditions,
    )


def record(probe: Probe) -> dict[str, Any]:
    """The probe's findings as the record that `delex probe --json` prints."""
    return {
        "corpus": probe.plan.corpus.name,
        "side": probe.plan.side,
        "leans": source_sentence(probe),
        "bound": LARGE_EFFECT,
        "small_effect": SMALL_EFFECT,
        "false_alarm_rate": FALSE_ALARMS,
        "rows": list(map(_row, probe.findings)),
        "notes": [
            *(limits(probe) if probe.plan.trials else [NO_TERM]),
            *conditions.cautions(probe.conditions),
        ],
        "conditions": conditions.record(probe.conditions),
    }


def frame(probe: Probe) -> pd.DataFrame:
    """The probe's findings as a table of numbers, with a row for each model and term.

    Nested fields are joined, as in `effect_low`.
    """
    return pd.json_normalize(list(map(_row, probe.findings)), sep="_").reindex(columns=_COLUMNS)


def table(probe: Probe) -> pd.DataFrame:
    """The findings as people read them, term by term."""
    rows = [
        {
            "term": trial.target.term.text,
            "leans to": "{lean} ({share:.0%}; all pairs {prior:.0%})".format(**trial.target.lean),
            "pairs": len(trial.target.places),
            "model": each.model,
            "effect in points": points(each.effect) if each.effect else "",
            "finding": _finding_text(each) if each.effect else "",
            "accuracy where the lean helps": _accuracy_text(each.points_right),
            "accuracy where it misleads": _accuracy_text(each.points_wrong),
        }
        for trial in probe.plan.trials
        for each in probe.findings
        if each.trial is trial
    ]
    return pd.DataFrame(rows)


def edited_pairs(probe: Probe, trial: Trial) -> pd.DataFrame:
    """The pairs that a term was put into, with each model's probability of the term's label."""
    corpus = probe.plan.corpus
    sources = [corpus.pairs[edit.source] for edit in trial.edits]
    columns = {
        "claim": [pair.claim for pair in sources],
        "edited claim": [edit.pair.claim for edit in trial.edits],
        **{
            f"{_WHEN[str(when)]}: {each.model}": values.to_numpy(float).round(3)
            for each in probe.findings
            if each.trial is trial and each.probabilities is not None
            for when, values in each.probabilities.items()
        },
        "label": [pair.label for pair in sources],
        "evidence": [pair.evidence for pair in sources],
        "edited evidence": [edit.pair.evidence for edit in trial.edits],
        "id": [corpus.ids[edit.source] for edit in trial.edits],
    }
    return pd.DataFrame(columns)


def edited_pairs_key(trial: Trial) -> str:
    """What the numbers of `edited_pairs` mean."""
    said = f"Each number is the probability, from 0 to 1, that a model gives to “{trial.target.label}”."
    if not trial.controls:
        return f"{said} We found no neutral term to compare this one with."
    return f"{said} For comparison, we also put in {joined(f'“{text}”' for text in trial.controls)}."


def source_sentence(probe: Probe) -> str:
    """A sentence on where the terms' leans were counted."""
    terms: dict[str, list[str]] = {}
    for trial in probe.plan.trials:
        terms.setdefault(_title(trial.target.leans), []).append(f"“{trial.target.term.text}”")
    first, *others = sorted(terms, key=lambda title: -len(terms[title])) or [_title(probe.plan.leans)]
    rest = "".join(f" For {joined(terms[title])}, they were counted in {title}." for title in others)
    return f"The leans were counted in {first}.{rest}"


def summary(probe: Probe) -> str:
    """How many of the terms clearly move each model toward the label that they lean to."""
    if not probe.plan.trials:
        return NO_TERM
    tested = [each for each in probe.findings if each.effect]
    if not tested:
        return "We could not measure the effect of any term, so the table gives only the models' accuracies."
    said = []
    for model in dict.fromkeys(each.model for each in tested):
        used = {each.trial for each in tested if each.model == model and each.verdict == "used"}
        said.append(f"{model} clearly follows {counted(len(used), 'term') if used else 'none'}")
    terms = counted(len({each.trial for each in tested}), "term")
    return f"We put {terms} into other pairs, and found that {joined(said)}."


def conclusions(probe: Probe) -> list[str]:
    """A few sentences on each model's findings. They claim no more than the intervals do."""
    return [_conclusion(model, probe) for model in dict.fromkeys(each.model for each in probe.findings)]


def limits(probe: Probe) -> list[str]:
    """Sentences on what the probe cannot tell, as far as that bears on these findings."""
    tested = [each for each in probe.findings if each.effect]
    about = {
        "Putting in {} can change the right answer, so a model that reads well shows an effect too. There the "
        "test cannot tell reading from a shortcut: compare the two accuracies.": (
            each for each in tested if each.changes_meaning and not each.is_masked
        ),
        "A masked model cannot see {}, so its effect is zero by construction. That does not show that it reads "
        "better. Any effect that remains comes from the recognizer, which tags some names differently.": (
            each for each in tested if each.is_masked
        ),
        "A word or phrase is put in with no regard for grammar, as the neutral terms are, and a model may use it only "
        "beside its usual neighbours. So read the edited pairs of {}.": (
            each for each in tested if each.term.kind != "entity"
        ),
        "We found fewer than two neutral terms to compare with {}, so any edit might have that effect.": (
            each for each in tested if len(each.trial.controls) < 2
        ),
        f"An interval needs {FEWEST_GROUPS} pairs that share no text, and we could put {{}} into fewer than that.": (
            each for each in tested if each.effect and each.effect.low is None
        ),
        "We could not put {} into any pair with another label, so no effect was measured. A name needs a pair with "
        "another name of its kind to replace.": (each for each in probe.findings if not each.trial.edits),
        "The lean of {} could be chance.": (
            each for each in probe.findings if not each.trial.target.lean["significant"]
        ),
    }
    said = [sentence.format(terms) for sentence, findings in about.items() if (terms := _terms(findings))]
    said += [
        f"“{target.term.text}” is always part of “{target.wording}” in these pairs, so all of that was put in."
        for target in (trial.target for trial in probe.plan.trials)
        if len(target.wording.split()) > len(target.term.text.split())
    ]
    if any(each.verdict == "unclear" for each in tested):
        said.append(
            "A model may still use a term that is “unclear”. Its effect is just too uncertain to tell."
        )
    if any(each.verdict == "not used" and not each.is_masked for each in tested):
        said.append(
            "A term that is “not used” hardly moved the model in the pairs that were tried. It may still decide a "
            "few other pairs, as far as its interval allows."
        )
    if any(each.points_right.pairs and each.points_wrong.pairs for each in probe.findings):
        said.append(
            "The two accuracies are on the unedited pairs that contain the term. The lean helps where a pair has the "
            "label that the term leans to, and misleads elsewhere. A gap between them suggests a shortcut, but a "
            "model that favours that label in all pairs shows one too."
        )
    return said


def _conclusion(model: str, probe: Probe) -> str:
    tested = [each for each in probe.findings if each.model == model and each.effect]
    if not tested:
        return f"{model} answered no edited pair with a label, so only its accuracies are given."
    used = [each for each in tested if each.verdict == "used"]
    shortcuts = [
        f"“{each.term.text}” for {each.trial.target.label}, which gains {points(each.effect)} points"
        for each in used
        if each.effect and not each.changes_meaning
    ]
    parts = [f"{model} uses {joined(shortcuts, ';')}."] if shortcuts else []
    if marked := [each for each in used if each.changes_meaning]:
        parts.append(
            f"{'It also' if shortcuts else model} follows {_terms(marked)}, and may be right to, because "
            f"putting {'it' if len(marked) == 1 else 'them'} in changes the meaning."
        )
    if not used:
        parts.append(
            f"{model} is not shown to use {_terms(tested) if len(tested) == 1 else 'any of these terms'}."
        )
    if cleared := [each for each in tested if each.verdict == "not used" and not each.is_masked]:
        reach = max(
            abs(end or 0) for each in cleared if each.effect for end in (each.effect.low, each.effect.high)
        )
        most = counted(math.floor(100 * reach) + 1, "point")
        parts.append(
            f"We found no effect of {_terms(cleared)}, but one of up to {most} could have been missed."
        )
    if hidden := [each for each in tested if each.is_masked and each.verdict != "used"]:
        parts.append(f"Its masking hides {_terms(hidden)}.")
    if unclear := sum(each.verdict == "unclear" and not each.is_masked for each in tested):
        parts.append(f"For {counted(unclear, 'term')} out of {len(tested)}, we cannot tell.")
    return " ".join(parts)


def use_sentence(finding: Finding, effect: Estimate) -> str:
    """One sentence on a term that a model uses."""
    target = finding.trial.target
    return (
        f"{finding.model} uses “{target.term.text}” as a shortcut: put into other pairs, it raises the probability of "
        f"“{target.label}” by {points(effect)} points."
    )


def _row(finding: Finding) -> dict[str, Any]:
    target = finding.trial.target
    accuracies = {"points_right": finding.points_right, "points_wrong": finding.points_wrong}
    return {
        "model": finding.model,
        "term": target.term.text,
        "kind": target.term.kind,
        "label": target.label,
        "pairs": len(target.places),
        "edited_pairs": len(finding.trial.edits),
        "lean": {
            "share": float(target.lean["share"]),
            "prior": float(target.lean["prior"]),
            "significant": bool(target.lean["significant"]),
            "source": target.leans.source,
        },
        "effect": ends(finding.effect),
        "verdict": finding.verdict,
        "changes_meaning": finding.changes_meaning,
        "masked": finding.is_masked,
        "controls": list(finding.trial.controls),
        "accuracy": {name: {"pairs": pairs, **ends(share)} for name, (pairs, share) in accuracies.items()},
    }


def _title(leans: Leans) -> str:
    role = {"model": f", on which {leans.model} was trained", "file": ", the corpus that was probed"}
    return leans.counts.title + role.get(leans.source, "")


def _finding_text(finding: Finding) -> str:
    if finding.is_masked:
        return f"{finding.verdict} (it is masked)"
    return f"{finding.verdict} (it changes the meaning)" if finding.changes_meaning else str(finding.verdict)


def _accuracy_text(accuracy: SubsetAccuracy) -> str:
    pairs, share = accuracy
    return f"{share.value:.0%} of {pairs:,} ({share_interval_text(share, 0)})" if share else ""


def _terms(findings: Iterable[Finding]) -> str:
    return joined(dict.fromkeys(f"“{each.term.text}”" for each in findings))
