"""Let users correct the recognizer. Corrections live in the session and in the URL's `fix` values."""

import json
from contextlib import suppress
from dataclasses import astuple

import streamlit as st

from delex.errors import DelexError
from delex.language.tokens import AnnotatedPair
from delex.masking.entities import Action, Correction
from delex.masking.masked import MaskedPair
from delex.masking.masker import mask_pair
from delex.masking.policy import ENTITY_TYPES, OANER
from delex.render.text import plain, shortened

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
}


def current() -> list[Correction]:
    if "corrections" not in st.session_state:
        st.session_state["corrections"] = []
        for value in st.query_params.get_all("fix"):
            with suppress(ValueError, TypeError, DelexError):  # a link that was cut or edited
                st.session_state["corrections"].append(Correction(*map(str, json.loads(value))))  # type: ignore[arg-type]
    corrections: list[Correction] = st.session_state["corrections"]
    written = [json.dumps(astuple(each), ensure_ascii=False) for each in corrections]
    if written != st.query_params.get_all("fix"):
        st.query_params["fix"] = written
    return corrections


def clear() -> None:
    st.session_state["corrections"] = []


def editor(pair: AnnotatedPair, masked: MaskedPair) -> None:
    """`masked` is the pair under OA-NER, with the corrections so far."""
    corrections = current()
    tags = {
        text.words(span): str(span.tag) for text in (masked.claim, masked.evidence) for span in text.spans
    }
    with st.expander("Correct the entities", icon=":material/edit:", key="correcting"):
        action = st.segmented_control(
            "Correction", list(_ACTIONS), default="Retype", required=True, label_visibility="collapsed"
        )
        with st.form("correction", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            words, target = _fields(action, tags)
            submitted = st.form_submit_button("Apply", type="primary")
        if submitted:
            try:
                new = Correction(_ACTIONS[action], words.strip(), target)
                if mask_pair(pair, OANER, [*corrections, new]) == masked:
                    raise DelexError(
                        "That changes nothing. Check that the words stand in the pair as you typed them."
                    )
            except DelexError as error:
                st.warning(plain(str(error)))
            else:
                corrections.append(new)
                st.rerun()
        for index, each in enumerate(corrections):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(_DESCRIPTIONS[each.action].format(words=each.words, target=each.target))
                st.button(
                    "Undo",
                    key=f"undo{index}",
                    type="tertiary",
                    icon=":material/undo:",
                    on_click=corrections.__delitem__,
                    args=(index,),
                )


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
