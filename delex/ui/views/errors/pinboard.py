"""The cases that a visitor has pinned. They last for the visit, unless saved to a file."""

from dataclasses import replace
from html import escape

import streamlit as st

from delex.analysis.errors import pins
from delex.analysis.errors.pins import Pin
from delex.errors import DelexError
from delex.render import markup
from delex.render.text import plain, shortened
from delex.ui.widgets import tables, uploads
from delex.ui.widgets.pair_input import open_button


def pinned() -> dict[tuple[str, ...], Pin]:
    board: dict[tuple[str, ...], Pin] = st.session_state.setdefault("pins", {})
    return board


def pin_form(new: Pin, place: str = "case") -> None:
    pin = pinned().get(new.key, new)
    key = f"{place} {hash((pin.key, pin.note, pin.category))}"

    def keep() -> None:
        category, note = (st.session_state[f"{name} {key}"].strip() for name in ("category", "note"))
        pinned()[pin.key] = replace(pin, category=category, note=note)

    def unpin() -> None:
        pinned().pop(pin.key, None)

    is_pinned = pin.key in pinned()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, value, width in (("category", pin.category, 220), ("note", pin.note, 440)):
            st.text_input(
                name.capitalize(),
                value,
                key=f"{name} {key}",
                width=width,
                on_change=keep if is_pinned else None,
                persist_state="session",
            )
        if is_pinned:
            st.button(
                "Unpin",
                key=f"unpin {key}",
                icon=":material/keep_off:",
                on_click=unpin,
            )
        else:
            st.button("Pin", key=f"pin {key}", icon=":material/keep:", type="primary", on_click=keep)


def show() -> None:
    listed = st.container()
    if source := uploads.new_file("Load saved cases. They join those above.", "cases"):
        try:
            st.session_state["pins"] = {
                p.key: p for p in pins.merged([*pinned().values()], pins.read_pins(source))
            }
        except DelexError as error:
            st.error(plain(str(error)))
    board = list(pinned().values())
    with listed:
        if not board:
            st.info("No case is pinned. Read one in full, and pin it there.")
            return
        st.download_button(
            "Save the cases",
            pins.to_json(board),
            "cases.json",
            icon=":material/save:",
            type="primary",
            on_click="ignore",
        )
        tables.footer(pins.table(board), f"Pinned cases: {len(board):,}")
        for pin in (board[place] for place in tables.page_of(len(board), "pins")):
            with st.container(border=True):
                verdicts = {"gold": pin.gold} | pin.predictions
                cells = [(f"{pin.corpus}, id {pin.id}", escape(shortened(pin.claim, 300)))]
                st.html(
                    markup.fields(
                        [*cells, *((name, markup.label(label)) for name, label in verdicts.items())]
                    )
                )
                pin_form(pin, "board")
                open_button(pin.pair, f"open pin {hash(pin.key)}")
