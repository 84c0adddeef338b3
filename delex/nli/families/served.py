"""A language model behind an OpenAI-compatible server: `api:MODEL[+PROMPT.toml][@MASKING]`.

The key stays inside the client. No error of the client's is passed on, since it may quote a request's headers.
"""

import hashlib
import json
import os
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from delex.corpora.labels import NO_LABEL
from delex.errors import DelexError
from delex.language.bulk import Texts
from delex.nli import calls
from delex.nli.identity import Identity
from delex.nli.interface import Family, Probabilities
from delex.nli.prompted_model import PromptedModel, PromptedName
from delex.nli.replies import Reply, read_reply
from delex.progress import Progress

ADDRESS, KEY = "OPENAI_BASE_URL", "OPENAI_API_KEY"
CALLS_AT_ONCE = 4  # to one server, from all threads together
RETRIES = 4
TIMEOUT = 120  # seconds

# What is asked for beside the question. Each group is given up, for what follows it, if a server refuses it by name.
_WISHES: dict[str, tuple[dict[str, object], dict[str, object]]] = {
    "logprobs": ({"logprobs": True, "top_logprobs": 5}, {}),
    "temperature": ({"temperature": 0}, {}),
    "max_tokens": ({"max_tokens": 24}, {"max_completion_tokens": 2048}),  # room for a model that must reason
}
_REMEDIES = {
    401: f"Check {KEY}.",
    403: f"Check {KEY}, and that it may use this model.",
    404: f"Check the model's name, and {ADDRESS}, which usually ends in /v1.",
    429: "Wait a while, or check your quota.",
}


class Server:
    """An OpenAI-compatible server. Nothing is sent to it before the first question."""

    def __init__(self, address: str | None, key: str) -> None:
        try:
            import openai
        except ImportError as error:
            raise DelexError(
                'A served model needs the openai client. Install it with: pip install ".[api]"'
            ) from error
        if not (address or key):
            raise DelexError(
                f"Set {ADDRESS} to the server's address, such as http://localhost:11434/v1 for Ollama, and set "
                f"{KEY} if it needs a key. With a key alone, calls go to OpenAI."
            )
        if not (key.isascii() and key.isprintable()):
            raise DelexError(f"{KEY} holds a character that no key has. Copy the key again.")
        try:
            if address is not None and not _host(address):
                raise ValueError
            self._client = openai.OpenAI(
                api_key=key or "none", base_url=address, timeout=TIMEOUT, max_retries=RETRIES
            )
        except ValueError:
            raise DelexError(
                f"{ADDRESS} is not an address. Write it as in http://localhost:11434/v1."
            ) from None
        self.host, self._path = _host(str(self._client.base_url)), self._client.base_url.path
        self._key, self._turns = key, threading.Semaphore(CALLS_AT_ONCE)
        self._refused = set[tuple[str, str]]()  # each model with a wish

    def digest(self, model: str, question: str) -> str:
        """The key under which a reply is cached. It gives away neither the question nor the key."""
        return hashlib.sha256(
            json.dumps([self.host, self._path, model, question, _WISHES]).encode()
        ).hexdigest()

    def reply(self, model: str, question: str) -> Reply:
        """Make one call, which the client repeats if the server is busy or slow."""
        import openai

        granted = [wish for wish in _WISHES if (model, wish) not in self._refused]
        options: dict[str, Any] = {}
        for wish, (wanted, otherwise) in _WISHES.items():
            options |= wanted if wish in granted else otherwise
        try:
            with self._turns:
                messages: Any = [{"role": "user", "content": question}]
                return _reply_in(
                    self._client.chat.completions.create(model=model, messages=messages, **options)
                )
        except openai.APIStatusError as error:
            refused = [wish for wish in granted if wish in error.message.lower()]
            if refused and error.status_code in (400, 403, 422):
                self._refused.update((model, wish) for wish in refused)
                return self.reply(model, question)
            fault = self._refusal(error.status_code, error.body)
        except openai.APITimeoutError:
            fault = f"did not answer within {TIMEOUT:g} seconds, in {RETRIES + 1} tries. Try again when it is less busy."
        except openai.APIConnectionError:
            fault = f"cannot be reached. Check that it is running, and check {ADDRESS}."
        except (
            openai.APIError,
            AttributeError,
            TypeError,
            ValueError,
        ):  # the client does not check a reply's form
            fault = f"sent something other than a model's reply. Check {ADDRESS}, which usually ends in /v1."
        raise DelexError(f"The server at {self.host}, asked for {model}, {fault}")

    def _refusal(self, status: int, body: object) -> str:
        """Describe a server's refusal for a message, with the remedy.

        The server's own words are left out where they concern the key, since some quote a part of it.
        """
        said = (body.get("message") or body.get("detail")) if isinstance(body, dict) else body
        words = "" if status in (401, 403) else " ".join(str(said or "").split())
        words = words.replace(self._key, "…") if self._key else words
        return f"refused with status {status}{f' ({words[:200]})' * bool(words)}. " + _REMEDIES.get(
            status, "Check the model's name, the length of the pairs, and the server's log."
        )


class ServedModel(PromptedModel):
    """A model on a server, under one prompt. Beside the labels, it has an output for a reply that names none."""

    def __init__(self, named: PromptedName, server: Server) -> None:
        super().__init__(named)
        self._model, self._server = named.source, server
        self._has_been_certain = threading.Event()  # which its renamed copies share

    def identify(self) -> Identity:
        host = self._server.host
        return replace(
            self.identity_as("api", "Served language model", f"{self._model} at {host}"), host=host
        )

    @property
    def outputs(self) -> dict[str, str]:
        return super().outputs | {NO_LABEL: NO_LABEL}

    @property
    def pairs_a_second(self) -> float:
        """A guess of a second for each call, which makes pages start on a small sample."""
        return CALLS_AT_ONCE

    @property
    def warning(self) -> str:
        certain = (
            f"{self._server.host} gave replies from {self._model} without log-probabilities for the answers, so "
            "those verdicts count as certain."
        )
        return f"{super().warning} {certain * self._has_been_certain.is_set()}".strip()

    def ask(self, texts: Sequence[Texts], progress: Progress) -> Probabilities:
        """Return the probabilities for these pairs. Only questions that have not been asked before are sent."""
        caller, questions = calls.current(), [self.prompt.filled(*pair) for pair in texts]
        digests = [self._server.digest(self._model, question) for question in questions]
        kept = caller.store.get(digests)
        missing = {
            digest: each for digest, each in zip(digests, questions, strict=True) if digest not in kept
        }
        calls.announce(self._server.host, digests, missing)
        kept |= self._call(missing, caller, progress)
        readings = {
            digest: read_reply(Reply(*json.loads(each)), self.prompt) for digest, each in kept.items()
        }
        caller.count(self._model, {digest: bool(each) for digest, each in readings.items()})
        if any(each and each.is_certain for each in readings.values()):
            self._has_been_certain.set()
        rows = (each.probabilities if each else {NO_LABEL: 1.0} for each in map(readings.get, digests))
        outputs = self.outputs
        return np.array([[row.get(output, 0) for output in outputs] for row in rows], np.float32)

    def _call(
        self, questions: Mapping[str, str], caller: calls.Caller, progress: Progress
    ) -> dict[str, bytes]:
        """Send the questions to the server, and return the replies by digest.

        Each reply is kept as it comes. After a failure or an interruption, no further call is started.
        """
        found, store, has_failed = dict[str, bytes](), caller.store, threading.Event()

        def call(digest: str) -> None:
            if has_failed.is_set():
                return
            try:
                found[digest] = json.dumps(self._server.reply(self._model, questions[digest])).encode()
                store.put({digest: found[digest]})
            except DelexError:
                has_failed.set()
                raise

        pool = ThreadPoolExecutor(CALLS_AT_ONCE)
        try:
            for done, future in enumerate(as_completed([pool.submit(call, each) for each in questions]), 1):
                future.result()
                if not has_failed.is_set():
                    progress(f"Calling {self._server.host}", done, len(questions))
        finally:
            pool.shutdown(cancel_futures=True)
        return found


def _host(address: str) -> str:
    """An address's host and port, without any user name or password. Empty unless it is a web address."""
    parts = urlsplit(address)
    is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    return parts.netloc.rpartition("@")[2] if is_web else ""


def _reply_in(completion: Any) -> Reply:
    if len(completion.choices) == 0:
        return Reply("")
    choice = completion.choices[0]
    pieces = [
        (each.token, {other.token: float(other.logprob) for other in (*(each.top_logprobs or ()), each)})
        for each in (choice.logprobs and choice.logprobs.content) or ()
    ]
    return Reply(str(choice.message.content or ""), choice.finish_reason != "length", pieces)


def _load(name: str) -> ServedModel:
    address = os.environ.get(ADDRESS)
    server = _server(address and address.strip(), os.environ.get(KEY, "").strip())
    return _model(PromptedName.of(name), server)


_server = cache(Server)
_model = lru_cache(maxsize=16)(ServedModel)

FAMILY = Family(prefix="api:", from_name=_load)
