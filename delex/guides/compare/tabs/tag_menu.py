"""The menu that a tag opens on Compare, with its name's labels in training and the ways to correct it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import streamlit as st

from delex.corpora.corpus import corpus_title, whole_name
from delex.display.colours import label_colour
from delex.language.tokens import AnnotatedPair
from delex.masking.masked import MaskedPair
from delex.masking.policy import ENTITY_TYPES
from delex.studies.bias.training_counts import labels_of
from delex.terms.counts import Counts
from delex.ui.state import controls, links, visit
from delex.ui.widgets import corrections

_MENU = st.components.v2.component(
    "tag_menu",
    html='<div popover tabindex="-1" role="dialog" aria-label="Correct this tag"></div>',
    css=Path(__file__).with_suffix(".css").read_text("utf-8"),
    js=Path(__file__).with_suffix(".js").read_text("utf-8"),
)


def attach(pair: AnnotatedPair, maskings: Iterable[MaskedPair], counts: Counts | None) -> None:
    """Give the menu to each tag that `markup.masked_pair` drew with `has_menu`.

    Args:
        maskings: The current pair under each masking on the page. The first says where mentions begin and end.
        counts: Those of the models' training data, from which the menu shows how a name was labelled.
    """
    workspace = visit.workspace()
    texts = workspace.pair.texts

    def correct(fields: list[Any]) -> None:
        if workspace.pair.texts == texts:  # or an edit has moved the mention since the menu opened
            corrections.add(pair, links.correction_from(fields))

    data: dict[str, object] = {
        "pair": links.digest(workspace.pair),
        "types": ENTITY_TYPES,
        "mentions": _mentions(maskings, counts),
    }
    if counts:
        data["training"] = {
            "title": corpus_title(whole_name(counts.corpus)),
            "labels": [(label, label_colour(label), share) for label, share in counts.prior.items()],
        }
    _MENU(data=data, width="content", **controls.on_event("tag menu", "chosen", correct))


def _mentions(maskings: Iterable[MaskedPair], counts: Counts | None) -> list[dict[str, object]]:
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
    if counts:
        named = [(each, str(each["words"])) for each in mentions if each["type"]]
        for (mention, _), pairs in zip(named, labels_of(counts, [words for _, words in named]), strict=True):
            mention["pairs"] = list(pairs.values())
    return mentions
