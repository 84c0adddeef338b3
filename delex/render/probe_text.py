"""A probe's findings as sentences, tables and JSON."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from delex.analysis.probing.controls import CONTROLS
from delex.analysis.probing.effects import SMALL_EFFECT
from delex.analysis.probing.findings import Accuracy, Finding, Probe
from delex.analysis.probing.leans import Leans
from delex.analysis.probing.plan import Trial
from delex.render import conditions
from delex.render.estimates import points, share_interval_text
from delex.render.text import joined
from delex.statistics import FALSE_ALARMS, FEWEST_GROUPS, Estimate

_BOUND = f"{100 * SMALL_EFFECT:g} points"
_ENDS = "value", "low", "high"
_COLUMNS = (
    *"model term kind label pairs edited_pairs verdict changes_meaning masked controls".split(),
    *(f"lean_{name}" for name in ("share", "prior", "significant", "source")),
    *(f"effect_{name}" for name in _ENDS),
    *(f"accuracy_points_{way}_{name}" for way in ("right", "wrong") for name in ("pairs", *_ENDS)),
)
METHOD = (
    "Each term is put into a seeded sample of the pairs that lack it, and whose gold label is not the one that it "
    "leans to. A name replaces another of its type, on both sides, and a word or phrase goes where it usually stands: "
    f"at the start, the main verb or the end. Up to {CONTROLS} control terms that do not lean, matched in frequency, "
    "length and part of speech, are each put into the same pairs. The effect is how much higher the probability of "
    "the term's label is with the term than with the controls. Its interval allows for groups of pairs and for how "
    "much the controls differ, and is widened for the number of terms, so that one model's intervals all hold with "
    f"{1 - FALSE_ALARMS:.0%} confidence. A term is “not used” if its whole interval lies within {_BOUND} of zero, "
    "and otherwise “used” if it lies above zero."
)


def record(probe: Probe) -> dict[str, Any]:
    """The probe's findings as the record that `delex probe --json` prints."""
    return {
        "corpus": probe.plan.corpus.name,
        "side": probe.plan.side,
        "leans": source_sentence(probe),
        "bound": SMALL_EFFECT,
        "false_alarm_rate": FALSE_ALARMS,
        "rows": list(map(_row, probe.findings)),
        "notes": notes(probe),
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
            "leans to": "{lean} ({share:.0%} against {prior:.0%})".format(**trial.target.lean),
            "pairs": len(trial.target.places),
            "model": each.model,
            "effect, points": points(each.effect) if each.effect else "",
            "verdict": f"{each.verdict}{' ‡' if each.is_masked else ' †' * each.changes_meaning}"
            * bool(each.effect),
            "accuracy where it points right": _accuracy_text(each.points_right),
            "where it points wrong": _accuracy_text(each.points_wrong),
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
            f"{each.model}: {when}": values.to_numpy(float).round(3)
            for each in probe.findings
            if each.trial is trial and each.probabilities is not None
            for when, values in each.probabilities.items()
        },
        "gold": [pair.label for pair in sources],
        "evidence": [pair.evidence for pair in sources],
        "edited evidence": [edit.pair.evidence for edit in trial.edits],
        "id": [corpus.ids[edit.source] for edit in trial.edits],
    }
    return pd.DataFrame(columns)


def source_sentence(probe: Probe) -> str:
    """A sentence on where the terms' leans were counted."""
    terms: dict[str, list[str]] = {}
    for trial in probe.plan.trials:
        terms.setdefault(_title(trial.target.leans), []).append(f"“{trial.target.term.text}”")
    first, *others = sorted(terms, key=lambda title: -len(terms[title])) or [_title(probe.plan.leans)]
    rest = "".join(f", and for {joined(terms[title])} from {title}" for title in others)
    return f"Leans are from {first}{rest}."


def conclusions(probe: Probe) -> list[str]:
    """A few sentences on each model's findings. They claim no more than the intervals do."""
    if not probe.plan.trials:
        return [
            "No term was probed. None in these pairs leans to a label more than chance would. "
            "Name a term, or count the leans on more pairs."
        ]
    return [_conclusion(run.model.name, probe) for run in probe.conditions.models]


def notes(probe: Probe) -> list[str]:
    """Every caution and limit of the probe, for an output that has no other place for them."""
    return [
        *(limits(probe) if probe.plan.trials else conclusions(probe)),
        *conditions.cautions(probe.conditions),
    ]


def limits(probe: Probe) -> list[str]:
    """Sentences on what the probe cannot tell, as far as that bears on these findings."""
    tested = [each for each in probe.findings if each.effect]
    about = {
        "† Putting in {} can change the right answer, so a model that reads well shows an effect too. There the "
        "test cannot tell reading from a shortcut: compare the two accuracies.": (
            each for each in tested if each.changes_meaning and not each.is_masked
        ),
        "‡ A masked model scores zero on {} by construction, which is no evidence that it reads better. Anything "
        "left is the recognizer reading the names differently.": (each for each in tested if each.is_masked),
        "A word or phrase is put in with no regard for grammar, as its controls are, and a model may use it only beside "
        "its usual neighbours. So read the edited pairs of {}.": (
            each for each in tested if each.trial.target.term.kind != "entity"
        ),
        "There are fewer than two controls for {}, so any edit may have that effect.": (
            each for each in tested if len(each.trial.controls) < 2
        ),
        f"An interval needs {FEWEST_GROUPS} pairs that share no text, and fewer could take {{}}.": (
            each for each in tested if each.effect and each.effect.low is None
        ),
        "No pair with another label could take {}, so no effect was measured. A name needs one of its type to replace.": (
            each for each in probe.findings if not each.trial.edits
        ),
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
            "“Unclear” does not clear a term: its effect cannot be told from what other words do to the model."
        )
    if any(each.points_right.pairs and each.points_wrong.pairs for each in probe.findings):
        said.append("The two accuracies also differ for a model that favours the term's label in all pairs.")
    return said


def _conclusion(model: str, probe: Probe) -> str:
    tested = [each for each in probe.findings if each.model == model and each.effect]
    if not tested:
        return f"{model} answered no edited pair with a label, so only its accuracies are given."
    used = [each for each in tested if each.verdict == "used"]
    plain = [
        f"“{each.trial.target.term.text}” for {each.trial.target.label}, by {points(each.effect)} points"
        for each in used
        if each.effect and not each.changes_meaning
    ]
    parts = [f"{model} uses {joined(plain, ';')}."] if plain else []
    if marked := [each for each in used if each.changes_meaning]:
        parts.append(
            f"{'It also' if plain else model} responds to {_terms(marked)}, which may be right: "
            f"putting {'it' if len(marked) == 1 else 'them'} in changes the meaning."
        )
    if not used:
        parts.append(
            f"{model} is not shown to use {_terms(tested) if len(tested) == 1 else 'any of these terms'}."
        )
    if cleared := [each for each in tested if each.verdict == "not used" and not each.is_masked]:
        parts.append(f"It does not use {_terms(cleared)}, to within {_BOUND}.")
    if hidden := [each for each in tested if each.is_masked and each.verdict != "used"]:
        parts.append(f"Its masking hides {_terms(hidden)}.")
    if unclear := sum(each.verdict == "unclear" and not each.is_masked for each in tested):
        parts.append(f"{unclear} of {len(tested)} {'is' if unclear == 1 else 'are'} unclear.")
    return " ".join(parts)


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
        "effect": _ends(finding.effect),
        "verdict": finding.verdict,
        "changes_meaning": finding.changes_meaning,
        "masked": finding.is_masked,
        "controls": list(finding.trial.controls),
        "accuracy": {name: {"pairs": pairs, **_ends(share)} for name, (pairs, share) in accuracies.items()},
    }


def _ends(found: Estimate | None) -> dict[str, float | None]:
    return {name: getattr(found, name, None) for name in _ENDS}


def _title(leans: Leans) -> str:
    what = {
        "train": "the training file",
        "model": f"the training data of {leans.model}",
        "file": "the probed file",
    }
    return f"{what[leans.source]} ({leans.counts.title})"


def _accuracy_text(accuracy: Accuracy) -> str:
    pairs, share = accuracy
    return f"{share.value:.0%} of {pairs:,} ({share_interval_text(share, 0)})" if share else ""


def _terms(findings: Iterable[Finding]) -> str:
    return joined(dict.fromkeys(f"“{each.trial.target.term.text}”" for each in findings))
