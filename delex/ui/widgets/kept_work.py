"""The line above every page that says what the server keeps for this browser, with a way to forget it."""

import streamlit as st

from delex.render.text import plain, shortened
from delex.ui.state import browsers, controls, visit


def show() -> None:
    """Draw the visit's notices and the list of what is kept, and keep that for some more hours."""
    kept, is_kept = visit.workspace().kept, visit.keep_work()
    with st.container(key="kept"):
        for notice in visit.current().notices:
            st.warning(plain(notice), icon=":material/warning:")
        if not kept.contents:
            return
        lead = "Kept for this browser" if is_kept else "Kept only until you reload"
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="right"):
            st.caption(f"{lead}: {plain(', '.join(map(shortened, kept.contents)))}.", width="content")
            if kept.unsaved_pins:
                st.badge(f"Unsaved pins: {kept.unsaved_pins:,}", color="orange")
            if kept.unsaved_codes:
                st.badge(f"Unsaved codes: {kept.unsaved_codes:,}", color="orange")
            with st.popover("Forget", icon=":material/delete:", type="tertiary"):
                st.write(
                    f"The server keeps your work in memory, never on disk, for {browsers.HOURS_KEPT} hours after "
                    "your last action. A cookie ties it to this browser, and no link gives it away. "
                    "Forgetting it also clears the pair and the settings, in every tab. "
                    "To keep pins and codes for longer, save them on the Errors page, under Pinned or Coding."
                )
                if not is_kept:
                    st.write("Yours is too large for that, or this browser refuses the cookie.")
                st.button(
                    "Forget it all now", key=controls.key("forget"), type="primary", on_click=kept.forget
                )
