"""Let users correct the recognizer, and show the corrections that are in force."""

from collections.abc import Sequence

import streamlit as st

from delex.errors import DelexError
from delex.language.tokens import AnnotatedPair
from delex.masking.corrections import Action, Correction
from delex.masking.masked import MaskedPair
from delex.masking.masker import mask_pair
from delex.masking.policy import ENTITY_TYPES, OANER
from delex.render.text import plain, shortened
from delex.ui.state import controls, visit

_ACTIONS: dict[str, Action] = {
    "Retype": "type",
    "Add": "type",
    "Drop": "drop",
    "Link": "link",
    "Unlink": "unlink",
}
_DESCRIPTIONS = {
    "type": "“{words}” is of type {target}",
    "drop": "“{words}” is no entity",
    "link": "“{words}” is the same as “{target}”",
    "unlink": "“{words}” is an entity of its own",
    "show": "“{words}” is shown to the model",
}


def in_force() -> Sequence[Correction]:
    """Shows the pair's corrections, with a way to undo each or all. A page gets them only from here."""
    workspace = visit.workspace()
    corrections, place = workspace.pair.corrections, st.container()
    if workspace.lapsed:
        gone = "; ".join(map(_described, workspace.lapsed))
        lead = (
            "A correction was" if len(workspace.lapsed) == 1 else f"{len(workspace.lapsed)} corrections were"
        )
        place.info(
            plain(f"{lead} removed, because the edit took away the words: {gone}."), icon=":material/info:"
        )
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


def _described(correction: Correction) -> str:
    words, target = shortened(correction.words), shortened(correction.target)
    return _DESCRIPTIONS[correction.action].format(words=words, target=target)


def editor(pair: AnnotatedPair, masked: MaskedPair) -> None:
    """Draw the form that adds a correction. `masked` is the pair under OA-NER, with those so far."""
    workspace = visit.workspace()
    tags = {
        text.words(span): str(span.tag) for text in (masked.claim, masked.evidence) for span in text.spans
    }
    with st.expander("Correct the entities", icon=":material/edit:", key=controls.key("correcting")):
        action = st.segmented_control(
            "Correction", list(_ACTIONS), default="Retype", required=True, label_visibility="collapsed"
        )
        with st.form("correction", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            words, target = _fields(action, tags)
            submitted = st.form_submit_button("Apply", type="primary")
        if not submitted:
            return
        try:
            corrections = [*workspace.pair.corrections, Correction(_ACTIONS[action], words.strip(), target)]
            if mask_pair(pair, OANER, corrections) == masked:
                raise DelexError(
                    "That changes nothing. Check that the words stand in the pair as you typed them."
                )
        except DelexError as error:
            st.warning(plain(str(error)))
        else:
            workspace.set_corrections(corrections)
            st.rerun()


def _fields(action: str, tags: dict[str, str]) -> tuple[str, str]:
    def entity(label: str, index: int = 0) -> str:
        chosen = st.selectbox(
            label, list(tags), min(index, max(len(tags) - 1, 0)), lambda w: f"{shortened(w)} ({tags[w]})"
        )
        return chosen or ""

    words = st.text_input("Words, as they stand in the pair") if action == "Add" else entity("Entity")
    if action in ("Retype", "Add"):
        return words, st.selectbox("Type", ENTITY_TYPES)
    return words, entity("is the same as", 1) if action == "Link" else ""
