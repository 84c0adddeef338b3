"""One browser tab's workspace, kept in Streamlit's session and in step with the address bar."""

import json
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast
from urllib.parse import urlencode

import streamlit as st
from cachetools import LRUCache
from streamlit.runtime.scriptrunner import get_script_run_ctx

from delex.ui.state import browsers, links
from delex.ui.state.calling import Visitor
from delex.ui.state.open_corpus import ResultCache
from delex.workspace import EXAMPLE_PAIRS, Query, Workspace

T = TypeVar("T")

_KEY = "visit"
_REMEMBERED = 40
_EXPIRED = (
    f"Your uploads, pinned cases and codes have expired: the server keeps them for {browsers.HOURS_KEPT} hours "
    "after your last action, or less when it is short of room. Load your files again."
)
_WITHHELD = (
    "This link holds no text, because its pair was too long or it was made after an upload. This browser does not "
    "have that text, so the page opens without it."
)


@dataclass
class DrawnWidget:
    """What the browser holds for a widget that is bound to the workspace."""

    value: object  # as it was drawn, or as the browser last reported it
    number: int  # how many widgets have stood in its place before


@dataclass(eq=False)
class Visit:
    """One browser tab's session: its workspace, and what only lasts until a reload."""

    workspace: Workspace
    token: str | None  # the browser's; None if it refuses cookies
    page: str = ""
    arrivals: int = 0  # by a link, the menu, Back or Forward
    address: Query | None = None  # what the address bar holds; None until an arrival has completed it
    completion: str = ""  # the script that did so
    notices: list[str] = field(default_factory=list)  # to show until the next arrival
    widgets: dict[str, DrawnWidget] = field(default_factory=dict)  # by page and name
    caller: Visitor = field(default_factory=Visitor)  # of served models
    started: Hashable = None  # the work that a button last started on this page
    extras: dict[str, Any] = field(default_factory=dict)  # what a page must hold on to between runs
    results: LRUCache[Hashable, Any] = field(default_factory=lambda: LRUCache(_REMEMBERED))


def current() -> Visit:
    """The visit that this run belongs to."""
    return cast(Visit, st.session_state[_KEY])


def workspace() -> Workspace:
    """The workspace that pages read and change."""
    return current().workspace


def begin(page: str) -> None:
    """Start a run. The address is read only on arrival: at any other time it may lag behind the visitor."""
    query = {name: st.query_params.get_all(name) for name in st.query_params}
    context = get_script_run_ctx()
    is_back = bool(context and context.is_history_navigation)
    has_expired = False
    if _KEY not in st.session_state:
        token = browsers.valid_token(st.context.cookies.get(browsers.COOKIE))
        kept, has_expired = browsers.STORE.open(token) if token else (None, False)
        st.session_state[_KEY] = Visit(Workspace(kept), token)
    if workspace().is_forgotten:
        _start_afresh()
    visit = current()
    if page == visit.page and not is_back:
        return
    visit.notices = [_EXPIRED] if has_expired else []
    if query or is_back or not visit.page:
        if not links.open_query(visit.workspace, page, query):
            visit.notices.append(_WITHHELD)
    else:  # by the menu, which sends no query
        visit.workspace.wanted = None
    if not visit.page:
        visit.workspace.previous = None
    visit.page, visit.address, visit.arrivals = page, None, visit.arrivals + 1


def write_address() -> None:
    """Put the workspace in the address bar.

    Once in a run. A change that the visitor made is one step of the browser's history.
    An arrival has made its step already, and Streamlit can only add another, so a script completes that one.
    """
    visit = current()
    query = links.query_of(visit.workspace, visit.page)
    if visit.address is None:
        address = json.dumps(f"?{urlencode(query, doseq=True)}")
        visit.completion = (
            f'<script>/* {visit.arrivals} */ history.replaceState({{}}, "", {address})</script>'
        )
    elif query != visit.address:
        st.query_params.from_dict(query)
        visit.completion = ""
    visit.address = query
    with st.container(key="address"):
        st.html(visit.completion or "<span></span>", unsafe_allow_javascript=True)


def keep_work() -> bool:
    """Keep the browser's work for some more hours. False if it will not outlast a reload."""
    visit = current()
    return visit.token is not None and browsers.STORE.keep(visit.token, visit.workspace.kept)


def _start_afresh() -> None:
    """Drop all the text that this tab holds, the pair included. Its page and its models stay."""
    visit = current()
    models, visit.workspace = visit.workspace.models, Workspace(visit.workspace.kept)
    visit.workspace.models, visit.notices = models, []
    visit.results.clear()
    visit.caller, visit.started = Visitor(), None
    visit.extras.clear()
    for drawn in visit.widgets.values():
        drawn.value = None
    visit.arrivals += 1  # so that uploaders start empty
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def stop_if_replaced(*_progress: object) -> None:
    """End this run if the visitor has since started another. It serves as the `Progress` of work that draws nothing.

    Streamlit looks for that whenever its session is read.
    """
    current()


def remembered(key: Hashable, compute: Callable[[], T]) -> T:
    """A result that is computed once for this tab, where no other visitor can reach it."""
    results = current().results
    if key not in results:
        results[key] = compute()
    return cast(T, results[key])


def has_started(key: Hashable, is_pressed: bool) -> bool:
    """Whether a button has started this work, and it has stopped at most to ask about a served model's calls."""
    visit = current()
    if is_pressed:
        visit.started = key
    return is_pressed or (visit.started == key and visit.caller.has_just_agreed)


def of_pair(key: Hashable, compute: Callable[[], T]) -> T:
    """Return a slow result for the current pair, computed once.

    An uncorrected example holds no visitor's text, so all share its results.
    """
    pair = workspace().pair
    keep = _example_results().get if pair in EXAMPLE_PAIRS else remembered
    return keep((pair, key), compute)


@st.cache_resource(show_spinner=False)
def _example_results() -> ResultCache:
    return ResultCache()
