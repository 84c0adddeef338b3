"""Which Host headers the app answers. Every connection goes to a server that the test starts on loopback."""

import os
import socket
from http.client import HTTPConnection

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.visiting import served
from delex import paths
from delex.ui import classroom

DELEX_APP, STREAMLIT_RUN = ("-m", "delex", "app"), ("-m", "streamlit", "run", str(paths.ROOT / "app.py"))


def page_for(app, host, **headers):
    connection = HTTPConnection("127.0.0.1", app.port)
    connection.request("GET", "/", headers={"Host": f"{host}:{app.port}", **headers})
    with connection.getresponse() as response:
        return response.status, response.read().decode()


def opens_websocket(app, host):
    named = f"{host}:{app.port}"
    with socket.create_connection(("127.0.0.1", app.port)) as line:
        try:
            with connect(f"ws://{named}/_stcore/stream", sock=line, origin=f"http://{named}", proxy=None):
                return True
        except InvalidStatus:
            return False


@pytest.mark.parametrize("by", [DELEX_APP, STREAMLIT_RUN], ids=["delex app", "streamlit run"])
def test_an_app_on_loopback_answers_only_to_its_own_names(by):
    with served(by=by) as app:
        for host in ("127.0.0.1", "localhost", "[::1]", "delex.localhost"):
            assert (page_for(app, host)[0], opens_websocket(app, host)) == (200, True), host
        for host in ("other.example", "localhost.other.example", "127.0.0.1.other.example"):
            assert (page_for(app, host)[0], opens_websocket(app, host)) == (403, False), host
        status, text = page_for(app, "other.example", Forwarded="for=192.0.2.7")
        assert (status, "delex app --classroom" in text) == (403, True)


def test_a_name_that_the_user_allows_is_answered():
    with served("--server.allowedHosts=*.mine.example") as app:
        assert (page_for(app, "app.mine.example")[0], opens_websocket(app, "app.mine.example")) == (200, True)
        assert page_for(app, "other.example")[0] == 403


def test_a_classroom_behind_a_proxy_answers_to_any_name():
    with served(environment=os.environ | {classroom._SETTING: "1"}, by=STREAMLIT_RUN) as app:
        assert (page_for(app, "class.example")[0], opens_websocket(app, "class.example")) == (200, True)
