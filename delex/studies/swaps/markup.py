"""A swap as HTML: its edited text, with each old word struck out beside the new one."""

from collections.abc import Sequence
from html import escape

import pandas as pd

from delex.display import markup
from delex.edits.interface import Replacement
from delex.edits.name_swaps import Swap

_UNSTABLE = "<br>A harmless edit changes this verdict too."
_AROUND = 250  # characters that are shown on each side of a change
_MOST_CHANGES = 8  # that are shown of one text


def fault(swap: Swap, rows: pd.DataFrame, is_rejected: bool = False) -> str:
    """A failed swap as HTML: its claim and evidence, and the verdicts in its rows of `SwapTest.faults`."""
    claim, evidence = map(_edited, swap.entity.texts, swap.entity.changes(swap.name, swap.sides))
    verdicts = "<br>".join(
        f"{escape(row['model'])}<br>{markup.label(row['before'])}&nbsp;{row['probability_before']:.0%} → "
        f"{markup.label(row['after'])}&nbsp;{row['probability_after']:.0%}"
        + (_UNSTABLE if swap.sides == "both" and row["control"] > 0 else "")
        for row in rows.to_dict("records")
    )
    html = markup.fields(
        [(f"claim, id {rows['id'].iloc[0]}", claim), ("evidence", evidence), ("verdict", verdicts)]
    )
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
    return "".join(parts) + escape(text[position:stop]) + (" […]" if stop < len(text) else "")
