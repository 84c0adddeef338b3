"""A swap as HTML: its edited text, with each old word struck out beside the new one."""

from collections.abc import Sequence
from html import escape

from delex.display import markup
from delex.edits.interface import Replacement
from delex.studies.swaps.swap_test import SwapFailure

_UNSTABLE = "<br>A harmless edit changes this verdict too."
_AROUND = 250  # characters that are shown on each side of a change
_MOST_CHANGES = 8  # that are shown of one text


def fault(found: SwapFailure, is_rejected: bool = False) -> str:
    """A failed swap as HTML: its claim and evidence, and the verdicts of each model that failed it."""
    swap = found.swap
    claim, evidence = map(_edited, swap.entity.texts, swap.entity.changes(swap.name, swap.sides))
    verdicts = "<br>".join(
        f"{escape(model)}<br>{markup.short_verdict(before)} → {markup.short_verdict(after)}"
        + (_UNSTABLE if swap.sides == "both" and found.controls[model] > 0 else "")
        for model, (before, after) in found.verdicts.items()
    )
    html = markup.fields([(f"claim, id {found.row}", claim), ("evidence", evidence), ("verdict", verdicts)])
    return f'<div class="dx-unread">{html}</div>' if is_rejected else html


def _edited(text: str, changes: Sequence[Replacement]) -> str:
    """The text with its first changes marked. Long stretches between and after them are left out."""
    parts, position = list[str](), 0
    for start, end, new in changes[:_MOST_CHANGES]:
        between = text[position:start]
        if len(between) > 2 * _AROUND:
            between = f"{between[:_AROUND]} […] {between[-_AROUND:]}"
        parts += (
            escape(between),
            f'<del class="dx-unread">{escape(text[start:end])}</del> <b>{escape(new)}</b>',
        )
        position = end
    unchanged = changes[_MOST_CHANGES][0] if len(changes) > _MOST_CHANGES else len(text)
    stop = min(unchanged, position + 2 * _AROUND)
    return "".join(parts) + escape(text[position:stop]) + " […]" * (stop < len(text))
