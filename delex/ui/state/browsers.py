"""Keep each browser's work in the server's memory, for some hours and within a bound. A cookie names it."""

import re
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from cachetools import LRUCache, TTLCache
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import Response

from delex.workspace import KeptWork

COOKIE = "delex_browser"
HOURS_KEPT = 8  # since the browser's last action
MOST_BYTES = 2 * 10**9  # for all browsers together; the one that was idle longest goes first

_TOKEN = re.compile(r"[0-9a-f]{64}")
_LEAST_BYTES = 500_000  # what any browser counts for, so that their number is bounded too
_COOKIE_SECONDS = 30 * 24 * 3600  # it outlives the work, so that a visitor can be told of the loss


def valid_token(value: object) -> str | None:
    """A cookie's value, if it has the form of a token."""
    return value if isinstance(value, str) and _TOKEN.fullmatch(value) else None


class BrowserCookie(BaseHTTPMiddleware):
    """Middleware that gives a browser a random token when it loads a page.

    Scripts cannot read it, and no link holds it.
    """

    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        response = await call_next(request)
        if "text/html" in request.headers.get("accept", ""):
            token = valid_token(request.cookies.get(COOKIE)) or secrets.token_hex(32)
            is_https = request.url.scheme == "https"
            response.set_cookie(
                COOKIE, token, _COOKIE_SECONDS, secure=is_https, httponly=True, samesite="lax"
            )
        return response


class WorkStore:
    """Each browser's work, by its token."""

    def __init__(self, most_bytes: int = MOST_BYTES, timer: Callable[[], float] = time.time) -> None:
        self._lock = threading.Lock()
        self._work = TTLCache[str, KeptWork](
            most_bytes, HOURS_KEPT * 3600, timer, lambda work: _LEAST_BYTES + work.size
        )
        self._had_work = LRUCache[str, bool](10_000)

    def open(self, token: str) -> tuple[KeptWork, bool]:
        """The browser's work, and whether it had some that has expired."""
        with self._lock:
            if (work := self._work.get(token)) is not None:
                return work, False
            work = self._work[token] = KeptWork()
            return work, self._had_work.pop(token, False)

    def keep(self, token: str, work: KeptWork) -> bool:
        """Store a browser's work and restart the time until it expires. Returns False if it is too large to keep."""
        with self._lock:
            self._had_work[token] = bool(work.contents)
            self._work.pop(token, None)
            with suppress(ValueError):
                self._work[token] = work
            return token in self._work

    def expire(self) -> None:
        with self._lock:
            self._work.expire()


STORE = WorkStore()
