"""The claim and evidence boxes, and the examples that fill them. Every page shares the one pair."""

from collections.abc import Iterable
from functools import partial

import streamlit as st

from delex.corpora.examples import EXAMPLES, Example
from delex.corpora.pairs import Pair
from delex.language.annotation import annotate
from delex.language.tokens import AnnotatedPair
from delex.masking.corrections import Correction
from delex.masking.policy import Policy
from delex.ui.state import controls, links, visit
from delex.workspace import TypedPair


def example() -> Example | None:
    """The example that the boxes hold, if any."""
    pair = visit.workspace().pair
    return next((each for each in EXAMPLES if (each.claim, each.evidence) == pair.texts), None)


def typed_pair(policies: Iterable[Policy] = ()) -> AnnotatedPair:
    """Draw the list of examples and the two boxes in one row, and return their pair, annotated.

    Stops the page, with a note, while a box is empty. `policies` are those that will mask the pair.
    """
    workspace = visit.workspace()
    pair, examples, now = workspace.pair, {each.title: each for each in EXAMPLES}, example()
    edited: set[str] = set()  # since these boxes were drawn

    def edit(side: str, text: str) -> None:
        workspace.edit(at_once=bool(edited), **{side: text})
        edited.add(side)

    def fill(title: str | None) -> None:
        if title:
            workspace.set_pair(TypedPair(examples[title].claim, examples[title].evidence))

    picker, *columns = st.container(key="pair").columns([3, 4, 6])
    state = controls.bound("example", now.title if now else None, fill)
    picker.selectbox("Example", list(examples), placeholder="Your own pair", **state)
    for side, column in zip(links.SIDES, columns, strict=True):
        state = controls.bound_text(side, getattr(pair, side), partial(edit, side))
        column.text_area(side.capitalize(), height="content", **state)
    if workspace.kept.has_uploaded:
        st.caption(
            "Since you uploaded a file, the page's address brings this pair back only in this browser."
        )
    elif not links.fits(pair.texts):
        st.caption(
            "This pair is too long to share in a link. The page's address brings it back only in this browser."
        )
    if empty := [side for side in links.SIDES if not getattr(pair, side).strip()]:
        st.info(f"Type the {' and the '.join(empty)}, then press Ctrl+Enter. Or pick an example.")
        st.stop()
    return annotated(pair, policies)


def annotated(typed: TypedPair, policies: Iterable[Policy] = ()) -> AnnotatedPair:
    """A typed pair's annotation, made once for this tab."""
    pair = Pair(typed.claim, typed.evidence)
    recognizers = frozenset(policy.recognizer for policy in policies) - {""}
    return visit.remembered((pair, recognizers), lambda: annotate(pair.claim, pair.evidence, recognizers))


def open_link(pair: Pair, corrections: Iterable[Correction] = ()) -> None:
    """Draw a link that opens this pair on Compare, with these corrections."""
    controls.page_link(
        "compare", "Open in Compare", pair=TypedPair(pair.claim, pair.evidence, tuple(corrections))
    )
