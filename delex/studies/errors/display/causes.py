"""The causes of fixed and broken pairs: in sentences, as a chart and as a table."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd

from delex.display import charts, colours, conditions
from delex.display.text import counted, joined, shortened
from delex.studies.errors.cause_finder import CHANGES, CauseFinder, Change
from delex.studies.errors.causes import CAUSES, MOST_DECIDING, MOST_PASSES, TRACED, Cause, Diagnosis
from delex.studies.errors.shortcut_errors import Lean

TITLES: dict[Cause, str] = {
    "link": "Two tags for one thing",
    "masker": "A misread name",
    "name": "A name",
    "value": "A date or number",
    "word": "A noun or verb",
    "unstable": "An unstable verdict",
    "model": "Not the masking",
    "unknown": "No clear cause",
}
PICKED = "bar"  # the chart's selection
METHOD = (
    "A pair is broken if only the first model gets it right, and fixed if only the second does. Each cause comes "
    f"from at most {MOST_PASSES} experiments on the models themselves. First both get three harmless edits, such as a "
    "full stop removed. If one of those undoes the difference, the verdict is unstable and no words are blamed.",
    "A masked model that is wrong is shown the original text. If that mends it, all that it can do without is masked "
    "again, and the deciding words remain. The masker is blamed instead if it is enough to give one tag to two "
    "mentions that can be one thing, or to read a name in another plausible way: as another type, as a whole, or as "
    "no name. Names that share a word are blamed only if invented names that share one do not mend the verdict.",
    "An unmasked model that is wrong was misled by a name only if two other real names in its place both bring the "
    "right verdict. It was misled by a number or a word if a tag in its place does.",
    f"The deciding words are a minimal set, though not always the only one. More than {MOST_DECIDING} count as no "
    "clear cause.",
)

_BY_MASKING = "unmasked", "masked"
_MISREAD: dict[Cause, str] = {
    "link": "one thing got two different tags",
    "masker": "the masker misread a name",
}
_THINGS: tuple[Cause, ...] = ("name", "value", "word")
_CLAUSES: dict[Change, dict[Cause, str]] = {
    "broken": _MISREAD | {each: f"the model needed to see {TITLES[each].lower()}" for each in _THINGS},
    "fixed": _MISREAD | {each: f"{TITLES[each].lower()} misled the model that saw it" for each in _THINGS},
}
_UNTRACED: dict[Cause, str] = {
    "unstable": "a harmless edit undoes the difference",
    "model": "the models differ on unmasked text too",
    "unknown": "no clear cause was found",
}
_TYPES = {"person": "a person", "location": "a place", "organization": "an organization"}


def headline(finder: CauseFinder, rows: Sequence[int]) -> str:
    """One sentence on how many of these rows masking broke and fixed, or else on how many each model alone gets right.

    Masking is blamed only between two models that differ in nothing else, and only for pairs with deciding words.
    """
    if not rows:
        return "There is no pair that only one of the two models gets right."
    known = finder.known_sample(rows)
    if not (finder.is_masking and known):
        first, second = (sum(finder.changes[row] == change for row in rows) for change in CHANGES)
        names = finder.board.names
        return f"Only {names[0]} is right on {counted(first, 'pair')}, and only {names[1]} on {second:,}."
    broke, fixed = (traced(finder.counts(known, change)) for change in CHANGES)
    which = "the" if len(known) == len(rows) else f"a random {len(known):,} of the"
    among = f"{which} {counted(len(rows), 'pair')} that only one model gets right"
    if not broke + fixed:
        return f"We could trace none of {among} to the masking."
    return f"Masking broke {broke:,} and fixed {fixed:,} of {among}."


def traced(counts: Mapping[Cause, int]) -> int:
    """How many of the counted pairs have deciding words."""
    return sum(counts.get(cause, 0) for cause in TRACED)


def causes_sentence(counts: Mapping[Cause, int], change: Change, total: int, right: str = "") -> str:
    """Sentences on the causes of `total` broken or fixed pairs, those with deciding words first.

    `counts` may cover only a sample. If the models differ in more than masking, `right` names the one that is right.
    """
    known, clauses = sum(counts.values()), _CLAUSES[change]
    lead = f"masking {'broke' if change == 'broken' else 'fixed'}"
    if right:
        lead = "we found deciding words in"
        clauses = clauses | {each: f"{TITLES[each].lower()} decided" for each in _THINGS}

    def listed(clauses: Mapping[Cause, str]) -> str:
        commonest = sorted(filter(counts.get, clauses), key=lambda cause: -counts[cause])
        return joined([f"in {counts[cause]:,} {clauses[cause]}" for cause in commonest])

    which = "the" if known == total else f"a random {known:,} of the"
    model = right or f"the {_BY_MASKING[CHANGES.index(change)]} model"
    among = f"Of {which} {counted(total, 'pair')} that only {model} gets right"
    if not (number := traced(counts)):
        return f"{among}, {listed(_UNTRACED)}."
    rest = f" Of the rest, {listed(_UNTRACED)}." if number < known else ""
    return f"{among}, {lead} {number:,}: {listed(clauses)}.{rest}"


def counts_table(counts: Mapping[Change, Mapping[Cause, int]]) -> pd.DataFrame:
    """How many broken pairs and how many fixed ones have each cause."""
    seen = (cause for cause in CAUSES if any(cause in each for each in counts.values()))
    return pd.DataFrame(
        {"cause": TITLES[c], **{change: each.get(c, 0) for change, each in counts.items()}} for c in seen
    )


def sentence(diagnosis: Diagnosis, leans: Sequence[Lean] = (), model: str = "") -> str:
    """A sentence on the experiment that shows a cause: “With “Everest” linked to “Mount Everest”, … says supports (97%).”

    `model` is what to call the model that was experimented on.
    """
    is_masked = any(each.claim.spans or each.evidence.spans for each in diagnosis.read.values())
    if diagnosis.experiment == "same text" and not is_masked:
        return "Nothing in this pair is masked, so the two models differ on the very same text."
    if not diagnosis.verdict:
        tie = " A harmless edit leaves one of the verdicts a near tie." if diagnosis.is_near_tie else ""
        return f"No experiment traced the difference to a few words.{tie}"
    model = model or f"the {'masked' if diagnosis.is_masked else 'unmasked'} model"
    says = f"{model} says {diagnosis.verdict.label}"
    if len(diagnosis.names) < 2:  # several trials of names have no one probability
        says += f" ({diagnosis.verdict.probability:.0%})"
    if diagnosis.experiment == "harmless":
        return f"After a harmless edit ({diagnosis.edit[0].lower()}{diagnosis.edit[1:]}), {says} instead."
    if diagnosis.experiment == "same text":
        return f"Shown the original text, {says} all the same."
    if diagnosis.experiment == "unmasked":
        return (
            f"The masks help: shown the original text, {says}. But no experiment traced that to a few words."
        )
    learnt = (
        f" In training, claims that name “{shortened(x.entity)}” lean to {x.label}: {x.shares}."
        for x in leans
    )
    return f"With {_change(diagnosis)}, {says} instead.{''.join(learnt)}"


def _change(diagnosis: Diagnosis) -> str:
    """What was done to the deciding words."""
    quoted = [f"“{shortened(unit.words)}”" for unit in diagnosis.deciding]
    if diagnosis.reading:
        fix, kind = diagnosis.reading.correction, diagnosis.reading.kind
        read_as = {
            "type": _TYPES.get(fix.target, "a title or other name"),
            "whole name": "one name",
            "no name": "ordinary words",
        }
        return f"“{shortened(fix.words)}” read as {read_as[kind]}"
    if diagnosis.experiment == "linked":
        return f"{quoted[1]} linked to {quoted[0]}"
    if diagnosis.experiment == "renamed":
        others = (joined([f"“{name}”" for name in names]) for names in diagnosis.names)
        return f"{(' or ' if len(quoted) == 1 else ', or ').join(others)} in place of {joined(quoted)}"
    return f"{joined(quoted)} {'left unmasked' if diagnosis.experiment == 'shown' else 'masked'}"


def short_names(finder: CauseFinder) -> Sequence[str]:
    """What to call the two models on a button or in a legend."""
    return _BY_MASKING if finder.is_masking else finder.board.names


def chart(
    counts: Mapping[Change, Mapping[Cause, int]],
    names: Sequence[str] = _BY_MASKING,
    chosen: tuple[str, str] | None = None,
) -> charts.Chart:
    """A bar for each cause and each model that alone is right. Causes without deciding words come last, and are pale.

    Only the others are called broken or fixed, so that they add up to the headline.
    `chosen` is the change and cause of a bar to outline.
    """
    right = {change: f"Only {name} is right" for change, name in zip(CHANGES, names, strict=True)}
    order = sorted(CAUSES, key=lambda c: (c not in TRACED, -sum(each.get(c, 0) for each in counts.values())))
    bars = pd.DataFrame(
        {
            "change": change,
            "right": right[change],
            "cause": cause,
            "title": TITLES[cause],
            "pairs": count,
            "written": f"{count:,} {change}" if cause in TRACED else f"{count:,}",
            "chosen": (change, cause) == chosen,
            "traced": cause in TRACED,
        }
        for cause in order
        for change, by_cause in counts.items()
        if (count := by_cause.get(cause))
    )
    room = alt.Scale(domain=[0, 1.25 * bars["pairs"].max()], nice=False)
    base = alt.Chart(bars).encode(
        x=alt.X("pairs:Q", axis=None, scale=room),
        y=charts.rows("title"),
        yOffset=alt.YOffset("change:N", sort=list(CHANGES)),
        tooltip=[alt.Tooltip("title", title="cause"), "pairs"],
    )
    by_model = {right["broken"]: colours.AGAINST, right["fixed"]: colours.FOR}
    legend = alt.Legend(
        orient="top", title=None, labelLimit=320, direction="vertical", symbolStrokeWidth=0, symbolOpacity=1
    )
    boxes = base.mark_bar(cornerRadiusEnd=3, cursor="pointer", stroke=charts.INK).encode(
        color=charts.colours("right", by_model, legend),
        opacity=alt.when(alt.datum.traced).then(alt.value(1)).otherwise(alt.value(0.4)),
        strokeWidth=alt.when(alt.datum.chosen).then(alt.value(2.5)).otherwise(alt.value(0)),
    )
    words = base.mark_text(align="left", dx=6, fontSize=13, color=charts.INK, cursor="pointer")
    picking = alt.selection_point(PICKED, fields=["change", "cause"], empty=False)
    step = 18 if bars["change"].nunique() > 1 else 26
    layers = (boxes.add_params(picking) + words.encode(text="written")).properties(height=alt.Step(step))
    listed = "; ".join(f"{bar.title}, {bar.right}: {bar.pairs}" for bar in bars.itertuples())
    return charts.titled(layers, f"The causes of broken and fixed pairs. {listed}")


def table(finder: CauseFinder, rows: Sequence[int]) -> pd.DataFrame:
    """These fixed and broken rows in the corpus's order, with the text that each model read and any known cause."""
    board, rows = finder.board, sorted(rows)
    pairs, known = [board.corpus.pairs[row] for row in rows], [finder.diagnoses.get(row) for row in rows]
    columns: dict[str, Sequence[object]] = {
        "id": [board.corpus.ids[row] for row in rows],
        "outcome": [finder.changes[row] for row in rows],
        "cause": [each and each.cause for each in known],
        "deciding": [each.words if each else [] for each in known],
        "near_tie": [each and each.is_near_tie for each in known],
        "explanation": [
            each and sentence(each, finder.leans(row)) for row, each in zip(rows, known, strict=True)
        ],
        "gold": [pair.label for pair in pairs],
        "claim": [pair.claim for pair in pairs],
        "evidence": [pair.evidence for pair in pairs],
    }
    for place, model, each in zip(("first", "second"), finder.models, board.evaluations, strict=True):
        read = model.texts_read(pairs, finder.work)
        columns[f"{place}_prediction"] = [each.labels[each.decisions.answered[row]] for row in rows]
        columns[f"{place}_read_claim"] = [claim for claim, _ in read]
        columns[f"{place}_read_evidence"] = [evidence for _, evidence in read]
    return pd.DataFrame(columns | {"passes": [each and each.passes for each in known]}, dtype=object)


def exported(finder: CauseFinder, rows: Sequence[int]) -> pd.DataFrame:
    """The `table` as people read it, with the page's words for causes. What a paper has room for comes first."""
    cases = table(finder, rows).drop(columns="passes")
    cases = cases.assign(cause=cases["cause"].map(TITLES), deciding=cases["deciding"].map("; ".join))
    leading = ["id", "outcome", "cause", "deciding", "claim", "gold", "first_prediction", "second_prediction"]
    return cases[[*leading, *cases.columns.drop(leading)]].rename(columns=lambda name: name.replace("_", " "))


def record(finder: CauseFinder) -> dict[str, Any]:
    """The causes as the record that `delex errors --json` prints. Every case must have been worked out."""
    rows = list(finder.changes)
    return {
        "corpus": finder.board.corpus.name,
        "models": finder.board.names,
        "causes": finder.counts(rows),
        "causes_by_outcome": finder.counts_by_change(rows),
        "cases": table(finder, rows).to_dict("records"),
        "conditions": conditions.record(finder.board.conditions),
    }
