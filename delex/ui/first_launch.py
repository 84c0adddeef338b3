"""Fetch spaCy's pipeline and the encoder behind one progress bar, before any page opens."""

from threading import Thread

import streamlit as st

from delex.display.text import plain
from delex.errors import DelexError
from delex.language.encoder import pretrained
from delex.language.pipeline import find_pipeline, pipeline_folder
from delex.ui.progress import progress_bar

_LOOK_EVERY = 0.25  # seconds


class _Download(Thread):
    """The download that all visitors wait for. A reload does not interrupt it, and Ctrl+C need not wait for it."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.stage, self.done, self.total = "Connecting", 0, 0
        self.error: Exception | None = None
        self.start()

    def run(self) -> None:
        try:
            pipeline_folder(self._report)
            pretrained.base_folder(self._report)
        except Exception as error:  # the page that waits raises it
            self.error = error

    def _report(self, stage: str, done: int, total: int) -> None:
        self.stage, self.done, self.total = stage, done, total


def stop_until_ready() -> None:
    """Return if this machine has both downloads. If not, draw their progress or their failure in place of a page."""
    try:
        if find_pipeline() and pretrained.find_base():
            return
    except DelexError as error:
        st.error(plain(str(error)), icon=":material/error:")
        st.stop()
    download = _download()
    st.title("Getting Delex Explorer ready", anchor=False)
    st.write(
        f"The app needs spaCy's English pipeline (30 MB) and a pretrained encoder ({pretrained.BASE_SIZE}). "
        "It fetches them once, and then opens. After that it works offline."
    )
    place = st.empty()  # for the bar or the failure, so that a new try replaces the last one
    with progress_bar(place) as progress:
        while download.is_alive():
            progress(download.stage, download.done, download.total)
            download.join(_LOOK_EVERY)
    _download.clear()
    if not download.error:
        st.rerun()
    if not isinstance(download.error, DelexError):
        raise download.error
    with place.container():
        st.error(plain(str(download.error)), icon=":material/cloud_off:")
        st.button("Try again", type="primary")
    st.stop()


@st.cache_resource(show_spinner=False)
def _download() -> _Download:
    return _Download()
