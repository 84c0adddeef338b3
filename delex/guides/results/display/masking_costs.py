"""How much to mask: for each masking, the accuracy lost against the dependence on names that is left."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd

from delex.display import charts
from delex.display.charts import Chart
from delex.display.colours import MASKINGS
from delex.display.estimates import judged, percent, points, share_text
from delex.masking.policy import LEX, OANER, PSEUDONYMS
from delex.shipped import pseudonym_study as study
from delex.shipped.pseudonym_study import Accuracy
from delex.statistics import Estimate
from delex.vocabulary import MASKING_TITLES

TITLE = "Accuracy lost against the dependence on names that is left, for each masking"
Swaps = Mapping[str, Any]  # the figures named `family-swaps`

_CORPORA = {study.FEVER: "FEVER", study.SYMMETRIC: "FEVER Symmetric"}


def reading(accuracies: Sequence[Accuracy], swaps: Swaps) -> str:
    """The chart's answer: what pseudonyms and tags buy, and what each costs."""
    ours = on_both(accuracies, study.OURS)
    rates = {masking: flip_rate(swaps, study.OUR_MODELS[masking]) for masking in ours}
    flips = {masking: share_text(rate) for masking, rate in rates.items()}
    least = rates[LEX.name].low or 0
    overlap = any((rates[policy.name].high or 1) >= least for policy in (PSEUDONYMS, OANER))
    caution = " The intervals of these shares overlap, so their order could be chance." if overlap else ""
    return (
        f"With no masking, another person's name changes {flips[LEX.name]} of the encoder's verdicts. "
        f"Pseudonyms, which need no training, leave {flips[PSEUDONYMS.name]}, and change its accuracy, in points, by "
        f"{judged(ours[PSEUDONYMS.name].gain)}. OA-NER's tags, after training on them, leave {flips[OANER.name]}, "
        f"and change it by {judged(ours[OANER.name].gain)}.{caution}"
    )


def method(accuracies: Sequence[Accuracy], swaps: Swaps) -> str:
    rows = on_both(accuracies, study.OURS)[LEX.name].rows
    return (
        f"Accuracy is the pretrained encoder's, on {rows:,} pairs: a sample of FEVER test, and all of FEVER Symmetric "
        "test. A loss is the difference from the unmasked model on the same pairs, in points. The dependence on "
        "names is the share of verdicts that change when a person gets another name on both sides, measured on "
        f"{swaps['corpus']}. Lines are 95% intervals. Each model has one seed, so they leave out the luck of training."
    )


def chart(accuracies: Sequence[Accuracy], swaps: Swaps) -> Chart:
    """A point for each masking, with both intervals. The best place is the lower left."""
    rows = []
    for masking, each in on_both(accuracies, study.OURS).items():
        flips, gain = (
            flip_rate(swaps, study.OUR_MODELS[masking]),
            Estimate(0, 0, 0) if masking == LEX.name else each.gain,
        )
        losses = {"lost": gain.value, "least lost": gain.high, "most lost": gain.low}
        rows.append(
            {"masking": MASKING_TITLES[masking], "flips": flips.value, "low": flips.low, "high": flips.high}
            | {name: None if value is None else -100 * value for name, value in losses.items()}
            | {"verdicts that change": share_text(flips), "change in accuracy": points(gain)}
        )
    by_title = {MASKING_TITLES[masking]: colour for masking, colour in MASKINGS.items()}
    x = alt.X(
        "flips:Q",
        title="Verdicts that another name changes",
        axis=alt.Axis(format="%", tickCount=6),
        scale=alt.Scale(domainMin=0),
    )
    y = alt.Y(
        "lost:Q", title="Accuracy lost, in points", axis=alt.Axis(tickCount=6), scale=alt.Scale(padding=20)
    )
    base = alt.Chart(pd.DataFrame(rows)).encode(
        tooltip=["masking", "verdicts that change", "change in accuracy"]
    )
    coloured = base.encode(color=charts.colours("masking", by_title, None))
    layers = (
        coloured.mark_point(filled=True, opacity=1, size=170).encode(x=x, y=y)
        + coloured.mark_rule(strokeWidth=1.5).encode(x="low:Q", x2="high:Q", y=y)
        + coloured.mark_rule(strokeWidth=1.5).encode(x=x, y="least lost:Q", y2="most lost:Q")
        + base.mark_text(align="left", dx=10, dy=-12, fontSize=13, color=charts.INK).encode(
            x=x, y=y, text="masking"
        )
    )
    return charts.titled(layers.properties(height=400), TITLE)


def table(accuracies: Sequence[Accuracy], split: str) -> pd.DataFrame:
    """Each model's accuracy in percent under each masking, and its change from unmasked text on all the rows."""
    rows: dict[tuple[str, str], dict[str, str]] = {}
    for each in (each for each in accuracies if each.split == split):
        is_trained = each.model == study.OURS and each.masking not in (LEX.name, PSEUDONYMS.name)
        names = {
            "model": "our encoder" if each.model == study.OURS else each.model.rpartition("/")[2],
            "masking": MASKING_TITLES[each.masking] + ", trained on it" * is_trained,
        }
        row = rows.setdefault((each.model, each.masking), names)
        if each.corpus in _CORPORA:
            row[_CORPORA[each.corpus]] = percent(each.accuracy)
        else:
            row["pairs"] = f"{each.rows:,}"
            row["change on both (95% interval)"] = "" if each.masking == LEX.name else points(each.gain)
    return pd.DataFrame(rows.values())


def caption(split: str) -> str:
    return f"Accuracy on the {split} splits under each masking, in percent"


def on_both(accuracies: Sequence[Accuracy], model: str) -> dict[str, Accuracy]:
    """A model's accuracy on the test rows of both corpora together, by masking."""
    return {a.masking: a for a in accuracies if (a.model, a.split, a.corpus) == (model, "test", study.BOTH)}


def flip_rate(swaps: Swaps, model: str, sides: str = "both") -> Estimate:
    """The share of a model's verdicts that change when a name is swapped on these sides. `model` is its id."""
    rate = next(r for r in swaps["rates"] if (r["model"], r["sides"]) == (model, sides))
    return Estimate(rate["rate"], rate["low"], rate["high"])
