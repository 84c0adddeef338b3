"""An OpenAI-compatible server on this machine, whose replies and faults a test chooses."""

import json
import math
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

KEY = "sk-test-7f3a9c1e5b"

_handled = threading.local()


class ChatServer(ThreadingHTTPServer):
    """`respond` is given each question. It returns a reply's text, a dict of first pieces with their
    probabilities, a status with its message, or the bytes of a whole body, as `completion` makes them."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.respond = lambda question: "Yes"
        self.requests, self.closing = [], threading.Event()

    @property
    def request(self):
        """The request that `respond` is answering."""
        return _handled.request

    @property
    def questions(self):
        return [each["messages"][0]["content"] for each in self.requests]

    def handle_error(self, *_):
        """A client that has timed out is gone by the time that it is answered."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = _handled.request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"key": self.headers["Authorization"]})
        given, status = self.server.respond(request["messages"][0]["content"]), 200
        if isinstance(given, tuple):
            status, given = given[0], json.dumps({"error": {"message": given[1]}}).encode()
        body = given if isinstance(given, bytes) else json.dumps({"choices": [_choice(given)]}).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def completion(content, finish="stop", pieces=(), **usage):
    """A whole body. Each of `pieces` is a dict of the likeliest pieces in one place, the written one first."""
    places = [_choice(each)["logprobs"]["content"][0] for each in pieces]
    choice = {"message": {"content": content}, "finish_reason": finish, "logprobs": {"content": places}}
    return json.dumps({"choices": [choice], "usage": usage}).encode()


@contextmanager
def running():
    with ChatServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


def _choice(given):
    if not isinstance(given, dict):
        return {"message": {"content": given}, "finish_reason": "stop"}
    likeliest = [{"token": token, "logprob": math.log(p)} for token, p in given.items()]
    return _choice(likeliest[0]["token"]) | {
        "logprobs": {"content": [likeliest[0] | {"top_logprobs": likeliest}]}
    }


@pytest.fixture
def chat(monkeypatch):
    """The server that `api:` models call."""
    from delex.nli.families import served
    from delex.nli.prompting import calls

    served._server.cache_clear()  # a port may come round again
    with running() as server, calls.process_working_for(calls.Caller()):
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://{server.host}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        yield server
