"""Fetch the pretrained encoder in the background, and tell visitors which models speak meanwhile."""

from concurrent.futures import ThreadPoolExecutor

import streamlit as st

from delex.errors import DelexError
from delex.nli import pretrained
from delex.render.text import plain
from delex.ui.classroom import is_class

_LOOK_EVERY = 1  # seconds
_MEANWHILE = "The paper's small DA models are speaking"


class _Download:
    def __init__(self) -> None:
        self.share = 0.0
        self.folder = ThreadPoolExecutor(1).submit(pretrained.base_folder, self._report)

    def _report(self, _stage: str, done: int, total: int) -> None:
        self.share = min(done / max(total, 1), 1)


def is_ready() -> bool:
    try:
        return pretrained.find_base() is not None
    except DelexError:
        return False


def show() -> None:
    """Nothing, once the encoder is on this machine."""
    if is_ready():
        return
    if is_class():
        st.caption(
            f"{_MEANWHILE}. For the pretrained encoder, the teacher starts the app once without `--classroom`."
        )
    elif (download := _download()).folder.done() and (error := download.folder.exception()):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(f"{_MEANWHILE}. {plain(str(error))}", icon=":material/cloud_off:")
            st.button("Try again", on_click=_download.clear)
    else:
        _while_downloading(download)


@st.cache_resource(show_spinner=False)
def _download() -> _Download:
    return _Download()


@st.fragment(run_every=_LOOK_EVERY)
def _while_downloading(download: _Download) -> None:
    if download.folder.done():
        st.rerun()
    st.progress(
        download.share, f"{_MEANWHILE} while the pretrained encoder ({pretrained.BASE_SIZE}) downloads."
    )
