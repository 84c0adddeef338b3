"""The menu that a tag opens on Compare, to show its words to the model or to correct its entity."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import streamlit as st

from delex.masking.masked import MaskedPair
from delex.masking.policy import ENTITY_TYPES
from delex.ui.state import controls, links, visit

_MENU = st.components.v2.component(
    "tag_menu",
    html='<div popover role="dialog" aria-label="Correct this tag"></div>',
    css=Path(__file__).with_suffix(".css").read_text("utf-8"),
    js=Path(__file__).with_suffix(".js").read_text("utf-8"),
)


def attach(maskings: Iterable[MaskedPair]) -> None:
    """Give the menu to each tag that `markup.masked_pair` drew with `has_menu`.

    Args:
        maskings: The current pair under each masking on the page. The first says where mentions begin and end.
    """
    workspace = visit.workspace()
    texts = workspace.pair.texts

    def correct(fields: list[Any]) -> None:
        if workspace.pair.texts == texts:  # or an edit has moved the mention since the menu opened
            workspace.set_corrections([*workspace.pair.corrections, links.correction_from(fields)])

    data = {"pair": links.digest(workspace.pair), "types": ENTITY_TYPES, "mentions": _mentions(maskings)}
    _MENU(data=data, width="content", **controls.on_event("tag menu", "chosen", correct))


def _mentions(maskings: Iterable[MaskedPair]) -> list[dict[str, object]]:
    """The mentions that the tags stand for, as data for the menu.

    A tag inside an earlier masking's span is a part of that mention.
    """
    mentions: list[dict[str, object]] = []
    covered: tuple[set[int], set[int]] = set(), set()
    for number, masked in enumerate(maskings):
        for side, text in enumerate((masked.claim, masked.evidence)):
            for span in text.spans:
                if span.start not in covered[side]:
                    covered[side].update(range(span.start, span.end))
                    mentions.append(
                        {
                            "place": (side, span.start),
                            "end": span.end,
                            "words": text.words(span),
                            "tag": str(span.tag),
                            "type": span.entity_type,  # empty for a noun or verb
                            "entity": f"{number} {span.referent}",
                        }
                    )
    return mentions
