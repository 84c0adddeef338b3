"""The box for a visitor's own names, which two tabs share."""

from typing import NamedTuple

import streamlit as st

from delex.edits.swappable import split_names
from delex.masking.policy import ENTITY_TYPES
from delex.studies.swaps.wording import a_kind
from delex.ui.state import controls


class OwnNames(NamedTuple):
    """The names that a visitor typed, and the type of entity that they replace."""

    names: list[str]
    type: str

    def of_type(self, type_: str) -> list[str]:
        """The names if they are of this type. Otherwise there are none, and a note says why."""
        note = st.empty()
        if self.names and type_ != self.type:
            note.info(
                f"Each of your names is that of {a_kind(self.type)}, so none replaces {a_kind(type_)}. "
                "To use them here, change “Kind of your names”."
            )
        return self.names if type_ == self.type else []


def ask() -> OwnNames:
    """Draw the box, and once it holds a name the choice of their type."""
    names, place = split_names(controls.text("Your own names, separated by commas", "names")), st.empty()
    if not names:
        return OwnNames([], ENTITY_TYPES[0])
    with place:
        return OwnNames(names, controls.one_of(st.selectbox, "Kind of your names", ENTITY_TYPES, "type"))
