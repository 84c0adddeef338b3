"""Put one question to an OpenAI-compatible server, in a form that it accepts.

The key stays inside the client. No error of the client's is passed on, since it may quote a request's headers.
"""

import hashlib
import ipaddress
import json
import re
import threading
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from delex.errors import DelexError
from delex.nli.prompting.replies import Reply

ADDRESS, KEY = "OPENAI_BASE_URL", "OPENAI_API_KEY"
CALLS_AT_ONCE = 4  # to one server, from all threads together
RETRIES = 4
TIMEOUT = 120  # seconds for a short reply, and five times as long for one with room
ROOM = 8192  # tokens, for a model that thinks before it answers

# Each of these is left out once a server has refused it by name.
_WISHES = {"logprobs": {"logprobs": True, "top_logprobs": 5}, "temperature": {"temperature": 0}}
# The limits on a reply, in the order in which they are tried. A model keeps the one that it last needed.
_LIMITS = {"max_tokens": 24}, {"max_tokens": ROOM}, {"max_completion_tokens": ROOM}, dict[str, int]()
_SHORT, _ROOMY, _RENAMED, _UNLIMITED = range(len(_LIMITS))
# A part of the key of every stored reply. Changing it would make users pay for their replies again.
_KEY_SUFFIX = {
    "logprobs": [{"logprobs": True, "top_logprobs": 5}, {}],
    "temperature": [{"temperature": 0}, {}],
    "max_tokens": [{"max_tokens": 24}, {"max_completion_tokens": 2048}],
}

_FILTERED = re.compile(
    r"content.?(filter|management|policy|risk)|usage polic|moderation|flagged|inappropriate"
)
_TOO_LONG = re.compile(
    r"context.?(length|size|window)|model.len|too (long|large)|too many tokens|token count|max_new_tokens"
)
_REMEDIES = {
    401: f"Check {KEY}.",
    403: f"Check {KEY}, and that it may use this model.",
    404: f"Check the model's name, and {ADDRESS}, which usually ends in /v1.",
    429: "Wait a while, or check your quota.",
}


class _Refusal(Exception):
    """A server's objection to a request, which another request may not meet."""

    def __init__(self, words: str, error: DelexError) -> None:
        self.words, self.error = words, error  # the error is for an objection that is not understood


class Server:
    """An OpenAI-compatible server. Nothing is sent to it before the first question."""

    def __init__(self, address: str, key: str) -> None:
        try:
            import openai
        except ImportError as error:
            raise DelexError(
                'A served model needs the openai client. Install it with: pip install ".[api]"'
            ) from error
        if not address:
            raise DelexError(
                f"Set {ADDRESS} to the address that the pairs should be sent to, such as "
                "http://localhost:11434/v1 for Ollama or https://api.openai.com/v1 for OpenAI. "
                f"Set {KEY} too if that server needs a key."
            )
        if not (key.isascii() and key.isprintable()):
            raise DelexError(f"{KEY} holds a character that no key has. Copy the key again.")
        try:
            if not _host(address):
                raise ValueError
            direct = dict.fromkeys(("all://", "http://", "https://"))  # overrides the environment's proxies
            client = openai.DefaultHttpxClient(mounts=direct) if _is_local(address) else None
            self._client = openai.OpenAI(
                api_key=key or "none", base_url=address, max_retries=RETRIES, http_client=client
            )
        except ValueError:
            raise DelexError(
                f"{ADDRESS} is not an address. Write it as in http://localhost:11434/v1."
            ) from None
        self.host, self._path = _host(str(self._client.base_url)), self._client.base_url.path
        self._key, self._turns = key, threading.Semaphore(CALLS_AT_ONCE)
        self._refused = set[tuple[str, str]]()  # each model with a wish
        self._limits = dict[str, int]()  # for each model, a place in _LIMITS

    def digest(self, model: str, question: str) -> str:
        """The key under which a reply is cached. It gives away neither the question nor the key."""
        return hashlib.sha256(
            json.dumps([self.host, self._path, model, question, _KEY_SUFFIX]).encode()
        ).hexdigest()

    def reply(self, model: str, question: str) -> Reply:
        """Ask a question, and ask again if the server refuses a setting or the reply needs more room."""
        limit = self._limits.get(model, _SHORT)
        while True:
            wishes = [wish for wish in _WISHES if (model, wish) not in self._refused]
            try:
                reply = self._call(model, question, wishes, limit)
            except _Refusal as refusal:
                words, error = refusal.words, refusal.error
            else:
                if reply.is_whole or limit != _SHORT:
                    self._limits[model] = max(limit, self._limits.get(model, _SHORT))
                    return reply
                limit = _ROOMY
                continue
            names_limit = "max_tokens" in words or "max_completion_tokens" in words
            if _FILTERED.search(words):
                return Reply("", refusal="filtered")
            if refused := [wish for wish in wishes if wish in words]:
                self._refused.update((model, wish) for wish in refused)
            elif _TOO_LONG.search(words) or (names_limit and limit == _UNLIMITED):
                if limit in (_SHORT, _UNLIMITED):
                    return Reply("", refusal="too long")
                limit = _UNLIMITED  # the pair may fit, with whatever room it leaves
            elif names_limit:
                limit = _UNLIMITED if limit == _RENAMED else _RENAMED
            else:
                raise error

    def _call(self, model: str, question: str, wishes: list[str], limit: int) -> Reply:
        """Make one call, which the client repeats if the server is busy or slow."""
        import openai

        options: dict[str, Any] = {name: value for wish in wishes for name, value in _WISHES[wish].items()}
        options |= _LIMITS[limit]
        messages: Any = [{"role": "user", "content": question}]
        seconds, objection = TIMEOUT if limit == _SHORT else 5 * TIMEOUT, ""
        try:
            with self._turns:
                completion = self._client.chat.completions.create(
                    model=model, messages=messages, timeout=seconds, **options
                )
            reply = _reply_in(completion, question, min(_LIMITS[limit].values(), default=None))
            return reply._replace(is_sampled="temperature" not in wishes)
        except openai.APIStatusError as error:
            if error.status_code in (400, 403, 413, 422):
                objection = "too long" if error.status_code == 413 else error.message.lower()
            if "output limit was reached" in objection:  # OpenAI's way to say that a reply was cut
                return Reply("", is_whole=False)
            fault = self._described(error.status_code, error.body)
        except openai.APITimeoutError:
            fault = f"did not answer within {seconds:g} seconds, in {RETRIES + 1} tries. Try again when it is less busy."
        except openai.APIConnectionError:
            fault = f"cannot be reached. Check that it is running, and check {ADDRESS}."
        except (openai.APIError, AttributeError, TypeError, ValueError):  # the client checks no reply's form
            fault = f"sent something other than a model's reply. Check {ADDRESS}, which usually ends in /v1."
        failure = DelexError(f"The server at {self.host}, asked for {model}, {fault}")
        raise _Refusal(objection, failure) if objection else failure

    def _described(self, status: int, body: object) -> str:
        """Describe a server's refusal for a message, with the remedy.

        The server's own words are left out where they concern the key, since some quote a part of it.
        """
        said = (body.get("message") or body.get("detail")) if isinstance(body, dict) else body
        words = "" if status in (401, 403) else " ".join(str(said or "").split())
        words = words.replace(self._key, "…") if self._key else words
        remedy = _REMEDIES.get(status, "Check the model's name and the server's log.")
        return f"refused with status {status}{f' ({words[:200]})' if words else ''}. {remedy}"


def _host(address: str) -> str:
    """An address's host and port, without any user name or password. Empty unless it is a web address."""
    parts = urlsplit(address)
    is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    return parts.netloc.rpartition("@")[2] if is_web else ""


def _is_local(address: str) -> bool:
    """Whether an address is on this machine, so that a proxy has no business with it."""
    name = (urlsplit(address).hostname or "").rstrip(".")
    with suppress(ValueError):
        number = ipaddress.ip_address(name)
        number = getattr(number, "ipv4_mapped", None) or number
        return number.is_loopback or number.is_unspecified  # servers print 0.0.0.0 as their address
    return name.rpartition(".")[2] == "localhost"


def _reply_in(completion: Any, question: str, most_tokens: int | None) -> Reply:
    if len(completion.choices) == 0:
        return Reply("")
    choice, usage = completion.choices[0], completion.usage
    if choice.finish_reason == "content_filter":
        return Reply("", refusal="filtered")
    content = choice.message.content or ""
    if isinstance(content, list):  # of parts, among which thought has a type of its own
        parts = (part for part in content if isinstance(part, str) or part.get("type", "text") == "text")
        content = "".join(part if isinstance(part, str) else part.get("text") or "" for part in parts)
    pieces = [
        (piece.token, {other.token: float(other.logprob) for other in (*(piece.top_logprobs or ()), piece)})
        for piece in (choice.logprobs and choice.logprobs.content) or ()
    ]
    read, written = (getattr(usage, name, None) or 0 for name in ("prompt_tokens", "completion_tokens"))
    is_cut = choice.finish_reason == "length" or written == most_tokens
    # Every word takes a token or more, so a server that counts fewer has dropped some.
    return Reply(str(content), not is_cut, pieces, read_in_part=0 < read < len(question.split()))
