"""What surrounds every page: set-up, navigation, the address, the line on a browser's kept work, and errors that users can mend."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware

from delex.display import markup
from delex.display.text import plain, shortened
from delex.errors import DelexError, settings_spelt
from delex.nli.prompting.calls import process_working_for
from delex.ui import classroom, first_launch, progress, served_calls
from delex.ui.setting_names import as_control
from delex.ui.state import browsers, controls, visit
from delex.ui.state.calling import Unattended
from delex.ui.widgets import model_choice

MIDDLEWARE = [Middleware(classroom.LoopbackNamesOnly), Middleware(browsers.BrowserCookie)]

_SWEEP_EVERY = 60  # seconds


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    MultiPartParser.spool_max_size = sys.maxsize  # or an upload over 1 MB passes through a temporary file
    sweeping = asyncio.create_task(_drop_expired_work())
    with process_working_for(Unattended()):
        yield
    sweeping.cancel()


@settings_spelt(as_control)
def run(pages: dict[str, list[Any]]) -> None:
    """Run the page that the visitor has chosen. `pages` are by section of the menu."""
    st.set_page_config(page_icon="🏷️", layout="wide")  # a Material icon would be fetched from the web
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · Delex Explorer")
    st.html(markup.STYLE_SHEET)
    st.html(Path(__file__).with_name("shell.css"))
    first_launch.stop_until_ready()
    visit.begin(page.url_path or "compare")
    model_choice.complete()
    visit.write_address()
    _show_kept_work()
    try:
        with progress.keeping_a_place(), served_calls.after_a_click():
            page.run()
    except DelexError as error:
        st.error(plain(str(error)), icon=":material/error:")


def _show_kept_work() -> None:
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
            for things, count in (each for study in kept.studies for each in study.unsaved().items()):
                if count:
                    st.badge(f"Unsaved {things}: {count:,}", color="orange")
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


async def _drop_expired_work() -> None:
    while True:
        await asyncio.sleep(_SWEEP_EVERY)
        browsers.STORE.expire()
