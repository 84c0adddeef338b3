"""A probe's findings as a record, tables and sentences."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from delex.analysis.probing.effects import SMALL_EFFECT
from delex.analysis.probing.findings import Accuracy, Finding, Probe
from delex.perturbation.term_edits import NAMES_TRIED, is_name
from delex.render.estimates import signed
from delex.statistics import FALSE_ALARMS, FEWEST_GROUPS

_BOUND = f"{100 * SMALL_EFFECT:g} points"
METHOD = (
    f"In a seeded sample of a term's pairs, a name becomes each of {NAMES_TRIED} neutral names on both sides, and "
    "anything else is deleted. The effect is how far the probability of the term's label then falls, less the fall "
    "for control terms that do not lean. Controls are matched in frequency, part of speech, length and overlap, and "
    "their pairs in gold label. The interval resamples groups of pairs and control terms, and allows for how much "
    f"controls differ. It is widened for the number of terms, so that one model's intervals all hold with "
    f"{1 - FALSE_ALARMS:.0%} confidence. A term is “not used” if its whole interval lies within {_BOUND} of zero, "
    "and otherwise “used” if it lies above zero."
)


def record(probe: Probe) -> dict[str, Any]:
    """What `delex probe --json` prints."""
    return {
        "corpus": probe.plan.corpus.name,
        "side": probe.plan.side,
        "leans": source_sentence(probe),
        "bound": SMALL_EFFECT,
        "false_alarm_rate": FALSE_ALARMS,
        "rows": list(map(_row, probe.findings)),
        "notes": limits(probe),
    }


def frame(probe: Probe) -> pd.DataFrame:
    """A row for each model and term, in numbers. Nested fields are joined, as in `effect_low`."""
    return pd.json_normalize(list(map(_row, probe.findings)), sep="_")


def table(probe: Probe) -> pd.DataFrame:
    """As people read it. Effects are in points of probability."""
    rows = [
        {
            "term": each.trial.target.term.text,
            "leans to": _lean_text(each),
            "pairs": len(each.trial.target.places),
            "model": each.model,
            "effect, points": _effect_text(each),
            "verdict": (each.verdict or "") + _mark(each),
            "accuracy where it points right": _accuracy_text(each.points_right),
            "where it points wrong": _accuracy_text(each.points_wrong),
        }
        for trial in probe.plan.trials
        for each in probe.findings
        if each.trial is trial
    ]
    return pd.DataFrame(rows)


def source_sentence(probe: Probe) -> str:
    terms: dict[str, list[str]] = {}
    for trial in probe.plan.trials:
        terms.setdefault(trial.target.leans.title, []).append(trial.target.term.text)
    first, *others = sorted(terms, key=lambda title: -len(terms[title]))
    rest = "".join(f", and for {_listed(terms[title])} from {title}" for title in others)
    return f"Leans are from {first}{rest}."


def conclusions(probe: Probe) -> list[str]:
    """A few sentences for each model. They claim no more than the intervals do."""
    leans = [trial.target.lean["significant"] for trial in probe.plan.trials]
    said = [] if any(leans) else ["No probed term leans to a label more than chance would."]
    for model in probe.models:
        tested = [each for each in probe.findings if each.model == model and each.effect]
        if not tested:
            said.append(f"{model} answered no edited pair, so only its accuracies are given.")
            continue
        used = [each for each in tested if each.verdict == "used"]
        plain, marked = ([each for each in used if each.changes_meaning is flag] for flag in (False, True))
        parts = []
        if plain:
            parts.append(f"{model} uses {_listed(map(_with_effect, plain), quoted=False)}.")
        if marked:
            parts.append(
                f"{'It also' if plain else model} responds to {_terms(marked)}, which may be right: "
                f"deleting {'it' if len(marked) == 1 else 'them'} changes the meaning."
            )
        if not used:
            parts.append(
                f"{model} is not shown to use {_terms(tested) if len(tested) == 1 else 'any of these terms'}."
            )
        cleared = [each for each in tested if each.verdict == "not used" and not each.is_masked]
        if cleared:
            parts.append(f"It does not use {_terms(cleared)}, to within {_BOUND}.")
        if hidden := [each for each in tested if each.is_masked and each.verdict != "used"]:
            parts.append(f"Its masking hides {_terms(hidden)}.")
        if unclear := sum(each.verdict == "unclear" and not each.is_masked for each in tested):
            parts.append(f"{unclear} of {len(tested)} {'is' if unclear == 1 else 'are'} unclear.")
        said.append(" ".join(parts))
    return said


def limits(probe: Probe) -> list[str]:
    """What this test cannot tell, as far as it bears on these findings."""
    tested = [each for each in probe.findings if each.effect]
    said = []
    if marked := [each for each in tested if each.changes_meaning]:
        said.append(
            f"† Deleting {_terms(marked)} can change the right answer, so a model that reads well shows an effect "
            "too. For these the test cannot tell reading from a shortcut: compare the two accuracies."
        )
    if any(not is_name(each.trial.target.term) for each in tested):
        said.append(
            "Any deletion may change the meaning or the grammar. Read a term's pairs before you trust its effect."
        )
    if any(each.is_masked for each in tested):
        said.append(
            "‡ A masked model scores zero on names by construction, which is no evidence that it reads better. "
            "Anything left is the recognizer reading the new name differently."
        )
    if lone := [each for each in tested if len(each.trial.controls) < 2]:
        said.append(
            f"The corpus has fewer than two controls for {_terms(lone)}, so any edit may have that effect."
        )
    if few := [each for each in tested if each.effect and each.effect.low is None]:
        said.append(
            f"An interval needs {FEWEST_GROUPS} pairs that share no text, and there are fewer for {_terms(few)}."
        )
    if any(each.verdict == "unclear" for each in tested):
        said.append(
            "“Unclear” does not clear a term. A corpus with more of its pairs gives a narrower interval."
        )
    if any(each.points_right.pairs and each.points_wrong.pairs for each in probe.findings):
        said.append("The two accuracies also differ for a model that favours the term's label in all pairs.")
    weak = [each for each in probe.findings if not each.trial.target.lean["significant"]]
    if 0 < len(weak) < len(probe.findings):
        said.append(f"The lean of {_terms(weak)} could be chance.")
    return [*said, *probe.notes]


def _row(finding: Finding) -> dict[str, Any]:
    target = finding.trial.target
    return {
        "model": finding.model,
        "term": target.term.text,
        "kind": target.term.kind,
        "label": target.label,
        "pairs": len(target.places),
        "edited_pairs": len(finding.trial.edits.places),
        "lean": {
            "share": float(target.lean["share"]),
            "prior": float(target.lean["prior"]),
            "significant": bool(target.lean["significant"]),
            "source": target.leans.source,
        },
        "effect": dict(zip(("value", "low", "high"), finding.effect or (None,) * 3, strict=False)),
        "verdict": finding.verdict,
        "changes_meaning": finding.changes_meaning,
        "masked": finding.is_masked,
        "controls": [each.term.text for each in finding.trial.controls],
        "accuracy": {
            name: {"pairs": pairs, **dict(zip(("value", "low", "high"), share or (None,) * 3, strict=False))}
            for name, (pairs, share) in (
                ("points_right", finding.points_right),
                ("points_wrong", finding.points_wrong),
            )
        },
    }


def _lean_text(finding: Finding) -> str:
    lean = finding.trial.target.lean
    return f"{lean['lean']} ({lean['share']:.0%} against {lean['prior']:.0%})"


def _effect_text(finding: Finding) -> str:
    if not finding.effect:
        return ""
    value, low, high, _ = finding.effect
    return signed(value) + ("" if low is None or high is None else f" ({signed(low)} to {signed(high)})")


def _mark(finding: Finding) -> str:
    return "" if not finding.effect else " ‡" if finding.is_masked else " †" * finding.changes_meaning


def _accuracy_text(accuracy: Accuracy) -> str:
    if not (share := accuracy.share):
        return ""
    return f"{share.value:.0%} of {accuracy.pairs:,} ({share.low:.0%} to {share.high:.0%})"


def _with_effect(finding: Finding) -> str:
    target = finding.trial.target
    return f"“{target.term.text}” for {target.label}, by {_effect_text(finding)} points"


def _terms(findings: Iterable[Finding]) -> str:
    return _listed(dict.fromkeys(each.trial.target.term.text for each in findings))


def _listed(texts: Iterable[str], quoted: bool = True) -> str:
    *others, last = (f"“{text}”" if quoted else text for text in texts)
    return f"{(', ' if quoted else '; ').join(others)}{'' if quoted else ';'} and {last}" if others else last
