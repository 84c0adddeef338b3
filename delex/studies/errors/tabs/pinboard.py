"""The cases that a visitor has pinned. They last some hours, unless saved to a file."""

from functools import partial

import streamlit as st

from delex.corpora.io.sources import Source
from delex.display.text import counted
from delex.errors import DelexError
from delex.studies.errors.codebook import CodedCase
from delex.studies.errors.display import codes
from delex.studies.errors.pins import KeptCases, read_saved
from delex.ui.offers import offered
from delex.ui.state import controls, links, visit
from delex.ui.widgets import downloads, tables
from delex.ui.widgets.pair_input import open_link


def kept_cases() -> KeptCases:
    """The visitor's pins and codes."""
    return visit.workspace().kept.of(KeptCases)


def pin_form(case: CodedCase) -> None:
    """Draw a case's category and note, and the button that pins or unpins it."""
    kept, name = kept_cases(), links.digest(case.key)

    def note(field: str, text: str) -> None:
        kept.note(case, **{field: text})

    with st.container(horizontal=True, vertical_alignment="bottom"):
        for label, field, width in (("Category", "code", 220), ("Note", "note", 440)):
            state = controls.bound_text(
                f"{field} {name}", getattr(kept.noted(case), field), partial(note, field)
            )
            st.text_input(label, width=width, **state)
        if case.key in kept.pins:
            key = controls.key(f"unpin {name}")
            st.button("Unpin", key, icon=":material/keep_off:", on_click=partial(kept.unpin, case))
        else:
            key = controls.key(f"pin {name}")
            st.button("Pin", key, icon=":material/keep:", type="primary", on_click=partial(kept.pin, case))


def show() -> None:
    """Draw the pinned cases, with a way to save them and to load others."""
    kept, listed = kept_cases(), st.container()
    loader("cases")
    board = list(kept.pins.values())
    with listed:
        if not board:
            st.info(
                "You have not pinned a case yet. On the Cases tab, click “Read” beside a pair, and then “Pin”."
            )
            return
        save_button()
        tables.footer(codes.pins_table(board), f"Pinned cases: {len(board):,}")
        for pin in (board[place] for place in tables.page_of(len(board), "pins")):
            with st.container(border=True):
                st.html(codes.pinned(pin, title=offered().title))
                pin_form(pin)
                open_link(pin.pair)


def save_button() -> None:
    """Draw the button that saves the pins and the codes, in one file."""
    kept = kept_cases()
    cases = kept.to_save()
    downloads.button(
        "Save the cases",
        cases.to_json(),
        "cases.json",
        "cases",
        on_saved=partial(setattr, kept, "saved", cases),
        icon=":material/save:",
        type="primary",
    )


def loader(name: str) -> None:
    """Draw an uploader for a file of the visitor's own saved cases."""
    controls.upload("Load a file of saved cases, to add its pins and codes to yours", name, _load)


def _load(file: Source) -> None:
    if clashes := kept_cases().load(read_saved(file)):
        raise DelexError(
            f"{file.name} is loaded, but for {counted(clashes, 'case')} you already had another code, which stays. "
            "To see where they differ, load it as a second person's, under Coding."
        )
