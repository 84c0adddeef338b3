"""Start the app on loopback, and visit it over Streamlit's own protocol, as a browser does."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect
from websockets.typing import Subprotocol


class Server(NamedTuple):
    port: int
    pid: int


@contextmanager
def served(
    *flags: str, environment: dict[str, str] | None = None, by: Sequence[str] = ("-m", "delex", "app")
) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, *by, *flags, f"--server.port={port}", "--server.headless=true"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            while not _is_listening(port):
                if process.poll() is not None:
                    raise RuntimeError("The app did not start.")
                time.sleep(0.05)
            yield Server(port, process.pid)
        finally:
            with suppress(psutil.NoSuchProcess):
                for worker in psutil.Process(process.pid).children(recursive=True):
                    worker.kill()
            process.kill()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Visitor:
    def __init__(self, server: Server, page: str = "", query: str = "") -> None:
        address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
        self._socket = connect(
            address,
            subprotocols=[Subprotocol("streamlit")],
            max_size=None,
            open_timeout=120,
            ping_interval=None,
            proxy=None,
        )
        self._page, self._query = page, query
        self._states: dict[str, WidgetState] = {}
        self.elements: list[Any] = []
        self._arrivals: list[float] = []
        self.rerun()

    def set(self, label: str, **value: Any) -> None:
        """Of the last widget whose label starts so."""
        widgets = (getattr(element, element.WhichOneof("type")) for element in reversed(self.elements))
        id_ = next(
            each.id
            for each in widgets
            if getattr(each, "label", "").startswith(label) and hasattr(each, "id")
        )
        self._states[id_] = WidgetState(id=id_, **value)

    def rerun(self) -> float:
        """Seconds until the page is whole. Raises if it shows an error."""
        request, start = BackMsg(), time.perf_counter()
        request.rerun_script.page_name, request.rerun_script.query_string = self._page, self._query
        request.rerun_script.widget_states.widgets.extend(self._states.values())
        self._states = {id_: state for id_, state in self._states.items() if not state.trigger_value}
        self._socket.send(request.SerializeToString())
        self.elements, self._arrivals = [], []
        while True:
            message = ForwardMsg.FromString(self._socket.recv(timeout=1800, decode=False))
            if message.HasField("page_info_changed"):
                self._query = message.page_info_changed.query_string
            if message.delta.HasField("new_element"):
                self.elements.append(message.delta.new_element)
                self._arrivals.append(time.perf_counter())
            if (
                message.HasField("script_finished")
                and message.script_finished == message.FINISHED_SUCCESSFULLY
            ):
                break
        for element in self.elements:
            if element.HasField("exception") or element.alert.format == element.alert.ERROR:
                raise RuntimeError(f"The page shows an error: {element}")
        return time.perf_counter() - start

    def first_shown(self, html: str) -> float:
        """When the last run first showed this piece of HTML, by `time.perf_counter`."""
        return next(
            at for at, each in zip(self._arrivals, self.elements, strict=True) if html in each.html.body
        )

    @property
    def html(self) -> str:
        return "".join(element.html.body for element in self.elements)

    def leave(self) -> None:
        self._socket.close()
