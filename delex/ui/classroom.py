"""Classroom mode: decide whether the app serves other machines, and keep their work within bounds."""

import ipaddress
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit import net_util

from delex.language.annotation_cache import LatestStore, MemoryStore, Store
from delex.language.bulk import Work
from delex.language.workers import shared_worker

_SETTING = "DELEX_APP_CLASSROOM"
_FROM_A_PROXY = ("Forwarded", "X-Forwarded-For", "X-Real-IP")
_PAIRS_AT_ONCE = 4000
_ANNOTATION_BYTES = 30 * 10**6  # for each upload
_WRONG_HOST = (
    "This app serves only its own machine, so open it at localhost or 127.0.0.1. To serve it under another name, "
    f"as behind a proxy, start it with `delex app --classroom`, or set {_SETTING}=1."
)


def open_to_class(flags: Sequence[str]) -> list[str]:
    """Switch to classroom mode, and return Streamlit's flags for it, unless the user's `flags` name an address.

    Given its own address, Streamlit does not look up the outside one.
    """
    os.environ[_SETTING] = "1"
    if any(flag.startswith("--server.address") for flag in flags):
        return []
    return [
        "--server.address",
        "0.0.0.0",
        "--browser.serverAddress",
        net_util.get_internal_ip() or "localhost",
    ]


def is_class() -> bool:
    """Whether the app was started with --classroom, listens beyond loopback, or was reached from elsewhere."""
    return (
        _serves_others()
        or not _is_loopback(st.context.ip_address or "localhost")
        or any(header in st.context.headers for header in _FROM_A_PROXY)
    )


@dataclass
class LoopbackNamesOnly:
    """Middleware by which an app on loopback refuses requests and websockets that are addressed to another host.

    A web page can point its own domain at 127.0.0.1, and would then use the app as its visitor does. Only the
    Host header tells the two apart. Such a page can also send a proxy's headers, so those count for nothing here.
    """

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _serves_others() or _is_own(Headers(scope=scope).get("host", "")):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse(_WRONG_HOST, 403)(scope, receive, send)


@contextmanager
def out_of_the_way(work: Work) -> Iterator[Work]:
    """Move work on a corpus to another process, a few thousand pairs at a time, in a classroom.

    A class's typed pairs need all of the server's process, so corpora take turns in another.
    """
    if not is_class():
        yield work
        return
    with shared_worker() as worker:
        yield replace(work, executor=worker, tasks_ahead=2, pairs_at_once=_PAIRS_AT_ONCE)


def memory_store() -> Store:
    """The cache in memory for an upload's annotations. In a classroom, it keeps only the latest."""
    return LatestStore(_ANNOTATION_BYTES) if is_class() else MemoryStore()


def _serves_others() -> bool:
    return bool(os.environ.get(_SETTING)) or not _is_loopback(st.get_option("server.address"))


def _is_own(host: str) -> bool:
    """Whether a Host header names this machine, or a host that the user has given in Streamlit's settings."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return False
    named = "*.localhost", st.get_option("browser.serverAddress"), *st.get_option("server.allowedHosts")
    return _is_loopback(name) or any(fnmatchcase(name, pattern.lower()) for pattern in named)


def _is_loopback(address: str | None) -> bool:
    """Whether an address is this machine's loopback. To Streamlit, no address means every interface."""
    with suppress(ValueError):
        return ipaddress.ip_address(str(address)).is_loopback
    return address == "localhost"
