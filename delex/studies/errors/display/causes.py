"""The causes of fixed and broken pairs: in sentences, as a chart, as HTML and as a table."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import altair as alt
import pandas as pd

from delex.display import charts, colours, conditions, markup
from delex.display.text import counted, joined, shortened
from delex.masking.masked import MaskedPair, MaskedText, Span
from delex.studies.errors.cause_finder import CHANGES, CauseFinder, Change
from delex.studies.errors.causes import CAUSES, MOST_DECIDING, NEAR_TIE, Cause, Diagnosis
from delex.studies.errors.shortcut_errors import Lean

TITLES: dict[Cause, str] = {
    "link": "Two tags for one thing",
    "name": "A name",
    "value": "A date or number",
    "word": "A noun or verb",
    "model": "Not the masking",
    "unknown": "No clear cause",
}
PICKED = "bar"  # the chart's selection
METHOD = (
    "A pair is broken if only the first model gets it right, and fixed if only the second does. Each cause comes "
    "from experiments on the models themselves.",
    "A masked model that is wrong is first shown the original text. If it is still wrong, the masking is not the "
    "cause. Otherwise the names, numbers and words are masked again, and each that it can do without stays masked. "
    "Those that remain are the deciding words. If it is enough to give one of them the tag of another mention, the "
    "cause is that one thing got two tags.",
    "An unmasked model that is wrong is given pseudonyms, to find the names without which it is right. If "
    "no name does that, the masked model is shown the original text, to find what must be hidden from it.",
    f"The deciding words are a minimal set, though not always the only one. More than {MOST_DECIDING} count as no "
    f"clear cause. A near tie is a verdict, before or after the experiment, that led by less than {100 * NEAR_TIE:.0f} points: any edit can tip "
    "it, so trust its words less.",
)

_NEAR_TIE_NOTE = " Its verdict before or after this edit was a near tie, which any edit can tip."
_CLAUSES: dict[Change, dict[Cause, str]] = {
    "broken": {
        "link": "one thing got two different tags",
        "name": "the model needed to see a name",
        "value": "the model needed to see a date or number",
        "word": "the model needed to see a noun or verb",
    },
    "fixed": {
        "link": "one thing got two different tags",
        "name": "a name misled the model that saw it",
        "value": "a date or number misled the model that saw it",
        "word": "a noun or verb misled the model that saw it",
    },
}


def headline(finder: CauseFinder, rows: Sequence[int]) -> str:
    """Sentences on how many of these rows are fixed and broken, and the commonest causes in their known sample."""
    sizes = {change: sum(finder.changes[row] == change for row in rows) for change in CHANGES}
    subject = "Masking" if finder.is_masking else "The second model"
    said = [f"{subject} broke {counted(sizes['broken'], 'pair')} and fixed {sizes['fixed']:,}."]
    for change in CHANGES:
        if counts := finder.counts(finder.known_sample(rows), change):
            said.append(causes_sentence(counts, change, sizes[change], finder.is_masking))
    return " ".join(said)


def causes_sentence(counts: Mapping[Cause, int], change: Change, total: int, is_masking: bool = True) -> str:
    """A sentence on the three commonest causes of `total` broken or fixed pairs. `counts` may cover only a sample."""
    known, clauses = sum(counts.values()), _CLAUSES[change]
    if not is_masking:
        clauses = {cause: f"the cause was {TITLES[cause].lower()}" for cause in clauses}
    clauses = clauses | {
        "model": "the two models disagree even when nothing is masked",
        "unknown": "no few words decide",
    }
    (first, most), *others = named = sorted(counts.items(), key=lambda item: -item[1])[:3]
    unnamed = known - sum(count for _, count in named)
    which = (
        f"the {counted(total, f'{change} pair')}"
        if known == total
        else f"a random {known:,} of the {change} pairs"
    )
    rest = "".join(
        f", {'and ' * (cause == others[-1][0])}in {count:,} {clauses[cause]}" for cause, count in others
    )
    lead = f"In {which}" if most == known else f"In {most:,} of {which}"
    more = {0: "", 1: " One has another cause."}.get(unnamed, f" The other {unnamed:,} have other causes.")
    return f"{lead}, {clauses[first]}{rest}.{more}"


def counts_table(counts: Mapping[Change, Mapping[Cause, int]]) -> pd.DataFrame:
    """How many broken pairs and how many fixed ones have each cause."""
    found = (cause for cause in CAUSES if any(cause in each for each in counts.values()))
    return pd.DataFrame(
        {"cause": TITLES[c], **{change: each.get(c, 0) for change, each in counts.items()}} for c in found
    )


def sentence(found: Diagnosis, leans: Sequence[Lean] = (), model: str = "") -> str:
    """A sentence on what the deciding words do: “With “Everest” linked to “Mount Everest”, … says supports (97%).”"""
    quoted = [f"“{shortened(unit.words)}”" for unit in found.deciding]
    words = joined(quoted) if len(quoted) <= MOST_DECIDING else f"{len(quoted)} different names and words"
    model = model or f"the {'unmasked' if found.experiment == 'renamed' else 'masked'} model"
    says = f"{model} says {found.verdict.label} ({found.verdict.probability:.0%})"
    links = (f"{second} linked to {first}" for first, second in zip(quoted[::2], quoted[1::2], strict=False))
    said = {
        "shown": f"With {words} left unmasked, {says} instead.",
        "linked": f"With {joined(links)}, {says} instead.",
        "renamed": f"With {'an invented name' if len(quoted) == 1 else 'invented names'} in place of {words}, {says} instead.",
        "hidden": f"With only {words} masked, {says}. With nothing masked, it gives another verdict.",
        "same text": f"The masking is not the cause: shown the original text, {says} all the same.",
        "none": "The verdict did not come back when the pair was judged alone, so no words can be blamed.",
    }[found.experiment]
    if found.experiment == "same text" and not (found.masked.claim.spans or found.masked.evidence.spans):
        said = "Nothing in this pair is masked, so the two models differ on the very same text."
    learnt = (
        f" In training, claims that name “{shortened(x.entity)}” lean to {x.label}: {x.shares}."
        for x in leans
    )
    return said + "".join(learnt) + _NEAR_TIE_NOTE * found.is_near_tie


def chart(
    counts: Mapping[Change, Mapping[Cause, int]], chosen: tuple[str, str] | None = None
) -> charts.Chart:
    """A bar for each cause of broken pairs and of fixed ones. `chosen` is the change and cause of one to outline."""
    bars = pd.DataFrame(
        {
            "change": change,
            "cause": cause,
            "title": TITLES[cause],
            "pairs": count,
            "written": f"{count:,} {change}",
        }
        | {"chosen": (change, cause) == chosen}
        for cause in sorted(CAUSES, key=lambda cause: -sum(each.get(cause, 0) for each in counts.values()))
        for change, by_cause in counts.items()
        if (count := by_cause.get(cause))
    )
    room = alt.Scale(domain=[0, 1.25 * bars["pairs"].max()], nice=False)
    base = alt.Chart(bars).encode(
        x=alt.X("pairs:Q", axis=None, scale=room),
        y=charts.rows("title"),
        yOffset=alt.YOffset("change:N", sort=list(CHANGES)),
        tooltip=[alt.Tooltip("title", title="cause"), alt.Tooltip("written", title="pairs")],
    )
    boxes = base.mark_bar(cornerRadiusEnd=3, cursor="pointer", stroke=charts.INK).encode(
        color=charts.colours("change", {"broken": colours.AGAINST, "fixed": colours.FOR}, None),
        strokeWidth=alt.when(alt.datum.chosen).then(alt.value(2.5)).otherwise(alt.value(0)),
    )
    words = base.mark_text(align="left", dx=6, fontSize=13, color=charts.INK, cursor="pointer").encode(
        text="written"
    )
    picking = alt.selection_point(PICKED, fields=["change", "cause"], empty=False)
    step = 18 if bars["change"].nunique() > 1 else 26
    layers = (boxes.add_params(picking) + words).properties(height=alt.Step(step))
    listed = ", ".join(
        f"{title}: {written}" for title, written in zip(bars["title"], bars["written"], strict=True)
    )
    return charts.titled(layers, f"The causes of broken and fixed pairs. {listed}")


def chart_of(finder: CauseFinder, rows: Sequence[int], chosen: tuple[str, str] | None = None) -> charts.Chart:
    """The chart of causes for these rows, which have been worked out. There must be at least one."""
    return chart({change: finder.counts(rows, change) for change in CHANGES}, chosen)


def card(finder: CauseFinder, row: int) -> str:
    """A case as HTML: its cause, the original and the masked text with the deciding words marked, and the verdicts."""
    found, board = finder.found[row], finder.board
    original = MaskedPair(
        *(MaskedText(text.original, ()) for text in (found.masked.claim, found.masked.evidence))
    )
    sides = [[span for unit in found.deciding for span in unit.spans[side]] for side in (0, 1)]
    columns = []
    for model, each in zip(finder.models, board.evaluations, strict=True):
        is_shown_masked = not model.policy.masks_nothing and all(
            other is model or other.policy.masks_nothing or model.name == found.model
            for other in finder.models
        )
        shown, verdict = found.masked if is_shown_masked else original, each.as_answered
        texts = markup.sides(_marked(shown.claim, sides[0]), _marked(shown.evidence, sides[1]), shown)
        mark = "right" if verdict.is_right[row] else f"wrong: it should be {board.corpus.pairs[row].label}"
        said = f"{escape(model.name)} says {markup.label(verdict.labels[verdict.predicted[row]])} ({escape(mark)})"
        columns.append(f"<div>{texts}<div>{said}</div></div>")
    lead = f"<b>{TITLES[found.cause]}.</b> Our experiment: {escape(sentence(found, finder.leans(row)))}"
    return f'<div class="dx-cause">{lead}</div><div class="dx-versions dx-small">{"".join(columns)}</div>'


def table(finder: CauseFinder, rows: Sequence[int]) -> pd.DataFrame:
    """These fixed and broken rows in the corpus's order, with the text that each model read and any known cause."""
    board, rows = finder.board, sorted(rows)
    pairs, found = [board.corpus.pairs[row] for row in rows], [finder.found.get(row) for row in rows]
    columns: dict[str, Sequence[object]] = {
        "id": [board.corpus.ids[row] for row in rows],
        "outcome": [finder.changes[row] for row in rows],
        "cause": [each and each.cause for each in found],
        "deciding": [each.words if each else [] for each in found],
        "near_tie": [each and each.is_near_tie for each in found],
        "explanation": [
            each and sentence(each, finder.leans(row)) for row, each in zip(rows, found, strict=True)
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
    return pd.DataFrame(columns | {"passes": [each and each.passes for each in found]}, dtype=object)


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
        "causes_by_outcome": {change: finder.counts(rows, change) for change in CHANGES},
        "cases": table(finder, rows).to_dict("records"),
        "conditions": conditions.record(finder.board.conditions),
    }


def _marked(text: MaskedText, deciding: Sequence[Span]) -> str:
    """A text with its tags, and a mark around whatever stands where deciding words do."""

    def overlaps(span: Span, others: Sequence[Span]) -> bool:
        return any(span.start < other.end and other.start < span.end for other in others)

    parts, position = list[str](), 0
    for span in sorted({*text.spans, *(each for each in deciding if not overlaps(each, text.spans))}):
        piece = markup.chip(span.tag, text.words(span)) if span in text.spans else escape(text.words(span))
        piece = f'<mark class="dx-deciding">{piece}</mark>' if overlaps(span, deciding) else piece
        parts += (
            escape(
                text.before(span, position) if span in text.spans else text.original[position : span.start]
            ),
            piece,
        )
        position = span.end
    return "".join(parts) + escape(text.original[position:])
