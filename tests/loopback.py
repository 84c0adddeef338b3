"""A file server on this machine, with the faults of real ones."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Server(ThreadingHTTPServer):
    """Serves `files` by the last part of the path. Each GET meets the next of `faults`, if one is left.

    A fault is "cut" or "stall", with the number of bytes sent before it.
    """

    resumes = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.faults, self.closing = {}, [], threading.Event()
        self.asked = []  # each GET's file, and the byte that it started from


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.name = self.path.rpartition("/")[2]
        self.start = int(self.headers.get("Range", "bytes=0-")[6:-1]) * self.server.resumes
        if (content := self.server.files.get(self.name)) is None or self.start >= len(content):
            self.send_error(404 if content is None else 416)
            return b""
        self.send_response(206 if self.start else 200)
        self.send_header("Content-Length", str(len(content) - self.start))
        if self.start:
            self.send_header("Content-Range", f"bytes {self.start}-{len(content) - 1}/{len(content)}")
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("X-Repo-Commit", self.path.split("/")[-2])  # as the Hugging Face hub does
        self.end_headers()
        return content[self.start :]

    def do_GET(self):
        rest = self.do_HEAD()
        self.server.asked.append((self.name, self.start))
        fault, sent = self.server.faults.pop(0) if self.server.faults else (None, None)
        self.wfile.write(rest[:sent])
        if fault == "stall":
            self.server.closing.wait()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(name, "127.0.0.1")
    with Server() as running:
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        yield running
        running.closing.set()
        running.shutdown()
