"""The masking dial, and the finer controls that it sets."""

from typing import Any

import streamlit as st

from delex.masking.policy import DEEPEST, ENTITY_TYPES, OANER, Policy
from delex.masking.term_lists import TermList, read_terms
from delex.results.recipes import DIAL
from delex.ui.widgets.uploads import new_file

_PARTS = ("type", "side", "number")
_LIFTS: dict[str, tuple[Any, int]] = {
    "not at all": ("none", 0),
    **{f"depth {depth}": ("hypernym", depth) for depth in range(DEEPEST, -1, -1)},
    "supersense": ("supersense", 0),
}


def choose() -> tuple[Policy, str | None]:
    """The policy, and its setting on the dial if it has one."""
    title = st.select_slider(
        "What is masked",
        list(DIAL),
        next(title for title in DIAL if DIAL[title] == OANER),
        key="dial",
        bind="query-params",
        persist_state="session",
    )
    if st.session_state.get("dialled") != title:
        _set_controls(title)
    with st.expander("Set each part yourself", icon=":material/tune:"):
        types = st.pills(
            "Entity types", ENTITY_TYPES, selection_mode="multi", key="types", persist_state="session"
        )
        kept = st.pills(
            "Tags keep their", _PARTS, selection_mode="multi", key="kept", persist_state="session"
        )
        lifted = st.select_slider(
            "Nouns and verbs are lifted",
            list(_LIFTS),
            key="lifted",
            persist_state="session",
            help="To the WordNet hypernym this many steps below the root, or to the supersense.",
        )
        medical = st.toggle("Mask diseases, drugs and body parts", key="medical", persist_state="session")
        if source := new_file("Your own terms: two columns, term and type", "terms"):
            st.session_state["terms"] = TermList(own=read_terms(source)).own
        if own := st.session_state.get("terms", ()):
            st.button(f"Stop using your {len(own):,} terms", on_click=st.session_state.pop, args=("terms",))
    keeps_type, keeps_side, keeps_number = (part in kept for part in _PARTS)
    policy = Policy(
        "custom", tuple(types), *_LIFTS[lifted], keeps_type, keeps_side, keeps_number, TermList(medical, own)
    )
    return next(((each, name) for name, each in DIAL.items() if each.is_like(policy)), (policy, None))


def _set_controls(title: str) -> None:
    policy = DIAL[title]
    flags = policy.keeps_type, policy.keeps_side, policy.keeps_number
    st.session_state.update(
        dialled=title,
        types=list(policy.entity_types),
        kept=[part for part, flag in zip(_PARTS, flags, strict=True) if flag],
        lifted=next(name for name, lift in _LIFTS.items() if lift == (policy.lift, policy.depth)),
        medical=False,
    )
