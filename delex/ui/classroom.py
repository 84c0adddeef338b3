"""Serving a class on the local network."""

import os

from streamlit import net_util

_SETTING = "DELEX_APP_CLASSROOM"


def open_to_class() -> list[str]:
    """Returns Streamlit's flags. Given its own address, it does not look up the outside one."""
    os.environ[_SETTING] = "1"
    return [
        "--server.address",
        "0.0.0.0",
        "--browser.serverAddress",
        net_util.get_internal_ip() or "localhost",
    ]


def is_class() -> bool:
    return _SETTING in os.environ
