"""Where a model fails: the ranked slices as a sentence, a chart and a table."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from delex.display import charts, colours
from delex.display.estimates import interval_text, percent, points, q_text, signed
from delex.display.text import counted, shortened
from delex.statistics import FALSE_DISCOVERIES, FEWEST_GROUPS
from delex.studies.bias.tables import FALSE_DISCOVERY_RATE, OVERLAP_PHRASES
from delex.studies.errors.paired_predictions import Slice
from delex.studies.errors.slice_ranking import MOST_VALUES, RankedSlice

PICKED = "slice"  # the chart's selection
METHOD = (
    "A slice is what one filter selects: a right answer, an overlap, a negation, a quarter of the pairs by length, a "
    f"type of entity, or one of the {MOST_VALUES} commonest values of a column. A column of many numbers is cut into quarters. Each is compared with all the other "
    f"pairs, whatever the filter is now. Both sides need {FEWEST_GROUPS} groups of pairs that share no text.",
    f"Among the slices that are marked as worse or better, false discoveries are held to {FALSE_DISCOVERIES:.0%}. "
    "They rank by the end of their interval that is nearest to zero. The intervals themselves are not corrected.",
    "Slices overlap, so several can show one weakness. A slice says where the errors are, and not what causes them.",
)
KEY = (
    "Each bar compares a slice with all the other pairs, and its line is a 95% interval. The clearest differences come "
    "first, and a bar is coloured only if chance cannot explain it."
)

_VERDICTS = {1: "worse here", -1: "better here", 0: "could be chance"}
_COLOURS = {"worse here": colours.AGAINST, "better here": colours.FOR, "could be chance": colours.NEUTRAL}
_DRAWN = 10


def title(chosen: Slice) -> str:
    """A slice of one filter, in words that can follow “pairs”, such as “with no negation”."""
    if chosen.length:
        return f"of {chosen.length[0]:,} to {chosen.length[1]:,} tokens"
    if chosen.overlaps:
        return OVERLAP_PHRASES.get(chosen.overlaps[0], "whose claim has no tag")
    if chosen.negations:
        return f"with negation {chosen.negations[0]}".replace("negation in neither", "no negation")
    if chosen.types:
        return f"with a tag of the kind “{chosen.types[0]}”"
    if chosen.labels:
        return f"whose right answer is “{shortened(chosen.labels[0])}”"
    return f"whose {shortened(str(chosen.column))} is “{shortened(chosen.values[0])}”"


def measure_title(names: Sequence[str]) -> str:
    """What is measured, such as “the error rate of da-fever-lex”."""
    if len(names) > 1:
        return f"the error rate of {names[1]} minus that of {names[0]}"
    return f"the error rate of {names[0]}"


def headline(ranked: Sequence[RankedSlice], names: Sequence[str]) -> str:
    """A sentence on the slice that stands out most, or that none does so beyond chance."""
    if not ranked:
        return f"No slice can be tested: it and the other pairs each need {FEWEST_GROUPS} groups that share no text."
    top = ranked[0]
    if not top.sign:
        what = "the gap between the two models" if len(names) > 1 else measure_title(names)
        tested = counted(len(ranked), "slice")
        return f"We tested {tested} of similar pairs, and in none does {what} differ from the rest beyond chance."
    where = f"the {counted(top.pairs, 'pair')} {title(top.slice)}"
    difference = f"a difference of {signed(top.difference.value)} points ({interval_text(top.difference)})"
    if len(names) > 1:
        return (
            f"Beside {names[0]}, {names[1]} does {'worse' if top.sign > 0 else 'better'} on {where} than elsewhere: its "
            f"error rate is {_gap(top.inside)} there, and {_gap(top.outside)} on the rest, {difference}."
        )
    return (
        f"{names[0]} is wrong on {top.inside:.1%} of {where}, against {top.outside:.1%} of the "
        f"rest: {difference}."
    )


def chart(ranked: Sequence[RankedSlice], chosen: Slice) -> charts.Chart:
    """A bar for each of the first slices, with its interval. A click picks its `place`, and `chosen` is outlined."""
    bars = pd.DataFrame(
        {
            "place": place,
            "slice": f"{each.pairs:,} pairs {title(each.slice)}",
            "value": 100 * each.difference.value,
            "low": 100 * (each.difference.low or 0),
            "high": 100 * (each.difference.high or 0),
            "points": points(each.difference),
            "verdict": _VERDICTS[each.sign],
            "chosen": str(each.slice) == str(chosen),
        }
        for place, each in enumerate(ranked[:_DRAWN])
    )
    names = alt.Axis(labelLimit=250, labelFontSize=13, labelOverlap=False)
    base = alt.Chart(bars).encode(y=charts.rows("slice").axis(names), tooltip=["slice", "points", "verdict"])
    boxes = base.mark_bar(cursor="pointer", stroke=charts.INK).encode(
        x=alt.X("value:Q", title="← fewer errors, or more → (points)", axis=alt.Axis(tickCount=5)),
        color=charts.colours(
            "verdict", _COLOURS, alt.Legend(orient="top", title=None, symbolStrokeWidth=0, columns=2)
        ),
        strokeWidth=alt.when(alt.datum.chosen).then(alt.value(2.5)).otherwise(alt.value(0)),
    )
    picking = alt.selection_point(PICKED, fields=["place"], empty=False)
    layers = (boxes.add_params(picking) + charts.whiskers(base)).properties(height=alt.Step(26))
    listed = "; ".join(f"{bar.slice}: {bar.points}, {bar.verdict}" for bar in bars.itertuples())
    return charts.titled(layers, f"How far slices of pairs differ from the rest, in points. {listed}")


def table(ranked: Sequence[RankedSlice], names: Sequence[str]) -> pd.DataFrame:
    """Every slice that was tested, in the order of the ranking."""
    unit, written = ("gap, points", signed) if len(names) > 1 else ("% wrong", percent)
    return pd.DataFrame(
        {
            "slice": f"pairs {title(each.slice)}",
            "pairs": each.pairs,
            f"{unit} here": written(each.inside),
            f"{unit} elsewhere": written(each.outside),
            "difference (95% interval)": points(each.difference),
            FALSE_DISCOVERY_RATE: q_text(each.q),
            "verdict": _VERDICTS[each.sign],
        }
        for each in ranked
    )


def _gap(gap: float) -> str:
    size = percent(abs(gap))
    return f"{size} points {'higher' if gap > 0 else 'lower'}" if float(size) else "the same"
