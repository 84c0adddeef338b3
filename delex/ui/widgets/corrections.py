"""Show the corrections that are in force, and let users add an entity that the recognizer missed."""

from collections.abc import Sequence

import streamlit as st

from delex.display.text import plain, shortened
from delex.language.tokens import AnnotatedPair
from delex.masking.corrections import Correction, spellings_of
from delex.masking.entities import broken_links
from delex.masking.masker import mask_pair
from delex.masking.policy import ENTITY_TYPES, OANER
from delex.ui.state import controls, links, visit

_DESCRIPTIONS = {
    "type": "{words} is of type {target}",
    "drop": "{words} is no entity",
    "link": "{words} is the same as “{target}”",
    "unlink": "{words} is an entity of its own",
    "show": "{words} is shown to the model",
}


def in_force() -> Sequence[Correction]:
    """Draw the pair's corrections, with a way to undo each or all, and return them. A page gets them only from here."""
    workspace = visit.workspace()
    corrections, place = workspace.pair.corrections, st.container()
    if workspace.lapsed:
        gone = "; ".join(map(_described, workspace.lapsed))
        lead = (
            "A correction was" if len(workspace.lapsed) == 1 else f"{len(workspace.lapsed)} corrections were"
        )
        place.info(plain(f"{lead} removed by your last change: {gone}."), icon=":material/info:")
    if not corrections:
        return corrections
    with place, st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown("**Your corrections:**", width="content")
        for index, each in enumerate(corrections):
            said = _described(each)
            st.button(
                plain(said),
                key=controls.key(f"undo {index} {said}"),
                help="Undo this correction",
                icon=":material/undo:",
                on_click=workspace.set_corrections,
                args=(corrections[:index] + corrections[index + 1 :],),
            )
        st.button("Clear all", type="tertiary", on_click=workspace.set_corrections, args=((),))
    return corrections


def add(pair: AnnotatedPair, correction: Correction) -> None:
    """Put a correction in force, and remove any earlier link that it breaks."""
    workspace = visit.workspace()
    earlier = workspace.pair.corrections
    broken = broken_links(pair, OANER, [*earlier, correction])
    workspace.set_corrections([*(each for each in earlier if each not in broken), correction])
    workspace.lapsed = tuple(each for each in earlier if each in broken)


def add_entity(pair: AnnotatedPair) -> None:
    """Draw the button and form that make an entity of words that have no tag."""
    workspace = visit.workspace()
    so_far = workspace.pair.corrections
    with st.popover(
        "Add a missed entity",
        icon=":material/add:",
        type="tertiary",
        key=controls.key(f"add {links.digest(so_far)}"),  # a new key closes it
    ):
        with st.form("add", border=False):
            typed = st.text_input("Words, as they stand in the pair").strip()
            type_ = st.selectbox("Type", ENTITY_TYPES)
            if not st.form_submit_button("Add", type="primary"):
                return
        spellings = spellings_of(typed, workspace.pair.texts) if typed else []
        if not spellings:
            st.warning("Type whole words that stand in the claim or the evidence.")
            return
        added = Correction("type", typed if typed in spellings else spellings[0], type_, "spelling")
        if mask_pair(pair, OANER, [*so_far, added]) == mask_pair(pair, OANER, so_far):
            st.warning("That changes nothing: these words have this type already, or you chose to show them.")
            return
        add(pair, added)
        st.rerun()


def _described(correction: Correction) -> str:
    words = f"“{shortened(correction.words)}”"
    if correction.scope == "mention" and correction.place:
        words = f"One {words} in the {links.SIDES[correction.place.side]}"
    elif correction.scope == "entity" and correction.place:
        words = f"{words}, with its other mentions,"
    return _DESCRIPTIONS[correction.action].format(words=words, target=shortened(correction.target))
