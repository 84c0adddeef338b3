"""The answer to “When does masking help?”, from the figures named `masking-gain`."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from delex.display.estimates import percent, points, signed
from delex.display.text import joined
from delex.nli.card import PLAIN_DA
from delex.shipped import published
from delex.shipped.recipes import ENCODER
from delex.statistics import Estimate
from delex.vocabulary import MASKING_TITLES
from rebuild.experiments.masking_gain import ACROSS, OUR_DA, WITHIN

Figures = Mapping[str, Any]

TITLE = "Scores on FNC-1 of models trained on FEVER, unmasked and with names masked"
# Each step's row in the chart, and what it changes.
_STEPS = {
    PLAIN_DA: ("Plain DA, rerun by us", ""),
    "our-training": ("+ our training", "our training"),
    "every-vector": ("+ a vector for unseen words", "a vector for unseen words"),
    "overlap": ("+ the overlap feature", "the overlap feature"),
    "means-and-maxima": ("+ means and maxima", "means and maxima"),
    "product": ("+ the product term", "the product term"),
    OUR_DA: ("+ learnt vectors = our DA", "learnt vectors"),
    ENCODER: ("Pretrained encoder", ""),
}
MEANINGS = (
    "Each step keeps the changes above it. Our training weights the labels equally, makes four passes with AdamW, and "
    "drops words and pooled values where the plain DA has dropout in every layer. The plain DA reads every word that "
    "its training rows lack as one unknown word. The overlap feature tells a word whether the other text has it too. "
    "Means and maxima replace the sum over words, which grows with an article's length. The product term multiplies a "
    "word with the phrase that it attends to. Learnt vectors stand for a word's spelling and capital, and for the "
    "parts of a tag."
)
_VERBS = {1: "helps", 0: "does not clearly help", -1: "hurts"}


def lead(figures: Figures) -> str:
    """The answer in one short sentence."""
    plain, ours, encoder = (_VERBS[_gain(figures, step).sign] for step in (PLAIN_DA, OUR_DA, ENCODER))
    return (
        f"From FEVER to FNC-1, masking {plain} the tiny network that it was proposed for, {ours} our build of that "
        f"network, and {encoder} a pretrained encoder."
    )


def reading(figures: Figures) -> str:
    """The sentence after the lead: the gain at both ends of the walk, and the steps at which it clearly changes."""
    changes = {step: Estimate(*each["change"]) for step, each in figures["steps"].items() if each["change"]}
    clear = [
        f"{'grows' if change.sign > 0 else 'shrinks'} with {_STEPS[step][1]}"
        for step, change in changes.items()
        if change.sign
    ]
    if clear:
        others = ", and the seeds cannot separate the other steps" if len(clear) < len(changes) else ""
        where = f"it clearly {joined(clear)}{others}"
    else:
        whole = {1: "that is a clear rise, but ", 0: "", -1: "that is a clear fall, but "}[
            Estimate(*figures["change"]).sign
        ]
        where = f"{whole}the seeds cannot separate any step from the one before it"
    return (
        f"The gain is {points(_gain(figures, PLAIN_DA))} points for the paper's plain DA (Decomposable Attention) and "
        f"{points(_gain(figures, OUR_DA))} for ours; {where}."
    )


def key(figures: Figures) -> str:
    """What the chart's marks stand for."""
    constant = percent(figures["steps"][PLAIN_DA]["constant"])
    return (
        f"Points are means over training runs, and lines are 95% intervals. The dashed line, at {constant}, is the score "
        "of always giving the same answer."
    )


def method(figures: Figures) -> list[str]:
    """The paragraphs on the steps, the intervals, and what masking does on the training corpus itself."""
    plain, encoder = figures["steps"][PLAIN_DA], figures["steps"][ENCODER]
    theirs = published.SCORES["da", "fever", WITHIN]
    return [
        MEANINGS,
        "An interval allows for how training runs differ, and for pairs that share a story. The intervals of the "
        "changes from step to step are widened, since they are judged together. Over the whole walk, the gain changes "
        f"by {points(Estimate(*figures['change']))} points. DA is scored on all {plain['rows']:,} test pairs, and the "
        f"encoder on {encoder['rows']:,} of them, where a fixed answer scores {percent(encoder['constant'])}.",
        f"On FEVER itself, the plain DA scores {percent(plain['within']['lex'][0])} unmasked, and masking changes that "
        f"by {points(Estimate(*plain['within']['gain']))} points. The paper's scores {theirs['lex']:.1f}, with other "
        f"evidence, and masking changes that by {theirs['oaner'] - theirs['lex']:+.1f}.",
    ]


def chart_points(figures: Figures) -> pd.DataFrame:
    """A row for each step and masking, in percent, led by the paper's own two scores."""
    theirs = published.SCORES["da", "fever", ACROSS]
    gain = signed((theirs["oaner"] - theirs["lex"]) / 100)
    rows: list[dict[str, object]] = [
        {"step": "Plain DA, in the paper", "masking": MASKING_TITLES[masking], "score": score, "gain": gain}
        for masking, score in theirs.items()
    ]
    rows += [
        {"step": _STEPS[step][0], "masking": MASKING_TITLES[masking], "gain": points(_gain(figures, step))}
        | {
            name: round(100 * value, 1)
            for name, value in zip(("score", "low", "high"), each[masking], strict=True)
        }
        for step, each in figures["steps"].items()
        for masking in theirs
    ]
    return pd.DataFrame(rows).assign(constant=round(100 * figures["steps"][PLAIN_DA]["constant"], 1))


def table(figures: Figures) -> pd.DataFrame:
    """Each step's figures, with those on FEVER itself."""
    return pd.DataFrame(
        {
            "step": _STEPS[step][0],
            "runs": len(each["by_seed"]),
            "FNC-1: scores": _scores(each),
            "FNC-1: gain": points(Estimate(*each["gain"])),
            "change in the gain": points(Estimate(*each["change"])) if each["change"] else "",
            "FEVER: scores": _scores(each["within"]),
            "FEVER: gain": points(Estimate(*each["within"]["gain"])),
        }
        for step, each in figures["steps"].items()
    )


def _scores(summary: Figures) -> str:
    return f"{percent(summary['lex'][0])} → {percent(summary['oaner'][0])}"


def _gain(figures: Figures, step: str) -> Estimate:
    return Estimate(*figures["steps"][step]["gain"])
