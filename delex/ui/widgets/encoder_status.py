"""Fetch the pretrained encoder in the background, and tell visitors which models speak meanwhile."""

from threading import Thread

import streamlit as st

from delex.errors import DelexError
from delex.nli import pretrained
from delex.render.text import plain
from delex.ui.classroom import is_class
from delex.ui.offers import ENCODER_MODELS, has_encoder
from delex.ui.state import visit
from delex.ui.widgets import model_choice

_LOOK_EVERY = 1  # seconds
_MEANWHILE = "The small DA models are answering"


class _Download(Thread):
    """The encoder's download. Its thread is a daemon, so that Ctrl+C stops the app without waiting for it."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.share, self.problem = 0.0, ""
        self.start()

    def run(self) -> None:
        try:
            pretrained.base_folder(self._report)
        except DelexError as error:
            self.problem = str(error)

    def _report(self, _stage: str, done: int, total: int) -> None:
        self.share = min(done / max(total, 1), 1)


def show() -> None:
    """Say why the encoder is absent, or that it has arrived. Nothing is drawn if it was there from the start."""
    with st.container():
        if has_encoder():
            _offer_switch()
        else:
            visit.current().awaits_encoder = True
            _say_why_absent()


def _offer_switch() -> None:
    tab = visit.current()
    if tab.workspace.models[0] in ENCODER_MODELS:
        tab.awaits_encoder = False
    if tab.awaits_encoder:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.success("The pretrained encoder is ready.", icon=":material/check:")
            st.button(
                "Switch to its models", type="primary", on_click=model_choice.use, args=(ENCODER_MODELS,)
            )
            st.button("Not now", on_click=setattr, args=(tab, "awaits_encoder", False))


def _say_why_absent() -> None:
    if is_class():
        st.caption(
            f"{_MEANWHILE}. For the pretrained encoder, whoever runs the app fetches it with `delex data prepare`."
        )
    elif (download := _download()).problem:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(f"{_MEANWHILE}. {plain(download.problem)}", icon=":material/cloud_off:")
            st.button("Try again", on_click=_download.clear)
    else:
        _while_downloading(download)


@st.cache_resource(show_spinner=False)
def _download() -> _Download:
    return _Download()


@st.fragment(run_every=_LOOK_EVERY)
def _while_downloading(download: _Download) -> None:
    if not download.is_alive():
        st.rerun()
    st.progress(
        download.share, f"{_MEANWHILE} while the pretrained encoder ({pretrained.BASE_SIZE}) downloads."
    )
