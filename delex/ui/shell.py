"""What surrounds every page: set-up, navigation, the address, and errors that users can mend."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware

from delex.errors import DelexError, settings_spelt
from delex.nli.calls import process_working_for
from delex.render import markup
from delex.render.text import plain
from delex.ui import classroom, first_launch, progress
from delex.ui.setting_names import as_control
from delex.ui.state import browsers, visit
from delex.ui.state.calling import Unattended
from delex.ui.widgets import kept_work, model_choice, served_calls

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
    first_launch.stop_until_ready()
    visit.begin(page.url_path or "compare")
    model_choice.complete()
    visit.write_address()
    kept_work.show()
    try:
        with progress.keeping_a_place(), served_calls.after_a_click():
            page.run()
    except DelexError as error:
        st.error(plain(str(error)), icon=":material/error:")


async def _drop_expired_work() -> None:
    while True:
        await asyncio.sleep(_SWEEP_EVERY)
        browsers.STORE.expire()
