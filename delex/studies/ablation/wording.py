"""The sentences, tables and records of the test of whether a model reads the evidence."""

from html import escape
from typing import Any

import pandas as pd

from delex.display import conditions, markup
from delex.display.estimates import TOO_FEW, share_text
from delex.display.text import counted, joined, shortened
from delex.statistics import CHANCE, Estimate, ends
from delex.studies.ablation.reliance import AblatedCorpus, Ablation, RecalledClaim, Reliance
from delex.studies.result import StudyResult

RECALLED_TITLE = "Claims that a model got right only with real names"
INTRODUCTION = (
    "Each claim gets the evidence of an unrelated pair. A model that still tells true claims from false ones goes by "
    "their wording, or by what it remembers of their names."
)
METHOD = (
    "Each claim that the corpus supports counts as true, and each that it refutes as false. It gets the evidence of "
    "another pair that has none of its names, so nothing there decides it. The model judges that pair with its real "
    "names, and again with pseudonyms.",
    "The score is the area under the ROC curve: how often the model prefers “supports” to “refutes” more strongly "
    "for a true claim than for a false one. A model that only reads scores 0.50. Wording is the score with "
    "pseudonyms, less 0.50. Names is the score with real names, less that with pseudonyms. Intervals allow for "
    "pairs that share a text.",
    "Wording also holds what a model knows of things that have no name, and of names that the recognizer missed. "
    "Where all of a corpus is on one subject, other evidence may still bear on a claim. Neither score shows that "
    "the model ignores the evidence when it has some.",
)
_SHOWN = 300  # characters of a text in a list


def result(ablation: Ablation) -> StudyResult:
    """An ablation as every front end displays it."""
    table = pd.DataFrame(
        {
            "model": reliance.model,
            "claims": reliance.claims,
            "wording": area_text(reliance.wording, "+"),
            "names": area_text(reliance.names, "+"),
            "says supports or refutes": share_text(reliance.decided, 0),
        }
        for reliance in ablation.models
    )
    title = "What wording and real names add to the area under the ROC curve, with 95% intervals"
    return StudyResult(
        answer(ablation),
        list(map(conclusion, ablation.models)),
        [coverage_sentence(ablation.ablated)],
        f"{title}. {ablation.ablated.corpus.title}",
        table,
        record(ablation),
        ablation.conditions,
    )


def area(above_chance: Estimate) -> Estimate:
    """Turn an estimate of a ROC area's distance above chance into an estimate of the area itself."""
    low, high = (None if end is None else end + CHANCE for end in (above_chance.low, above_chance.high))
    return Estimate(above_chance.value + CHANCE, low, high)


def area_text(estimate: Estimate, sign: str = "") -> str:
    """An area or a difference of areas with its interval, in as many decimals as its verdict needs."""
    if estimate.low is None or estimate.high is None:
        return f"{estimate.value:{sign}z.2f} ({TOO_FEW})"
    digits = 3 if sign and 0 < min(abs(estimate.low), abs(estimate.high)) < 0.005 else 2
    value, low, high = (f"{each:{sign}z.{digits}f}" for each in (estimate.value, estimate.low, estimate.high))
    return f"{value} ({low} to {high})"


def answer(ablation: Ablation) -> str:
    """One sentence on which models can tell true claims from false ones without their evidence."""
    if all(each.real.low is None for each in ablation.models):
        return "There are too few claims to say what a model can tell without the evidence."
    able = [
        each.model for each in ablation.models if max(each.real.sign, each.wording.sign, each.names.sign) > 0
    ]
    if not able:
        return "Without the right evidence, there is no clear sign that a model tells true claims from false ones."
    return f"Even without the right evidence, {joined(able)} {'rates' if len(able) == 1 else 'rate'} true claims above false ones."


def headline(reliance: Reliance) -> str:
    """One sentence on a model that clearly tells true claims from false ones without their evidence."""
    return (
        f"Given unrelated evidence, {reliance.model} still ranks a true claim above a false one "
        f"{share_text(area(reliance.real), 0)} of the time, where guessing gives {CHANCE:.0%}."
    )


def conclusion(reliance: Reliance) -> str:
    """Sentences on what one model can tell without the evidence, which claim no more than the intervals do."""
    gains = {"their wording": reliance.wording, "what it remembers of their names": reliance.names}
    sources = [source for source, gain in gains.items() if gain.sign > 0]
    if reliance.wording.low is None:
        lead = f"There are too few claims to say what {reliance.model} can tell without the evidence"
    elif sources:
        lead = f"Given unrelated evidence, {reliance.model} still rates true claims above false ones, by {' and by '.join(sources)}"
    elif reliance.real.sign > 0:
        lead = f"Given unrelated evidence, {reliance.model} still rates true claims above false ones, though it is unclear how"
    else:
        lead = f"Given unrelated evidence, {reliance.model} shows no clear sign of telling true claims from false ones"

    def adds(gain: Estimate) -> str:
        doubt = ", which could be chance" if gain.could_be_zero and gain.low is not None else ""
        return area_text(gain, "+") + doubt

    return (
        f"{lead}. On a scale where guessing scores 0.50 and perfect sorting 1, it scores "
        f"{reliance.real.value + CHANCE:.2f}. Above guessing, wording adds {adds(reliance.wording)}, and real names add "
        f"{adds(reliance.names)}. With the right evidence it scores {reliance.own.value + CHANCE:.2f}. Unrelated evidence "
        f"should leave it undecided, and it says “supports” or “refutes” of {share_text(reliance.decided, 0)} of the claims."
    )


def coverage_sentence(ablated: AblatedCorpus) -> str:
    """Sentences on how many claims were tested, and how many were left out and why."""
    true = int(ablated.is_true.sum())
    said = [f"The test has {true:,} true and {counted(len(ablated.places) - true, 'false claim')}."]
    if ablated.disputed:
        said.append(f"It leaves out {ablated.disputed:,} that one pair supports and another refutes.")
    if ablated.unmatched:
        said.append(f"It leaves out {ablated.unmatched:,} for which no unrelated evidence was found.")
    return " ".join(said)


def recalled_heading(reliance: Reliance) -> str:
    """The heading over the claims that a model got right only with real names.

    They are called memories only where real names clearly help.
    """
    if reliance.names.sign > 0:
        return f"Claims that {reliance.model} knew from memory"
    return f"Claims whose truth {reliance.model} guessed only with real names"


def recalled_sentence(reliance: Reliance) -> str:
    """A sentence on how many claims a model got right only with real names.

    Beside it stands the number that it got right only with pseudonyms, which shows what chance does.
    """
    doubt = (
        " Real names gave no clear gain, so these may be chance."
        if reliance.recalled and reliance.names.sign <= 0
        else ""
    )
    return (
        f"Given unrelated evidence, {reliance.model} guessed the truth of {counted(len(reliance.recalled), 'claim')} only with "
        f"real names, and of {reliance.spoilt:,} only with pseudonyms.{doubt}"
    )


def recalled_html(claim: RecalledClaim) -> str:
    """A claim with its real names and with pseudonyms, each with its verdict, and the evidence that it was given."""
    real, hidden = (
        f"{escape(shortened(pair.claim, _SHOWN))}<br>{markup.short_verdict(verdict)}"
        for pair, verdict in zip((claim.real, claim.hidden), claim.verdicts, strict=True)
    )
    return markup.fields(
        [
            (f"{'true' if claim.is_true else 'false'} claim, id {claim.id}", real),
            ("with pseudonyms", hidden),
            ("unrelated evidence", escape(shortened(claim.real.evidence, _SHOWN))),
        ]
    )


def recalled_table(ablation: Ablation) -> pd.DataFrame:
    """A row for each claim that a model got right only with real names."""
    rows = [{"model": each.model, **_recalled(claim)} for each in ablation.models for claim in each.recalled]
    return pd.DataFrame(rows).rename(columns=lambda name: name.replace("_", " "))


def record(ablation: Ablation) -> dict[str, Any]:
    """The ablation's results as the record that `delex ablate --json` prints."""
    ablated = ablation.ablated
    true = int(ablated.is_true.sum())
    return {
        "corpus": ablated.corpus.name,
        "claims": {
            "true": true,
            "false": len(ablated.places) - true,
            "disputed": ablated.disputed,
            "unmatched": ablated.unmatched,
        },
        "models": [
            {
                "model": each.model,
                "claims": each.claims,
                "wording": ends(each.wording),
                "names": ends(each.names),
                "decided": ends(each.decided),
                "area_own_evidence": ends(area(each.own)),
                "area_real_names": ends(area(each.real)),
                "area_pseudonyms": ends(area(each.wording)),
                "recalled": list(map(_recalled, each.recalled)),
            }
            for each in ablation.models
        ],
        "conditions": conditions.record(ablation.conditions),
    }


def _recalled(claim: RecalledClaim) -> dict[str, object]:
    return {
        "id": claim.id,
        "claim": claim.real.claim,
        "is_true": claim.is_true,
        "verdict": claim.verdicts[0].label,
        "with_pseudonyms": claim.hidden.claim,
        "verdict_with_pseudonyms": claim.verdicts[1].label,
        "unrelated_evidence": claim.real.evidence,
    }
