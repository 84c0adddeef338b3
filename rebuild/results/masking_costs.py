"""How much to mask: for each masking, the accuracy lost against the verdicts that another name changes."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from delex.display.charts import Chart
from delex.display.estimates import judged, percent, points, share_text
from delex.guides.results.charts import losses_against_flips
from delex.masking.policy import LEX, OANER, PSEUDONYMS
from delex.statistics import Estimate
from delex.studies.swaps.swap_test import FlipRate
from delex.vocabulary import MASKING_TITLES
from rebuild.experiments import pseudonym_study as study
from rebuild.experiments.pseudonym_study import Accuracy

TITLE = "Accuracy lost against the verdicts that another name changes, for each masking"
Swaps = Mapping[str, Any]  # the figures named `family-swaps`

_CORPORA = {study.FEVER: "FEVER", study.SYMMETRIC: "FEVER Symmetric"}


def reading(accuracies: Sequence[Accuracy], swaps: Swaps) -> str:
    """The chart's answer: what pseudonyms and tags buy, and what each costs."""
    ours = on_both(accuracies, study.OURS)
    rates = {masking: flip_rate(swaps, study.OUR_MODELS[masking]) for masking in ours}
    flips = {masking: share_text(rate) for masking, rate in rates.items()}
    falls = [
        flip_change(swaps, study.OUR_MODELS[LEX.name], study.OUR_MODELS[p.name]) for p in (PSEUDONYMS, OANER)
    ]
    unclear = sum(fall.could_be_zero for fall in falls)
    caution = (
        "",
        " One of the two changes in flips could be chance.",
        " Both changes in flips could be chance.",
    )
    return (
        f"With no masking, another person's name changes {flips[LEX.name]} of the encoder's verdicts, and a "
        f"harmless edit {control_rate(swaps, study.OUR_MODELS[LEX.name]).value:.1%}. "
        f"Pseudonyms, which need no training, leave {flips[PSEUDONYMS.name]}, and change its accuracy, in points, by "
        f"{judged(ours[PSEUDONYMS.name].gain)}. OA-NER's tags, after training on them, leave {flips[OANER.name]}, "
        f"and change it by {judged(ours[OANER.name].gain)}.{caution[unclear]}"
    )


def method(accuracies: Sequence[Accuracy], swaps: Swaps) -> str:
    rows = on_both(accuracies, study.OURS)[LEX.name].rows
    return (
        f"Accuracy is the pretrained encoder's, on {rows:,} pairs: a sample of FEVER test, and all of FEVER Symmetric "
        "test. A loss is the difference from the unmasked model on the same pairs, in points. A person gets another "
        f"name on both sides in {swaps['corpus']}, and the same pairs get three harmless edits, such as adding or "
        "removing the last full stop. "
        "Lines are 95% intervals. Each model has one seed, so they leave out the luck of training."
    )


def chart_points(accuracies: Sequence[Accuracy], swaps: Swaps) -> pd.DataFrame:
    """A row for each masking, with the accuracy that it loses and the flips that it leaves, and their intervals."""
    rows = []
    for masking, each in on_both(accuracies, study.OURS).items():
        flips, gain = (
            flip_rate(swaps, study.OUR_MODELS[masking]),
            Estimate(0, 0, 0) if masking == LEX.name else each.gain,
        )
        losses = {"lost": gain.value, "least lost": gain.high, "most lost": gain.low}
        rows.append(
            {"masking": MASKING_TITLES[masking], "flips": flips.value, "low": flips.low, "high": flips.high}
            | {"control": control_rate(swaps, study.OUR_MODELS[masking]).value}
            | {name: None if value is None else -100 * value for name, value in losses.items()}
            | {"verdicts that change": share_text(flips), "change in accuracy": points(gain)}
        )
    return pd.DataFrame(rows)


def chart(accuracies: Sequence[Accuracy], swaps: Swaps) -> Chart:
    """The chart of `chart_points`, as the Results page draws it."""
    return losses_against_flips(chart_points(accuracies, swaps), TITLE)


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
    share = _rate(swaps, model, sides).share
    assert share
    return share


def control_rate(swaps: Swaps, model: str) -> Estimate:
    """The share of a model's verdicts that a harmless edit of the same pairs changes."""
    control = _rate(swaps, model).control
    assert control
    return control


def excess(swaps: Swaps, model: str) -> Estimate:
    """A model's flip rate less its control."""
    found = _rate(swaps, model).excess
    assert found
    return found


def flip_change(swaps: Swaps, first: str, second: str) -> Estimate:
    """The second model's flip rate less the first's, on the same swaps. The first must be so in the figures too."""
    found = next(each for each in swaps["differences"] if (each["first"], each["second"]) == (first, second))
    return Estimate(**found["difference"])


def _rate(swaps: Swaps, model: str, sides: str = "both") -> FlipRate:
    return FlipRate.of(next(r for r in swaps["rates"] if (r["model"], r["sides"]) == (model, sides)))
