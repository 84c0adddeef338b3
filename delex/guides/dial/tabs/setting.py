"""The masking dial, and the finer controls that it sets."""

from typing import Any

import streamlit as st

from delex.corpora.io.sources import Source
from delex.display.text import counted
from delex.guides.dial import masking_sweep
from delex.guides.dial.wording import ENTITY_TITLES, STOP_LABELS, TAG_PARTS, shown_by_tags
from delex.masking.policy import DEEPEST, ENTITY_TYPES, LEX, PSEUDONYMS, Policy
from delex.masking.term_lists import TermList, read_terms
from delex.shipped.recipes import DIAL
from delex.ui.state import controls, visit

_CUSTOM = "Your own setting"
# Pseudonyms need no training, so the sweep has no model for them.
_STOPS = {"nothing": LEX, PSEUDONYMS.name: PSEUDONYMS} | DIAL
# The settings that depart from the dial's stop.
_FINER = ("types", "pseudonyms", "kept", "lifted", "medical", "own")
_LIFTS: dict[str, tuple[Any, int]] = {
    "not at all": ("none", 0),
    **{f"depth {depth}": ("hypernym", depth) for depth in range(DEEPEST, -1, -1)},
    "supersense": ("supersense", 0),
}


def choose() -> Policy:
    """Draw the dial, and return its policy. A setting of the visitor's own takes its place among the stops."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        dial = st.container(width="content")
        with (
            st.popover("Each part", icon=":material/tune:", key=controls.key("parts")),
            st.container(width=520),
        ):
            policy = masking_sweep.named(_each_part(_STOPS[controls.chosen("dial", _STOPS, "OA-NER")]))
    stop = next((name for name, each in _STOPS.items() if each.is_like(policy)), _CUSTOM)
    stops = _STOPS | {stop: policy}
    dial.segmented_control(
        "What is masked",
        sorted(stops, key=lambda name: _amount(stops[name])),
        format_func=lambda each: STOP_LABELS.get(each, each),
        required=True,
        **controls.bound("dial", stop, _turn),
    )
    return policy


def _amount(policy: Policy) -> tuple[object, ...]:
    """How much a policy hides, to sort by: first of nouns and verbs, then of kinds of thing, and then within a tag."""
    if policy.masks_nothing:
        return ()
    lifted = list(_LIFTS.values()).index((policy.lift, policy.depth))
    kinds = len(policy.entity_types), bool(policy.terms), not policy.pseudonyms
    return lifted, *kinds, not policy.keeps_number, not policy.keeps_type, not policy.keeps_side


def _turn(stop: str) -> None:
    if stop in _STOPS:
        controls.put("dial", stop)
        for name in _FINER:
            controls.put(name)


def _each_part(start: Policy) -> Policy:
    types = controls.some_of(
        st.pills,
        "Things to mask",
        ENTITY_TYPES,
        "types",
        start.entity_types,
        format_func=ENTITY_TITLES.__getitem__,
    )
    pseudonyms = controls.toggle(
        "Names become pseudonyms",
        "pseudonyms",
        start.pseudonyms,
        help="The chosen kinds of name become invented names, and not tags. Dates and numbers can only become tags.",
    )
    kept = controls.some_of(
        st.pills,
        "A tag shows",
        TAG_PARTS,
        "kept",
        shown_by_tags(start),
        format_func=TAG_PARTS.__getitem__,
        help="The tag person-c1 has all three: “person”, “c” for the claim, and 1.",
    )
    lifted = controls.one_of(
        st.select_slider,
        "What happens to nouns and verbs",
        _LIFTS,
        "lifted",
        next(name for name, lift in _LIFTS.items() if lift == (start.lift, start.depth)),
        _lift_title,
        help="The WordNet dictionary orders words from broad to narrow, as in animal, dog, poodle. Level 0 is the "
        "broadest, so the further right you go, the more meaning is lost. A supersense is one of a few dozen classes.",
    )
    terms = TermList(controls.toggle("Mask diseases, drugs and body parts", "medical"), _own_terms())
    keeps: dict[str, Any] = {f"keeps_{part}": part in kept for part in TAG_PARTS}
    return Policy("custom", tuple(types), *_LIFTS[lifted], terms=terms, pseudonyms=pseudonyms, **keeps)


def _lift_title(name: str) -> str:
    lift, depth = _LIFTS[name]
    titles = {"none": "They stay", "supersense": "They become their class (supersense)"}
    return titles.get(lift, f"They become a broader word, of level {depth}")


def _own_terms() -> tuple[tuple[str, str], ...]:
    kept = visit.workspace().kept

    def take(source: Source) -> None:
        kept.terms = TermList(own=read_terms(source)).own
        controls.put("own", True)

    def remove() -> None:
        kept.terms = ()
        controls.put("own")

    controls.upload(
        "Your own terms to mask: a file with each term in one column, and its kind in another", "terms", take
    )
    if not kept.terms:
        if controls.get("own"):
            st.info("This setting also had a list of terms, which a link does not hold. Upload it again.")
        return ()
    with st.container(horizontal=True, vertical_alignment="center"):
        is_on = controls.toggle(f"Mask your {counted(len(kept.terms), 'term')}", "own")
        st.button("Remove the list", on_click=remove)
    return kept.terms if is_on else ()
